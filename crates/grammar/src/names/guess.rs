//! A guess at the names of which the language file says nothing.
//!
//! An occurrence's *context* is its place in the grammar. A name is defined in the context of its first occurrence,
//! unless it also occurs in one where names repeat far less.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bindings::{Binding, Bindings, Occurrence};
use crate::charset::is_word_byte;
use crate::compiled::Compiled;
use crate::punctuation::Punctuation;
use crate::tree::{NodeId, Tree};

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

pub(super) struct Guess<'a> {
    pub(super) compiled: &'a Compiled,
    pub(super) punctuation: &'a Punctuation,
    pub(super) is_generic: bool,
    pub(super) tree: &'a Tree,
}

impl Guess<'_> {
    /// Adds the words that may be names to those that are known to be.
    pub(super) fn complete(&self, stated: Bindings) -> Bindings {
        let Bindings { occurrences, bindings, scopes, .. } = stated;
        let (mut names, new_index) = self.merged(occurrences);
        names.scopes = scopes;
        let mut bindings: Vec<Option<Binding>> = bindings.into_iter().map(Some).collect();
        let (novelty, mut new_number) = (novelty_of_contexts(&names), vec![0; bindings.len()]);
        for name in 0..names.by_name.len() {
            let (stated, guessed): (Vec<usize>, Vec<usize>) =
                names.by_name[name].iter().partition(|&&index| names.occurrences[index].declared.is_some());
            for index in stated {
                let number = names.occurrences[index].binding;
                if let Some(mut binding) = bindings[number].take() {
                    let later = binding.redefinitions.iter_mut().chain(&mut binding.uses);
                    later.chain([&mut binding.definition]).for_each(|index| *index = new_index[*index]);
                    new_number[number] = names.bindings.len();
                    names.bindings.push(binding);
                }
                names.occurrences[index].binding = new_number[number];
            }
            if !guessed.is_empty() {
                self.bind(&mut names, &guessed, &novelty);
            }
        }
        names
    }

    /// All occurrences by their spellings, and the index that each of `stated` has among them.
    fn merged(&self, stated: Vec<Occurrence>) -> (Bindings, Vec<usize>) {
        let (tree, mut stated) = (self.tree, stated.into_iter().peekable());
        let (mut names, mut new_index) = (Bindings::default(), Vec::new());
        // Where case is folded, the first spelling of a name stands for the others.
        let (mut ids, mut stated_ids) = (FxHashMap::<&[u8], usize>::default(), FxHashMap::<usize, usize>::default());
        for (index, &leaf) in tree.leaves().iter().enumerate() {
            let is_covered = names.occurrences.last().is_some_and(|last| last.range.end > tree.span(leaf).start);
            let found = stated.next_if(|next| next.leaf == leaf);
            let Some(mut occurrence) = found.or_else(|| self.occurrence(index).filter(|_| !is_covered)) else {
                continue;
            };
            let mut by_spelling = || *ids.entry(&tree.text()[occurrence.range.clone()]).or_insert(names.by_name.len());
            occurrence.name = if occurrence.declared.is_some() {
                new_index.push(names.occurrences.len());
                *stated_ids.entry(occurrence.name).or_insert_with(by_spelling)
            } else {
                by_spelling()
            };
            names.by_name.resize_with(ids.len(), Vec::new);
            names.by_name[occurrence.name].push(names.occurrences.len());
            names.occurrences.push(occurrence);
        }
        (names, new_index)
    }

    fn occurrence(&self, index: usize) -> Option<Occurrence> {
        let leaf = self.tree.leaves()[index];
        let range = self.name_in(leaf).filter(|_| !self.compiled.is_fixed(self.tree, leaf))?;
        let context = self.context_of(index, range != self.tree.span(leaf));
        Some(Occurrence { leaf, range, context, name: 0, binding: 0, declared: None })
    }

    /// The part of a leaf that is a name: all of it, or what is inside its quotes.
    fn name_in(&self, leaf: NodeId) -> Option<Range<usize>> {
        let (span, text, marks) = (self.tree.span(leaf), self.tree.text_of(leaf), self.punctuation);
        let range = if marks.is_quoted(text) && text.len() > 2 { span.start + 1..span.end - 1 } else { span };
        let name = &self.tree.text()[range.clone()];
        let starts_well = is_word_byte(name[0]) && !name[0].is_ascii_digit() || marks.is_sigil(name[0]);
        let is_plain = |&byte: &u8| !byte.is_ascii_whitespace() && !marks.is_quote(byte);
        (starts_well && name.len() <= MAX_NAME_BYTES && name.iter().all(is_plain)).then_some(range)
    }

    fn context_of(&self, index: usize, is_quoted: bool) -> u64 {
        let (tree, leaf) = (self.tree, self.tree.leaves()[index]);
        let label = if is_quoted {
            // The key or the attribute under which it stands.
            let above = tree.ancestors(leaf).take(MAX_CLIMB);
            let mut firsts = above.filter_map(|above| tree.subtree(above).find(|&first| tree.size(first) == 1));
            firsts.find(|&first| first != leaf && !self.compiled.is_fixed(tree, first) && !tree.span(first).is_empty())
        } else {
            index.checked_sub(1).map(|before| tree.leaves()[before]).filter(|_| self.is_generic)
        };
        let wrapper = tree.parent(leaf).filter(|&parent| tree.span(parent) == tree.span(leaf));
        let label = label.map(|label| tree.text_of(label));
        FxBuildHasher.hash_one((tree.slot(leaf), wrapper.map(|parent| tree.slot(parent)), label))
    }

    /// `all` are the occurrences of one spelling.
    fn bind(&self, names: &mut Bindings, all: &[usize], novelty: &FxHashMap<u64, f32>) {
        let (tree, occurrences) = (self.tree, &mut names.occurrences);
        let first = &occurrences[all[0]];
        let head_start = if first.range == tree.span(first.leaf) { BARE_HEAD_START } else { QUOTED_HEAD_START };
        let contexts = all.iter().map(|&index| occurrences[index].context);
        let rival = contexts.clone().max_by(|left, right| novelty[left].total_cmp(&novelty[right]));
        let defining =
            rival.filter(|rival| novelty[rival] > head_start * novelty[&first.context]).unwrap_or(first.context);
        let is_weak = all.len() > 1 && contexts.into_iter().all(|context| context == defining);
        let defines = |index: &usize| occurrences[*index].context == defining && (!is_weak || *index == all[0]);
        let (definitions, base): (Vec<usize>, usize) =
            (all.iter().copied().filter(defines).collect(), names.bindings.len());
        names.bindings.extend(definitions.iter().map(|&definition| Binding {
            definition,
            is_weak,
            ..Binding::default()
        }));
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
            names.bindings[occurrences[index].binding].uses.push(index);
        }
    }
}

/// For each context, the share of its occurrences that bring a name which it has not had yet.
fn novelty_of_contexts(names: &Bindings) -> FxHashMap<u64, f32> {
    let mut counts: FxHashMap<u64, (usize, f32, f32)> = FxHashMap::default();
    for occurrence in names.by_name.iter().flatten().map(|&index| &names.occurrences[index]) {
        let (last, different, all) = counts.entry(occurrence.context).or_insert((usize::MAX, 0.0, 0.0));
        *different += f32::from(std::mem::replace(last, occurrence.name) != occurrence.name);
        *all += 1.0;
    }
    counts.into_iter().map(|(context, (_, different, all))| (context, different / (all + ASSUMED_REPEATS))).collect()
}
