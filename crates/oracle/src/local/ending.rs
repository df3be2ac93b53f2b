//! Ends a running test: first by asking, so that it can remove its locks and containers, and then by force.

use std::fs;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};

/// Short enough that Ctrl-C still ends ddset within a second.
const GRACE: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(1);

/// Stops `roots` and their descendants, so that none can start another, and lists them. Where /proc has them, that
/// includes those in other groups: `timeout` makes such a group.
fn freeze(group: Pid, mut all: Vec<Pid>) -> Vec<Pid> {
    _ = kill_process_group(group, Signal::STOP);
    let mut next = 0;
    while let Some(&parent) = all.get(next) {
        _ = kill_process(parent, Signal::STOP);
        for thread in fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero())).into_iter().flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            let children = children.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?));
            let unknown: Vec<Pid> = children.filter(|child| !all.contains(child)).collect();
            all.extend(unknown);
        }
        next += 1;
    }
    all
}

fn send(signal: Signal, group: Pid, all: &[Pid]) {
    _ = kill_process_group(group, signal);
    for &process in all.iter().rev() {
        _ = kill_process(process, signal);
    }
}

fn is_running(process: Pid) -> bool {
    let state = fs::read_to_string(format!("/proc/{}/stat", process.as_raw_nonzero())).unwrap_or_default();
    state.rsplit_once(") ").is_some_and(|(_, rest)| !rest.starts_with(['Z', 'X']))
}

/// `root` is a child of this process, and has not been reaped.
pub(super) fn end_tree(root: Pid) {
    let (mut all, deadline) = (freeze(root, vec![root]), Instant::now() + GRACE);
    send(Signal::TERM, root, &all);
    send(Signal::CONT, root, &all);
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG;
    while !all.is_empty() && Instant::now() < deadline {
        std::thread::sleep(POLL);
        all.retain(
            |&one| if one == root { matches!(waitid(WaitId::Pid(root), peek), Ok(None)) } else { is_running(one) },
        );
    }
    send(Signal::KILL, root, &freeze(root, all));
}

/// Ends a test on a thread of its own, since the oracle cannot wait for that.
#[derive(Clone, Default)]
pub(super) struct Ender(Arc<Mutex<Option<JoinHandle<()>>>>);

impl Ender {
    pub(super) fn begin(&self, root: Pid) {
        let mut thread = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if thread.is_none() {
            *thread = std::thread::Builder::new().spawn(move || end_tree(root)).inspect_err(|_| end_tree(root)).ok();
        }
    }

    /// Waits until the test has ended, if that was begun.
    pub(super) fn finish(self) {
        if let Some(thread) = self.0.lock().unwrap_or_else(PoisonError::into_inner).take() {
            _ = thread.join();
        }
    }
}
