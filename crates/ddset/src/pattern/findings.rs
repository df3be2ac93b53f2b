//! All that a pattern knows beside its shape.

use std::path::PathBuf;

use ddset_grammar::Encoding;
use ddset_oracle::Conditions;
use serde::{Deserialize, Serialize};

use super::evidence::{Evidence, NearMiss};

/// The limits under which the failure was seen.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Limits {
    /// The hang is the bug: a run fails if it takes longer than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hang_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) memory_bytes: Option<u64>,
}

impl Limits {
    pub(crate) fn is_none(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub(crate) input_name: String,
    /// The file that the pattern was read from. A test's companions lie relative to it.
    pub(crate) source: Option<PathBuf>,
    pub(crate) encoding: Encoding,
    pub(crate) evidence: Evidence,
    pub(crate) near_misses: Vec<NearMiss>,
    /// What made a run of the command a failure, if the test was a command.
    pub(crate) failure: Option<Conditions>,
    pub(crate) limits: Limits,
    /// The search was cut short.
    pub(crate) is_partial: bool,
    /// Some part failed with other fills, but was given up because it passed with a few. It is not stored.
    pub(crate) has_lost_holes: bool,
}
