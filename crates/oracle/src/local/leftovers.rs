//! Ends the processes that a run has left behind outside its group, such as a build tool's daemon.
//!
//! Such a process keeps the view of its run, and could serve that to later ones.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;
use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use super::scratch::MARK;

/// Beyond so many ids, listing the processes is quicker than asking for each id.
const MAX_ASKED_IDS: i32 = 2000;
/// How often a process is looked at that is in the middle of a change. On a busy machine that can take many milliseconds.
const LOOKS: usize = 50;

/// The processes that may have started after `first`. Ids rise until they wrap around.
fn started_after(first: Pid) -> Vec<Pid> {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let last = load.split_whitespace().next_back().and_then(|id| id.parse::<i32>().ok()).unwrap_or(0);
    let first = first.as_raw_nonzero().get();
    if (first..first.saturating_add(MAX_ASKED_IDS)).contains(&last) {
        return (first + 1..=last).filter_map(Pid::from_raw).filter(|&id| test_kill_process(id).is_ok()).collect();
    }
    let all = fs::read_dir("/proc").into_iter().flatten().flatten();
    all.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)).collect()
}

/// The environment of a process. While that starts a program, it seems to have none.
fn environment(id: Pid) -> Vec<u8> {
    let folder = format!("/proc/{}", id.as_raw_nonzero());
    for _ in 0..LOOKS {
        let all = fs::read(format!("{folder}/environ")).unwrap_or_default();
        // A process that has ended has no program.
        if !all.is_empty() || fs::read_link(format!("{folder}/exe")).is_err() {
            return all;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Vec::new()
}

/// `first` was the run's first process, and `mark` is the value of [`MARK`] that only this run has.
pub(super) fn end(first: Pid, mark: &Path) {
    let variable = [MARK.as_bytes(), b"=", mark.as_os_str().as_bytes(), b"\0"].concat();
    let mut ended = Vec::new();
    // One may start another before it is ended.
    for _ in 0..LOOKS {
        let mut left = started_after(first);
        left.retain(|id| !ended.contains(id) && environment(*id).contains_str(&variable));
        if left.is_empty() {
            return;
        }
        for id in left {
            _ = kill_process(id, Signal::KILL);
            ended.push(id);
        }
    }
}
