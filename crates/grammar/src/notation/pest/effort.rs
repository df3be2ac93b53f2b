//! Foresees the work of pest's validator, which follows every path of calls that read nothing and cannot be stopped.

use pest::iterators::Pair;
use pest_meta::parser::Rule as Meta;
use rustc_hash::FxHashMap;

use super::part_of;
use crate::limits::MAX_VALIDATION_STEPS;

/// The steps charged for each term that the validator visits.
const TERM_STEPS: usize = 20;

/// The offset of the rule at which validation would exceed its limit, if there is one.
pub(super) fn first_too_costly<'a>(rules: &[Pair<'a, Meta>]) -> Option<usize> {
    let bodies = rules.iter().filter_map(named_body).collect();
    let mut walk = Walk { bodies, path: Vec::new(), depth: 0, steps_left: MAX_VALIDATION_STEPS };
    let is_too_costly = |rule: &&Pair<'a, Meta>| {
        let mut expressions = (*rule).clone().into_inner().flatten().filter(|pair| pair.as_rule() == Meta::expression);
        // Repetitions are checked wherever they stand, so each term is a start.
        expressions.any(|expression| {
            let mut terms = expression.into_inner().filter(|part| part.as_rule() == Meta::term);
            let count = terms.clone().count();
            walk.spend(count * count).is_none() || terms.any(|term| walk.term(term).is_none())
        })
    };
    rules.iter().find(is_too_costly).map(|rule| rule.as_span().start())
}

fn named_body<'a>(rule: &Pair<'a, Meta>) -> Option<(&'a str, Pair<'a, Meta>)> {
    Some((part_of(rule, Meta::identifier)?.as_str(), part_of(rule, Meta::expression)?))
}

/// Its methods tell whether a part may match nothing, until the steps run out.
struct Walk<'a> {
    bodies: FxHashMap<&'a str, Pair<'a, Meta>>,
    path: Vec<&'a str>,
    depth: usize,
    steps_left: usize,
}

impl<'a> Walk<'a> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    fn expression(&mut self, expression: Pair<'a, Meta>) -> Option<bool> {
        let (mut any_is_empty, mut is_empty) = (false, true);
        self.depth += 1;
        for part in expression.into_inner().skip_while(|part| part.as_rule() == Meta::choice_operator) {
            self.spend(self.depth)?;
            match part.as_rule() {
                Meta::choice_operator => (any_is_empty, is_empty) = (any_is_empty || is_empty, true),
                Meta::term if is_empty => is_empty = self.term(part)?,
                _ => {}
            }
        }
        self.depth -= 1;
        Some(any_is_empty || is_empty)
    }

    fn term(&mut self, term: Pair<'a, Meta>) -> Option<bool> {
        self.spend(TERM_STEPS)?;
        term.into_inner().try_fold(false, |is_empty, part| {
            let may_be_empty = match part.as_rule() {
                Meta::identifier => self.call(part.as_str())?,
                Meta::expression => self.expression(part)?,
                Meta::_push => self.expression(part_of(&part, Meta::expression)?)?,
                Meta::string | Meta::insensitive_string => part.as_str().trim_start_matches(['^', ' ']) == "\"\"",
                Meta::repeat_exact | Meta::repeat_min | Meta::repeat_min_max => {
                    part_of(&part, Meta::number).is_some_and(|least| least.as_str().parse() == Ok(0))
                }
                Meta::optional_operator | Meta::repeat_operator | Meta::repeat_max | Meta::_push_literal => true,
                Meta::positive_predicate_operator | Meta::negative_predicate_operator => true,
                _ => false,
            };
            Some(is_empty || may_be_empty)
        })
    }

    fn call(&mut self, name: &'a str) -> Option<bool> {
        let Some(body) = self.bodies.get(name).filter(|_| !self.path.contains(&name)).cloned() else {
            return Some(matches!(name, "SOI" | "EOI"));
        };
        self.path.push(name);
        let is_empty = self.expression(body);
        self.path.pop();
        is_empty
    }
}
