//! Runs instances with all holes filled: to find the holes that do not hold, and then to measure what is left.

use ddset_oracle::{Stop, Verdict};

use super::state::{Counterexample, State, Studied, Tester};
use crate::pattern::fills::Filled;
use crate::pattern::hole::Role;
use crate::random::{Purpose, stream};

/// So many instances are drawn before any is run, so that jobs can share them.
pub(super) const BATCH: usize = 16;

pub(super) enum Finding {
    Clean,
    /// A hole has got an exception.
    Narrowed,
    Dropped(Box<Studied>, Counterexample),
}

impl State {
    /// Runs one batch, up to its first counterexample. Also returns how many instances came before that.
    pub(super) fn check(
        &mut self,
        tester: &mut dyn Tester,
        batch: usize,
        count: usize,
    ) -> Result<(usize, Finding), Stop> {
        let (mut rng, holes) = (stream(self.seed, Purpose::Check(batch)), &self.shape.holes);
        // A token's new fills are in nearly every instance anyway.
        let mut risky: Vec<usize> = (0..holes.len()).collect();
        risky.extend((0..holes.len()).filter(|&hole| holes[hole].site().token(&self.shape.grammar).is_none()));
        let instance = |number: usize| {
            self.shape.random_instance(Some(*risky.get((batch * BATCH + number) % risky.len().max(1))?), &mut rng)
        };
        let instances: Vec<Filled> = (0..count).filter_map(instance).collect();
        for (number, filled) in instances.into_iter().enumerate() {
            let verdict = self.test(tester, "check", &filled.text, Verdict::Fail)?;
            if verdict != Verdict::Pass {
                if let Some((hole, draw)) = &filled.risked {
                    self.experience[*hole].add(&mut self.shape.holes[*hole].guide, draw, verdict == Verdict::Fail);
                }
                continue;
            }
            let Some((guilty, counterexample)) = self.blame(tester, &filled)? else { continue };
            let own_draw = filled.risked.filter(|(hole, _)| *hole == guilty);
            if own_draw.map(|(_, draw)| self.except(tester, guilty, &draw, &mut rng)).transpose()? == Some(true) {
                return Ok((number, Finding::Narrowed));
            }
            return Ok((number, Finding::Dropped(Box::new(self.remove(guilty)), counterexample)));
        }
        Ok((count, Finding::Clean))
    }

    /// Takes back the fills that a passing instance does not need. Of the holes that are left, the least valuable is guilty.
    fn blame(&mut self, tester: &mut dyn Tester, filled: &Filled) -> Result<Option<(usize, Counterexample)>, Stop> {
        let (mut fills, mut instance) = (filled.fills.clone(), filled.text.clone());
        let mut order: Vec<usize> = (0..fills.len()).collect();
        order.sort_by_key(|&hole| match self.shape.holes[hole].role() {
            Role::Replaces => 0,
            Role::Surrounds => 1,
            Role::Extends(_) => 2,
        });
        let risked = filled.risked.as_ref().map(|&(hole, _)| hole);
        let all_but_risked = order.iter().copied().filter(|&hole| Some(hole) != risked).collect();
        for group in std::iter::once(all_but_risked).chain(order.iter().map(|&hole| vec![hole])) {
            let mut fewer = fills.clone();
            group.into_iter().for_each(|hole: usize| fewer[hole] = None);
            let Some(text) =
                self.shape.instance(&fewer).filter(|_| fewer != fills && fewer.iter().any(Option::is_some))
            else {
                continue;
            };
            if self.test(tester, "isolate", &text, Verdict::Pass)? == Verdict::Pass {
                (fills, instance) = (fewer, text);
            }
        }
        Ok(order
            .into_iter()
            .rev()
            .find_map(|hole| Some((hole, Counterexample { fill: fills[hole].take()?, instance: instance.clone() }))))
    }

    /// Runs `count` instances as `generate` makes them. They are new ones, unless the pattern has too few.
    pub(super) fn measure(&mut self, tester: &mut dyn Tester, count: usize) -> Result<(), Stop> {
        let (mut rng, mut new, mut old) =
            (stream(self.seed, Purpose::Evidence), indexmap::IndexSet::new(), indexmap::IndexSet::new());
        for _ in 0..8 * count {
            let instance = self.shape.guided_instance(&mut rng);
            if self.has_tried(&instance) { &mut old } else { &mut new }.insert(instance);
            if new.len() == count {
                break;
            }
        }
        for instance in if new.is_empty() { old } else { new } {
            self.evidence.add(tester.test("measure", &instance, Verdict::Fail)?);
        }
        Ok(())
    }
}
