//! What is kept of a run. A goal turns it into a verdict.

use serde::{Deserialize, Serialize};

use crate::candidate::Verdict;
use crate::runner::Status;

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Observation {
    /// A process ended.
    Ended(Trace),
    /// A closure or a persistent test gave its own verdict.
    Answered(Verdict),
    /// A persistent test died on the candidate.
    NoAnswer,
    /// A journal of format 1 has only the verdict.
    Judged(Verdict),
}

/// The status of a process, and what its output had. The output itself is too large to keep for every run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Trace {
    /// Its exit status.
    pub status: Status,
    /// What names its crash or its error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    /// The output has all that the conditions ask for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) shows_failure: bool,
    /// The output has what marks an invalid input.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) shows_rejection: bool,
}
