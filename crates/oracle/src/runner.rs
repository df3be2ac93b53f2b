//! What runs one test at a time, what it reports, and how a run is ended early.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::candidate::{Candidate, Verdict};
use crate::checks::Finding;
use crate::error::Stop;

/// Runs tests for one job.
pub(crate) trait Runner: Send {
    fn run(&mut self, order: &Order) -> Result<Report, Stop>;

    /// Does what need not hold up the verdict.
    fn tidy(&mut self) {}
}

/// Makes the runner of a job. The switch ends its waiting.
pub(crate) type Factory = Arc<dyn Fn(&Switch) -> Result<Box<dyn Runner>, Stop> + Send + Sync>;

pub(crate) struct Order {
    pub(crate) candidate: Candidate,
    pub(crate) wants_output: bool,
    pub(crate) switch: Switch,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Report {
    Answered(Verdict),
    Ended(Ending),
    /// A persistent test died on the candidate.
    NoAnswer,
    /// The worker has gone, which says nothing about the candidate.
    #[serde(skip)]
    Lost,
}

/// How a process ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ending {
    /// Its exit status.
    pub status: Status,
    /// The start and the end of its standard output and error, as one stream.
    pub output: Vec<u8>,
    /// What the further commands of the test have found.
    #[serde(default)]
    pub finding: Option<Finding>,
    /// The outputs of the command and of the reference where they begin to differ, for people to read.
    #[serde(default)]
    pub contrast: Vec<u8>,
    /// If they differ, the hashes of the standard outputs of the command and of the reference.
    #[serde(default)]
    pub(crate) compared: Option<[u64; 2]>,
}

impl Ending {
    pub(crate) fn new(status: Status, output: Vec<u8>) -> Self {
        Self { status, output, finding: None, contrast: Vec::new(), compared: None }
    }
}

/// The exit status of a process.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    /// It exited with this code.
    Exit(i32),
    /// It died of this signal.
    Signal(i32),
    /// ddset ended it.
    Cut,
}

/// A shell exits with this plus the number of the signal that ended its command.
const SHELL_SIGNALS: i32 = 128;
/// The last real-time signal of Linux.
pub(crate) const MAX_SIGNAL: i32 = 64;

impl Status {
    /// The signal of which the process died, or the command of a shell.
    pub(crate) fn signal(self) -> Option<i32> {
        match self {
            Self::Signal(number) => Some(number),
            Self::Exit(code) => Some(code - SHELL_SIGNALS).filter(|number| (1..=MAX_SIGNAL).contains(number)),
            Self::Cut => None,
        }
    }

    /// Whether the status alone shows a crash.
    pub(crate) fn is_crash(self) -> bool {
        self.signal().is_some()
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exit(code) => write!(f, "exit status {code}"),
            Self::Signal(number) => match signal_hook::low_level::signal_name(number) {
                Some(name) => write!(f, "signal {name}"),
                None => write!(f, "signal {number}"),
            },
            Self::Cut => f.write_str("a time-out"),
        }
    }
}

impl Report {
    pub(crate) fn status(&self) -> Option<Status> {
        match self {
            Self::Ended(ending) => Some(ending.status),
            _ => None,
        }
    }
}

/// Why a run is ended early. The later reason is the stronger.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(crate) enum Reason {
    /// Its verdict is no longer needed.
    Moot,
    Timeout,
    Shutdown,
}

#[derive(Default)]
struct State {
    reason: Option<Reason>,
    action: Option<Box<dyn FnMut(Reason) + Send>>,
    was_moot: bool,
    allowance: Duration,
    /// The time that went into copying the candidate, and since when that goes on.
    preparation: (Duration, Option<Instant>),
}

/// Lets the oracle end a run that another thread waits for.
#[derive(Clone, Default)]
pub(crate) struct Switch(Arc<Mutex<State>>);

impl Switch {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says how to end the run, and does so at once if that was already asked for.
    pub(crate) fn arm(&self, mut end_run: impl FnMut(Reason) + Send + 'static) {
        let mut state = self.state();
        state.reason.into_iter().for_each(&mut end_run);
        state.action = Some(Box::new(end_run));
    }

    /// Returns why the run was ended, if it was.
    pub(crate) fn disarm(&self) -> Option<Reason> {
        let mut state = self.state();
        state.action = None;
        state.reason
    }

    pub(crate) fn trip(&self, why: Reason) {
        let mut state = self.state();
        if state.reason < Some(why) {
            state.was_moot |= why == Reason::Moot;
            state.reason = Some(why);
            state.action.iter_mut().for_each(|end_run| end_run(why));
        }
    }

    pub(crate) fn reason(&self) -> Option<Reason> {
        self.state().reason
    }

    /// Whether the run was cancelled before any time-out.
    pub(crate) fn was_moot(&self) -> bool {
        self.state().was_moot
    }

    /// Gives the run more time, for work that is not the candidate's doing.
    pub(crate) fn allow(&self, extra: Duration) {
        self.state().allowance += extra;
    }

    /// Does work that is no part of the run's time.
    pub(crate) fn off_the_clock<T>(&self, work: impl FnOnce() -> T) -> T {
        self.state().preparation.1 = Some(Instant::now());
        let result = work();
        let took = self.preparation();
        self.state().preparation = (took, None);
        result
    }

    pub(crate) fn preparation(&self) -> Duration {
        let (past, since) = self.state().preparation;
        past + since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub(crate) fn allowance(&self) -> Duration {
        let allowance = self.state().allowance;
        allowance + self.preparation()
    }
}

impl<F: Fn(&[u8]) -> Verdict + Send + Sync> Runner for Arc<F> {
    fn run(&mut self, order: &Order) -> Result<Report, Stop> {
        let call = std::panic::AssertUnwindSafe(|| Report::Answered(self(order.candidate.bytes())));
        std::panic::catch_unwind(call).map_err(|_| Stop::Broken("the test closure panicked".to_owned()))
    }
}
