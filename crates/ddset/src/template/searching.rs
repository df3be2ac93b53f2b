//! Finds a family in an input: each fragment in a place that it may have, with links that agree.

use std::ops::Range;

use ddset_grammar::{NodeId, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Bindings, CORE, Capture, Matcher, Way, joined, link_id};
use super::{Clause, Family, Fragment, SetId};
use crate::syntax::Syntax;
use crate::syntax::parsed::Parsed;

/// How many matches of a fragment are tried with one match of the first. Only overlaps and links that must differ rule
/// any out, so a few are nearly always enough, and the bound keeps the search linear.
const MAX_PARTNERS: usize = 64;

/// One occurrence of a family.
#[derive(Clone, Default)]
pub(crate) struct Found {
    pub(crate) clause: usize,
    /// The node of each fragment.
    pub(crate) cores: Vec<NodeId>,
    /// Each member that took part, those of the places included.
    pub(crate) members: Vec<(SetId, usize)>,
    /// In the order of the text.
    pub(crate) captures: Vec<Capture>,
}

#[derive(Clone)]
struct Hit {
    node: NodeId,
    way: Way,
    /// The match of the construct that it must be inside.
    enclosure: Option<usize>,
}

/// The matches of a fragment by the links that it shares with earlier ones.
struct Partners {
    shared: Vec<u64>,
    hits: FxHashMap<Bindings, Vec<Hit>>,
}

fn only(bindings: &Bindings, links: &[u64]) -> Bindings {
    bindings.iter().copied().filter(|(link, _)| links.contains(link)).collect()
}

impl Matcher<'_> {
    /// The nodes that stand at the [`super::Element::Core`] of a member, each with its trail.
    fn marked(&mut self, set: SetId) -> FxHashMap<usize, usize> {
        let core = |way: &Way| way.bindings.iter().find(|(link, _)| *link == CORE).map(|&(_, node)| node as usize);
        self.everywhere(set).iter().map(|(node, way)| (core(way).unwrap_or(node.index()), way.trail)).collect()
    }

    fn hits(&mut self, fragment: &Fragment) -> Vec<Hit> {
        let (parsed, tree, mut hits) = (self.parsed, &self.parsed.tree, Vec::new());
        let is_wanted = |&node: &NodeId| match fragment.rule {
            Some(rule) => {
                tree.rule(node).is_some_and(|found| self.syntax.can_fill(rule, found))
                    && !parsed.words_of(node).is_empty()
            }
            None => node == Tree::ROOT,
        };
        for node in tree.nodes().filter(is_wanted).collect::<Vec<_>>() {
            let outermost = parsed.outermost(node);
            let ways = self.members(fragment.set, outermost);
            if !ways.is_empty() && self.members(fragment.not, outermost).is_empty() {
                hits.extend(ways.into_iter().map(|way| Hit { node, way, enclosure: None }));
            }
        }
        if hits.is_empty() || fragment.conditions()[..3].iter().all(|&(_, set)| self.family.sets[set].is_empty()) {
            return hits;
        }
        let [inside, not_inside, not_in] =
            [fragment.inside, fragment.not_inside, fragment.not_in].map(|set| self.marked(set));
        // For each node, the nearest marked one at or above it.
        let mut nearest: Vec<Option<u32>> = Vec::with_capacity(tree.size(Tree::ROOT));
        for node in tree.nodes() {
            let is_marked = inside.contains_key(&node.index()) || not_inside.contains_key(&node.index());
            nearest.push(if is_marked {
                Some(node.index() as u32)
            } else {
                tree.parent(node).and_then(|parent| nearest[parent.index()])
            });
        }
        hits.retain_mut(|hit| {
            let marked = nearest[hit.node.index()];
            hit.enclosure = marked.and_then(|marked| inside.get(&(marked as usize))).copied();
            let is_placed = hit.enclosure.is_some() || marked.is_none() && self.family.sets[fragment.inside].is_empty();
            is_placed && !not_in.contains_key(&parsed.outermost(hit.node).index())
        });
        hits
    }

    /// Adds a hit for each further fragment to `chosen`.
    fn complete(
        &self,
        clause: &Clause,
        rest: &[Partners],
        chosen: &mut Vec<Hit>,
        bindings: &Bindings,
        tries: &mut usize,
    ) -> bool {
        let bound = |name: &String| bindings.iter().find(|(link, _)| *link == link_id(name)).map(|&(_, words)| words);
        if clause.differ.iter().any(|[one, other]| bound(one).is_some() && bound(one) == bound(other)) {
            return false;
        }
        let Some((next, rest)) = rest.split_first() else { return true };
        let overlap = |one: &Range<usize>, other: &Range<usize>| one.start < other.end && other.start < one.end;
        for hit in next.hits.get(&only(bindings, &next.shared)).into_iter().flatten() {
            let Some(left) = tries.checked_sub(1) else { return false };
            *tries = left;
            let words = self.parsed.words_of(hit.node);
            let is_free = chosen.iter().all(|earlier| !overlap(&self.parsed.words_of(earlier.node), &words));
            if let Some(all) = joined(bindings, &hit.way.bindings).filter(|_| is_free) {
                chosen.push(hit.clone());
                if self.complete(clause, rest, chosen, &all, tries) {
                    return true;
                }
                chosen.pop();
            }
        }
        false
    }

    /// An occurrence for each match of the clause's first fragment, up to `most`.
    fn occurrences(&mut self, index: usize, most: usize) -> Vec<Found> {
        let (clause, mut found, mut seen) = (&self.family.clauses[index], Vec::new(), FxHashSet::default());
        let first = clause.fragments.first().map(|fragment| self.hits(fragment)).unwrap_or_default();
        let links_of = |hits: &[Hit]| {
            let in_all =
                |&(link, _): &(u64, u64)| hits.iter().all(|hit| hit.way.bindings.iter().any(|own| own.0 == link));
            hits.first()
                .map(|hit| hit.way.bindings.iter().copied().filter(in_all).map(|(link, _)| link).collect::<Vec<_>>())
                .unwrap_or_default()
        };
        let (mut bound, mut rest) = (links_of(&first), Vec::new());
        for fragment in clause.fragments.iter().skip(1).filter(|_| !first.is_empty()) {
            let hits = self.hits(fragment);
            let own = links_of(&hits);
            let mut partners = Partners {
                shared: own.iter().copied().filter(|link| bound.contains(link)).collect(),
                hits: FxHashMap::default(),
            };
            for hit in hits {
                partners.hits.entry(only(&hit.way.bindings, &partners.shared)).or_default().push(hit);
            }
            bound.extend(own);
            rest.push(partners);
        }
        for hit in first {
            let (words, bindings, mut chosen) = (self.parsed.words_of(hit.node), hit.way.bindings.clone(), vec![hit]);
            if found.len() < most
                && !seen.contains(&words)
                && self.complete(clause, &rest, &mut chosen, &bindings, &mut (MAX_PARTNERS * rest.len()))
            {
                seen.insert(words);
                found.push(self.describe(index, &chosen));
            }
        }
        found
    }

    fn describe(&self, clause: usize, hits: &[Hit]) -> Found {
        let mut found = Found { clause, cores: hits.iter().map(|hit| hit.node).collect(), ..Found::default() };
        for hit in hits {
            self.unwind(hit.way.trail, &mut found.members, &mut found.captures);
            if let Some(trail) = hit.enclosure {
                self.unwind(trail, &mut found.members, &mut Vec::new());
            }
        }
        found.captures.sort_by_key(|capture| (capture.words.start, std::cmp::Reverse(capture.words.end)));
        found
    }
}

impl Family {
    /// The first occurrence of the first clause that has one.
    pub(crate) fn find(&self, syntax: &Syntax, parsed: &Parsed) -> Option<Found> {
        let mut matcher = Matcher::new(self, syntax, parsed);
        (0..self.clauses.len()).find_map(|clause| matcher.occurrences(clause, 1).pop())
    }

    /// Up to `most` occurrences of each clause, in the order of the text.
    pub(crate) fn find_all(&self, syntax: &Syntax, parsed: &Parsed, most: usize) -> Vec<Found> {
        let mut matcher = Matcher::new(self, syntax, parsed);
        let mut all: Vec<Found> =
            (0..self.clauses.len()).flat_map(|clause| matcher.occurrences(clause, most)).collect();
        all.sort_by_key(|found| found.cores[0]);
        all.dedup_by_key(|found| parsed.words_of(found.cores[0]));
        all
    }

    /// Whether a set matches a node.
    pub(crate) fn has(&self, syntax: &Syntax, set: SetId, parsed: &Parsed, node: NodeId) -> bool {
        !Matcher::new(self, syntax, parsed).set(set, parsed.outermost(node)).is_empty()
    }
}
