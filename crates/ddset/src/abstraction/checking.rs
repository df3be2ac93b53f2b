//! Runs instances with all holes filled: to find the holes that do not hold, and then to measure what is left.

use ddset_oracle::{Stop, Verdict};
use indexmap::IndexSet;

use super::state::{Counterexample, State, Studied, Tester};
use crate::pattern::fills::Filled;
use crate::pattern::hole::Role;
use crate::random::{Purpose, stream};

/// So many instances are drawn before any is run, so that jobs can share them.
pub(super) const BATCH: usize = 16;
/// The draws for each instance that is measured. Some repeat, and a small pattern may have no new one at all.
const DRAWS_PER_INSTANCE: usize = 8;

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
            if let Some((risked, draw)) = &filled.risked
                && *risked == guilty
                && self.except(tester, guilty, draw, &mut rng)?
            {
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
            for hole in group {
                fewer[hole] = None;
            }
            if fewer == fills || fewer.iter().all(Option::is_none) {
                continue;
            }
            let Some(text) = self.shape.instance(&fewer) else { continue };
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
        let mut rng = stream(self.seed, Purpose::Evidence);
        let (mut new, mut old) = (IndexSet::new(), IndexSet::new());
        for _ in 0..DRAWS_PER_INSTANCE * count {
            let instance = self.shape.guided_instance(&mut rng);
            if self.has_tried(&instance) {
                old.insert(instance);
            } else {
                new.insert(instance);
            }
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

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, fails_if, hole};
    use super::*;

    /// Takes the name `x` and the expression `1` for holes, unscreened.
    fn assume_holes(state: &mut State) {
        state.add((hole(state, "NAME", "x"), Default::default()));
        state.add((hole(state, "expr", "1"), Default::default()));
    }

    fn one_batch(state: &mut State, tester: &mut dyn Tester) -> Result<(usize, Finding), Stop> {
        assume_holes(state);
        state.check(tester, 0, BATCH)
    }

    #[test]
    fn holes_that_hold_survive_a_batch() {
        check("x=1;", fails_if(|text| text.contains('=')), one_batch, expect!["<NAME>=<expr>; (runs: 16)"]);
    }

    #[test]
    fn only_the_hole_to_blame_is_dropped() {
        check("x=1;", fails_if(|text| text.starts_with("x=")), one_batch, expect!["x=<expr>; (runs: 1)"]);
    }

    #[test]
    fn of_two_holes_that_pass_only_together_the_later_is_dropped() {
        let test = fails_if(|text| text.starts_with("x=") || text.ends_with("=1;"));
        let step = |state: &mut State, tester: &mut dyn Tester| {
            state.add((hole(state, "NAME", "x"), Default::default()));
            state.add((hole(state, "NUMBER", "1"), Default::default()));
            state.check(tester, 0, BATCH)
        };
        check("x=1;", test, step, expect!["<NAME>=1; (runs: 4)"]);
    }

    #[test]
    fn a_hole_is_narrowed_if_one_alternative_is_to_blame() {
        check(
            "x=1;",
            fails_if(|text| !text.contains("=\"")),
            one_batch,
            expect!["<NAME>=<expr except STRING>; (runs: 5)"],
        );
    }

    #[test]
    fn measuring_counts_passes_and_changes_no_hole() {
        let step = |state: &mut State, tester: &mut dyn Tester| {
            assume_holes(state);
            state.measure(tester, 20).map(|()| {
                expect!["Evidence { tried: 20, valid: 20, failing: 15 }"].assert_eq(&format!("{:?}", state.evidence))
            })
        };
        check("x=1;", fails_if(|text| !text.contains('"')), step, expect!["<NAME>=<expr>; (runs: 20)"]);
    }
}
