//! Finds the range of values, or of lengths, in which a token may vary.

use ddset_grammar::NodeId;
use ddset_oracle::{Stop, Verdict};

use super::state::{State, Tester};
use crate::pattern::drawing::filling_like;
use crate::pattern::hole::{Hole, Role, Site};
use crate::pattern::restriction::{Bounds, Quantity};
use crate::random::{Purpose, stream};

/// An amount that fails so far above the input's is taken to mean that there is no upper bound.
fn far_above(of: Quantity, amount: u64) -> u64 {
    match of {
        Quantity::Value => amount.saturating_add(1 << 34),
        Quantity::Length => amount + 128,
    }
}

/// The last amount that fails, on the way from `inside`, which does, to `outside`.
fn edge(mut inside: u64, mut outside: u64, fails: &mut dyn FnMut(u64) -> Result<bool, Stop>) -> Result<u64, Stop> {
    if fails(outside)? {
        return Ok(outside);
    }
    while inside.abs_diff(outside) > 1 {
        // Far apart, the magnitude is found first.
        let (low, high) = (inside.min(outside), inside.max(outside));
        let middle =
            if high / 4 > low + 1 { 1 << ((low + 1).ilog2() + high.ilog2()).div_ceil(2) } else { low.midpoint(high) };
        *if fails(middle)? { &mut inside } else { &mut outside } = middle;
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
        if of == Quantity::Length && (amount < 3 || !has_passed) {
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
        let (above, below) =
            (is_worth_it && fails(amount.saturating_add(1))?, is_worth_it && amount > 0 && fails(amount - 1)?);
        let least = if below { edge(amount - 1, 0, &mut fails)? } else { amount };
        let most = if above { edge(amount.saturating_add(1), far_above(of, amount), &mut fails)? } else { amount };
        self.remove(index);
        let most = Some(most).filter(|&most| most < far_above(of, amount));
        if is_worth_it
            && (above || below || of == Quantity::Length)
            && (least > 1 || most.is_some() || least == 1 && of == Quantity::Value)
        {
            hole.restriction.bounds = Some(Bounds { of, least, most });
            self.screen(tester, hole, None)?;
        }
        Ok(())
    }
}
