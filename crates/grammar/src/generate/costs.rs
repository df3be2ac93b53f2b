//! The length of the shortest text of each expression, after "Modernizing Hierarchical Delta Debugging".

use crate::charset::CharSet;
use crate::limits::{MAX_DERIVATION, MAX_MINIMAL_BYTES};
use crate::rule_set::{Expr, ExprId, Guard, RuleId, RuleSet};

/// Bytes in the upper half. Rule calls in the lower half break ties, so that the cheapest derivation always ends.
pub(super) type Cost = u64;

pub(super) const BYTE: Cost = 1 << 32;
pub(super) const NEVER: Cost = Cost::MAX;
/// A predicate that cannot be evaluated may be false, so even a much longer way round it is better.
pub(super) const UNKNOWN_GUARD: Cost = 40 * BYTE;
/// A little dearer than `a` or `0`, so that those win a tie.
const PRINTABLE: Cost = BYTE + 8;
/// Dear enough that a longer text which can be read wins.
const UNPRINTABLE: Cost = 12 * BYTE;

pub(super) struct Costs(Vec<Cost>);

impl Costs {
    /// `fixed` gives the cost of those rules that are not to be derived from their bodies.
    pub(super) fn new(rule_set: &RuleSet, fixed: impl Fn(RuleId) -> Option<Cost>) -> Self {
        let fixed: Vec<Option<Cost>> = rule_set.rule_ids().map(fixed).collect();
        let inner_first = rule_set.inner_first(rule_set.rule_ids());
        let mut costs = Self(vec![NEVER; rule_set.exprs.len()]);
        loop {
            let mut fell = false;
            for &expr in &inner_first {
                let cost = match &rule_set[expr] {
                    Expr::Seq(elements) => {
                        elements.iter().map(|&element| costs.of(element)).fold(0, Cost::saturating_add)
                    }
                    Expr::Choice(alternatives) => alternatives.iter().map(|&one| costs.of(one)).min().unwrap_or(NEVER),
                    Expr::Repeat { min: 0, .. } => 0,
                    Expr::Repeat { body, min, .. } => costs.of(*body).saturating_add(1).saturating_mul(*min as Cost),
                    Expr::Push(body) => costs.of(*body),
                    Expr::Rule(rule) => fixed[rule.index()].unwrap_or(costs.of(rule_set[*rule].body)).saturating_add(1),
                    Expr::Literal { text, .. } => text.len() as Cost * BYTE,
                    Expr::Class(class) => class_cost(class),
                    Expr::AnyTokenBut(_) => BYTE,
                    Expr::Guard(Guard::Never | Guard::Tolerated | Guard::Fallback) => NEVER,
                    Expr::Guard(Guard::Unknown | Guard::Context(_)) => UNKNOWN_GUARD,
                    // It may be false, so a shortest text goes round it if that is nearly as short.
                    Expr::Guard(Guard::Assumed) => 4 * BYTE,
                    // An end of the input in the middle of a sentence is hard to honour.
                    Expr::Guard(Guard::LineBreak) | Expr::End => 2 * BYTE,
                    Expr::Look { .. } | Expr::Start | Expr::Guard(_) | Expr::Stack(_) => 0,
                };
                if cost < costs.of(expr) && cost / BYTE <= MAX_MINIMAL_BYTES && cost % BYTE <= MAX_DERIVATION as Cost {
                    costs.0[expr.index()] = cost;
                    fell = true;
                }
            }
            if !fell {
                return costs;
            }
        }
    }

    pub(super) fn of(&self, expr: ExprId) -> Cost {
        self.0[expr.index()]
    }
}

/// Characters that people cannot type cost more, which makes them rare.
fn class_cost(class: &CharSet) -> Cost {
    match class.ranges().next() {
        None => NEVER,
        Some(_) if class.contains('a') || class.contains('0') => BYTE,
        Some(_) if (' '..='~').chain(['\n']).any(|c| class.contains(c)) => PRINTABLE,
        Some(_) => UNPRINTABLE,
    }
}
