//! Where experiments are made: each part of the pattern in one small example that has it, so that none is tried twice.

use std::ops::Range;

use ddset_grammar::{NodeId, Tree};
use ddset_pattern::syntax::parsed::Parsed;
use ddset_pattern::template::Family;
use ddset_pattern::template::searching::Found;
use indexmap::IndexMap;
use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use crate::examples::{ExampleId, Examples};
use crate::learn::{self, Hypothesis, Roles};

// What a node counts beside one that the pattern needs.
const IN_A_HOLE: f64 = 0.25;
const AROUND_A_FRAGMENT: f64 = 0.4;
const OVERLOOKED: f64 = 0.08;
/// Another text for a part that holds needed ones has little left of the failure.
const ABOVE_A_TIP: f64 = 0.12;

// What examples count beside an input: all that show further forms, one of those, and all that the pattern misses.
const FORMS: f64 = 0.6;
const ONE_FORM: f64 = 0.3;
const MISSES: f64 = 0.25;
/// So many of the short examples that the pattern misses are worked on in a round.
const MISSED_EXAMPLES: usize = 4;
/// Examples with up to so many words more than the reduced input are taken in the order of their runs, which keeps the
/// sites the same from round to round.
const FEW_MORE_WORDS: usize = 5;
/// A large example gets other sites in each round.
const MAX_NODES: usize = 150;
/// Matches may lie in each other, so more than two are looked at.
const MAX_MATCHES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// Any part of an example.
    Part,
    /// The same, unless the pattern takes any text there.
    Needed,
    /// Any part, but mostly those that have no needed part inside.
    Tip,
    Fragment,
    /// One site stands for all examples.
    Once,
}

pub(crate) struct Site {
    pub(super) example: ExampleId,
    /// The highest one with its words.
    pub(super) node: NodeId,
    pub(super) scope: Scope,
    pub(super) weight: f64,
    /// Below 1 where the pattern says little, so that experiments there are soon given up.
    pub(super) patience: f64,
}

impl Site {
    pub(crate) const ONCE: Self = Self { example: 0, node: Tree::ROOT, scope: Scope::Once, weight: 1.0, patience: 1.0 };
}

/// The nodes of one example, each with what it counts.
struct Seed {
    example: ExampleId,
    nodes: IndexMap<NodeId, f64>,
    /// Those that the pattern spells out or limits.
    needed: Vec<NodeId>,
    cores: Vec<NodeId>,
}

/// The part of `new` that `old` lacks.
pub(super) fn difference<T: PartialEq>(old: &[T], new: &[T]) -> Range<usize> {
    let start = old.iter().zip(new).take_while(|(one, other)| one == other).count();
    let same_end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(one, other)| one == other);
    start..new.len() - same_end.count()
}

fn constructs(examples: &Examples, id: ExampleId) -> impl Iterator<Item = NodeId> + '_ {
    let example = &examples.all[id];
    let is_construct = move |&node: &usize| {
        let subtree = examples.subtree(example, node);
        node == 0 || subtree.label.is_construct() && subtree.word_count > 0
    };
    (0..example.nodes.len()).filter(is_construct).map(|node| example.parsed.outermost(example.nodes[node].id))
}

fn is_keyword(examples: &Examples, parsed: &Parsed, node: NodeId) -> bool {
    let words = parsed.words_of(node);
    words.len() == 1
        && parsed.leaf(words.start).is_some_and(|leaf| examples.syntax.grammar.is_fixed(&parsed.tree, leaf))
}

/// With a second match elsewhere, an example goes on failing whatever becomes of the first.
fn matches_twice(examples: &Examples, id: ExampleId, family: &Family) -> bool {
    let parsed = &examples.all[id].parsed;
    let all = family.find_all(&examples.syntax, parsed, MAX_MATCHES);
    let is_apart =
        |one: &NodeId, other: &NodeId| !parsed.tree.contains(*one, *other) && !parsed.tree.contains(*other, *one);
    let is_elsewhere =
        |found: &Found| found.cores.iter().all(|one| all[0].cores.iter().all(|other| is_apart(one, other)));
    all.iter().skip(1).any(is_elsewhere)
}

impl Seed {
    /// For a text that no pattern describes: all that touches these bytes counts alike.
    fn within(examples: &Examples, example: ExampleId, bytes: Range<usize>) -> Self {
        let parsed = &examples.all[example].parsed;
        let touches =
            |&node: &NodeId| parsed.tree.span(node).start <= bytes.end && bytes.start <= parsed.tree.span(node).end;
        let nodes = constructs(examples, example).filter(touches).map(|node| (node, 1.0)).collect();
        Self { example, nodes, needed: Vec::new(), cores: vec![Tree::ROOT] }
    }

    /// What is new in an example matters most.
    fn at_change(examples: &Examples, id: ExampleId) -> Self {
        let parent = examples.all[id].origin.parent.map_or(&[][..], |parent| examples.all[parent].text());
        Self::within(examples, id, difference(parent, examples.all[id].text()))
    }

    /// It has the parts of the pattern that `is_new` holds for.
    fn of_parts(examples: &Examples, example: ExampleId, roles: &Roles, mut is_new: impl FnMut(u64) -> bool) -> Self {
        let parsed = &examples.all[example].parsed;
        // Of the parts that have the same words, the innermost tells whether those are needed.
        let (mut nodes, mut needed) = (IndexMap::new(), IndexMap::new());
        for part in &roles.parts {
            let node = parsed.outermost(part.node);
            needed.insert(node, !part.is_free);
            if is_new(part.id) || nodes.contains_key(&node) {
                nodes.insert(node, if part.is_free { IN_A_HOLE } else { 1.0 });
            }
        }
        needed.retain(|&node, is_needed| *is_needed && !is_keyword(examples, parsed, node));
        let cores = roles.cores.iter().map(|&core| parsed.outermost(core)).collect();
        Self { example, nodes, needed: needed.into_keys().collect(), cores }
    }

    /// The nodes of a match. Of a change of another example, it has only those that are new.
    fn of_match(examples: &Examples, example: ExampleId, family: &Family) -> Option<Self> {
        let parsed = &examples.all[example].parsed;
        let found = family.find(&examples.syntax, parsed)?;
        let cores: Vec<NodeId> = found.cores.iter().map(|&core| parsed.outermost(core)).collect();
        let (mut seed, free) = (Self::at_change(examples, example), found.free_words(family));
        for (&node, weight) in &mut seed.nodes {
            if !cores.iter().any(|&core| parsed.tree.contains(core, node)) {
                let is_around = cores.iter().any(|&core| parsed.tree.contains(node, core));
                *weight = if is_around { AROUND_A_FRAGMENT } else { 0.0 };
            } else if free.hold(parsed, node) && !cores.contains(&node) {
                *weight = IN_A_HOLE;
            } else if !is_keyword(examples, parsed, node) {
                seed.needed.push(node);
            }
        }
        seed.nodes.retain(|_, weight| *weight > 0.0);
        Some(Self { cores, ..seed })
    }

    /// An input also gets experiments where the pattern says nothing.
    fn with_the_rest(mut self, examples: &Examples) -> Self {
        let parsed = &examples.all[self.example].parsed;
        for node in constructs(examples, self.example) {
            let is_around = self.cores.iter().any(|&core| parsed.tree.contains(node, core));
            self.nodes.entry(node).or_insert(if is_around { AROUND_A_FRAGMENT } else { OVERLOOKED });
        }
        self
    }

    fn add_sites(&self, examples: &Examples, weight: f64, sites: &mut Vec<Site>, rng: &mut ChaCha8Rng) {
        let parsed = &examples.all[self.example].parsed;
        let nodes: Vec<(&NodeId, &f64)> = self.nodes.iter().sample(rng, MAX_NODES);
        // A keyword has few experiments, which take nothing from the others.
        let constructs = nodes.iter().filter(|(node, _)| !is_keyword(examples, parsed, **node));
        let total = constructs.map(|(_, own)| *own).sum::<f64>().max(1.0);
        let site = |node, scope, weight, patience| Site { example: self.example, node, scope, weight, patience };
        for (&node, own) in nodes {
            let is_tip = !self.needed.iter().any(|&inner| inner != node && parsed.tree.contains(node, inner));
            sites.push(site(node, Scope::Part, weight * own / total, *own));
            sites.extend((*own > IN_A_HOLE).then(|| site(node, Scope::Needed, weight * own / total, *own)));
            let at_tip = own * if is_tip { 1.0 } else { ABOVE_A_TIP };
            sites.push(site(node, Scope::Tip, weight * at_tip / total, at_tip));
        }
        sites.extend(self.cores.iter().map(|&core| site(core, Scope::Fragment, weight / self.cores.len() as f64, 1.0)));
    }
}

/// Sites in the inputs, in an example of each further form of the pattern, and in some examples that it misses.
pub(crate) fn sites(examples: &Examples, hypothesis: &Hypothesis, rng: &mut ChaCha8Rng) -> Vec<Site> {
    let words = |id: ExampleId| examples.subtree(&examples.all[id], 0).word_count;
    let mut ids: Vec<ExampleId> = examples.failing.ones().filter(|&id| !examples.all[id].origin.is_private).collect();
    ids.sort_by_key(|&id| {
        (!examples.inputs.contains(id), examples.all[id].is_exotic, words(id).max(words(0) + FEW_MORE_WORDS))
    });
    let (mut sites, mut taken) = (Vec::new(), FxHashSet::default());
    let (mut forms, mut misses) = (Vec::new(), Vec::new());
    for (&id, roles) in ids.iter().zip(learn::roles(examples, &hypothesis.clauses, &ids)) {
        let has_news = |roles: &Roles| roles.parts.iter().any(|part| !taken.contains(&part.id));
        let is_telling = |roles: &Roles| has_news(roles) && !matches_twice(examples, id, &hypothesis.family);
        let seed = roles.filter(|roles| examples.inputs.contains(id) || is_telling(roles)).map(|roles| {
            Seed::of_parts(examples, id, &roles, |part| taken.insert(part) || examples.inputs.contains(id))
        });
        if examples.inputs.contains(id) {
            let seed = seed.unwrap_or_else(|| Seed::within(examples, id, 0..usize::MAX));
            seed.with_the_rest(examples).add_sites(examples, 1.0, &mut sites, rng);
        } else if !hypothesis.covered.contains(id) {
            misses.extend((!examples.all[id].is_exotic).then_some(id));
        } else {
            forms.extend(seed.filter(|seed| !seed.nodes.is_empty()));
        }
    }
    for seed in &forms {
        seed.add_sites(examples, ONE_FORM.min(FORMS / forms.len() as f64), &mut sites, rng);
    }
    misses.truncate(3 * MISSED_EXAMPLES);
    misses.shuffle(rng);
    for &id in misses.iter().take(MISSED_EXAMPLES) {
        let seed = Seed::at_change(examples, id);
        seed.add_sites(examples, MISSES / MISSED_EXAMPLES as f64, &mut sites, rng);
    }
    sites.push(Site::ONCE);
    sites
}

/// Sites in all parts of these examples, with no regard to any pattern.
pub(crate) fn all_over(examples: &Examples, ids: impl Iterator<Item = ExampleId>, rng: &mut ChaCha8Rng) -> Vec<Site> {
    let mut sites = Vec::new();
    for id in ids {
        Seed::within(examples, id, 0..usize::MAX).add_sites(examples, 1.0, &mut sites, rng);
    }
    sites
}

/// Sites where no learner is at hand: in the match of `family` in each example, or else where that differs from its parent.
/// Each group of examples comes with what it counts.
pub(crate) fn in_matches(
    examples: &Examples,
    family: &Family,
    groups: &[(&[ExampleId], f64)],
    rng: &mut ChaCha8Rng,
) -> Vec<Site> {
    let mut sites = vec![Site::ONCE];
    for &(ids, weight) in groups {
        for &id in ids {
            let seed = Seed::of_match(examples, id, family).unwrap_or_else(|| Seed::at_change(examples, id));
            let most = if examples.all[id].origin.parent.is_some() { ONE_FORM } else { 1.0 };
            seed.add_sites(examples, most.min(weight / ids.len() as f64), &mut sites, rng);
        }
    }
    sites
}
