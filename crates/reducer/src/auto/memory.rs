//! What a run has learnt: which moves were tried, which regions are needed, and how each class of moves fares.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::moves::{Move, hash};
use super::origins::Origin;
use super::view::View;

/// How much each verdict leaves of the weight of the earlier ones of its class.
const FADING: f32 = 0.985;

/// What a removal does to the names.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Effect {
    Plain,
    /// It starts with a definition that nothing else uses.
    Dead,
    /// It takes a definition, in this context, from its uses.
    Breaks(u64),
}

/// What the chance of a move depends on.
#[derive(Clone, Copy)]
pub(super) struct Class {
    pub(super) pass: &'static str,
    pub(super) prior: f32,
    pub(super) kind: u64,
    pub(super) effect: Effect,
    /// It removes a region that is known to be needed.
    pub(super) is_doomed: bool,
    pub(super) is_retry: bool,
}

/// When a move was last refused.
#[derive(Clone, Copy)]
pub(super) struct Refusal {
    /// The number of accepted moves until then.
    pub(super) generation: usize,
    /// The round in which it was tried again, or 0.
    pub(super) retried_in: usize,
}

#[derive(Clone, Default)]
pub(super) struct Memory {
    pub(super) refusals: FxHashMap<u64, Refusal>,
    /// The first and the last leaf of regions that could not be removed.
    needed: BTreeSet<(Origin, Origin)>,
    /// Hits and tries, in which older ones count less.
    tallies: FxHashMap<u64, (f32, f32)>,
}

impl Effect {
    pub(super) fn of(view: &View, removal: &Move) -> Self {
        let names = &view.names;
        let mut defined = removal.edits.iter().flat_map(|edit| names.defined_in(edit.range.clone()));
        if let Some(broken) =
            defined.find(|binding| names.uses(binding).rev().any(|used| !removal.touches(used.range.start)))
        {
            return Self::Breaks(hash((broken.is_weak, names.definition(broken).context)));
        }
        let opening = removal.edits.first().map_or(0..0, |edit| names.within(edit.range.clone()));
        let is_definition = |index: usize| names.bindings[names.occurrences[index].binding].definition == index;
        if opening.take(2).any(is_definition) { Self::Dead } else { Self::Plain }
    }
}

impl Class {
    /// The keys of a broad tally and of a narrow one.
    fn keys(&self) -> [u64; 2] {
        let broad = hash((self.pass, std::mem::discriminant(&self.effect), self.is_doomed, self.is_retry));
        [broad, hash((broad, self.kind, self.effect))]
    }
}

impl Memory {
    /// The same for the same move, even after edits elsewhere or inside what it removes.
    pub(super) fn key(view: &View, class: &Class, proposed: &Move) -> u64 {
        let ends = [proposed.edits.first(), proposed.edits.last()].map(|edit| {
            let edit = edit?;
            let leaves = view.tree.leaves_in(edit.range.clone());
            let start = leaves.first().map_or(edit.range.start, |&first| view.span(first).start.max(edit.range.start));
            Some((
                view.origins.at(start),
                leaves.last().map(|&last| view.origin(last)),
                (!proposed.is_anonymous).then_some(&edit.text),
            ))
        });
        hash((class.pass, class.kind, ends, proposed.edits.len(), matches!(class.effect, Effect::Breaks(_))))
    }

    /// The chance that a move of this class is accepted.
    pub(super) fn chance(&self, class: &Class) -> f32 {
        let names = match (class.effect, class.is_doomed) {
            (Effect::Breaks(_), false) => 0.15,
            (Effect::Breaks(_), true) => 0.01,
            (Effect::Dead, true) => 0.2,
            (Effect::Plain, true) => 0.05,
            (_, false) => 1.0,
        };
        let prior = class.prior * names * if class.is_retry { 0.3 } else { 1.0 };
        class.keys().into_iter().zip([8.0, 3.0]).fold(prior, |prior, (key, weight)| {
            let (hits, tries) = self.tallies.get(&key).copied().unwrap_or_default();
            (hits + weight * prior) / (tries + weight)
        })
    }

    pub(super) fn count(&mut self, class: &Class, is_accepted: bool) {
        for key in class.keys() {
            let (hits, tries) = self.tallies.entry(key).or_default();
            (*hits, *tries) = (*hits * FADING + f32::from(is_accepted), *tries * FADING + 1.0);
        }
    }

    pub(super) fn mark_needed(&mut self, view: &View, range: Range<usize>) {
        let leaves = view.tree.leaves_in(range);
        self.needed
            .extend(leaves.first().zip(leaves.last()).map(|(&first, &last)| (view.origin(first), view.origin(last))));
    }

    /// Whether `range` holds all that is left of a needed region.
    pub(super) fn is_needed(&self, view: &View, range: Range<usize>) -> bool {
        let (leaves, from) = (view.tree.leaves(), view.leaves_before(range.start));
        let to = view.leaves_before(range.end);
        let lower = from.checked_sub(1).map_or(0, |before| view.origin(leaves[before]) + 1);
        let upper = leaves.get(to).map_or(Origin::MAX, |&after| view.origin(after));
        from < to && lower < upper && self.needed.range((lower, 0)..(upper, 0)).any(|&(_, last)| last < upper)
    }

    /// Forgets the regions that have gone after all.
    pub(super) fn keep_up_with(&mut self, view: &View) {
        let leaves = view.tree.leaves();
        self.needed.retain(|&(first, last)| {
            leaves
                .get(leaves.partition_point(|&leaf| view.origin(leaf) < first))
                .is_some_and(|&leaf| view.origin(leaf) <= last)
        });
    }
}
