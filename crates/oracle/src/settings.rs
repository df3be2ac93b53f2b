//! How an oracle runs its test, and what it tells on the way.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use crate::candidate::Candidate;

/// The longest time-out that is set by itself, and the time for the first run.
pub(crate) const MAX_TIMEOUT: Duration = Duration::from_secs(300);
/// Each move of a step is a copy of the text in memory.
pub(crate) const MAX_WIDTH: usize = 1024;
/// From this width on, a step leaves one job to the oracle, which now and then runs a failing input again.
pub const MIN_WIDTH_WITH_SPARE: usize = 8;
/// How often the original is run before it counts as not failing.
pub(crate) const OPENING_TRIES: usize = 5;

/// How to run tests on other machines.
#[derive(Clone)]
pub struct Cluster {
    /// The command that runs its further arguments elsewhere. It is not empty.
    pub launcher: Vec<OsString>,
    /// Each worker is checked on this input.
    pub original: Candidate,
    /// Whether that is supposed to fail.
    pub must_fail: bool,
}

/// How tests are run.
#[derive(Clone, Default)]
pub struct Settings {
    /// How many tests run at once.
    pub jobs: usize,
    /// How many moves a reduction tests against the same text. A journal records it, and stands in if it is not given.
    pub width: Option<usize>,
    /// The time for one run. Without one, it follows from the first run.
    pub timeout: Option<Duration>,
    /// The hang is the bug: a run fails if, and only if, it times out.
    pub timeout_is_failure: bool,
    /// The conditions were taken from another build of the subject, whose lines may have moved.
    pub is_rebuilt: bool,
    /// A verdict is never in doubt, so no part of a budget is set aside for confirming the result.
    pub is_deterministic: bool,
    /// A candidate fails if one of this many runs does. Without a number, flakiness is looked for and adapted to.
    pub repeat: Option<usize>,
    /// The most runs whose verdicts are used.
    pub max_tests: Option<usize>,
    /// The time after which no more verdicts are given.
    pub max_time: Option<Duration>,
    /// The exit code with which the test reports another bug.
    pub also_interesting: Option<i32>,
    /// Without one, tests run on this machine.
    pub cluster: Option<Cluster>,
    /// Hears of all that is no verdict.
    pub listener: Listener,
}

/// Something that the user may want to know.
pub enum Notice<'a> {
    /// A piece of a test's output, if the test is verbose.
    Output(&'a [u8]),
    /// An input that had failed then did not.
    Flaky {
        /// How many of its further runs failed.
        failing: usize,
        /// How many there were.
        runs: usize,
        /// How many runs a candidate now gets to fail in.
        patience: usize,
    },
    /// A verdict changed when its run went on alone. From now on, all do.
    JobsInterfere,
    /// The candidate met another bug.
    AlsoInteresting(&'a Candidate),
    /// A worker has gone for this reason, and its candidate is run again.
    WorkerLost(&'a str),
    /// A worker is not used for this reason.
    WorkerLeftOut(&'a str),
}

/// Hears of notices, from any thread.
#[derive(Clone)]
pub struct Listener(pub Arc<dyn Fn(Notice) + Send + Sync>);

impl Listener {
    pub(crate) fn tell(&self, notice: Notice) {
        (self.0)(notice);
    }
}

impl Default for Listener {
    fn default() -> Self {
        Self(Arc::new(|_| {}))
    }
}
