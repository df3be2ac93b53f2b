//! Why an oracle gives no more verdicts.

use std::io;

use ddset_io::files::FileError;

/// Why an oracle gives no more verdicts.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    /// The test cannot be run. The message names the cause.
    #[error("{0}")]
    Broken(String),
    /// A journal or a result cannot be written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The budget of test runs is spent.
    #[error("the budget of test runs is spent")]
    OutOfTests,
    /// The budget of time is spent.
    #[error("the budget of time is spent")]
    OutOfTime,
    /// The run was interrupted.
    #[error("interrupted")]
    Interrupted,
}

impl Stop {
    /// Turns an I/O error into one that says what was being attempted.
    pub(crate) fn while_trying(action: impl std::fmt::Display) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Broken(format!("cannot {action}: {error}"))
    }
}
