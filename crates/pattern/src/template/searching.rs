//! Finds a family in an input: each fragment in a place that it may have, with links that agree.

use std::ops::Range;

use ddset_grammar::{NodeId, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Bindings, Capture, Matcher, Way, amount_id, joined};
use super::{Clause, Element, Family, Fragment, Hole, Limit, SetId};
use crate::syntax::Syntax;
use crate::syntax::parsed::Parsed;

/// One occurrence of a family.
#[derive(Clone, Default)]
pub struct Found {
    pub clause: usize,
    /// The node of each fragment.
    pub cores: Vec<NodeId>,
    /// Each member that took part, those of the places included.
    pub members: Vec<(SetId, usize)>,
    /// In the order of the text.
    pub captures: Vec<Capture>,
}

/// The words that stand in the gaps and the plain holes of a match.
pub struct FreeWords(Vec<Range<usize>>);

impl FreeWords {
    pub fn hold(&self, parsed: &Parsed, node: NodeId) -> bool {
        let own = parsed.words_of(node);
        self.0.iter().any(|words| words.start <= own.start && own.end <= words.end)
    }
}

impl Found {
    pub fn free_words(&self, family: &Family) -> FreeWords {
        let is_free = |capture: &&Capture| {
            matches!(
                family.element(capture.site),
                Element::Gap(_) | Element::Hole(Hole { limit: Limit::None, link: None, .. })
            )
        };
        FreeWords(self.captures.iter().filter(is_free).map(|capture| capture.words.clone()).collect())
    }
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

/// Where the search has been in vain. Not going there again keeps it near linear.
#[derive(Default)]
struct DeadEnds {
    /// For a fragment and the links before it, the word from which on none of its hits leads anywhere.
    from: FxHashMap<(usize, Bindings), usize>,
    /// How many hits lay in an earlier one. They may do with other earlier hits, so they are no dead ends.
    overlaps: usize,
}

fn only(bindings: &Bindings, links: &[u64]) -> Bindings {
    bindings.iter().copied().filter(|(link, _)| links.contains(link)).collect()
}

impl Matcher<'_> {
    fn hits(&mut self, fragment: &Fragment) -> Vec<Hit> {
        let (parsed, tree, mut hits) = (self.parsed, &self.parsed.tree, Vec::new());
        let is_wanted = |&node: &NodeId| match fragment.rule {
            Some(rule) => {
                let mut rules = fragment.other_rules.iter().chain([&rule]).map(|&rule| self.syntax.canonical(rule));
                tree.rule(node).is_some_and(|found| rules.any(|rule| rule == self.syntax.canonical(found)))
                    && (!parsed.words_of(node).is_empty() || self.syntax.is_word(parsed, node))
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
        if !hits.is_empty() && fragment.places()[..3].iter().any(|&(_, set)| !self.family.sets[set].is_empty()) {
            self.keep_those_in_place(fragment, &mut hits);
        }
        hits.retain(|hit| !fragment.not_after.iter().any(|word| word == parsed.word_before(hit.node)));
        for comment in &fragment.comments {
            let candidates = comment.candidates(parsed);
            hits.retain(|hit| comment.find(parsed, &candidates, hit.node).is_some());
        }
        let mut places = FxHashSet::default();
        for hit in hits.iter().filter(|_| fragment.at_least > 1) {
            places.insert(parsed.words_of(hit.node));
        }
        if places.len().max(1) < fragment.at_least { Vec::new() } else { hits }
    }

    fn keep_those_in_place(&mut self, fragment: &Fragment, hits: &mut Vec<Hit>) {
        let (parsed, tree) = (self.parsed, &self.parsed.tree);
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
    }

    /// Adds a hit for each further fragment to `chosen`.
    fn complete(
        &self,
        clause: &Clause,
        rest: &[Partners],
        chosen: &mut Vec<Hit>,
        bindings: &Bindings,
        dead: &mut DeadEnds,
    ) -> bool {
        let bound = |id: u64| bindings.iter().find(|(link, _)| *link == id).map(|&(_, amount)| amount);
        for condition in &clause.conditions {
            let amounts =
                bound(amount_id(condition, &condition.left)).zip(bound(amount_id(condition, &condition.right)));
            if amounts.is_some_and(|(left, right)| !condition.relation.holds(left, right)) {
                return false;
            }
        }
        let Some((next, rest)) = rest.split_first() else { return true };
        let words = |hit: &Hit| self.parsed.words_of(hit.node);
        let is_later = clause.fragments[chosen.len()].is_later;
        let from = chosen.last().filter(|_| is_later).map_or(0, |last| words(last).end);
        let state = (chosen.len(), bindings.clone());
        let (until, overlaps) = (dead.from.get(&state).copied().unwrap_or(usize::MAX), dead.overlaps);
        let hits = next.hits.get(&only(bindings, &next.shared)).map_or(&[][..], Vec::as_slice);
        let hits = &hits[hits.partition_point(|hit| words(hit).start < from)..];
        for hit in hits.iter().take_while(|hit| words(hit).start < until) {
            let own = words(hit);
            if chosen.iter().map(words).any(|earlier| earlier.start < own.end && own.start < earlier.end) {
                dead.overlaps += 1;
            } else if let Some(all) = joined(bindings, &hit.way.bindings) {
                chosen.push(hit.clone());
                if self.complete(clause, rest, chosen, &all, dead) {
                    return true;
                }
                chosen.pop();
            }
        }
        if dead.overlaps == overlaps {
            dead.from.insert(state, from.min(until));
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
            if hits.is_empty() {
                return found;
            }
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
        let mut dead = DeadEnds::default();
        for hit in first {
            let (words, bindings, mut chosen) = (self.parsed.words_of(hit.node), hit.way.bindings.clone(), vec![hit]);
            if found.len() < most
                && !seen.contains(&words)
                && self.complete(clause, &rest, &mut chosen, &bindings, &mut dead)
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
    pub fn find(&self, syntax: &Syntax, parsed: &Parsed) -> Option<Found> {
        let mut matcher = Matcher::new(self, syntax, parsed);
        (0..self.clauses.len()).find_map(|clause| matcher.occurrences(clause, 1).pop())
    }

    /// Up to `most` occurrences of each clause, in the order of the text.
    pub fn find_all(&self, syntax: &Syntax, parsed: &Parsed, most: usize) -> Vec<Found> {
        let mut matcher = Matcher::new(self, syntax, parsed);
        let mut all: Vec<Found> =
            (0..self.clauses.len()).flat_map(|clause| matcher.occurrences(clause, most)).collect();
        all.sort_by_key(|found| found.cores[0]);
        all.dedup_by_key(|found| parsed.words_of(found.cores[0]));
        all
    }
}
