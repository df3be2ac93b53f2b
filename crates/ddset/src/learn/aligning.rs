//! Lays a clause over an example that it misses, and keeps what the two have in common. They may differ in many places.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::clause::{Clause, Fragment};
use super::matching::Matcher;
use super::term::{Depth, Identity, Kind, Term, needs_item};
use super::widening::{MAX_FRAGMENTS, as_hole, heirs, is_keyword, is_operator};
use crate::examples::{Example, ExampleId, Label};

// What the parts that are kept count, and what is taken off for a looser place.
const KEYWORD: i32 = 4;
const WORD: i32 = 6;
const LINK: i32 = 3;
const DEPTH: i32 = 5;
const FRAGMENT: i32 = 6;
/// The work for one term and one node, in the units of [`Matcher::work`].
const WORK: usize = 40;

/// What is left of a term so that it matches a node.
#[derive(Clone)]
struct Kept {
    term: Term,
    worth: i32,
}

/// The index of a list's part, that of an item, and what is left of the part there.
type Pair = (usize, usize, Kept);

struct Aligner<'a> {
    matcher: &'a Matcher<'a>,
    example: &'a Example,
    /// For each term, what is left of it at each node of its rule, in the order of the nodes.
    known: FxHashMap<Identity, Rc<[(usize, Kept)]>>,
}

fn worth(term: &Term) -> i32 {
    match &term.kind {
        Kind::Word { .. } if is_keyword(term) => KEYWORD,
        Kind::Word { .. } | Kind::Like(_) | Kind::Bounded(_) => WORD,
        Kind::Hole => LINK * i32::from(term.link.is_some()),
        Kind::OneOf => term.parts.iter().map(worth).max().unwrap_or(0),
        _ => term.parts.iter().map(worth).sum(),
    }
}

/// Of those that are worth the same, the first.
fn best(all: impl IntoIterator<Item = Kept>) -> Option<Kept> {
    all.into_iter().min_by_key(|kept| -kept.worth)
}

/// The parts of a term that could stand without it.
fn telling_heirs(term: &Term) -> impl Iterator<Item = Term> {
    heirs(term).into_iter().filter(|heir| !is_keyword(heir) && !is_operator(heir))
}

impl Aligner<'_> {
    /// With the term itself at the node.
    fn direct(&mut self, term: &Term, node: usize) -> Option<Kept> {
        let (examples, example) = (self.matcher.examples, self.example);
        self.matcher.spend(WORK);
        if self.matcher.matched(term).bits.contains(example.nodes[node].subtree) {
            return Some(Kept { term: term.clone(), worth: worth(term) });
        }
        let is_alike = examples.subtree(example, node).label == term.label;
        let children: Vec<usize> = example.children(node).collect();
        let inner = match &term.kind {
            Kind::Shape if is_alike && children.len() == term.parts.len() => self.shape(term, &children),
            Kind::List(open) if is_alike => self.list(term, open, &children),
            Kind::OneOf => best((0..term.parts.len()).filter_map(|index| {
                let Kept { term: part, worth } = self.direct(&term.parts[index], node)?;
                Some(Kept { term: term.with_part(index, part), worth })
            })),
            _ => None,
        };
        let hole = as_hole(examples, term).filter(|_| is_alike).map(|hole| Kept { worth: worth(&hole), term: hole });
        best(inner.into_iter().chain(hole))
    }

    /// With the term at the node, or with a part of it further down.
    fn placed(&mut self, term: &Term, node: usize) -> Option<Kept> {
        let direct = self.direct(term, node);
        if !term.can_be_deep(self.matcher.examples) || direct.as_ref().is_some_and(|kept| kept.worth == worth(term)) {
            return direct;
        }
        let inner = self.below(term, node).filter(|kept| kept.worth > DEPTH);
        let deep = inner.map(|kept| Kept { term: term.at_depth(&kept.term, Depth::ANY), worth: kept.worth - DEPTH });
        best(direct.into_iter().chain(deep))
    }

    /// The most that is left of the term or of a part of it, anywhere below `top`.
    fn below(&mut self, term: &Term, top: usize) -> Option<Kept> {
        let inner: Vec<Kept> = telling_heirs(term).filter_map(|heir| self.below(&heir, top)).collect();
        let own = self.anywhere_in(term, top);
        best(inner.into_iter().chain(own))
    }

    fn anywhere_in(&mut self, term: &Term, top: usize) -> Option<Kept> {
        if matches!(term.kind, Kind::Deep(_)) || matches!(term.label, Label::List { .. } | Label::Group) {
            return None;
        }
        let (examples, example) = (self.matcher.examples, self.example);
        if !self.known.contains_key(&term.identity()) {
            self.matcher.spend(example.nodes.len());
            let alike = (0..example.nodes.len()).filter(|&node| examples.subtree(example, node).label == term.label);
            let all = alike.filter_map(|node| Some((node, self.direct(term, node)?))).collect();
            self.known.insert(term.identity(), all);
        }
        let all = &self.known[&term.identity()];
        let inside = all[all.partition_point(|(node, _)| *node < top)..].iter();
        best(inside.take_while(|(node, _)| example.contains(top, *node)).map(|(_, kept)| kept.clone()))
    }

    fn shape(&mut self, term: &Term, children: &[usize]) -> Option<Kept> {
        let (mut parts, mut worth) = (Vec::new(), 0);
        for (part, &child) in term.parts.iter().zip(children) {
            let kept = self.placed(part, child)?;
            parts.push(kept.term);
            worth += kept.worth;
        }
        Some(Kept { term: term.with_parts(parts), worth })
    }

    /// As in a longest common subsequence, parts and items are paired in their order.
    fn list(&mut self, term: &Term, open: &[bool], items: &[usize]) -> Option<Kept> {
        // For each number of items, the best pairs so far, and their worth.
        let mut row: Vec<(i32, Vec<Pair>)> = vec![(0, Vec::new()); items.len() + 1];
        for (index, part) in term.parts.iter().enumerate() {
            let mut next = vec![row[0].clone()];
            for (at, &item) in items.iter().enumerate() {
                let mut chosen = if row[at + 1].0 > next[at].0 { row[at + 1].clone() } else { next[at].clone() };
                // A pair counts a little even if nothing but a hole is left of it.
                let paired = self.placed(part, item).map(|kept| (row[at].0 + 2 * kept.worth + 1, kept));
                if let Some((sum, kept)) = paired.filter(|(sum, _)| *sum > chosen.0) {
                    chosen = (sum, [&row[at].1[..], &[(index, at, kept)]].concat());
                }
                next.push(chosen);
            }
            row = next;
        }
        let (_, pairs) = row.pop()?;
        if pairs.is_empty() && needs_item(self.matcher.examples, term.label) {
            return None;
        }
        let (mut gaps, mut next) = (Vec::new(), (0, 0));
        for (index, at) in pairs.iter().map(|&(index, at, _)| (index, at)).chain([(term.parts.len(), items.len())]) {
            gaps.push(open[index] || (index, at) != next);
            next = (index + 1, at + 1);
        }
        let worth = pairs.iter().map(|(.., kept)| kept.worth).sum();
        let parts = pairs.into_iter().map(|(.., kept)| kept.term).collect();
        Some(Kept { term: term.turned_into(Kind::List(gaps), parts), worth })
    }

    /// The term as one fragment, or its parts as several.
    fn fragments(&mut self, term: &Term) -> Vec<Kept> {
        let sum = |all: &[Kept]| all.iter().map(|kept| kept.worth - FRAGMENT).sum::<i32>();
        let parts: Vec<Kept> = telling_heirs(term).flat_map(|heir| self.fragments(&heir)).collect();
        let whole = Vec::from_iter(self.anywhere_in(term, 0).filter(|kept| kept.worth > FRAGMENT));
        if sum(&whole) > sum(&parts) || parts.len() > MAX_FRAGMENTS { whole } else { parts }
    }
}

/// The clause without what the example lacks. It matches all that it did, and the example too.
pub(super) fn common(matcher: &Matcher, clause: &Clause, id: ExampleId) -> Option<Clause> {
    if clause.has_comment() || clause.fragments.iter().any(|fragment| fragment.at_least > 1) {
        return None;
    }
    let mut aligner = Aligner { matcher, example: &matcher.examples.all[id], known: FxHashMap::default() };
    // Each with the index of the fragment that it comes from.
    let mut kept: Vec<(usize, Kept)> = Vec::new();
    for (index, fragment) in clause.fragments.iter().enumerate() {
        kept.extend(aligner.fragments(&fragment.term).into_iter().map(|part| (index, part)));
    }
    let matches = |clause: &Clause| matcher.each_way(clause, id, &mut |_| true);
    // Two fragments may have found the same node.
    let mut wider = loop {
        let fragments = kept.iter().map(|(_, kept)| Fragment::anywhere(kept.term.clone())).collect();
        let bare = Clause { fragments, conditions: Vec::new() };
        let least = (0..kept.len()).min_by_key(|&index| kept[index].1.worth)?;
        if kept.len() <= MAX_FRAGMENTS && matches(&bare) {
            break bare;
        }
        kept.remove(least);
    };
    // What else the clause said comes back, as far as it is true of the example.
    let mut restore = |change: &dyn Fn(&mut Clause)| {
        let mut narrower = wider.clone();
        change(&mut narrower);
        if matches(&narrower) {
            wider = narrower;
        }
    };
    for condition in clause.conditions.iter().rev() {
        restore(&|narrower| narrower.conditions.insert(0, condition.clone()));
    }
    for (index, (from, Kept { term, .. })) in kept.iter().enumerate() {
        let old = &clause.fragments[*from];
        if term.model == old.term.model {
            restore(&|narrower| {
                narrower.fragments[index] = Fragment { term: term.clone(), is_later: false, ..old.clone() }
            });
        }
        if index > 0 && clause.fragments[kept[index - 1].0 + 1..=*from].iter().all(|between| between.is_later) {
            restore(&|narrower| narrower.fragments[index].is_later = true);
        }
    }
    Some(wider.tidied())
}
