//! Guesses whether a proposal will still fail, from how similar ones fared. Only speculation uses that.

use rustc_hash::FxHashMap;

use super::proposal::{Outlook, Proposal};

/// The weight that a tally keeps with each new verdict, so that about the last ten count.
const DECAY: f32 = 0.9;
/// Most candidates do not fail.
const PRIOR: f32 = 0.25;
/// The prior counts as this many verdicts, so a short streak overrules it.
const PRIOR_WEIGHT: f32 = 1.5;
/// No guess is certain, or the other branch would never get an idle job.
const LEAST_DOUBT: f32 = 0.02;

/// A pass, a kind of its proposals, and perhaps whether the one before failed.
type Group = (&'static str, u64, Option<bool>);

#[derive(Clone, Copy, Default)]
struct Tally {
    failures: f32,
    tries: f32,
}

#[derive(Default)]
pub(super) struct Odds {
    tallies: FxHashMap<Group, Tally>,
    pub(super) last_failed: bool,
}

/// The broad group of a proposal, and its narrow one.
fn groups(proposal: &Proposal, after_failure: bool) -> [Group; 2] {
    let kind = if let Outlook::Kind(kind) = proposal.outlook { kind } else { 0 };
    [(proposal.pass, kind, None), (proposal.pass, kind, Some(after_failure))]
}

impl Odds {
    pub(super) fn learn(&mut self, proposal: &Proposal, fails: bool) {
        for group in groups(proposal, self.last_failed) {
            let tally = self.tallies.entry(group).or_default();
            tally.failures = tally.failures * DECAY + f32::from(fails);
            tally.tries = tally.tries * DECAY + 1.0;
        }
        self.last_failed = fails;
    }

    /// The broad group's estimate is the prior of the narrow one's.
    pub(super) fn chance(&self, proposal: &Proposal, after_failure: bool) -> f32 {
        if let Outlook::Chance(chance) = proposal.outlook {
            return chance.clamp(LEAST_DOUBT, 1.0 - LEAST_DOUBT);
        }
        let mut chance = PRIOR;
        for group in groups(proposal, after_failure) {
            let Tally { failures, tries } = self.tallies.get(&group).copied().unwrap_or_default();
            chance = (failures + PRIOR_WEIGHT * chance) / (tries + PRIOR_WEIGHT);
        }
        chance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_moves_the_guess_for_its_own_pass_only() {
        let [lucky, other] = ["lucky", "other"].map(|pass| Proposal::text(Vec::new(), pass));
        let mut odds = Odds::default();
        for _ in 0..3 {
            odds.learn(&lucky, true);
        }
        assert!(odds.chance(&lucky, true) > 0.8);
        assert_eq!(odds.chance(&other, true), PRIOR);
    }
}
