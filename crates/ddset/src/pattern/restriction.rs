//! Narrows a hole to the part of its rule for which the failure holds.

use ddset_grammar::{ExprId, Grammar, NodeId, Tree};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub(crate) struct Restriction {
    /// Alternatives that the fill may not be or, for surroundings, that the fragment may not lie in.
    pub(crate) except: Vec<ExprId>,
    pub(crate) bounds: Option<Bounds>,
}

/// What is bounded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Quantity {
    /// The value of decimal digits.
    Value,
    /// The bytes of the whole text, quotes included.
    Length,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub(crate) of: Quantity,
    pub(crate) least: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) most: Option<u64>,
}

/// The longest text that is made to have a length.
pub(crate) const MAX_LENGTH: u64 = 1 << 16;
/// Values are tried up to this power of two away, which is past the limits of 32-bit integers.
const VALUE_REACH: i32 = 34;
/// The same for lengths. It is small because each instance spells the length out.
const LENGTH_REACH: i32 = 7;

impl Quantity {
    /// How far from a known amount others are tried, as a power of two.
    pub(crate) fn reach(self) -> i32 {
        match self {
            Self::Value => VALUE_REACH,
            Self::Length => LENGTH_REACH,
        }
    }

    pub(crate) fn of(self, text: &[u8]) -> Option<u64> {
        match self {
            Self::Length => Some(text.len() as u64),
            Self::Value => text.iter().try_fold(0u64, |sum, &byte| {
                Some(sum.saturating_mul(10).saturating_add(char::from(byte).to_digit(10)?.into()))
            }),
        }
    }

    /// A text with this amount. For a length it has the ends of `model`, and between them characters of `filling`.
    pub(crate) fn spell(self, amount: u64, model: &str, mut filling: impl FnMut() -> char) -> Option<String> {
        if self == Self::Value {
            return Some(amount.to_string());
        }
        let first = model.chars().next()?;
        let last = model.chars().next_back().filter(|last| !last.is_alphanumeric() && *last != '_');
        let room = usize::try_from(amount.min(MAX_LENGTH))
            .ok()?
            .checked_sub(first.len_utf8() + last.map_or(0, char::len_utf8))?;
        Some(std::iter::once(first).chain((0..room).map(|_| filling())).chain(last).collect())
    }
}

/// The alternative of its rule that a node matched.
pub(crate) fn alternative_of(grammar: &Grammar, tree: &Tree, node: NodeId) -> Option<ExprId> {
    let body = grammar.body(tree.rule(node)?);
    let slot = tree.children(node).find_map(|child| tree.slot(child))?;
    let alternative = grammar.places_around(slot).take_while(|&place| place != body).last();
    alternative.filter(|one| grammar.alternatives(body).contains(one))
}

/// The alternatives that the nodes above `node` matched, innermost first.
pub(crate) fn alternatives_around<'a>(
    grammar: &'a Grammar,
    tree: &'a Tree,
    node: NodeId,
) -> impl Iterator<Item = ExprId> + 'a {
    tree.ancestors(node).filter_map(|above| alternative_of(grammar, tree, above))
}

impl Restriction {
    pub(crate) fn is_none(&self) -> bool {
        self.except.is_empty() && self.bounds.is_none()
    }

    /// Whether a node may fill the hole.
    pub(crate) fn admits(&self, grammar: &Grammar, tree: &Tree, node: NodeId) -> bool {
        let is_within = |Bounds { of, least, most }: Bounds| {
            of.of(tree.text_of(node)).is_some_and(|amount| (least..=most.unwrap_or(u64::MAX)).contains(&amount))
        };
        self.bounds.is_none_or(is_within)
            && (self.except.is_empty()
                || alternative_of(grammar, tree, node).is_none_or(|one| !self.except.contains(&one)))
    }
}
