//! Decides whether a launcher that has failed gets another try.
//!
//! A server may turn connections away while too many are being set up, as sshd does beyond ten. Then others get
//! through, and each of those makes room. If none does, the launcher is broken.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::runner::Switch;

/// Launchers that take longer are waiting in a queue, and not in a handshake.
const MAX_WAIT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct Handshakes {
    under_way: AtomicUsize,
    succeeded: AtomicUsize,
}

impl Handshakes {
    /// Calls `connect` until it succeeds, or fails without any other having got through meanwhile.
    pub(super) fn persist<T, E>(&self, life: &Switch, connect: impl Fn() -> Result<T, E>) -> Result<T, E> {
        loop {
            let earlier = self.succeeded.load(Ordering::SeqCst);
            self.under_way.fetch_add(1, Ordering::SeqCst);
            let outcome = connect();
            self.succeeded.fetch_add(usize::from(outcome.is_ok()), Ordering::SeqCst);
            self.under_way.fetch_sub(1, Ordering::SeqCst);
            if outcome.is_ok() || !self.wait_for_room(earlier, life) {
                return outcome;
            }
        }
    }

    fn wait_for_room(&self, earlier: usize, life: &Switch) -> bool {
        let started = Instant::now();
        while life.reason().is_none() && started.elapsed() < MAX_WAIT {
            std::thread::sleep(POLL);
            let is_quiet = self.under_way.load(Ordering::SeqCst) == 0;
            if self.succeeded.load(Ordering::SeqCst) > earlier {
                return true;
            }
            if is_quiet {
                break;
            }
        }
        false
    }
}
