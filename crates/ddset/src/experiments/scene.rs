//! One site in a failing example, as an experiment sees it.

use ddset_grammar::{NodeId, RuleId};
use ddset_pattern::syntax::Syntax;
use ddset_pattern::syntax::frames::Filling;
use ddset_pattern::syntax::parsed::Parsed;
use ddset_pattern::syntax::writing::replaced;
use ddset_pattern::template::Family;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::kit::{Kit, variable_rule};
use crate::examples::Examples;

/// So many tries of a kind that draws at random give nothing new before it counts as used up.
const DRAWS: usize = 12;

pub(super) type Texts = Vec<Vec<u8>>;

/// What all experiments of a round see.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub(crate) kit: &'a Kit,
    /// All runs so far.
    pub(crate) examples: &'a Examples,
    /// The pattern as it stands.
    pub(crate) family: &'a Family,
}

pub(super) struct Scene<'a> {
    pub(super) kit: &'a Kit,
    pub(super) examples: &'a Examples,
    pub(super) family: &'a Family,
    pub(super) parsed: &'a Parsed,
    /// The highest node with the words that are to change.
    pub(super) node: NodeId,
    pub(super) filling: Filling,
}

pub(super) fn drawn(mut draw: impl FnMut() -> Option<Vec<u8>>) -> Texts {
    (0..DRAWS).filter_map(|_| draw()).collect()
}

/// The first text of each list, then the second of each, and so on.
pub(super) fn in_turns(lists: impl IntoIterator<Item = Texts>) -> Texts {
    let mut numbered: Vec<(usize, Vec<u8>)> = lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    numbered.sort_by_key(|(number, _)| *number);
    numbered.into_iter().map(|(_, text)| text).collect()
}

/// The items with one of each build first, so that thirty operators do not keep a call waiting. `text` gives their texts.
pub(super) fn varied<T>(mut items: Vec<T>, text: impl Fn(&T) -> Vec<u8>, rng: &mut ChaCha8Rng) -> Vec<T> {
    items.shuffle(rng);
    let mut counts: FxHashMap<Vec<u8>, usize> = FxHashMap::default();
    let mut numbered = Vec::new();
    for item in items {
        let plain = |byte: u8| if b"-*/%<>=!&|^~".contains(&byte) { b'+' } else { byte };
        let mut build: Vec<u8> = text(&item).into_iter().filter(|&byte| byte != b' ').map(plain).collect();
        build.dedup();
        numbered.push((*counts.entry(build).and_modify(|count| *count += 1).or_default(), item));
    }
    numbered.sort_by_key(|(number, _)| *number);
    numbered.into_iter().map(|(_, item)| item).collect()
}

impl Scene<'_> {
    pub(super) fn syntax(&self) -> &Syntax {
        &self.kit.syntax
    }

    pub(super) fn rule(&self, node: NodeId) -> Option<RuleId> {
        variable_rule(self.syntax(), self.parsed, node)
    }

    /// The matches of rules with the words of `node` that could have another text, the outermost first.
    pub(super) fn constructs_at(&self, node: NodeId) -> Vec<(NodeId, RuleId)> {
        let chain = self.parsed.chain(self.parsed.outermost(node));
        let mut constructs: Vec<_> = chain.filter(|&(inner, _)| self.rule(inner).is_some()).collect();
        // The characters of a word are no parts.
        if let Some(word) = constructs.iter().position(|&(inner, _)| self.is_word(inner)) {
            constructs.truncate(word + 1);
        }
        constructs
    }

    pub(super) fn constructs(&self) -> Vec<(NodeId, RuleId)> {
        self.constructs_at(self.node)
    }

    /// Whether a node is one word that could be spelt otherwise.
    pub(super) fn is_word(&self, node: NodeId) -> bool {
        self.syntax().is_word(self.parsed, node)
    }

    /// The site, if it is such a word.
    pub(super) fn word(&self) -> Option<(NodeId, RuleId)> {
        self.constructs().into_iter().find(|&(node, _)| self.is_word(node))
    }

    /// The same, if its spelling may matter.
    pub(super) fn spelt_word(&self) -> Option<(NodeId, RuleId)> {
        self.word().filter(|&(word, _)| !self.examples.is_placeholder(self.parsed.tree.text_of(word)))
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
        self.with_twins(node, text, |twin| self.rule(twin).is_some())
    }

    fn with_twins(&self, node: NodeId, text: &[u8], is_wanted: impl Fn(NodeId) -> bool) -> Vec<u8> {
        let tree = &self.parsed.tree;
        let mut twins: Vec<NodeId> = tree.nodes().filter(|&other| tree.text_of(other) == tree.text_of(node)).collect();
        twins.retain(|&twin| is_wanted(twin));
        twins.dedup_by(|later, earlier| tree.contains(*earlier, *later));
        self.with_each(twins.into_iter().map(|twin| (twin, text.to_vec())).collect())
    }

    /// Each of `texts` for the node alone, and for its twins too. Where some of those cannot have it, as a declaration
    /// cannot have a number, those of the node's own rule still can.
    pub(super) fn with_one_and_all(&self, node: NodeId, texts: impl IntoIterator<Item = Vec<u8>>) -> Texts {
        let is_alike = |twin| self.parsed.tree.rule(twin) == self.parsed.tree.rule(node);
        let mut changed = Vec::new();
        for text in texts {
            let all = self.with_all(node, &text);
            let alike = self.with_twins(node, &text, is_alike);
            let fits_all = all == alike || self.syntax().parse_like(&all, self.parsed).is_some();
            changed.extend([self.with(node, &text), if fits_all { all } else { alike }]);
        }
        changed
    }
}
