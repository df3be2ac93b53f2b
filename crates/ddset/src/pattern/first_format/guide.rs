//! What is known about which fills of a hole the subject accepts.

use ddset_grammar::ExprId;

/// The daring of a hole that has had no invalid fill: each of its fills is new.
pub(crate) const FULL_DARING: u32 = 100;

/// Something that the derivation of a fill does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Feature {
    /// It makes up a name.
    NewName,
    /// It uses a name of the input.
    OldName,
    /// It takes this alternative, or a round of this repetition's body.
    Takes(ExprId),
}

#[derive(Clone, Debug)]
pub(crate) struct Guide {
    /// Fills with which the test was seen to fail.
    pub(crate) failing: Vec<String>,
    /// What tends to make an instance invalid. It steers generation, and has no bearing on what matches.
    pub(crate) avoided: Vec<Feature>,
    /// In how many of 100 cases a new fill is risked, and not one of `failing` taken.
    pub(crate) daring: u32,
}

impl Default for Guide {
    fn default() -> Self {
        Self { failing: Vec::new(), avoided: Vec::new(), daring: FULL_DARING }
    }
}
