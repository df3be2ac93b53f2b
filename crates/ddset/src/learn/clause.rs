//! A clause as the learner sees it, and the paths to its parts.

use ddset_pattern::template::comments::{Comment, Side};
use ddset_pattern::template::conditions::{Condition, Measure, Relation};
use rustc_hash::FxHashSet;

use super::term::{HOLE, Identity, Kind, LINE, Link, Parent, Term};
use super::ties::{is_tied, ties};
use crate::examples::{ExampleId, Examples};

/// The length of a line that compares two holes.
const CONDITION: usize = 30;
/// A word before a fragment says less about a cause than a construct around it, so it counts as longer.
pub(super) const NEIGHBOUR: usize = 70;
/// Beside other fragments, one word that may stand anywhere says little about a cause, so it counts as so much longer.
const LONE_WORD: usize = 28;
/// That two holes have the same words is said by their names alone.
const EQUALITY: usize = 6;

/// A failure that needs more comments needs no particular one.
const MAX_COMMENTS: usize = 3;

/// The index of a fragment, and then that of a part at each level.
pub(super) type Path = Vec<usize>;

#[derive(Clone)]
pub(crate) struct Clause {
    pub(super) fragments: Vec<Fragment>,
    pub(super) conditions: Vec<Condition<Link>>,
}

#[derive(Clone)]
pub(super) struct Fragment {
    pub(super) term: Term,
    pub(super) is_whole: bool,
    /// It comes after the fragment before it.
    pub(super) is_later: bool,
    pub(super) at_least: usize,
    pub(super) not_in: Vec<Parent>,
    pub(super) not_inside: Vec<Parent>,
    pub(super) not_after: Vec<Vec<u8>>,
    pub(super) comments: Vec<Comment>,
}

impl Fragment {
    pub(super) fn anywhere(term: Term) -> Self {
        Self {
            term,
            is_whole: false,
            is_later: false,
            at_least: 1,
            not_in: Vec::new(),
            not_inside: Vec::new(),
            not_after: Vec::new(),
            comments: Vec::new(),
        }
    }

    /// Whether it says nothing but what its term does.
    pub(super) fn is_free(&self) -> bool {
        !self.is_whole
            && self.at_least == 1
            && self.not_in.is_empty()
            && self.not_inside.is_empty()
            && self.not_after.is_empty()
            && self.comments.is_empty()
    }

    fn length(&self) -> usize {
        let place = usize::from(self.is_whole) * CONDITION + usize::from(self.is_later);
        let count = usize::from(self.at_least > 1) * CONDITION;
        // A rule alone is a poor explanation, and often fits by chance.
        let vagueness = self.term.alternatives().iter().filter(|term| term.is_free_hole()).count() * LINE;
        let comment = |comment: &Comment| CONDITION + comment.like.as_ref().map_or(0, |like| 2 * like.source.len());
        LINE + vagueness
            + self.not_after.len() * NEIGHBOUR
            + self.comments.iter().map(comment).sum::<usize>()
            + self.term.length
            + place
            + count
            + Parent::length_of(&self.not_in)
            + Parent::length_of(&self.not_inside)
    }
}

impl Clause {
    pub(super) fn of(term: Term) -> Self {
        Self { fragments: vec![Fragment::anywhere(term)], conditions: Vec::new() }
    }

    /// All that is true of an example: its whole tree, and which of its parts are equal.
    pub(super) fn exact(examples: &Examples, id: ExampleId) -> Self {
        let conditions = ties(examples, id, 0..examples.all[id].nodes.len(), 0);
        let link_of = |node: usize| is_tied(&conditions, node).then_some(node);
        let count = examples.all[id].parsed.tree.comments().len().min(MAX_COMMENTS);
        let comments = vec![Comment { side: Side::Inside, like: None }; count];
        let whole = Fragment { is_whole: true, comments, ..Fragment::anywhere(Term::exact(examples, id, 0, &link_of)) };
        Self { fragments: vec![whole], conditions }
    }

    pub(super) fn length(&self) -> usize {
        let linked = if self.conditions.is_empty() { Vec::new() } else { self.linked() };
        let label = |link: Link| linked.iter().find(|term| term.link == Some(link)).map(|term| term.label);
        let length = |condition: &Condition<Link>| match (condition.left.0, condition.relation) {
            (Measure::Words, Relation::Equal) if label(condition.left.1) == label(condition.right.1) => EQUALITY,
            (Measure::Words, _) => CONDITION,
            _ => 2 * CONDITION,
        };
        let is_lone_word = |fragment: &&Fragment| self.fragments.len() > 1 && fragment.term.is_one_part();
        self.fragments.iter().filter(is_lone_word).count() * LONE_WORD
            + self.fragments.iter().map(Fragment::length).sum::<usize>()
            + self.conditions.iter().map(length).sum::<usize>()
    }

    /// The length beside other clauses. A term that is among `written` takes only a name, and the others are added.
    pub(super) fn length_beside(&self, written: &mut FxHashSet<Identity>) -> usize {
        let mut length = self.length();
        let mut pending: Vec<&Term> = self.fragments.iter().map(|fragment| &fragment.term).collect();
        while let Some(term) = pending.pop() {
            // Equal sets get one name, wherever they come from.
            let name = if matches!(term.kind, Kind::OneOf) { ((0, 0), term.key) } else { term.identity() };
            if term.length > HOLE && term.label.is_construct() && !written.insert(name) {
                length -= term.length - HOLE;
            } else {
                pending.extend(term.pieces());
            }
        }
        length
    }

    /// A clause for each alternative of a lone fragment, unless they share further lines.
    pub(super) fn split(&self) -> Vec<Self> {
        let [only] = &self.fragments[..] else { return vec![self.clone()] };
        if !only.is_free() {
            return vec![self.clone()];
        }
        only.term.alternatives().iter().map(|term| self.with(&[0], term.clone())).collect()
    }

    /// Only a hole can have a link in the notation.
    pub(super) fn with_links_on_holes(&self) -> Self {
        if self.linked().iter().all(|term| term.is_hole()) {
            return self.clone().tidied();
        }
        self.mapped(&|term| if term.is_hole() || term.link.is_none() { term.clone() } else { term.with_link(None) })
            .tidied()
    }

    /// The same, wherever its fragments stand.
    pub(super) fn anywhere(&self) -> Self {
        let free = |fragment: &Fragment| Fragment { not_in: Vec::new(), not_inside: Vec::new(), ..fragment.clone() };
        Self { fragments: self.fragments.iter().map(free).collect(), ..self.clone() }
    }

    /// Then a wider clause may match less, since a comment that was inside a fragment is not inside a part of it.
    pub(super) fn has_comment(&self) -> bool {
        self.fragments.iter().any(|fragment| !fragment.comments.is_empty())
    }

    pub(super) fn at(&self, path: &[usize]) -> &Term {
        path[1..].iter().fold(&self.fragments[path[0]].term, |term, &index| &term.parts[index])
    }

    /// The same with another term at `path`. What was said of the links that this loses goes too.
    pub(super) fn with(&self, path: &[usize], new: Term) -> Self {
        self.with_untidied(path, new).tidied()
    }

    pub(super) fn with_untidied(&self, path: &[usize], new: Term) -> Self {
        let mut clause = self.clone();
        match path {
            [above @ .., index] if !above.is_empty() => {
                clause.replace(self.at(above), &self.at(above).with_part(*index, new))
            }
            _ => clause.fragments[path[0]].term = new,
        }
        clause
    }

    /// The same with `new` for the term at `path`, and for all its copies.
    pub(super) fn with_everywhere(&self, path: &[usize], new: &Term) -> Self {
        let mut clause = self.clone();
        clause.replace(self.at(path), new);
        clause.tidied()
    }

    fn replace(&mut self, old: &Term, new: &Term) {
        for fragment in &mut self.fragments {
            fragment.term = fragment.term.with_all(old, new).unwrap_or_else(|| fragment.term.clone());
        }
    }

    /// Whether the term at `path` also stands in another construct.
    pub(super) fn is_shared(&self, path: &[usize]) -> bool {
        let identity = self.at(path).identity();
        self.paths().iter().filter(|other| self.at(other).identity() == identity).count() > 1
    }

    /// The same, with each term changed after its parts have been.
    pub(super) fn mapped(&self, change: &dyn Fn(&Term) -> Term) -> Self {
        fn map(term: &Term, change: &dyn Fn(&Term) -> Term) -> Term {
            match term.pieces() {
                [] => change(term),
                pieces => change(&term.with_parts(pieces.iter().map(|piece| map(piece, change)).collect())),
            }
        }
        let mut clause = self.clone();
        for fragment in &mut clause.fragments {
            fragment.term = map(&fragment.term, change);
        }
        clause
    }

    pub(super) fn terms(&self) -> Vec<&Term> {
        let mut terms = Vec::new();
        let mut pending: Vec<&Term> = self.fragments.iter().map(|fragment| &fragment.term).collect();
        while let Some(term) = pending.pop() {
            terms.push(term);
            pending.extend(term.pieces());
        }
        terms
    }

    /// The words that it spells out.
    pub(super) fn words(&self) -> Vec<Vec<u8>> {
        let word = |term: &Term| if let Kind::Word { text, .. } = &term.kind { Some(text.clone()) } else { None };
        self.terms().into_iter().filter_map(word).collect()
    }

    /// The terms that have links.
    pub(super) fn linked(&self) -> Vec<&Term> {
        let mut linked = Vec::new();
        let mut pending: Vec<&Term> = self.fragments.iter().rev().map(|fragment| &fragment.term).collect();
        while let Some(term) = pending.pop() {
            linked.extend(term.link.map(|_| term));
            pending.extend(term.parts.iter().rev().filter(|part| part.is_traced));
        }
        linked
    }

    /// A link that no part of it has, and no greater one either.
    pub(super) fn unused_link(&self) -> Link {
        self.linked().iter().filter_map(|term| term.link).max().map_or(0, |last| last + 1)
    }

    /// Without the conditions on links that are gone, and the links that no condition speaks of.
    pub(super) fn tidied(mut self) -> Self {
        let links: Vec<Link> = self.linked().iter().filter_map(|term| term.link).collect();
        self.conditions.retain(|condition| condition.links().iter().all(|link| links.contains(link)));
        let used: Vec<Link> = self.conditions.iter().flat_map(|condition| condition.links()).copied().collect();
        if links.iter().all(|link| used.contains(link)) {
            return self;
        }
        self.mapped(&|term| match term.link {
            Some(link) if !used.contains(&link) => term.with_link(None),
            _ => term.clone(),
        })
    }

    /// The path to each term, a parent before its parts. Of several copies, only the first has its parts listed.
    pub(super) fn paths(&self) -> Vec<Path> {
        let (mut paths, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<Path> = (0..self.fragments.len()).rev().map(|index| vec![index]).collect();
        while let Some(path) = pending.pop() {
            let term = self.at(&path);
            if seen.insert(term.identity()) {
                pending.extend((0..term.pieces().len()).rev().map(|index| [&path[..], &[index]].concat()));
            }
            paths.push(path);
        }
        paths
    }

    /// Whether the term at `path` is all of a fragment or of what stands at some depth, or one alternative of that.
    pub(super) fn is_outermost(&self, path: &[usize]) -> bool {
        let above = &path[..path.len() - 1];
        above.is_empty()
            || matches!(self.at(above).kind, Kind::Deep(_))
            || self.is_alternative(path) && self.is_outermost(above)
    }

    /// Whether the term at `path` is one of the alternatives of a set.
    pub(super) fn is_alternative(&self, path: &[usize]) -> bool {
        path.len() > 1 && matches!(self.at(&path[..path.len() - 1]).kind, Kind::OneOf)
    }
}
