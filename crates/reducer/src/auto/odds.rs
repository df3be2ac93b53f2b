//! The chance that a move is accepted: its pass's prior at first, and then how its like have fared.

use rustc_hash::FxHashMap;

use super::moves::{Move, hash};
use super::view::View;

/// How much each verdict leaves of the weight of the earlier ones. What works changes as the text shrinks.
const FADING: f32 = 0.985;
/// How many tries the pass's prior counts for. A broad tally mixes many kinds of move, so it should move slowly.
const BROAD_PRIOR_TRIES: f32 = 8.0;
/// How many tries the broad estimate counts for. Moves of one kind fare so alike that a few verdicts outweigh it.
const NARROW_PRIOR_TRIES: f32 = 3.0;

// Factors on a pass's prior.
/// A use without its definition is usually an error, but the names are only a guess.
const BREAKS_USES: f32 = 0.15;
/// A stand-in keeps the text valid, but often the failure needs the value.
const REPAIRS: f32 = 0.5;
/// Removing more around a needed region rarely helps.
const REMOVES_NEEDED: f32 = 0.05;
/// An unused definition may have been needed only for uses that have gone since.
const REMOVES_NEEDED_BUT_UNUSED: f32 = 0.2;
/// Two reasons to be refused: about the product of their factors.
const REMOVES_NEEDED_AND_BREAKS_USES: f32 = 0.01;
/// What is still defined may have lost its value or its body.
const REMOVES_REDEFINITION: f32 = 0.6;
/// Most changes to the text leave the reason for a refusal in place.
const RETRY: f32 = 0.3;

/// The key of the tally for all moves that leave a name undefined.
const UNDEFINED_KEY: u64 = 0;

/// A definition opens with its name, or with a type and then its name.
const OPENING_NAMES: usize = 2;

/// What a removal does to the names.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Effect {
    Plain,
    /// It starts with a definition that nothing else uses.
    RemovesUnused,
    /// It takes a definition, in this context, from its uses.
    BreaksUses(u64),
    /// The same, and not by a guess.
    Undefines(u64),
    /// The same, but the uses get their stand-ins.
    Repairs(u64),
    /// It takes one of several definitions from their uses.
    RemovesRedefinition,
}

/// What the chance of a move depends on.
#[derive(Clone, Copy)]
pub(super) struct Class {
    pub(super) pass: &'static str,
    pub(super) prior: f32,
    pub(super) kind: u64,
    pub(super) size: Option<u32>,
    pub(super) effect: Effect,
    /// It removes a region that is known to be needed.
    pub(super) removes_needed: bool,
    pub(super) is_retry: bool,
}

/// Verdicts, of which older ones count less.
#[derive(Clone, Copy, Default)]
struct Tally {
    accepted: f32,
    tries: f32,
}

#[derive(Clone, Default)]
pub(super) struct Odds {
    tallies: FxHashMap<u64, Tally>,
}

impl Odds {
    /// The broad tally corrects the prior, and the narrow one corrects that.
    pub(super) fn chance(&self, class: &Class) -> f32 {
        let tolerance = if class.effect.undefines() { self.tolerance() / BREAKS_USES } else { 1.0 };
        let first_guess = (class.first_guess() * tolerance).min(class.prior);
        let broad = self.tally(class.broad_key()).estimate(first_guess, BROAD_PRIOR_TRIES);
        self.tally(class.narrow_key()).estimate(broad, NARROW_PRIOR_TRIES)
    }

    /// The chance that the test accepts a text with an undefined name. All passes share what they learn of that.
    pub(super) fn tolerance(&self) -> f32 {
        self.tally(UNDEFINED_KEY).estimate(BREAKS_USES, NARROW_PRIOR_TRIES)
    }

    pub(super) fn count(&mut self, class: &Class, is_accepted: bool) {
        for key in
            [class.broad_key(), class.narrow_key()].into_iter().chain(class.effect.undefines().then_some(UNDEFINED_KEY))
        {
            let tally = self.tallies.entry(key).or_default();
            tally.accepted = tally.accepted * FADING + f32::from(is_accepted);
            tally.tries = tally.tries * FADING + 1.0;
        }
    }

    fn tally(&self, key: u64) -> Tally {
        self.tallies.get(&key).copied().unwrap_or_default()
    }
}

impl Tally {
    /// The share that was accepted, as if `prior` had been the share of `prior_tries` further tries.
    fn estimate(self, prior: f32, prior_tries: f32) -> f32 {
        (self.accepted + prior_tries * prior) / (self.tries + prior_tries)
    }
}

impl Class {
    /// The chance before any verdict.
    fn first_guess(&self) -> f32 {
        let risk = match (self.effect, self.removes_needed) {
            (Effect::Plain | Effect::RemovesUnused, false) => 1.0,
            (Effect::RemovesRedefinition, false) => REMOVES_REDEFINITION,
            (Effect::Repairs(_), false) => REPAIRS,
            (Effect::BreaksUses(_) | Effect::Undefines(_), false) => BREAKS_USES,
            (Effect::Plain | Effect::RemovesRedefinition | Effect::Repairs(_), true) => REMOVES_NEEDED,
            (Effect::RemovesUnused, true) => REMOVES_NEEDED_BUT_UNUSED,
            (Effect::BreaksUses(_) | Effect::Undefines(_), true) => REMOVES_NEEDED_AND_BREAKS_USES,
        };
        self.prior * risk * if self.is_retry { RETRY } else { 1.0 }
    }

    /// Shared by the moves that have the same pass, the same class of size and the same first guess.
    fn broad_key(&self) -> u64 {
        hash((self.pass, self.size, std::mem::discriminant(&self.effect), self.removes_needed, self.is_retry))
    }

    /// Shared by those that also have the same kind, and break the same sort of definition.
    fn narrow_key(&self) -> u64 {
        hash((self.broad_key(), self.kind, self.effect))
    }
}

impl Effect {
    pub(super) fn of(view: &View, removal: &Move) -> Self {
        let (names, mut removes_redefinition) = (&view.names, false);
        let stays = |&index: &usize| !removal.touches(names.occurrences[index].range.start);
        for edit in &removal.edits {
            for index in names.within(edit.range.clone()).filter(|&index| names.defines(index)) {
                let binding = &names.bindings[names.occurrences[index].binding];
                if binding.definition != index {
                    removes_redefinition = removes_redefinition || binding.uses.last().is_some_and(stays);
                // The last use is the likeliest to lie outside.
                } else if binding.uses.iter().rev().any(stays) {
                    let context = hash((binding.is_weak, names.definition(binding).context));
                    let first = |indices: &[usize]| indices.iter().copied().find(stays);
                    match first(&binding.redefinitions) {
                        None if binding.is_certain() => return Self::Undefines(context),
                        Some(next) if Some(next) < first(&binding.uses) => {}
                        _ => return Self::BreaksUses(context),
                    }
                }
            }
        }
        let opening = removal.edits.first().map_or(0..0, |edit| names.within(edit.range.clone()));
        if removes_redefinition {
            Self::RemovesRedefinition
        } else if opening.take(OPENING_NAMES).any(|index| names.defines(index)) {
            Self::RemovesUnused
        } else {
            Self::Plain
        }
    }

    pub(super) fn breaks_uses(self) -> bool {
        matches!(self, Self::BreaksUses(_) | Self::Undefines(_) | Self::Repairs(_))
    }

    pub(super) fn undefines(self) -> bool {
        matches!(self, Self::Undefines(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::auto::testing::{deleting, view};

    const PLAIN: Class = Class {
        pass: "pass",
        prior: 0.5,
        kind: 0,
        size: None,
        effect: Effect::Plain,
        removes_needed: false,
        is_retry: false,
    };

    fn after(verdicts: &[bool]) -> Odds {
        let mut odds = Odds::default();
        for &is_accepted in verdicts {
            odds.count(&PLAIN, is_accepted);
        }
        odds
    }

    #[test]
    fn a_refusal_counts_most_against_its_own_kind_and_not_against_other_passes() {
        let odds = after(&[false]);
        let other_kind = odds.chance(&Class { kind: 1, ..PLAIN });
        assert!(odds.chance(&PLAIN) < other_kind);
        assert!(other_kind < PLAIN.prior);
        assert_eq!(odds.chance(&Class { pass: "other", ..PLAIN }), PLAIN.prior);
    }

    #[test]
    fn recent_verdicts_count_more() {
        assert!(after(&[false, true]).chance(&PLAIN) > after(&[true, false]).chance(&PLAIN));
    }

    #[test]
    fn each_risk_lowers_the_chance() {
        let falling = [
            PLAIN,
            Class { is_retry: true, ..PLAIN },
            Class { effect: Effect::RemovesUnused, removes_needed: true, ..PLAIN },
            Class { effect: Effect::BreaksUses(0), ..PLAIN },
            Class { removes_needed: true, ..PLAIN },
            Class { effect: Effect::BreaksUses(0), removes_needed: true, ..PLAIN },
        ];
        let chances = falling.map(|class| Odds::default().chance(&class));
        assert!(chances.is_sorted_by(|left, right| left > right), "{chances:?}");
    }

    #[test]
    fn a_removal_breaks_only_the_uses_that_it_leaves() {
        let view = view("int a; int b; a;");
        let effect = |part| Effect::of(&view, &deleting(&view, part));
        assert!(effect("int a;").breaks_uses());
        assert_eq!(effect("int a; int b; a;"), Effect::RemovesUnused);
        assert_eq!(effect("int b;"), Effect::RemovesUnused);
        assert_eq!(effect("int"), Effect::Plain);
    }
}
