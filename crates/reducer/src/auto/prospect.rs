//! A move as the scheduler lists it: with its upkeep, its class and its identity.

use ddset_grammar::{NodeId, is_word_byte};

use super::memory::MoveId;
use super::moves::{Move, hash};
use super::odds::{Class, Effect};
use super::passes::{DELETE, Pass, Tier};
use super::upkeep;
use super::view::View;
use crate::draft::Edit;

pub(super) struct Prospect {
    /// As the pass proposed it.
    pub(super) proposed: Move,
    /// With its upkeep, if it has any.
    completed: Option<Move>,
    pub(super) pass: &'static Pass,
    /// As it was listed, without what is known to be needed.
    pub(super) class: Class,
    pub(super) id: MoveId,
    pub(super) takes_keywords: bool,
}

/// Makes the prospects of one listing.
pub(super) struct Prospector<'a, 'g> {
    view: &'a View<'g>,
    is_retry: bool,
    needs_upkeep: bool,
}

impl<'a, 'g> Prospector<'a, 'g> {
    pub(super) fn new(view: &'a View<'g>, is_retry: bool) -> Self {
        Self { view, is_retry, needs_upkeep: upkeep::is_needed(view) }
    }

    /// The move and, if it leaves uses without a definition, the same with those repaired.
    pub(super) fn of(&self, pass: &'static Pass, proposed: Move) -> impl Iterator<Item = Prospect> + use<> {
        let view = self.view;
        let completed = self.needs_upkeep.then(|| upkeep::completed(view, &proposed, false)).flatten();
        let effect_of = |whole: &Move| if pass.removes { Effect::of(view, whole) } else { Effect::Plain };
        let effect = effect_of(completed.as_ref().unwrap_or(&proposed));
        let repaired = match effect {
            Effect::Undefines(context) => {
                upkeep::completed(view, &proposed, true).filter(|whole| !effect_of(whole).undefines()).map(|whole| {
                    let twin = Move { kind: hash((proposed.kind, "repaired")), ..proposed.clone() };
                    self.prospect(pass, twin, Some(whole), Effect::Repairs(context))
                })
            }
            _ => None,
        };
        std::iter::once(self.prospect(pass, proposed, completed, effect)).chain(repaired)
    }

    fn prospect(&self, pass: &'static Pass, proposed: Move, completed: Option<Move>, effect: Effect) -> Prospect {
        let Self { view, is_retry, .. } = *self;
        let Move { kind, size, .. } = proposed;
        let class = Class { pass: pass.name, prior: pass.prior, kind, size, effect, removes_needed: false, is_retry };
        let mut leaves = proposed.edits.iter().flat_map(|edit| view.tree.leaves_in(edit.range.clone())).peekable();
        let is_keyword =
            |&leaf: &NodeId| view.grammar.is_fixed(&view.tree, leaf) && is_word_byte(view.tree.text_of(leaf)[0]);
        let takes_keywords = pass.tier == Tier::Structure && leaves.peek().is_some() && leaves.all(is_keyword);
        Prospect { id: MoveId::of(view, &class, &proposed), proposed, completed, pass, class, takes_keywords }
    }
}

impl Prospect {
    /// All that it changes.
    pub(super) fn edits(&self) -> &[Edit] {
        &self.completed.as_ref().unwrap_or(&self.proposed).edits
    }

    pub(super) fn is_plain_deletion(&self) -> bool {
        self.pass.name == DELETE && !matches!(self.class.effect, Effect::Repairs(_))
    }
}
