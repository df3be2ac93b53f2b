//! What a sample of instances says about a pattern.

use ddset_oracle::Verdict;
use serde::{Deserialize, Serialize};

/// The verdicts on a sample of instances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// How many instances were run.
    pub tried: usize,
    /// How many of them the test did not call invalid. A time-out is valid, and does not fail.
    pub valid: usize,
    /// How many of them failed.
    pub failing: usize,
}

impl Evidence {
    pub(crate) fn add(&mut self, verdict: Verdict) {
        self.tried += 1;
        self.valid += usize::from(verdict != Verdict::Invalid);
        self.failing += usize::from(verdict == Verdict::Fail);
    }
}
