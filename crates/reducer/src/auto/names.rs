//! A guess at which names are defined and used where. It only proposes and orders edits, so it may be wrong.
//!
//! An occurrence's *context* is its place in the grammar. A name is defined in the context of its first occurrence,
//! unless it also occurs in one where names repeat far less.

use std::ops::Range;

use ddset_grammar::{Grammar, NodeId, Tree, is_word_byte};
use rustc_hash::FxHashMap;

use super::moves::hash;
use crate::structure::is_fixed;

/// A longer word is taken for data.
const MAX_NAME_BYTES: usize = 200;
/// The furthest that a search climbs the tree, so that deep nesting does not make it quadratic.
const MAX_CLIMB: usize = 64;
/// Repeats that every context is assumed to have, so that a rare one does not look novel by chance.
const ASSUMED_REPEATS: f32 = 8.0;
/// How many times as novel a context must be to beat the first. A bare name is usually defined before its uses.
const BARE_HEAD_START: f32 = 3.0;
/// A quoted name is often referred to before it is defined, so coming first only breaks ties.
const QUOTED_HEAD_START: f32 = 1.1;

pub(super) struct Occurrence {
    pub(super) leaf: NodeId,
    /// Without quotes.
    pub(super) range: Range<usize>,
    pub(super) context: u64,
    pub(super) name: usize,
    pub(super) binding: usize,
}

/// A definition with its uses, as indices of occurrences.
pub(super) struct Binding {
    pub(super) definition: usize,
    pub(super) uses: Vec<usize>,
    /// All occurrences of the name look alike, so the first may be no definition at all.
    pub(super) is_weak: bool,
}

#[derive(Default)]
pub(super) struct Names {
    /// In the order of the text.
    pub(super) occurrences: Vec<Occurrence>,
    /// The occurrences of each name.
    pub(super) by_name: Vec<Vec<usize>>,
    pub(super) bindings: Vec<Binding>,
}

/// The part of a leaf that is a name: all of it, or what is inside its quotes.
fn name_in(tree: &Tree, leaf: NodeId) -> Option<Range<usize>> {
    let (span, text) = (tree.span(leaf), tree.text_of(leaf));
    let is_quoted = matches!(text, [first @ (b'"' | b'\'' | b'`'), _, .., last] if first == last);
    let range = if is_quoted { span.start + 1..span.end - 1 } else { span };
    let name = &tree.text()[range.clone()];
    let starts_well = is_word_byte(name[0]) && !name[0].is_ascii_digit() || name[0] == b'$';
    let is_plain = |byte: &u8| !byte.is_ascii_whitespace() && !b"\"'".contains(byte);
    (starts_well && name.len() <= MAX_NAME_BYTES && name.iter().all(is_plain)).then_some(range)
}

fn context_of(grammar: &Grammar, tree: &Tree, index: usize, is_quoted: bool) -> u64 {
    let (leaves, leaf) = (tree.leaves(), tree.leaves()[index]);
    let label = if is_quoted {
        // The key or the attribute under which it stands.
        let firsts = tree
            .ancestors(leaf)
            .take(MAX_CLIMB)
            .filter_map(|above| tree.subtree(above).find(|&first| tree.size(first) == 1));
        firsts
            .into_iter()
            .find(|&first| first != leaf && !is_fixed(grammar, tree, first) && !tree.span(first).is_empty())
    } else {
        index.checked_sub(1).map(|before| leaves[before]).filter(|_| grammar.definition().is_generic())
    };
    let wrapper = tree.parent(leaf).filter(|&parent| tree.span(parent) == tree.span(leaf));
    hash((tree.slot(leaf), wrapper.map(|parent| tree.slot(parent)), label.map(|label| tree.text_of(label))))
}

impl Names {
    pub(super) fn new(grammar: &Grammar, tree: &Tree) -> Self {
        let (mut names, mut ids) = (Self::default(), FxHashMap::<&[u8], usize>::default());
        for (index, &leaf) in tree.leaves().iter().enumerate() {
            let Some(range) = name_in(tree, leaf).filter(|_| !is_fixed(grammar, tree, leaf)) else { continue };
            let name = *ids.entry(&tree.text()[range.clone()]).or_insert(names.by_name.len());
            names.by_name.resize_with(ids.len(), Vec::new);
            names.by_name[name].push(names.occurrences.len());
            let context = context_of(grammar, tree, index, range != tree.span(leaf));
            names.occurrences.push(Occurrence { leaf, range, context, name, binding: 0 });
        }
        let novelty = names.novelty_of_contexts();
        for name in 0..names.by_name.len() {
            names.bind(tree, name, &novelty);
        }
        names
    }

    /// For each context, the share of its occurrences that bring a name which it has not had yet.
    fn novelty_of_contexts(&self) -> FxHashMap<u64, f32> {
        let mut counts: FxHashMap<u64, (usize, f32, f32)> = FxHashMap::default();
        for occurrence in self.by_name.iter().flatten().map(|&index| &self.occurrences[index]) {
            let (last, different, all) = counts.entry(occurrence.context).or_insert((usize::MAX, 0.0, 0.0));
            *different += f32::from(std::mem::replace(last, occurrence.name) != occurrence.name);
            *all += 1.0;
        }
        counts
            .into_iter()
            .map(|(context, (_, different, all))| (context, different / (all + ASSUMED_REPEATS)))
            .collect()
    }

    fn bind(&mut self, tree: &Tree, name: usize, novelty: &FxHashMap<u64, f32>) {
        let (all, occurrences) = (&self.by_name[name], &mut self.occurrences);
        let first = &occurrences[all[0]];
        let head_start = if first.range == tree.span(first.leaf) { BARE_HEAD_START } else { QUOTED_HEAD_START };
        let contexts = all.iter().map(|&index| occurrences[index].context);
        let rival = contexts.clone().max_by(|left, right| novelty[left].total_cmp(&novelty[right]));
        let defining =
            rival.filter(|rival| novelty[rival] > head_start * novelty[&first.context]).unwrap_or(first.context);
        let is_weak = all.len() > 1 && contexts.into_iter().all(|context| context == defining);
        let defines = |index: &usize| occurrences[*index].context == defining && (!is_weak || *index == all[0]);
        let (definitions, base): (Vec<usize>, usize) =
            (all.iter().copied().filter(defines).collect(), self.bindings.len());
        self.bindings.extend(definitions.iter().map(|&definition| Binding { definition, uses: Vec::new(), is_weak }));
        let mut passed = 0;
        for &index in all {
            if definitions.get(passed) == Some(&index) {
                occurrences[index].binding = base + passed;
                passed += 1;
                continue;
            }
            // Of the definitions on either side and the first, the one that is nearest in the tree.
            let rivals = [Some(0), passed.checked_sub(1), Some(passed).filter(|&next| next < definitions.len())];
            let shares = |above: NodeId, rival: &usize| tree.contains(above, occurrences[definitions[*rival]].leaf);
            let mut above =
                tree.ancestors(occurrences[index].leaf).take(if definitions.len() > 1 { MAX_CLIMB } else { 0 });
            let nearest = above.find_map(|above| rivals.into_iter().flatten().find(|rival| shares(above, rival)));
            occurrences[index].binding = base + nearest.unwrap_or(0);
            self.bindings[occurrences[index].binding].uses.push(index);
        }
    }

    /// The indices of the occurrences in a range of the text.
    pub(super) fn within(&self, range: Range<usize>) -> Range<usize> {
        let before = |offset: usize| self.occurrences.partition_point(|occurrence| occurrence.range.start < offset);
        before(range.start)..before(range.end)
    }

    /// The bindings that are defined in a range of the text.
    pub(super) fn defined_in(&self, range: Range<usize>) -> impl Iterator<Item = &Binding> {
        self.within(range).filter_map(|index| {
            Some(&self.bindings[self.occurrences[index].binding]).filter(|binding| binding.definition == index)
        })
    }

    pub(super) fn definition(&self, binding: &Binding) -> &Occurrence {
        &self.occurrences[binding.definition]
    }

    pub(super) fn uses<'a>(&'a self, binding: &'a Binding) -> impl DoubleEndedIterator<Item = &'a Occurrence> + Clone {
        binding.uses.iter().map(|&index| &self.occurrences[index])
    }

    pub(super) fn of_name(&self, name: usize) -> impl Iterator<Item = &Occurrence> + Clone {
        self.by_name[name].iter().map(|&index| &self.occurrences[index])
    }

    pub(super) fn of_leaf(&self, tree: &Tree, leaf: NodeId) -> Option<&Occurrence> {
        self.occurrences[self.within(tree.span(leaf))].first().filter(|occurrence| occurrence.leaf == leaf)
    }
}
