//! What a clause says about two of its links: how their words, amounts, places or names relate.

use std::cell::OnceCell;
use std::fmt;
use std::hash::{Hash, Hasher};

use ddset_grammar::{Bindings, NodeId};

use super::bounds::Quantity;
use crate::syntax::parsed::Parsed;
use crate::syntax::{Syntax, lists};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Words,
    /// Of decimal digits.
    Value,
    /// In bytes, without the quotes around a string.
    Length,
    /// Of the items in its outermost list.
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Less,
    LessOrEqual,
    Equal,
    Unequal,
    Before,
    /// Both are mentions of one definition.
    SameName,
    /// Both define a name, in one scope.
    SameScope,
}

/// `L` names a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition<L> {
    pub left: (Measure, L),
    pub relation: Relation,
    pub right: (Measure, L),
}

const MEASURES: [(&str, Measure); 3] =
    [("value of ", Measure::Value), ("length of ", Measure::Length), ("count of ", Measure::Count)];

/// The first spelling of each is the one that is printed.
const RELATIONS: [(&str, Relation); 9] = [
    ("<", Relation::Less),
    ("≤", Relation::LessOrEqual),
    ("<=", Relation::LessOrEqual),
    ("=", Relation::Equal),
    ("≠", Relation::Unequal),
    ("!=", Relation::Unequal),
    ("before", Relation::Before),
    ("names the same as", Relation::SameName),
    ("in the same scope as", Relation::SameScope),
];
/// These are read with their sides exchanged.
const MIRRORED: [(&str, Relation); 3] =
    [(">", Relation::Less), ("≥", Relation::LessOrEqual), (">=", Relation::LessOrEqual)];

pub(super) fn hash_of_words(parsed: &Parsed, node: NodeId) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    for position in parsed.words_of(node) {
        parsed.word(position).hash(&mut hasher);
    }
    hasher.finish()
}

impl Relation {
    pub(super) fn holds(self, left: u64, right: u64) -> bool {
        match self {
            Self::Less | Self::Before => left < right,
            Self::LessOrEqual => left <= right,
            Self::Equal | Self::SameName | Self::SameScope => left == right,
            Self::Unequal => left != right,
        }
    }

    /// The number that stands for a node in this relation, unless the node has no such thing as is measured.
    pub fn amount(
        self,
        measure: Measure,
        syntax: &Syntax,
        parsed: &Parsed,
        names: &OnceCell<Bindings>,
        node: NodeId,
    ) -> Option<u64> {
        let bytes = parsed.bytes_of(parsed.words_of(node));
        let text = &parsed.text()[bytes.clone()];
        let mentions = || {
            let names = names.get_or_init(|| syntax.grammar.bindings(&parsed.tree));
            &names.occurrences[names.within(bytes.clone())]
        };
        let amount = match (self, measure) {
            (Self::Before, _) => bytes.start,
            (Self::SameName, _) => mentions().first()?.binding,
            (Self::SameScope, _) => mentions().iter().find_map(|mention| mention.declared.as_ref())?.scope,
            (_, Measure::Words) => return Some(hash_of_words(parsed, node)),
            (_, Measure::Value) => return Quantity::Value.of(text).filter(|_| !text.is_empty()),
            (_, Measure::Length) => match text {
                [first, inner @ .., last] if first == last && b"\"'`".contains(first) => inner.len(),
                _ => text.len(),
            },
            (_, Measure::Count) => lists::item_count(syntax, parsed, node)?,
        };
        Some(amount as u64)
    }
}

impl<L> Condition<L> {
    pub fn on_words(left: L, relation: Relation, right: L) -> Self {
        Self { left: (Measure::Words, left), relation, right: (Measure::Words, right) }
    }

    pub fn links(&self) -> [&L; 2] {
        [&self.left.1, &self.right.1]
    }

    /// Whether it is about where the links stand, so that each must stand in one place.
    pub fn is_on_places(&self) -> bool {
        matches!(self.relation, Relation::Before | Relation::SameName | Relation::SameScope)
    }

    pub fn map<M>(&self, name: impl Fn(&L) -> M) -> Condition<M> {
        let (left, right) = ((self.left.0, name(&self.left.1)), (self.right.0, name(&self.right.1)));
        Condition { left, relation: self.relation, right }
    }

    /// It holds as long as one of its links has no node.
    pub fn holds(
        &self,
        syntax: &Syntax,
        parsed: &Parsed,
        names: &OnceCell<Bindings>,
        node_of: impl Fn(&L) -> Option<NodeId>,
    ) -> bool {
        let (Some(left), Some(right)) = (node_of(&self.left.1), node_of(&self.right.1)) else { return true };
        let amount = |measure, node| self.relation.amount(measure, syntax, parsed, names, node);
        let amounts = amount(self.left.0, left).zip(amount(self.right.0, right));
        amounts.is_some_and(|(left, right)| self.relation.holds(left, right))
    }
}

/// A measure and a link, and the text after them.
fn side(text: &str) -> Option<((Measure, String), &str)> {
    let measured = MEASURES.iter().find_map(|(word, measure)| Some((*measure, text.strip_prefix(word)?)));
    let (measure, rest) = measured.unwrap_or((Measure::Words, text));
    let (link, rest) = rest.strip_prefix("<$")?.split_once('>')?;
    Some(((measure, link.to_owned()), rest.trim()))
}

impl Condition<String> {
    /// Reads what follows `if:`.
    pub(super) fn read(text: &str) -> Option<Self> {
        let (left, rest) = side(text.trim())?;
        let after = |word: &str| side(rest.strip_prefix(word)?.trim_start()).filter(|(_, rest)| rest.is_empty());
        let mut found = None;
        for (word, relation) in RELATIONS {
            found = found.or(after(word).map(|(right, _)| Self { left: left.clone(), relation, right }));
        }
        for (word, relation) in MIRRORED {
            found = found.or(after(word).map(|(right, _)| Self { left: right, relation, right: left.clone() }));
        }
        found.filter(Self::makes_sense)
    }

    fn makes_sense(&self) -> bool {
        let on_words = [self.left.0, self.right.0].map(|measure| measure == Measure::Words);
        match self.relation {
            Relation::Less | Relation::LessOrEqual => on_words == [false, false],
            Relation::Equal | Relation::Unequal => on_words[0] == on_words[1],
            _ => on_words == [true, true],
        }
    }
}

impl fmt::Display for Condition<String> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |(measure, link): &(Measure, String)| {
            let word = MEASURES.iter().find(|(_, known)| known == measure).map_or("", |(word, _)| word);
            format!("{word}<${link}>")
        };
        let relation = RELATIONS.iter().find(|(_, known)| *known == self.relation).map_or("", |(word, _)| word);
        write!(f, "{} {relation} {}", side(&self.left), side(&self.right))
    }
}
