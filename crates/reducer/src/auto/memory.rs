//! Which moves were refused, and which regions are needed. Both are kept by origin, so they outlast edits and parses.
//!
//! A refused move may be retried once the text has changed, and at most once in a *round*.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::{Move, hash};
use super::odds::Class;
use super::origins::Origin;
use super::view::View;
use crate::draft::Edit;

#[derive(Clone, Default)]
pub(super) struct Memory {
    refusals: FxHashMap<MoveId, Refusal>,
    /// Moves that count as refused, but have not been run.
    postponed: FxHashSet<MoveId>,
    /// The first and the last leaf of regions that could not be removed.
    needed: BTreeSet<(Origin, Origin)>,
    /// The number of accepted moves.
    generation: usize,
    round: usize,
    /// The generation in which this round began.
    round_began_in: usize,
}

/// When a move was last refused.
#[derive(Clone, Copy)]
struct Refusal {
    generation: usize,
    /// The round, if that was a retry.
    retried_in: Option<usize>,
}

/// The same for the same move, even after edits elsewhere or inside what it removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct MoveId(u64);

impl MoveId {
    pub(super) fn of(view: &View, class: &Class, proposed: &Move) -> Self {
        Self::either(view, class.pass, proposed)[usize::from(class.effect.breaks_uses())]
    }

    /// Deleting a definition is a new move once its uses have gone. The second id is for a move that breaks uses.
    pub(super) fn either(view: &View, pass: &str, proposed: &Move) -> [Self; 2] {
        let identify = |edit: &Edit| {
            let leaves = view.tree.leaves_in(edit.range.clone());
            let start = leaves.first().map_or(edit.range.start, |&first| view.span(first).start.max(edit.range.start));
            let last_leaf = leaves.last().map(|&last| view.origin(last));
            let new_text = if proposed.is_anonymous { None } else { Some(edit.text.clone()) };
            (view.origins.at(start), last_leaf, new_text)
        };
        let ends = [proposed.edits.first().map(identify), proposed.edits.iter().skip(1).next_back().map(identify)];
        let common = hash((pass, proposed.kind, ends, proposed.edits.len()));
        [false, true].map(|breaks_uses| Self(hash((common, breaks_uses))))
    }
}

impl Memory {
    pub(super) fn is_new(&self, id: MoveId) -> bool {
        !self.refusals.contains_key(&id)
    }

    pub(super) fn may_retry(&self, id: MoveId) -> bool {
        let Some(refusal) = self.refusals.get(&id) else { return false };
        let has_text_changed = refusal.generation < self.generation;
        has_text_changed && refusal.retried_in != Some(self.round)
    }

    pub(super) fn note_refusal(&mut self, id: MoveId, is_retry: bool) {
        let retried_in = is_retry.then_some(self.round);
        self.refusals.insert(id, Refusal { generation: self.generation, retried_in });
    }

    pub(super) fn postpone(&mut self, id: MoveId) {
        if self.is_new(id) {
            self.postponed.insert(id);
        }
    }

    pub(super) fn is_postponed(&self, id: MoveId) -> bool {
        self.postponed.contains(&id)
    }

    pub(super) fn note_run(&mut self, id: MoveId) {
        self.postponed.remove(&id);
    }

    pub(super) fn note_acceptance(&mut self) {
        self.generation += 1;
    }

    pub(super) fn has_round_gained(&self) -> bool {
        self.round_began_in < self.generation
    }

    pub(super) fn begin_round(&mut self) {
        self.round += 1;
        self.round_began_in = self.generation;
    }

    pub(super) fn mark_needed(&mut self, view: &View, range: Range<usize>) {
        let leaves = view.tree.leaves_in(range);
        if let (Some(&first), Some(&last)) = (leaves.first(), leaves.last()) {
            self.needed.insert((view.origin(first), view.origin(last)));
        }
    }

    /// Whether `range` holds all that is left of a needed region.
    pub(super) fn is_needed(&self, view: &View, range: Range<usize>) -> bool {
        if self.needed.is_empty() {
            return false;
        }
        let leaves = view.tree.leaves();
        let inside = view.leaves_before(range.start)..view.leaves_before(range.end);
        // The region's own ends may have gone, so the bounds are the leaves on either side of the range.
        let lower = inside.start.checked_sub(1).map_or(0, |before| view.origin(leaves[before]) + 1);
        let upper = leaves.get(inside.end).map_or(Origin::MAX, |&after| view.origin(after));
        if inside.is_empty() || lower >= upper {
            return false;
        }
        let mut starting_inside = self.needed.range((lower, 0)..(upper, 0));
        starting_inside.any(|&(_, last)| last < upper)
    }

    /// Forgets the needed regions of which `view` has no leaf left.
    pub(super) fn forget_removed(&mut self, view: &View) {
        let leaves = view.tree.leaves();
        self.needed.retain(|&(first, last)| {
            let next = leaves.partition_point(|&leaf| view.origin(leaf) < first);
            leaves.get(next).is_some_and(|&leaf| view.origin(leaf) <= last)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::auto::odds::Effect;
    use crate::auto::testing::{deleting, range_of, view};

    fn without<'g>(view: &View<'g>, part: &str) -> View<'g> {
        view.after(&view.blank.with(deleting(view, part).edits))
    }

    fn id_of_deleting(view: &View, part: &str) -> MoveId {
        let proposed = deleting(view, part);
        let effect = Effect::of(view, &proposed);
        let class =
            Class { pass: "pass", prior: 0.5, kind: 0, size: None, effect, removes_needed: false, is_retry: false };
        MoveId::of(view, &class, &proposed)
    }

    #[test]
    fn a_move_keeps_its_id_after_edits_before_it_and_inside_it() {
        let before = view("1; { 2; 3; } 4;");
        let after = without(&without(&before, "1;"), "2;");
        assert_eq!(id_of_deleting(&before, "{ 2; 3; }"), id_of_deleting(&after, "{ 3; }"));
        assert_ne!(id_of_deleting(&before, "3;"), id_of_deleting(&after, "4;"));
    }

    #[test]
    fn deleting_a_definition_is_a_new_move_once_its_uses_have_gone() {
        let before = view("int a; -a;");
        assert_ne!(id_of_deleting(&before, "int a;"), id_of_deleting(&without(&before, "-a;"), "int a;"));
    }

    #[test]
    fn a_retry_waits_for_a_change_and_comes_once_in_a_round() {
        let (mut memory, id) = (Memory::default(), MoveId(0));
        assert!(memory.is_new(id) && !memory.may_retry(id));
        memory.note_refusal(id, false);
        assert!(!memory.is_new(id) && !memory.may_retry(id));
        memory.note_acceptance();
        assert!(memory.may_retry(id));

        memory.note_refusal(id, true);
        memory.note_acceptance();
        assert!(!memory.may_retry(id));
        memory.begin_round();
        assert!(memory.may_retry(id));
    }

    #[test]
    fn a_range_is_needed_if_it_holds_all_that_is_left_of_a_region() {
        let (before, mut memory) = (view("1; 2; 3; 4;"), Memory::default());
        memory.mark_needed(&before, range_of(&before, "2; 3;"));
        let is_needed = |view: &View, part| memory.is_needed(view, range_of(view, part));
        assert!(is_needed(&before, "1; 2; 3;"));
        assert!(!is_needed(&before, "1; 2;"));
        assert!(!is_needed(&before, "3;"));
        assert!(is_needed(&without(&before, "2;"), "3;"));
    }

    #[test]
    fn a_region_that_went_after_all_is_forgotten() {
        let (before, mut memory) = (view("1; 2; 3;"), Memory::default());
        memory.mark_needed(&before, range_of(&before, "2;"));
        let after = without(&before, "2;");
        memory.forget_removed(&after);
        assert!(!memory.is_needed(&after, range_of(&after, "1; 3;")));
    }
}
