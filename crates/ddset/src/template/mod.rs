//! Templates: text of a language with holes. A family of inputs is made of them.
//!
//! ```text
//! family   = clauses, any of which suffices
//! clause   = fragments, all of which must occur, joined by linked holes
//! fragment = a set, and where it may stand
//! set      = templates, any of which suffices; one that names its own set stands for any number of wrappings
//! template = words, holes, sets, gaps and depth
//! ```

pub(crate) mod bounds;
pub(crate) mod expansion;
pub(crate) mod extraction;
pub(crate) mod matching;
mod notation;
pub(crate) mod printing;
pub(crate) mod reading;
pub(crate) mod searching;
mod spacing;
#[cfg(test)]
mod tests;
pub(crate) mod tidying;

use std::hash::{Hash, Hasher};

use ddset_grammar::RuleId;
use regex::bytes::Regex;

use self::bounds::Bounds;

/// An index into [`Family::sets`].
pub(crate) type SetId = usize;

pub(crate) type Template = Vec<Element>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Element {
    /// These very words and comments. Its white space is only layout.
    Text(Vec<u8>),
    Hole(Hole),
    /// A node that a member of the set matches.
    Set(SetId),
    /// Any further items and optional parts, or only those of the lists with this label.
    Gap(Option<String>),
    /// A node with such a node anywhere below it.
    Deep(SetId),
    /// In a template for a fragment's place: where the fragment is.
    Core,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Hole {
    /// Without one, any node fits.
    pub(crate) rule: Option<RuleId>,
    /// Holes of one link have the same words.
    pub(crate) link: Option<String>,
    pub(crate) limit: Limit,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Limit {
    None,
    Except(SetId),
    Bounds(Bounds),
    Like(Like),
}

/// A regular expression for a whole text.
#[derive(Clone, Debug)]
pub(crate) struct Like {
    pub(crate) source: String,
    regex: Regex,
}

/// One element of one template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Site {
    pub(crate) set: SetId,
    pub(crate) member: usize,
    pub(crate) index: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Fragment {
    pub(crate) set: SetId,
    /// It may stand wherever this rule does. Without one, it is the whole input.
    pub(crate) rule: Option<RuleId>,
    /// Of the constructs around it that are in one of these two sets, the nearest must be in the first. If that is
    /// empty, there must be none.
    pub(crate) inside: SetId,
    pub(crate) not_inside: SetId,
    /// Constructs in which it may not stand directly.
    pub(crate) not_in: SetId,
    /// What it may not be.
    pub(crate) not: SetId,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Clause {
    pub(crate) fragments: Vec<Fragment>,
    /// Pairs of links whose words must not be the same.
    pub(crate) differ: Vec<[String; 2]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Family {
    pub(crate) clauses: Vec<Clause>,
    pub(crate) sets: Vec<Vec<Template>>,
}

impl Element {
    pub(crate) fn hole(rule: RuleId) -> Self {
        Self::Hole(Hole { rule: Some(rule), link: None, limit: Limit::None })
    }

    pub(crate) fn is_layout(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim_ascii().is_empty())
    }

    /// The set that it names.
    pub(crate) fn set(&self) -> Option<SetId> {
        match self {
            Self::Set(set) | Self::Deep(set) | Self::Hole(Hole { limit: Limit::Except(set), .. }) => Some(*set),
            _ => None,
        }
    }

    pub(crate) fn set_mut(&mut self) -> Option<&mut SetId> {
        match self {
            Self::Set(set) | Self::Deep(set) | Self::Hole(Hole { limit: Limit::Except(set), .. }) => Some(set),
            _ => None,
        }
    }
}

impl Like {
    pub(crate) fn new(source: &str) -> Result<Self, regex::Error> {
        // Alone, it cannot close the group that is put around it.
        Regex::new(source)?;
        Ok(Self { source: source.to_owned(), regex: Regex::new(&format!("(?s)^(?:{source})$"))? })
    }

    pub(crate) fn admits(&self, text: &[u8]) -> bool {
        self.regex.is_match(text)
    }
}

impl PartialEq for Like {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Like {}

impl Hash for Like {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source.hash(state);
    }
}

impl Fragment {
    /// Its sets of places and exceptions, each with the word that starts their lines.
    pub(crate) fn conditions(&self) -> [(&'static str, SetId); 4] {
        [("inside", self.inside), ("not inside", self.not_inside), ("not in", self.not_in), ("not", self.not)]
    }
}

impl Family {
    pub(crate) fn add_set(&mut self, members: Vec<Template>) -> SetId {
        self.sets.push(members);
        self.sets.len() - 1
    }

    /// A fragment without conditions.
    pub(crate) fn fragment(&mut self, set: SetId, rule: Option<RuleId>) -> Fragment {
        let [inside, not_inside, not_in, not] = [(); 4].map(|()| self.add_set(Vec::new()));
        Fragment { set, rule, inside, not_inside, not_in, not }
    }

    pub(crate) fn fragments(&self) -> impl Iterator<Item = &Fragment> {
        self.clauses.iter().flat_map(|clause| &clause.fragments)
    }

    pub(crate) fn element(&self, site: Site) -> &Element {
        &self.sets[site.set][site.member][site.index]
    }

    /// `roots` and the sets that they name, each after the first that names it.
    pub(crate) fn reached(&self, roots: impl IntoIterator<Item = SetId>) -> indexmap::IndexSet<SetId> {
        let (mut all, mut next): (indexmap::IndexSet<SetId>, _) = (roots.into_iter().collect(), 0);
        while let Some(&set) = all.get_index(next) {
            all.extend(self.sets[set].iter().flatten().filter_map(Element::set));
            next += 1;
        }
        all
    }

    /// The sets of all fragments, with their conditions.
    pub(crate) fn roots(&self) -> impl Iterator<Item = SetId> {
        self.fragments()
            .flat_map(|fragment| std::iter::once(fragment.set).chain(fragment.conditions().map(|(_, set)| set)))
    }

    /// Whether no member of the set has more than words.
    pub(crate) fn is_plain(&self, set: SetId) -> bool {
        !self.sets[set].is_empty() && self.sets[set].iter().flatten().all(|element| matches!(element, Element::Text(_)))
    }
}
