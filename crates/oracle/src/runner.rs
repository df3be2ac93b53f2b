//! What runs one test at a time, and how a run is ended early.

use std::sync::{Arc, Mutex, PoisonError};

use crate::candidate::{Candidate, Verdict};
use crate::error::Stop;

/// Runs tests for one job.
pub(crate) trait Runner: Send {
    fn run(&mut self, candidate: &Candidate, switch: &Switch) -> Result<Verdict, Stop>;
}

/// Makes the runner of each job, given its number.
pub(crate) type Factory = Arc<dyn Fn(usize) -> Result<Box<dyn Runner>, Stop> + Send + Sync>;

/// Why a run is ended early.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reason {
    Timeout,
    /// Its verdict is no longer needed.
    Moot,
}

type Action = Box<dyn FnOnce() + Send>;

/// Lets the oracle end a run that another thread waits for.
#[derive(Clone, Default)]
pub(crate) struct Switch(Arc<Mutex<(Option<Reason>, Option<Action>)>>);

impl Switch {
    fn with<T>(&self, work: impl FnOnce(&mut Option<Reason>, &mut Option<Action>) -> T) -> T {
        let (reason, action) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        work(reason, action)
    }

    /// Says how to end the run, and does so at once if that was already asked for.
    pub(crate) fn arm(&self, end_run: impl FnOnce() + Send + 'static) {
        self.with(|reason, action| if reason.is_some() { end_run() } else { *action = Some(Box::new(end_run)) });
    }

    /// Returns why the run was ended, if it was.
    pub(crate) fn disarm(&self) -> Option<Reason> {
        self.with(|reason, action| reason.filter(|_| action.take().is_none()).or_else(|| action.take().and(None)))
    }

    pub(crate) fn trip(&self, why: Reason) {
        self.with(|reason, action| {
            reason.get_or_insert(why);
            action.take().into_iter().for_each(|end_run| end_run());
        });
    }
}

impl<F: Fn(&[u8]) -> Verdict + Send + Sync> Runner for Arc<F> {
    fn run(&mut self, candidate: &Candidate, _: &Switch) -> Result<Verdict, Stop> {
        let call = std::panic::AssertUnwindSafe(|| self(candidate.bytes()));
        std::panic::catch_unwind(call).map_err(|_| Stop::Broken("the test closure panicked".to_owned()))
    }
}
