//! Names places of a grammar by its source, as `statement/3`, so that a pattern file does not depend on its lowering.

use ddset_grammar::{ExprId, Grammar, RuleId};
use indexmap::{IndexMap, IndexSet};

/// Each alternative and each repetition's body, in the rules that `from` reaches. A rule's are counted from 1.
pub(super) fn named_places(grammar: &Grammar, from: RuleId) -> IndexMap<ExprId, String> {
    let (mut rules, mut names, mut next) = (IndexSet::from([from]), IndexMap::new(), 0);
    while let Some(&rule) = rules.get_index(next) {
        let places = || grammar.places_in(grammar.body(rule)).filter(|_| !grammar.is_token(rule));
        let is_option = |&place: &ExprId| {
            let around = grammar.places_around(place).nth(1);
            around.is_some_and(|around| {
                grammar.repetition(around).is_some() || grammar.alternatives(around).contains(&place)
            })
        };
        names.extend(
            places()
                .filter(is_option)
                .zip(1..)
                .map(|(place, number)| (place, format!("{}/{number}", grammar.name(rule)))),
        );
        rules.extend(places().filter_map(|place| grammar.referent(place)));
        next += 1;
    }
    names
}

/// Which `?`, `*` or `+` of its rule a list is, counted from 1.
pub(super) fn repetition_number(grammar: &Grammar, rule: RuleId, list: ExprId) -> Option<usize> {
    let mut repetitions = grammar.places_in(grammar.body(rule)).filter(|&place| grammar.repetition(place).is_some());
    Some(repetitions.position(|place| place == list)? + 1)
}
