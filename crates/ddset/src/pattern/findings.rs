//! All that a pattern knows beside what it matches.

use std::path::PathBuf;

use ddset_grammar::Encoding;
use ddset_oracle::{Conditions, Place};
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::original::Original;

/// Why a pattern has one of its parts: two inputs that differ there.
#[derive(Clone)]
pub(crate) struct Reason {
    pub(crate) fails: Vec<u8>,
    pub(crate) passes: Vec<u8>,
}

/// How many inputs the search knows nothing about.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Unexplored {
    /// The effort did not allow a run.
    pub(crate) untried: usize,
    /// The subject rejected what was tried.
    pub(crate) invalid: usize,
}

/// The limits under which the failure was seen.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Limits {
    /// The hang is the bug: a run fails if it takes longer than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hang_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) memory_bytes: Option<u64>,
    /// The failure is flaky, and an input needs so many runs to show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) repeat: Option<usize>,
    /// The folder in which the runs started, if the test did not work in the usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) place: Option<Place>,
}

/// An input that passed on the build with the bug. A fix leaves it alone.
#[derive(Clone, PartialEq)]
pub(crate) struct Control {
    pub(crate) text: Vec<u8>,
    /// That of a command.
    pub(crate) exit_code: Option<i32>,
}

#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub(crate) input_name: String,
    /// The text of the input after reduction.
    pub(crate) reduced: Vec<u8>,
    pub(crate) originals: Vec<Original>,
    pub(crate) controls: Vec<Control>,
    /// The hash of the text that the evidence is about. Files of earlier formats do not say.
    pub(crate) evidence_for: Option<String>,
    /// The file that the pattern was read from, or is written to. A test's companions lie relative to it.
    pub(crate) source: Option<PathBuf>,
    pub(crate) encoding: Encoding,
    /// A test finds the input as a file that can be run.
    pub(crate) is_executable: bool,
    pub(crate) evidence: Evidence,
    pub(crate) reasons: Vec<Reason>,
    /// Failing inputs that the search met, and that no short pattern matches.
    pub(crate) unexplained: Vec<Vec<u8>>,
    pub(crate) unexplored: Unexplored,
    /// What made a run of the command a failure, if the test was a command.
    pub(crate) failure: Option<Conditions>,
    pub(crate) limits: Limits,
    /// It was written by hand, so it has no evidence.
    pub(crate) is_by_hand: bool,
    /// The search was cut short.
    pub(crate) is_partial: bool,
}

impl Findings {
    pub(crate) fn has_signature(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.signature.is_some())
    }
}
