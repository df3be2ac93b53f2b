//! Runs a test script on a candidate.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};

use crate::candidate::{Candidate, Verdict};
use crate::error::Stop;
use crate::runner::{Runner, Switch};

pub(crate) struct Script {
    pub(crate) path: PathBuf,
}

/// The absolute path of a script that can be run.
pub(crate) fn locate(script: &Path) -> Result<PathBuf, Stop> {
    let path = std::path::absolute(script).map_err(Stop::while_trying("find the test"))?;
    let shown = script.display();
    if !path.is_file() {
        return Err(Stop::Broken(format!(
            "the test script {shown} does not exist, or is no file; check the path after --test"
        )));
    }
    if rustix::fs::access(&path, rustix::fs::Access::EXEC_OK).is_err() {
        return Err(Stop::Broken(format!("the test script {shown} is not executable; run `chmod +x {shown}`")));
    }
    Ok(path)
}

impl Runner for Script {
    fn run(&mut self, candidate: &Candidate, switch: &Switch) -> Result<Verdict, Stop> {
        let folder = tempfile::tempdir().map_err(Stop::while_trying("make a scratch folder"))?;
        let input = folder.path().join(&candidate.entries[0].path);
        let stdin = fs::write(&input, candidate.bytes()).and_then(|()| File::open(&input));
        let mut command = Command::new(&self.path);
        command.arg(&input).current_dir(folder.path()).process_group(0).stdout(Stdio::null()).stderr(Stdio::null());
        command.stdin(stdin.map_err(Stop::while_trying("write the candidate"))?);
        let mut child = command.spawn().map_err(Stop::while_trying(format!("start {}", self.path.display())))?;
        let group = Pid::from_child(&child);
        let kill = move || _ = rustix::process::kill_process_group(group, Signal::KILL);
        switch.arm(kill);
        // The child is not reaped yet, so its id cannot name another group.
        _ = rustix::process::waitid(WaitId::Pid(group), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
        let ended_early = switch.disarm().is_some();
        kill();
        Ok(match child.wait().map_err(Stop::while_trying("wait for the test"))?.code() {
            _ if ended_early => Verdict::Timeout,
            Some(0) => Verdict::Fail,
            Some(125) => Verdict::Invalid,
            _ => Verdict::Pass,
        })
    }
}
