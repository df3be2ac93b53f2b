//! Other programs, started so that none outlives the task.

use std::io::{Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

const POLL: Duration = Duration::from_millis(2);
/// How long a program has to clean up after SIGTERM.
const GRACE: Duration = Duration::from_secs(3);

/// Ctrl-C does not reach other process groups, so it becomes an error here, and dropping them stops them.
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::default();
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        // Without the handler the task only ends less tidily.
        let _ = signal_hook::flag::register(signal, Arc::clone(&flag));
    }
    flag
});

pub(crate) fn check_interruption() -> Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}

/// Runs a step of an installation. Its output goes to stderr, since stdout is for tables.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.stdout(std::io::stderr()).status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{} failed ({status})", command.get_program().display());
    Ok(())
}

pub(crate) fn cannot_start(command: &Command) -> String {
    format!("cannot start {}; is it installed?", command.get_program().display())
}

/// A program in a process group of its own, with its output in a log. Dropping it ends the group.
pub(crate) struct Group {
    leader: Child,
    name: String,
    log: std::fs::File,
    is_reaped: bool,
}

impl Group {
    pub(crate) fn spawn(command: &mut Command) -> Result<Self> {
        check_interruption()?;
        let log = tempfile::tempfile()?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?).process_group(0);
        let leader = command.spawn().with_context(|| cannot_start(command))?;
        Ok(Self { leader, name: command.get_program().display().to_string(), log, is_reaped: false })
    }

    pub(crate) fn id(&self) -> u32 {
        self.leader.id()
    }

    /// Waits for the program's end, and returns true, unless `gives_up` comes to hold first.
    pub(crate) fn wait_unless(&self, mut gives_up: impl FnMut() -> bool) -> Result<bool> {
        while !self.has_ended() {
            check_interruption()?;
            if gives_up() {
                return Ok(false);
            }
            sleep(POLL);
        }
        Ok(true)
    }

    /// Waits for the program's end, which must be a success.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.wait_unless(|| false)?;
        let status = self.stop()?;
        ensure!(status.success(), "{} failed ({status}):\n{}", self.name, self.last_lines());
        Ok(())
    }

    pub(crate) fn last_lines(&self) -> String {
        let (mut log, mut bytes) = (&self.log, Vec::new());
        let _ = log.rewind().and_then(|()| log.read_to_end(&mut bytes));
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<&str> = text.lines().collect();
        lines[lines.len().saturating_sub(12)..].join("\n")
    }

    /// The leader is left unreaped, so that its id cannot pass to another process while we may still signal it.
    fn has_ended(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(Pid::from_child(&self.leader)), options), Ok(None))
    }

    fn stop(&mut self) -> std::io::Result<ExitStatus> {
        if !std::mem::replace(&mut self.is_reaped, true) {
            let (group, asked) = (Pid::from_child(&self.leader), Instant::now());
            let _ = kill_process_group(group, Signal::TERM);
            while !self.has_ended() && asked.elapsed() < GRACE {
                sleep(POLL);
            }
            let _ = kill_process_group(group, Signal::KILL);
        }
        self.leader.wait()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}
