//! A move that is ready for its run, and the union of several.

use std::rc::Rc;

use super::odds::Class;
use super::order::Measured;
use super::passes::Tier;
use super::prospect::Prospect;
use crate::draft::{Draft, Edit};

/// Beyond this size a parse for each accepted move would take most of the time, so moves that follow the tree are trusted.
const LARGE_BYTES: usize = 32 << 10;

/// A text that the scheduler may go on from.
#[derive(Clone)]
pub(super) struct Outcome<'g> {
    pub(super) draft: Draft<'g>,
    pub(super) result: Measured,
}

#[derive(Clone)]
pub(super) struct Trial<'g> {
    pub(super) prospect: Rc<Prospect>,
    /// With what the candidate's own names show.
    pub(super) class: Class,
    pub(super) chance: f32,
    /// An index into `STAGES`.
    pub(super) stage: usize,
    pub(super) outcome: Outcome<'g>,
}

impl Trial<'_> {
    pub(super) fn grows(&self) -> bool {
        self.prospect.pass.tier.grows()
    }

    pub(super) fn keeps_grammar(&self) -> bool {
        let fits_its_place = matches!(self.prospect.pass.tier, Tier::Bulk | Tier::Structure | Tier::Spelling);
        fits_its_place && self.outcome.is_large() || self.outcome.keeps_grammar()
    }
}

impl<'g> Outcome<'g> {
    pub(super) fn is_large(&self) -> bool {
        self.result.text.len() > LARGE_BYTES
    }

    pub(super) fn keeps_grammar(&self) -> bool {
        self.draft.allows_as_result(&self.result.text)
    }

    pub(super) fn overlaps(&self, edits: &[Edit]) -> bool {
        edits.iter().any(|edit| self.draft.overlaps(&edit.range))
    }

    /// With a further move on the same tree, unless that overlaps, breaks the grammar or gains nothing.
    pub(super) fn joined(&self, edits: &[Edit]) -> Option<Self> {
        if self.overlaps(edits) {
            return None;
        }
        let draft = self.draft.with(edits.iter().cloned());
        let result = Measured::new(draft.checked_text()?);
        result.is_smaller_than(&self.result).then_some(Self { draft, result })
    }
}
