//! Finds the range of values, or of lengths, in which a token may vary.

use ddset_grammar::NodeId;

use super::bench::Answer;
use super::search::{Miss, Search};
use crate::syntax::parsed::Parsed;
use crate::template::Limit;
use crate::template::bounds::{Bounds, Quantity, filling_like};

/// Ends that differ by more than this factor are searched by magnitude, which takes fewer runs than halving.
const FAR_APART: u64 = 4;
/// A shorter token has next to no inside between its ends, so its spelling is likelier to matter than its length.
const MIN_LENGTH: u64 = 3;

/// An amount that fails so far above the input's is taken to mean that there is no upper bound.
fn far_above(of: Quantity, amount: u64) -> u64 {
    amount.saturating_add(1 << of.reach())
}

/// The last amount that fails, on the way from `inside`, which does, to `outside`.
fn edge(mut inside: u64, mut outside: u64, fails: &mut dyn FnMut(u64) -> bool) -> u64 {
    if fails(outside) {
        return outside;
    }
    while inside.abs_diff(outside) > 1 {
        let (low, high) = (inside.min(outside), inside.max(outside));
        let middle = if high / FAR_APART > low + 1 {
            1 << ((low + 1).ilog2() + high.ilog2()).div_ceil(2)
        } else {
            low.midpoint(high)
        };
        if fails(middle) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    inside
}

/// The value of a token that is a plain decimal number.
pub(super) fn value_of(text: &[u8]) -> Option<u64> {
    Quantity::Value.of(text).filter(|value| value.to_string().as_bytes() == text)
}

impl Search<'_, '_> {
    /// The limit within which a token may vary, if its value or its length is what matters.
    pub(super) fn bound(&mut self, base: &Parsed, node: NodeId) -> Option<Limit> {
        let model = String::from_utf8_lossy(base.tree.text_of(node));
        let (of, amount) =
            value_of(model.as_bytes()).map_or((Quantity::Length, model.len() as u64), |value| (Quantity::Value, value));
        let mut fails = |amount: u64| {
            let text = of.spell(amount, &model, || filling_like(&model, &mut self.rng)).filter(|text| *text != model);
            let probe = text.and_then(|text| self.variant(base, node, text.as_bytes()));
            probe.is_some_and(|probe| self.run(&probe.parsed, Miss::Bound) == Answer::Fails)
        };
        if of == Quantity::Length && (amount < MIN_LENGTH || !fails(amount)) {
            return None;
        }
        let (above, below) = (fails(amount.saturating_add(1)), amount > 0 && fails(amount - 1));
        let least = if below { edge(amount - 1, 0, &mut fails) } else { amount };
        let most = if above { edge(amount.saturating_add(1), far_above(of, amount), &mut fails) } else { amount };
        let most = Some(most).filter(|&most| most < far_above(of, amount));
        let is_bounded = least > u64::from(of == Quantity::Length) || most.is_some();
        // One length still has many spellings, but one value has no other. Where any length fails, the first letter
        // may be what matters.
        match of {
            Quantity::Value => above || below,
            Quantity::Length => is_bounded,
        }
        .then_some(Limit::Bounds(Bounds { of, least, most }))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, check_with, with_siblings};

    #[test]
    fn both_ends_of_a_range_are_found() {
        let fails = |text: &str| {
            text.strip_prefix("x=")
                .and_then(|rest| rest.strip_suffix(';')?.parse().ok())
                .is_some_and(|value: u64| (256..=1000).contains(&value))
        };
        check_with(
            "x=300;",
            fails,
            with_siblings,
            expect![[r#"
                x=<NUMBER 256 to 1000>;
                as: whole input
                (57 runs)"#]],
        );
    }

    #[test]
    fn an_end_at_32_bits_is_still_an_end() {
        let fails = |text: &str| {
            text.strip_prefix("x=")
                .and_then(|rest| rest.strip_suffix(';')?.parse().ok())
                .is_some_and(|value: u64| (7..=u32::MAX.into()).contains(&value))
        };
        check_with(
            "x=7;",
            fails,
            with_siblings,
            expect![[r#"
                x=<NUMBER 7 to 4294967295>;
                as: whole input
                (69 runs)"#]],
        );
    }

    #[test]
    fn a_single_value_stays_concrete() {
        check(
            "x=42;",
            r"^x=42;$",
            with_siblings,
            expect![[r#"
                x=42;
                as: whole input
                (28 runs)"#]],
        );
    }

    #[test]
    fn other_tokens_are_bounded_by_length() {
        check(
            "x=abcdefghijklmn;",
            r"^x=[a-z]{12,};$",
            with_siblings,
            expect![[r#"
                x=<NAME of length ≥ 12>;
                as: whole input
                (39 runs)"#]],
        );
    }
}
