//! Templates: text of a language with holes. A family of inputs is made of them.
//!
//! ```text
//! family   = clauses, any of which suffices
//! clause   = fragments, all of which must occur, joined by linked holes
//! fragment = a set, and where it may stand
//! set      = templates, any of which suffices; one that names its own set stands for any number of wrappings
//! template = words, holes, sets, gaps and depth
//! ```

pub mod bounds;
pub mod comments;
pub mod conditions;
pub mod expansion;
pub mod matching;
mod notation;
pub mod printing;
pub mod reading;
pub mod searching;
mod spacing;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};

use ddset_grammar::RuleId;
use regex::bytes::Regex;

use self::bounds::Bounds;
use self::comments::Comment;
use self::conditions::Condition;
use crate::syntax::Syntax;

/// An index into [`Family::sets`].
pub type SetId = usize;

pub type Template = Vec<Element>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    /// These very words and comments. Its white space is only layout.
    Text(Vec<u8>),
    Hole(Hole),
    /// A node that a member of the set matches.
    Set(SetId),
    /// Any further items and optional parts, or only those of the lists with this label.
    Gap(Option<String>),
    /// A node with such a node anywhere below it. The way there leads through no construct of the second set.
    Deep(SetId, Option<SetId>),
    /// In a template for a fragment's place: where the fragment is. The grammar must read it as the rule, if one is given.
    Core(Option<RuleId>),
    /// It takes no words. The grammar must read the node of the whole template as this rule.
    Role(RuleId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hole {
    /// Without one, any node fits a link, and any operator fits another hole.
    pub rule: Option<RuleId>,
    /// Holes of one link have the same words.
    pub link: Option<String>,
    pub limit: Limit,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    None,
    Except(SetId),
    Bounds(Bounds),
    Like(Like),
    /// The grammar reads it as this rule too, as a name may be a `target` or an `expression`.
    As(RuleId),
}

/// A regular expression for a whole text.
#[derive(Clone, Debug)]
pub struct Like {
    pub source: String,
    regex: Regex,
}

/// One element of one template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub set: SetId,
    pub member: usize,
    pub index: usize,
}

#[derive(Clone, Debug)]
pub struct Fragment {
    pub set: SetId,
    /// It may stand wherever this rule does. Without one, it is the whole input.
    pub rule: Option<RuleId>,
    /// It may also stand wherever these do.
    pub other_rules: Vec<RuleId>,
    /// Of the constructs around it that are in one of these two sets, the nearest must be in the first. If that is
    /// empty, there must be none.
    pub inside: SetId,
    pub not_inside: SetId,
    /// Constructs in which it may not stand directly.
    pub not_in: SetId,
    /// What it may not be.
    pub not: SetId,
    /// It comes after the fragment before it.
    pub is_later: bool,
    /// How often it must occur.
    pub at_least: usize,
    pub comments: Vec<Comment>,
    /// Words that may not stand directly before it.
    pub not_after: Vec<Vec<u8>>,
}

#[derive(Clone, Debug, Default)]
pub struct Clause {
    pub fragments: Vec<Fragment>,
    pub conditions: Vec<Condition<String>>,
}

#[derive(Clone, Debug, Default)]
pub struct Family {
    pub clauses: Vec<Clause>,
    pub sets: Vec<Vec<Template>>,
}

impl Hole {
    pub fn is_operator(&self) -> bool {
        self.rule.is_none() && self.link.is_none()
    }
}

impl Element {
    pub fn hole(rule: RuleId) -> Self {
        Self::Hole(Hole { rule: Some(rule), link: None, limit: Limit::None })
    }

    pub fn is_layout(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim_ascii().is_empty())
    }

    /// The set that it names.
    pub fn set(&self) -> Option<SetId> {
        match self {
            Self::Set(set) | Self::Deep(set, _) | Self::Hole(Hole { limit: Limit::Except(set), .. }) => Some(*set),
            _ => None,
        }
    }
}

impl Hole {
    /// Whether it stands for a few fixed texts, as a set would, such as the operators.
    pub fn is_choice(&self, syntax: &Syntax) -> bool {
        self.rule.is_some_and(|rule| syntax.finite_texts(rule).is_some())
    }
}

impl Limit {
    /// Whether any text of the hole's rule will do in a place that fits.
    pub fn takes_any_text(&self) -> bool {
        matches!(self, Self::None | Self::As(_))
    }

    /// Whether a text is spelt as it must be.
    pub fn admits(&self, text: &[u8]) -> bool {
        match self {
            Self::None | Self::Except(_) | Self::As(_) => true,
            Self::Bounds(bounds) => bounds.admit(text.trim_ascii()),
            Self::Like(like) => like.admits(text),
        }
    }
}

impl Like {
    pub fn new(source: &str) -> Result<Self, regex::Error> {
        // Alone, it cannot close the group that is put around it.
        Regex::new(source)?;
        Ok(Self { source: source.to_owned(), regex: Regex::new(&format!("(?s)^(?:{source})$"))? })
    }

    /// The expression may spell out the blanks at the ends of a word, or leave them out.
    pub fn admits(&self, text: &[u8]) -> bool {
        self.regex.is_match(text) || text.trim_ascii().len() < text.len() && self.regex.is_match(text.trim_ascii())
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
    pub fn places(&self) -> [(&'static str, SetId); 4] {
        [("inside", self.inside), ("not inside", self.not_inside), ("not in", self.not_in), ("not", self.not)]
    }
}

impl Family {
    pub fn add_set(&mut self, members: Vec<Template>) -> SetId {
        self.sets.push(members);
        self.sets.len() - 1
    }

    /// A fragment that may stand anywhere.
    pub fn fragment(&mut self, set: SetId, rule: Option<RuleId>) -> Fragment {
        let [inside, not_inside, not_in, not] = [(); 4].map(|()| self.add_set(Vec::new()));
        Fragment {
            set,
            rule,
            other_rules: Vec::new(),
            inside,
            not_inside,
            not_in,
            not,
            is_later: false,
            at_least: 1,
            comments: Vec::new(),
            not_after: Vec::new(),
        }
    }

    pub fn fragments(&self) -> impl Iterator<Item = &Fragment> {
        self.clauses.iter().flat_map(|clause| &clause.fragments)
    }

    pub fn element(&self, site: Site) -> &Element {
        &self.sets[site.set][site.member][site.index]
    }

    /// `roots` and the sets that they name, each after the first that names it.
    pub fn reached(&self, roots: impl IntoIterator<Item = SetId>) -> indexmap::IndexSet<SetId> {
        let (mut all, mut next): (indexmap::IndexSet<SetId>, _) = (roots.into_iter().collect(), 0);
        while let Some(&set) = all.get_index(next) {
            all.extend(self.sets[set].iter().flatten().filter_map(Element::set));
            next += 1;
        }
        all
    }

    /// The sets of all fragments, with those of their places.
    pub fn roots(&self) -> impl Iterator<Item = SetId> {
        self.fragments().flat_map(|fragment| std::iter::once(fragment.set).chain(fragment.places().map(|(_, set)| set)))
    }

    /// The sets of constructs at which a depth stops.
    pub fn stops(&self) -> impl Iterator<Item = SetId> {
        self.sets.iter().flatten().flatten().filter_map(|element| match element {
            Element::Deep(_, stops) => *stops,
            _ => None,
        })
    }

    /// Whether no member of the set has more than words.
    pub fn is_plain(&self, set: SetId) -> bool {
        !self.sets[set].is_empty() && self.sets[set].iter().flatten().all(|element| matches!(element, Element::Text(_)))
    }
}
