//! What a report shows of a pattern.

use std::ops::Range;

use ddset_grammar::{Grammar, Tree};

use crate::pattern::Pattern;
use crate::pattern::evidence::NearMiss;
use crate::pattern::hole::Role;
use crate::pattern::text::Piece;

/// A pattern's insides.
pub(super) struct Inspection<'a> {
    /// Its grammar.
    pub(super) grammar: &'a Grammar,
    /// The tree of the reduced input.
    pub(super) tree: &'a Tree,
    /// Its text.
    pub(super) pieces: Vec<Piece>,
    /// Its holes, the hidden ones and the surroundings included.
    pub(super) holes: Vec<HoleView<'a>>,
    /// Changes to its concrete parts with which the test passed.
    pub(super) near_misses: &'a [NearMiss],
}

/// A hole's insides.
pub(super) struct HoleView<'a> {
    /// As in `<expr>`.
    pub(super) label: String,
    /// The nodes that it replaces, or the list that it extends.
    pub(super) nodes: Vec<ddset_grammar::NodeId>,
    /// Where its first site is.
    pub(super) range: Range<usize>,
    /// It stands for the surroundings.
    pub(super) is_context: bool,
    /// Fills with which the test was seen to fail.
    pub(super) failing: &'a [String],
}

/// Opens up a pattern.
pub(super) fn inspect(Pattern { shape, findings, .. }: &Pattern) -> Inspection<'_> {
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
    }
}
