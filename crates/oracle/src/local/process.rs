//! Starts the process of a test, and ends it with all that it has started.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, PipeWriter};
use std::os::unix::fs::FileExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread::JoinHandle;

use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::capture::{IsTelling, capture};
use super::leftovers;
use super::scratch::MARK;
use super::site::Site;
use crate::child::detach;
use crate::entry::STARTING;
use crate::error::Stop;
use crate::runner::{Ending, Status};
use crate::sandbox::Mechanism;
use crate::sandbox::view::Scene;
use crate::settings::Listener;

/// Starts the processes of one job, one at a time.
pub(super) struct Spawner {
    pub(super) site: Arc<Site>,
    listener: Listener,
    /// Tells the janitor which process group is running.
    group_file: Arc<File>,
    /// The script has no `#!` line.
    needs_shell: bool,
}

pub(super) struct Process {
    pub(super) child: Child,
    /// The reader stops when the pipe is closed.
    reader: Option<(PipeWriter, JoinHandle<Vec<u8>>)>,
    group_file: Arc<File>,
    /// What its processes are known by, if none of them may outlive it.
    mark: Option<PathBuf>,
}

impl Spawner {
    pub(super) fn new(site: Arc<Site>, listener: Listener) -> Result<Self, Stop> {
        let Site { test, scratch, .. } = &*site;
        let file = File::create(scratch.fresh("group")).map_err(Stop::while_trying("write to the scratch folder"))?;
        let mut start = [0; 64];
        let script = test.program.own_words().first().filter(|_| test.program.script_index() == Some(0));
        let needs_shell = script.is_some_and(|path| {
            let length = File::open(path).and_then(|script| script.read_at(&mut start, 0)).unwrap_or(0);
            !start.starts_with(b"#!") && !start[..length].contains(&0)
        });
        Ok(Self { site, listener, group_file: Arc::new(file), needs_shell })
    }

    /// Another for the same test.
    pub(super) fn sibling(&self) -> Result<Self, Stop> {
        Self::new(self.site.clone(), self.listener.clone())
    }

    /// Starts the test's `own` words. Without a given `stdout`, that is part of the output. The output is
    /// kept only if there is a way to tell what matters in it.
    pub(super) fn start(
        &self,
        own: Vec<OsString>,
        (scene, temp): (&Scene, &Path),
        (stdin, stdout): (Stdio, Option<Stdio>),
        output: Option<IsTelling>,
    ) -> Result<Process, Stop> {
        let limit = self.site.test.memory_limit.map(|bytes| format!("ulimit -d {} && exec \"$@\"", bytes / 1024));
        let needs_shell = self.needs_shell && own.first() == self.site.test.program.own_words().first();
        let prefix =
            limit.iter().flat_map(|script| ["/bin/sh", "-c", script, "sh"]).chain(needs_shell.then_some("/bin/sh"));
        let words: Vec<OsString> = prefix.map(OsString::from).chain(self.site.with_original_script(own)).collect();
        let mut command = Command::new(&words[0]);
        detach(&mut command).args(&words[1..]).stdin(stdin);
        command.env("TMPDIR", temp).env(MARK, temp).env("PWD", &scene.working_folder);
        let spawn = || {
            let mut reader = None;
            command.stdout(Stdio::null()).stderr(Stdio::null());
            if output.is_some() || self.site.test.is_verbose {
                let is_telling = output.unwrap_or_else(|| Box::new(|_| false));
                let ((output, writer), (ended, ender)) = (io::pipe()?, io::pipe()?);
                command.stdout(writer.try_clone()?).stderr(writer);
                let listener = self.site.test.is_verbose.then(|| self.listener.clone());
                reader = Some((
                    ender,
                    std::thread::Builder::new().spawn(move || capture(output, ended, is_telling, listener.as_ref()))?,
                ));
            }
            stdout.into_iter().for_each(|stdout| _ = command.stdout(stdout));
            let _starting = STARTING.read();
            Ok((self.site.spawn(&mut command, scene)?, reader))
        };
        let (child, reader) = spawn().map_err(|error| cannot_start(Path::new(&words[0]), &error))?;
        _ = self.group_file.write_at(format!("{:<10}\n", child.id()).as_bytes(), 0);
        let mark = (self.site.mechanism != Mechanism::Off).then(|| temp.to_owned());
        Ok(Process { child, reader, group_file: self.group_file.clone(), mark })
    }
}

fn cannot_start(program: &Path, error: &io::Error) -> Stop {
    let script =
        fs::read(program).ok().filter(|script| script.starts_with(b"#!") && error.kind() == io::ErrorKind::NotFound);
    let cause = match script.as_ref().and_then(|script| script.split(|&byte| byte == b'\n').next()) {
        Some([.., b'\r']) => "it has Windows line ends; convert them to plain line feeds".to_owned(),
        Some(line) => format!("the interpreter in its first line, {}, does not exist", line.escape_ascii()),
        None => error.to_string(),
    };
    Stop::Broken(format!("cannot start {}: {cause}", program.display()))
}

impl Process {
    pub(super) fn id(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Waits for the exit, but does not reap the process, so its id cannot come to name another group.
    pub(super) fn wait(id: Pid) {
        while matches!(waitid(WaitId::Pid(id), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT), Err(Errno::INTR)) {}
    }

    /// Ends what is left of the group.
    pub(super) fn finish(mut self) -> Ending {
        _ = kill_process_group(self.id(), Signal::KILL);
        if let Some(mark) = &self.mark {
            leftovers::end(self.id(), mark);
        }
        _ = self.group_file.write_at(b"          \n", 0);
        let status = self
            .child
            .wait()
            .ok()
            .and_then(|status| status.code().map(Status::Exit).or(status.signal().map(Status::Signal)));
        let output = self.reader.take().and_then(|(ender, reader)| {
            drop(ender);
            reader.join().ok()
        });
        Ending::new(status.unwrap_or(Status::Cut), output.unwrap_or_default())
    }
}
