//! Finds the range of values, or of lengths, in which a token may vary.

use ddset_grammar::NodeId;
use ddset_oracle::{Stop, Verdict};

use super::state::{State, Tester};
use crate::pattern::drawing::filling_like;
use crate::pattern::hole::{Hole, Role, Site};
use crate::pattern::restriction::{Bounds, Quantity};
use crate::random::{Purpose, stream};

/// Ends that differ by more than this factor are searched by magnitude, which takes fewer runs than halving.
const FAR_APART: u64 = 4;
/// A shorter token has next to no inside between its ends, so its spelling is likelier to matter than its length.
const MIN_LENGTH: u64 = 3;

/// An amount that fails so far above the input's is taken to mean that there is no upper bound.
fn far_above(of: Quantity, amount: u64) -> u64 {
    amount.saturating_add(1 << of.reach())
}

/// The last amount that fails, on the way from `inside`, which does, to `outside`.
fn edge(mut inside: u64, mut outside: u64, fails: &mut dyn FnMut(u64) -> Result<bool, Stop>) -> Result<u64, Stop> {
    if fails(outside)? {
        return Ok(outside);
    }
    while inside.abs_diff(outside) > 1 {
        let (low, high) = (inside.min(outside), inside.max(outside));
        let middle = if high / FAR_APART > low + 1 {
            1 << ((low + 1).ilog2() + high.ilog2()).div_ceil(2)
        } else {
            low.midpoint(high)
        };
        if fails(middle)? {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    Ok(inside)
}

impl State {
    /// Makes a bounded hole of a refused token, if it can be one.
    pub(super) fn bound(&mut self, tester: &mut dyn Tester, node: NodeId) -> Result<(), Stop> {
        let (grammar, tree) = (self.shape.grammar.clone(), self.shape.tree.clone());
        let Some(site) = Site::at(&tree, node, Role::Replaces).filter(|site| site.token(&grammar).is_some()) else {
            return Ok(());
        };
        let model = String::from_utf8_lossy(tree.text_of(node));
        let value = Quantity::Value.of(model.as_bytes()).filter(|value| value.to_string() == model);
        let (of, amount) = value.map_or((Quantity::Length, model.len() as u64), |value| (Quantity::Value, value));
        let has_passed = self.refused.get(&node).is_some_and(Option::is_some);
        if of == Quantity::Length && (amount < MIN_LENGTH || !has_passed) {
            return Ok(());
        }
        let (mut hole, mut rng) = (Hole::new(vec![site]), stream(self.seed, Purpose::Screening(node.index(), 1)));
        let index = self.add((hole.clone(), Default::default()));
        let mut fails = |amount: u64| {
            let instance = of
                .spell(amount, &model, || filling_like(&model, &mut rng))
                .and_then(|fill| self.instance_with(index, &fill, None));
            instance.map_or(Ok(false), |instance| {
                Ok(self.test(tester, "restrict", &instance, Verdict::Pass)? == Verdict::Fail)
            })
        };
        let is_worth_it = of == Quantity::Value || fails(amount)?;
        let above = is_worth_it && fails(amount.saturating_add(1))?;
        let below = is_worth_it && amount > 0 && fails(amount - 1)?;
        let least = if below { edge(amount - 1, 0, &mut fails)? } else { amount };
        let most = if above { edge(amount.saturating_add(1), far_above(of, amount), &mut fails)? } else { amount };
        self.remove(index);
        let most = Some(most).filter(|&most| most < far_above(of, amount));
        // One length still has many spellings, but one value has no other.
        let can_vary = above || below || of == Quantity::Length;
        let smallest = if of == Quantity::Value { 0 } else { 1 };
        let is_bounded = least > smallest || most.is_some();
        if is_worth_it && can_vary && is_bounded {
            hole.restriction.bounds = Some(Bounds { of, least, most });
            self.screen(tester, hole, None)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::state::Counterexample;
    use super::super::testing::{check, fails_if, nodes};
    use super::*;

    /// Bounds a token for which some fill has passed.
    fn bound(token: &str, text: &str) -> impl FnOnce(&mut State, &mut dyn Tester) -> Result<(), Stop> {
        move |state, tester| {
            let node = nodes(state, token, text)[0];
            state.refused.insert(node, Some(Counterexample { fill: String::new(), instance: Vec::new() }));
            state.bound(tester, node)
        }
    }

    /// What the input `x=...;` assigns.
    fn assigned(text: &str) -> &str {
        &text[2..text.len() - 1]
    }

    fn value(text: &str) -> u64 {
        assigned(text).parse().unwrap()
    }

    #[test]
    fn both_ends_of_a_range_are_found() {
        check(
            "x=300;",
            fails_if(|text| (256..=1000).contains(&value(text))),
            bound("NUMBER", "300"),
            expect!["x=<NUMBER 256 to 1000>; (runs: 33)"],
        );
    }

    #[test]
    fn a_range_may_have_no_upper_end() {
        check(
            "x=256;",
            fails_if(|text| value(text) >= 256),
            bound("NUMBER", "256"),
            expect!["x=<NUMBER ≥ 256>; (runs: 7)"],
        );
    }

    #[test]
    fn an_end_at_32_bits_is_still_an_end() {
        check(
            "x=7;",
            fails_if(|text| value(text) <= u32::MAX.into()),
            bound("NUMBER", "7"),
            expect!["x=<NUMBER ≤ 4294967295>; (runs: 45)"],
        );
    }

    #[test]
    fn a_single_value_stays_concrete() {
        check("x=42;", fails_if(|text| value(text) == 42), bound("NUMBER", "42"), expect!["x=42; (runs: 2)"]);
    }

    #[test]
    fn other_tokens_are_bounded_by_length() {
        check(
            "x=abcde;",
            fails_if(|text| assigned(text).len() >= 4),
            bound("NAME", "abcde"),
            expect!["x=<NAME of length ≥ 4>; (runs: 10)"],
        );
    }

    #[test]
    fn a_name_whose_spelling_matters_costs_one_run() {
        check(
            "x=abcde;",
            fails_if(|text| assigned(text) == "abcde"),
            bound("NAME", "abcde"),
            expect!["x=abcde; (runs: 1)"],
        );
    }
}
