use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// A folder in which `ddset` runs, with a TMPDIR of its own.
pub(crate) struct Sandbox(tempfile::TempDir);

pub(crate) struct Run {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) status: i32,
}

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        fs::create_dir(sandbox.path("tmp")).unwrap();
        sandbox
    }

    /// A sandbox with the files of a folder of the repository.
    pub(crate) fn copy_of(folder: &str) -> Self {
        let sandbox = Self::new();
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(repository(folder).join("."))
                .arg(sandbox.path(""))
                .status()
                .unwrap()
                .success()
        );
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Writes a shell script, in which `$HERE` is the sandbox.
    pub(crate) fn script(&self, name: &str, body: &str) -> &Self {
        // Written by another process: a file that a thread of this one holds open cannot be run.
        self.write("script.tmp", format!("#!/bin/sh\nHERE='{}'\n{body}\n", self.0.path().display()));
        assert!(Command::new("cp").args([self.path("script.tmp"), self.path(name)]).status().unwrap().success());
        fs::remove_file(self.path("script.tmp")).unwrap();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ddset"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path()).env("TMPDIR", self.path("tmp"));
        // Most test scripts count their runs there.
        command.env("DDSET_WRITABLE", self.0.path());
        command.env("XDG_STATE_HOME", self.path(".state"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The lines that tests have added to the file `calls`.
    pub(crate) fn calls(&self) -> usize {
        fs::read(self.path("calls")).unwrap_or_default().len()
    }

    pub(crate) fn stats(&self) -> serde_json::Value {
        serde_json::from_str(&self.read("stats.json")).unwrap()
    }

    /// Checks that the processes whose ids are in the file `pids` have ended, and that TMPDIR is empty.
    pub(crate) fn assert_nothing_is_left(&self) {
        let is_alive = |pid: &str| {
            let is_zombie = fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
            !is_zombie
                && rustix::process::test_kill_process(rustix::process::Pid::from_raw(pid.parse().unwrap()).unwrap())
                    .is_ok()
        };
        wait_until(|| !self.read("pids").split_whitespace().any(is_alive) && self.list("tmp").is_empty());
    }

    /// Runs `ddset` with nothing writable, and checks that it succeeds.
    #[track_caller]
    pub(crate) fn run_confined(&self, arguments: &str) -> Run {
        let run = Run::from(self.command(arguments).env_remove("DDSET_WRITABLE").output().unwrap());
        assert_eq!(run.status, 0, "ddset {arguments}\n{}{}", run.stdout, run.stderr);
        run
    }

    /// Runs `ddset`, and checks its exit status.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str, status: i32) -> Run {
        let run = Run::from(self.command(arguments).output().unwrap());
        assert_eq!(run.status, status, "ddset {arguments}\n{}{}", run.stdout, run.stderr);
        run
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { stdout: text(&output.stdout), stderr: text(&output.stderr), status: output.status.code().unwrap_or(-1) }
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn says(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }
}

#[track_caller]
pub(crate) fn wait_until(is_done: impl Fn() -> bool) {
    let came_true = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        is_done()
    });
    assert!(came_true, "waited in vain");
}

/// The lines `line 1` to `line COUNT`.
pub(crate) fn numbered_lines(count: usize) -> String {
    (1..=count).map(|number| format!("line {number}\n")).collect()
}
