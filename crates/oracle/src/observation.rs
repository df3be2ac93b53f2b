//! What is kept of a run. A goal turns it into a verdict.

use serde::{Deserialize, Serialize};

use crate::candidate::Verdict;
use crate::checks::Finding;
use crate::runner::Status;
use crate::signature::Signature;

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
    /// What the further commands of the test have found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<Finding>,
    /// The crash that its output shows or, with a finding, any error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<Signature>,
    /// The output has all that the conditions ask for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) shows_failure: bool,
    /// The output has what marks an invalid input.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) shows_rejection: bool,
}

impl Trace {
    /// Whether the process crashed or gave a wrong result, as against rejecting its input.
    pub fn is_crash(&self) -> bool {
        self.status.is_crash() || self.signature.is_some() || self.finding.is_some_and(|one| one != Finding::Refusal)
    }
}

impl std::fmt::Display for Trace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(finding) = self.finding {
            write!(f, "{finding}, and ")?;
        }
        match &self.signature {
            Some(signature) => write!(f, "{} with \"{signature}\"", self.status),
            None => self.status.fmt(f),
        }
    }
}
