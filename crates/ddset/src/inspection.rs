//! What the `ddset` command shows of a pattern, beyond the library's interface.

use std::ops::Range;

use ddset_grammar::{Grammar, Tree};
use ddset_oracle::Conditions;

use crate::pattern::Pattern;
use crate::pattern::evidence::NearMiss;
use crate::pattern::hole::Role;
use crate::pattern::text::Piece;

/// A pattern's insides.
pub struct Inspection<'a> {
    /// Its grammar.
    pub grammar: &'a Grammar,
    /// The tree of the reduced input.
    pub tree: &'a Tree,
    /// Its text.
    pub pieces: Vec<Piece>,
    /// Its holes, the hidden ones and the surroundings included.
    pub holes: Vec<HoleView<'a>>,
    /// Changes to its concrete parts with which the test passed.
    pub near_misses: &'a [NearMiss],
    /// What made a run of the command a failure.
    pub failure: Option<&'a Conditions>,
    /// In the search that made it, a part was given up as a hole although some of its fills failed.
    pub has_lost_holes: bool,
}

/// A hole's insides.
pub struct HoleView<'a> {
    /// As in `<expr>`.
    pub label: String,
    /// The nodes that it replaces, or the list that it extends.
    pub nodes: Vec<ddset_grammar::NodeId>,
    /// Where its first site is.
    pub range: Range<usize>,
    /// It stands for the surroundings.
    pub is_context: bool,
    /// Fills with which the test was seen to fail.
    pub failing: &'a [String],
}

/// Opens up a pattern.
pub fn inspect(Pattern { shape, findings }: &Pattern) -> Inspection<'_> {
    let holes = shape.holes.iter().enumerate().map(|(index, hole)| HoleView {
        label: shape.label(index),
        nodes: hole.sites.iter().map(|site| site.node).collect(),
        range: hole.site().range.clone(),
        is_context: hole.role() == Role::Surrounds,
        failing: &hole.guide.failing,
    });
    Inspection {
        grammar: &shape.grammar,
        tree: &shape.tree,
        pieces: shape.pieces(),
        holes: holes.collect(),
        near_misses: &findings.near_misses,
        failure: findings.failure.as_ref(),
        has_lost_holes: findings.has_lost_holes,
    }
}
