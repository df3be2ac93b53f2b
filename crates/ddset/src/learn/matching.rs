//! Compares clauses with the examples. A term is compared with each shared subtree once, and remembers the result.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::clause::{Clause, Fragment};
use super::term::{Depth, Kind, Parent, Term};
use super::weights::weights;
use crate::examples::{Example, ExampleId, Examples, SubtreeId};

/// Each remembered term takes a bit for each subtree.
const MAX_REMEMBERED_BITS: usize = 1 << 30;
/// Links in a large example can be bound in very many ways. After so many, one of them is taken to fit.
const MAX_WAYS: usize = 20_000;
/// Making a clause and scoring it takes as long as looking at so many subtrees.
const WORK_PER_CLAUSE: usize = 3000;

/// The subtrees that a term matches, links aside.
pub(super) struct Matched {
    pub(super) bits: FixedBitSet,
    members: Vec<SubtreeId>,
}

/// One way in which a clause matches an example.
#[derive(Clone, Default)]
pub(super) struct Way {
    /// The node of each fragment.
    pub(super) cores: Vec<usize>,
    /// The terms with links or marks, each with its node.
    pub(super) trail: Vec<(Term, usize)>,
}

/// Is told of a way, and says whether that is enough.
type Visit<'v> = &'v mut dyn FnMut(&mut Way) -> bool;

pub(super) struct Matcher<'a> {
    pub(super) examples: &'a Examples,
    /// How much each of them counts.
    pub(super) weights: Vec<f64>,
    /// Their sum for the failing examples, and for the passing ones.
    pub(super) total_weights: (f64, f64),
    known: RefCell<FxHashMap<u64, Rc<Matched>>>,
    /// How many subtrees and nodes have been looked at. It bounds the search, and does not depend on the machine.
    pub(super) work: Cell<usize>,
}

/// The search for the ways of one clause in one example.
struct Finder<'a> {
    matcher: &'a Matcher<'a>,
    clause: &'a Clause,
    example: &'a Example,
    steps: Cell<usize>,
}

impl Way {
    pub(super) fn marked(&self) -> impl Iterator<Item = usize> + '_ {
        self.trail.iter().filter(|(term, _)| term.is_marked).map(|&(_, node)| node)
    }
}

/// Whether the items fit the parts of a list, with others between them where a gap is `open`.
fn fits_list(items: &[SubtreeId], parts: &[Rc<Matched>], open: &[bool]) -> bool {
    let fits = |run: &[Rc<Matched>], at: usize| {
        at + run.len() <= items.len() && run.iter().zip(&items[at..]).all(|(part, &item)| part.bits.contains(item))
    };
    let (mut at, mut first) = (0, 0);
    while first < parts.len() {
        // The parts up to the next gap stand together, as early as they can.
        let end = (first + 1..parts.len()).find(|&next| open[next]).unwrap_or(parts.len());
        let run = &parts[first..end];
        let latest = if open[first] { items.len() } else { at };
        let must_end = end == parts.len() && !open[end];
        let Some(start) =
            (at..=latest).find(|&start| (!must_end || start + run.len() == items.len()) && fits(run, start))
        else {
            return false;
        };
        (at, first) = (start + run.len(), end);
    }
    open[parts.len()] || at == items.len()
}

impl<'a> Matcher<'a> {
    pub(super) fn new(examples: &'a Examples) -> Self {
        let weights = weights(examples);
        let sum = |ids: &FixedBitSet| ids.ones().map(|id| weights[id]).sum();
        let total_weights = (sum(&examples.failing), sum(&examples.passing));
        Self { examples, weights, total_weights, known: RefCell::default(), work: Cell::new(0) }
    }

    pub(super) fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    pub(super) fn matched(&self, term: &Term) -> Rc<Matched> {
        if let Some(known) = self.known.borrow().get(&term.key) {
            return known.clone();
        }
        let subtrees = &self.examples.subtrees;
        let parts: Vec<Rc<Matched>> = term.parts.iter().map(|part| self.matched(part)).collect();
        let mut found = Matched { bits: FixedBitSet::with_capacity(subtrees.len()), members: Vec::new() };
        let mut add = |id: SubtreeId| {
            if !found.bits.put(id) {
                found.members.push(id);
            }
        };
        let of_label = self.examples.by_label.get(&term.label).map_or(&[][..], Vec::as_slice);
        let rarest = parts.iter().min_by_key(|part| part.members.len());
        match (&term.kind, rarest) {
            (Kind::OneOf, _) => parts.iter().flat_map(|part| &part.members).copied().for_each(add),
            (Kind::Core, _) => (0..subtrees.len()).filter(|&id| subtrees[id].label.is_construct()).for_each(add),
            (Kind::Deep(depth), _) => {
                parts[0].members.iter().copied().for_each(add);
                self.add_owners(&mut found, depth);
            }
            (Kind::Shape | Kind::List(_), Some(rarest)) if 2 * rarest.members.len() < of_label.len() => {
                for &parent in rarest.members.iter().flat_map(|&member| &subtrees[member].parents) {
                    self.spend(1);
                    if subtrees[parent].label == term.label && self.fits(term, &parts, parent) {
                        add(parent);
                    }
                }
            }
            _ => {
                self.spend(of_label.len());
                of_label.iter().copied().filter(|&id| self.fits(term, &parts, id)).for_each(add);
            }
        }
        self.spend(found.members.len() + found.bits.as_slice().len() / 8);
        let (found, mut known) = (Rc::new(found), self.known.borrow_mut());
        if known.len() * subtrees.len() > MAX_REMEMBERED_BITS {
            known.clear();
        }
        known.insert(term.key, found.clone());
        found
    }

    /// For a subtree with the term's label.
    fn fits(&self, term: &Term, parts: &[Rc<Matched>], id: SubtreeId) -> bool {
        let subtree = &self.examples.subtrees[id];
        let text = || self.examples.all[subtree.examples[0]].text_of(subtree.first_node);
        match &term.kind {
            Kind::Bounded(bounds) => bounds.admit(text().trim_ascii()),
            Kind::Like(like) => like.admits(text()),
            Kind::Word { text, .. } => *text == subtree.word,
            Kind::List(open) => fits_list(&subtree.children, parts, open),
            Kind::Shape => {
                subtree.children.len() == parts.len()
                    && parts.iter().zip(&subtree.children).all(|(part, &child)| part.bits.contains(child))
            }
            _ => parts.iter().all(|exception| !exception.bits.contains(id)),
        }
    }

    fn add_owners(&self, found: &mut Matched, depth: &Depth) {
        let subtrees = &self.examples.subtrees;
        let mut next = 0;
        while let Some(&member) = found.members.get(next) {
            let below = &subtrees[member];
            self.spend(below.owners.len());
            for &owner in &below.owners {
                let is_allowed = depth.allows(self.examples.position_in(&subtrees[owner], below));
                if (is_allowed || subtrees[owner].word_count == below.word_count) && !found.bits.put(owner) {
                    found.members.push(owner);
                }
            }
            next += 1;
        }
    }

    /// The examples that have each fragment somewhere. Only a simple clause is sure to match them.
    fn candidates(&self, clause: &Clause, among: &FixedBitSet) -> FixedBitSet {
        let mut left = among.clone();
        for fragment in &clause.fragments {
            let mut having = self.examples.none();
            for &member in &self.matched(&fragment.term).members {
                let holders = &self.examples.subtrees[member].examples;
                self.spend(holders.len() / 4);
                having.extend(holders.iter().copied());
            }
            left.intersect_with(&having);
        }
        left
    }

    /// Those of `among` that a clause matches.
    pub(super) fn covered<'s>(
        &'s self,
        clause: &'s Clause,
        among: &FixedBitSet,
    ) -> impl Iterator<Item = ExampleId> + 's {
        self.spend(WORK_PER_CLAUSE);
        let is_simple = clause.conditions.is_empty() && matches!(&clause.fragments[..], [only] if only.is_free());
        self.candidates(clause, among)
            .into_ones()
            .filter(move |&id| is_simple || self.each_way(clause, id, &mut |_| true))
    }

    /// Tells `visit` of the ways in which a clause matches an example, until it has had enough. Returns whether it has.
    pub(super) fn each_way(&self, clause: &Clause, id: ExampleId, visit: Visit) -> bool {
        let finder = Finder { matcher: self, clause, example: &self.examples.all[id], steps: Cell::new(0) };
        let hits: Vec<Vec<usize>> = clause.fragments.iter().map(|fragment| finder.hits(fragment)).collect();
        let is_found = hits.iter().zip(&clause.fragments).all(|(hits, fragment)| hits.len() >= fragment.at_least)
            && finder.fragments(&hits, &mut Way::default(), visit);
        self.spend(finder.example.nodes.len() / 2 + 8 * finder.steps.get());
        is_found
    }

    pub(super) fn first_way(&self, clause: &Clause, id: ExampleId) -> Option<Way> {
        let mut first = None;
        self.each_way(clause, id, &mut |way| first.replace(way.clone()).is_none());
        first
    }
}

impl Finder<'_> {
    fn hits(&self, fragment: &Fragment) -> Vec<usize> {
        let (examples, example) = (self.matcher.examples, self.example);
        let matched = self.matcher.matched(&fragment.term);
        let end = if fragment.is_whole { 1 } else { example.nodes.len() };
        let mut hits: Vec<usize> =
            (0..end).filter(|&node| matched.bits.contains(example.nodes[node].subtree)).collect();
        let is_in = |parents: &[Parent], node: usize| Parent::is_among(parents, examples.position(example, node));
        if !fragment.not_in.is_empty() {
            hits.retain(|&hit| {
                !examples.way_up(example, hit, 0).next().is_some_and(|node| is_in(&fragment.not_in, node))
            });
        }
        if !fragment.not_inside.is_empty() {
            hits.retain(|&hit| !examples.way_up(example, hit, 0).any(|node| is_in(&fragment.not_inside, node)));
        }
        for word in &fragment.not_after {
            hits.retain(|&hit| word != example.parsed.word_before(example.nodes[hit].id));
        }
        for comment in &fragment.comments {
            let candidates = comment.candidates(&example.parsed);
            hits.retain(|&hit| comment.find(&example.parsed, &candidates, example.nodes[hit].id).is_some());
        }
        hits
    }

    fn fragments(&self, hits: &[Vec<usize>], way: &mut Way, visit: Visit) -> bool {
        let index = way.cores.len();
        let Some(fragment) = self.clause.fragments.get(index) else { return visit(way) };
        for &hit in &hits[index] {
            let overlaps = |&core: &usize| self.example.contains(core, hit) || self.example.contains(hit, core);
            if way.cores.iter().any(overlaps) || fragment.is_later && way.cores.last().is_some_and(|&last| hit < last) {
                continue;
            }
            way.cores.push(hit);
            let is_enough = self.term(&fragment.term, hit, way, &mut |way| self.fragments(hits, way, visit));
            way.cores.pop();
            if is_enough {
                return true;
            }
        }
        false
    }

    /// Whether the conditions hold that the last entry of the trail completes.
    fn conditions_hold(&self, way: &Way, link: usize) -> bool {
        let Example { parsed, names, nodes, .. } = self.example;
        let node_of =
            |link: &usize| way.trail.iter().find(|(term, _)| term.link == Some(*link)).map(|&(_, at)| nodes[at].id);
        let mut relevant = self.clause.conditions.iter().filter(|condition| condition.links().contains(&&link));
        relevant.all(|condition| condition.holds(&self.matcher.examples.syntax, parsed, names, node_of))
    }

    /// For a node that the term matches, links aside.
    fn term(&self, term: &Term, node: usize, way: &mut Way, visit: Visit) -> bool {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get() > MAX_WAYS {
            return true;
        }
        if !term.is_traced {
            return visit(way);
        }
        let is_noted = term.link.is_some() || term.is_marked;
        if is_noted {
            way.trail.push((term.clone(), node));
        }
        let is_enough =
            term.link.is_none_or(|link| self.conditions_hold(way, link)) && self.parts(term, node, way, visit);
        if is_noted {
            way.trail.pop();
        }
        is_enough
    }

    fn has(&self, term: &Term, node: usize) -> bool {
        self.matcher.matched(term).bits.contains(self.example.nodes[node].subtree)
    }

    fn parts(&self, term: &Term, node: usize, way: &mut Way, visit: Visit) -> bool {
        let children = || self.example.children(node).collect::<Vec<usize>>();
        match &term.kind {
            _ if !term.pieces().iter().any(|part| part.is_traced) => visit(way),
            Kind::OneOf => term.parts.iter().any(|part| self.has(part, node) && self.term(part, node, way, visit)),
            Kind::Deep(depth) => self
                .below(&term.parts[0], depth, node)
                .into_iter()
                .any(|inner| self.term(&term.parts[0], inner, way, visit)),
            Kind::List(open) => self.items(&term.parts, open, &children(), way, visit),
            _ => self.in_turn(&term.parts, &children(), way, visit),
        }
    }

    fn in_turn(&self, parts: &[Term], nodes: &[usize], way: &mut Way, visit: Visit) -> bool {
        let Some(index) = parts.iter().position(|part| part.is_traced) else { return visit(way) };
        self.term(&parts[index], nodes[index], way, &mut |way| {
            self.in_turn(&parts[index + 1..], &nodes[index + 1..], way, visit)
        })
    }

    fn items(&self, parts: &[Term], open: &[bool], items: &[usize], way: &mut Way, visit: Visit) -> bool {
        let Some((first, rest)) = parts.split_first() else { return (open[0] || items.is_empty()) && visit(way) };
        let choices = if open[0] { items.len() } else { items.len().min(1) };
        (0..choices).any(|at| {
            self.has(first, items[at])
                && self
                    .term(first, items[at], way, &mut |way| self.items(rest, &open[1..], &items[at + 1..], way, visit))
        })
    }

    /// The nodes that `inner` matches at or below `top`, as far as `depth` allows.
    fn below(&self, inner: &Term, depth: &Depth, top: usize) -> Vec<usize> {
        let (examples, example) = (self.matcher.examples, self.example);
        let matched = self.matcher.matched(inner);
        let is_allowed = |node: usize| depth.allows(examples.position(example, node));
        let is_free = matches!(depth, Depth::AllBut(parents) if parents.is_empty());
        let mut nodes: Vec<usize> = (top..example.nodes[top].end).collect();
        nodes.retain(|&node| matched.bits.contains(example.nodes[node].subtree));
        nodes.retain(|&node| is_free || examples.way_up(example, node, top).all(is_allowed));
        nodes
    }
}
