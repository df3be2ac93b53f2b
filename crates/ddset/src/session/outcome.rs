//! What a job ends with.

use std::ffi::OsString;
use std::time::Duration;

use ddset_oracle::{Counts, Stop};

use crate::error::Error;

/// The best that a job has found, however it ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome<T> {
    /// The result.
    pub value: T,
    /// Why the job stopped.
    pub reason: Reason,
    /// Whether the reduced input was seen to fail again, with no other run going on.
    pub is_confirmed: bool,
    /// What the tests have cost.
    pub counts: Counts,
    /// How long it took.
    pub elapsed: Duration,
    /// A sentence on the result and its cost.
    pub summary: String,
    /// The command that shows the failure on the result, if its arguments were reduced.
    pub command: Option<Vec<OsString>>,
}

/// Why a job stopped. Unless it has finished, it can go on from its journal.
#[derive(Debug)]
#[non_exhaustive]
pub enum Reason {
    /// There was nothing left to try.
    Finished,
    /// The budget of test runs is spent.
    OutOfTests,
    /// The budget of time is spent.
    OutOfTime,
    /// It was cancelled.
    Cancelled,
    /// The test could no longer be run, or a file could not be written.
    Broken(Error),
}

impl Reason {
    pub(super) fn of(stop: Option<Stop>) -> Self {
        match stop {
            None => Self::Finished,
            Some(Stop::OutOfTests) => Self::OutOfTests,
            Some(Stop::OutOfTime) => Self::OutOfTime,
            Some(Stop::Interrupted) => Self::Cancelled,
            Some(broken @ (Stop::Broken(_) | Stop::File(_))) => Self::Broken(broken.into()),
        }
    }
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Finished => f.write_str("finished"),
            Self::OutOfTests => Stop::OutOfTests.fmt(f),
            Self::OutOfTime => Stop::OutOfTime.fmt(f),
            Self::Cancelled => Stop::Interrupted.fmt(f),
            Self::Broken(error) => error.fmt(f),
        }
    }
}

impl<T> Outcome<T> {
    /// A spent budget is no error, since there is a result.
    pub(super) fn unless_broken(self) -> Result<T, Error> {
        match self.reason {
            Reason::Broken(error) => Err(error),
            _ => Ok(self.value),
        }
    }
}
