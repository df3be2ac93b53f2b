//! All that a pattern knows beside its shape.

use std::path::PathBuf;

use ddset_grammar::Encoding;
use ddset_oracle::Conditions;

use super::evidence::{Evidence, NearMiss};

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
    /// The search was cut short.
    pub(crate) is_partial: bool,
    /// Some part failed with other fills, but was given up because it passed with a few. It is not stored.
    pub(crate) has_lost_holes: bool,
}
