//! One failing example, as an experiment sees it.

use ddset_grammar::{NodeId, RuleId};
use ddset_pattern::syntax::Syntax;
use ddset_pattern::syntax::frames::Filling;
use ddset_pattern::syntax::parsed::Parsed;
use ddset_pattern::syntax::writing::replaced;
use ddset_pattern::template::Family;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::kit::{Kit, variable_rule};
use crate::examples::Examples;
use crate::learn::Roles;

/// How often a change is made where the pattern says something. The others look for what it has overlooked.
const NEEDED_SHARE: f64 = 0.7;

pub(crate) struct Scene<'a> {
    pub(crate) kit: &'a Kit,
    /// All runs so far.
    pub(crate) examples: &'a Examples,
    /// The pattern as it stands.
    pub(crate) family: &'a Family,
    pub(crate) parsed: &'a Parsed,
    pub(crate) roles: &'a Roles,
    pub(crate) filling: Filling,
}

/// A random index below `count`, more often a low one.
pub(super) fn early(count: usize, rng: &mut ChaCha8Rng) -> usize {
    (rng.random::<f64>().powi(2) * count as f64) as usize
}

impl Scene<'_> {
    pub(super) fn syntax(&self) -> &Syntax {
        &self.kit.syntax
    }

    /// A node for which `is_wanted` holds, most often one that the pattern needs.
    pub(super) fn pick(&self, rng: &mut ChaCha8Rng, is_wanted: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        let mut nodes: Vec<NodeId> = self.roles.needed.iter().copied().filter(|&node| is_wanted(node)).collect();
        if nodes.is_empty() || !rng.random_bool(NEEDED_SHARE) {
            nodes = self.parsed.tree.nodes().filter(|&node| is_wanted(node)).collect();
        }
        nodes.choose(rng).copied()
    }

    pub(super) fn rule(&self, node: NodeId) -> Option<RuleId> {
        variable_rule(self.syntax(), self.parsed, node)
    }

    /// A match of a rule or a token that could have another text.
    pub(super) fn construct(&self, rng: &mut ChaCha8Rng) -> Option<(NodeId, RuleId)> {
        let node = self.pick(rng, |node| self.rule(node).is_some())?;
        Some((node, self.rule(node)?))
    }

    /// Whether a node is one word that could be spelt otherwise.
    pub(super) fn is_word(&self, node: NodeId) -> bool {
        self.parsed.tree.size(node) == 1 && self.rule(node).is_some()
    }

    pub(super) fn with(&self, node: NodeId, text: &[u8]) -> Vec<u8> {
        self.with_each(vec![(node, text.to_vec())])
    }

    /// The nodes must not lie in each other.
    pub(super) fn with_each(&self, mut changes: Vec<(NodeId, Vec<u8>)>) -> Vec<u8> {
        changes.sort();
        let changes = changes.iter().map(|(node, text)| (self.parsed.extent(*node), &text[..]));
        replaced(self.syntax(), self.parsed.text(), changes).0
    }

    /// The text with `text` for a node and for all that have the same words, which keeps names and types in step.
    pub(super) fn with_all(&self, node: NodeId, text: &[u8]) -> Vec<u8> {
        let tree = &self.parsed.tree;
        let mut twins: Vec<NodeId> = tree.nodes().filter(|&other| self.rule(other).is_some()).collect();
        twins.retain(|&other| tree.text_of(other) == tree.text_of(node));
        twins.dedup_by(|later, earlier| tree.contains(*earlier, *later));
        self.with_each(twins.into_iter().map(|twin| (twin, text.to_vec())).collect())
    }

    /// As often the one as the other.
    pub(super) fn with_one_or_all(&self, node: NodeId, text: &[u8], rng: &mut ChaCha8Rng) -> Vec<u8> {
        if rng.random_bool(0.5) { self.with(node, text) } else { self.with_all(node, text) }
    }
}
