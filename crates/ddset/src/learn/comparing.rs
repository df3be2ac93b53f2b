//! Conditions between two holes: on their values, lengths and counts, their words, their order and their names.

use ddset_pattern::template::conditions::{Condition, Measure, Relation};
use rustc_hash::FxHashSet;

use super::clause::{Clause, Path};
use super::rows::{Row, rows};
use super::score::{Fit, Scorer};
use super::term::{Kind, Term};
use crate::examples::{Example, Examples, Label};

/// The pairs grow with the square of this.
const MAX_HOLES: usize = 8;
/// So many of the conditions that look best on the rows get a score.
const TRIED: usize = 3;
/// Hundreds of comparisons are looked at, so one of them fits a few examples by chance.
const LEAST_PASSING: usize = 5;
/// Each side of a comparison must have so many different amounts in failing examples.
const LEAST_AMOUNTS: usize = 4;
/// Lists grow by one item at a time, so they show fewer.
const LEAST_COUNTS: usize = 2;

/// All that could be said of two holes, which are named by their indices.
fn conditions_on(left: usize, right: usize) -> Vec<Condition<usize>> {
    let on_words = |relation| Condition::on_words(left, relation, right);
    let mut all = vec![on_words(Relation::Before)];
    if left < right {
        all.extend([Relation::Equal, Relation::Unequal, Relation::SameName, Relation::SameScope].map(on_words));
    }
    let amounts = [Measure::Value, Measure::Length, Measure::Count];
    for (one, other) in amounts.into_iter().flat_map(|one| amounts.map(|other| (one, other))) {
        // A length is hardly ever compared with a count, unless that is given as a value.
        if one == other || one == Measure::Value || other == Measure::Value {
            let relations = [Relation::Less, Relation::LessOrEqual, Relation::Equal, Relation::Unequal];
            let own = relations.into_iter().take(if left < right { 4 } else { 2 });
            all.extend(own.map(|relation| Condition { left: (one, left), relation, right: (other, right) }));
        }
    }
    all
}

/// Adds the condition that improves the score most, if any does.
pub(super) fn add_condition(scorer: &Scorer, fit: &mut Fit) {
    let mut paths: Vec<Path> = fit.clause.paths();
    paths.retain(|path| fit.clause.at(path).is_hole() && fit.clause.at(path).label != Label::Operator);
    paths.sort_by_key(|path| {
        (fit.clause.at(path).link.is_none(), !scorer.examples.is_one_word(fit.clause.at(path).label))
    });
    paths.truncate(MAX_HOLES);
    // Each hole gets a link for now, by which the rows tell where it stands.
    let unused = fit.clause.unused_link();
    let mut named = fit.clause.clone();
    let mut links = Vec::new();
    for path in &paths {
        let link = named.at(path).link.unwrap_or(unused + links.len());
        named = named.with_untidied(path, named.at(path).with_link(Some(link)));
        links.push(link);
    }
    let rows = rows(scorer, fit, &named);
    let node_of = |link: &usize, row: &Row| {
        row.way.trail.iter().find(|(term, _)| term.link == Some(*link)).map(|&(_, node)| row.example.nodes[node].id)
    };
    let holds = |condition: &Condition<usize>, row: &Row| {
        condition.holds(&scorer.examples.syntax, &row.example.parsed, &row.example.names, |link| node_of(link, row))
    };
    let is_name = |link: &usize| {
        named.linked().iter().any(|term| term.link == Some(*link) && scorer.examples.is_one_word(term.label))
    };
    // A side that hardly varies among the failing examples stands for a constant.
    let varies = |relation: Relation, &(measure, link): &(Measure, usize)| {
        let amount = |row: &Row| {
            let Example { parsed, names, .. } = row.example;
            relation.amount(measure, &scorer.examples.syntax, parsed, names, node_of(&link, row)?)
        };
        let least = if measure == Measure::Count { LEAST_COUNTS } else { LEAST_AMOUNTS };
        rows.iter().filter(|row| row.example.fails).filter_map(amount).collect::<FxHashSet<_>>().len() >= least
    };
    let at_stake: f64 = rows.iter().map(|row| row.loss.max(0.0)).sum();
    let mut promising = Vec::new();
    for (left, right) in links.iter().flat_map(|&left| links.iter().map(move |&right| (left, right))) {
        let is_meaningful = |condition: &Condition<usize>| match condition.relation {
            // Where names are only guessed, they say no more than their spelling does.
            Relation::SameName | Relation::SameScope => {
                scorer.examples.syntax.grammar.knows_names() && condition.links().into_iter().all(is_name)
            }
            _ if condition.left.0 == Measure::Words => true,
            relation => varies(relation, &condition.left) && varies(relation, &condition.right),
        };
        for condition in conditions_on(left, right).into_iter().filter(|_| left != right).filter(is_meaningful) {
            let passing = rows.iter().filter(|row| row.loss < 0.0 && !holds(&condition, row));
            let (count, gain) = passing.fold((0, 0.0), |(count, gain), row| (count + 1, gain - row.loss));
            let is_on_words = condition.left.0 == Measure::Words;
            let is_on_names =
                is_on_words && matches!(condition.relation, Relation::Equal | Relation::Unequal | Relation::SameName);
            if count < 2 {
                continue;
            }
            // A comparison of amounts is refuted by one failing row. One that most contradict says nothing of the cause.
            let loss: f64 =
                rows.iter().filter(|row| row.loss > 0.0 && !holds(&condition, row)).map(|row| row.loss).sum();
            let most_loss = if is_on_words { at_stake / 2.0 } else { 0.0 };
            let left_over = Some(gain - loss).filter(|&left| left > 0.0 && loss <= most_loss);
            let explains_much = count >= LEAST_PASSING && 3 * count >= rows.iter().filter(|row| row.loss < 0.0).count();
            if let Some(gain) = left_over.filter(|_| explains_much || is_on_names) {
                promising.push((condition, gain));
            }
        }
    }
    scorer.matcher.spend(100 * links.len() * links.len() * rows.len());
    promising.sort_by(|one, other| other.1.total_cmp(&one.1));
    let wide = fit.clone();
    for (condition, _) in promising.into_iter().take(TRIED) {
        let mut clause = named.clone();
        clause.conditions.push(condition);
        fit.improve(scorer.narrower(clause.tidied(), &wide.covered));
    }
}

/// The clause with a hole for each word, and for each list of nothing but words, if that gives something to compare.
/// No one of those moves is an improvement until the condition is there. With `keeps_ties`, equal words stay equal.
pub(super) fn with_amounts_free(examples: &Examples, clause: &Clause, keeps_ties: bool) -> Option<Clause> {
    let is_list_of_holes = |part: &Term| match part.label {
        Label::List { slot, .. } => {
            let is_repeated = examples.syntax.grammar.repetition(slot).is_some_and(|(.., most)| most > 1);
            let says_nothing =
                |item: &Term| item.is_free_hole() || item.constructs().iter().all(|(inner, _)| inner.is_free_hole());
            is_repeated && !part.parts.is_empty() && part.parts.iter().all(says_nothing)
        }
        _ => false,
    };
    let roots: Vec<_> = clause.fragments.iter().map(|fragment| fragment.term.model).collect();
    let freed = |term: &Term| {
        let is_name = matches!((&term.kind, &term.parts[..]), (Kind::Shape, [only]) if only.is_hole())
            && examples.is_one_word(term.label);
        let is_word =
            is_name || matches!(term.label, Label::Word { is_fixed: false, .. }) && !matches!(term.kind, Kind::Deep(_));
        let is_list = matches!((&term.kind, term.label), (Kind::Shape, Label::Rule(_)))
            && term.parts.iter().any(is_list_of_holes)
            && !roots.contains(&term.model);
        let link =
            term.link.or(term.parts.first().filter(|_| is_name).and_then(|word| word.link)).filter(|_| keeps_ties);
        if is_word || is_list { term.turned_into(Kind::Hole, Vec::new()).with_link(link) } else { term.clone() }
    };
    let wider = clause.mapped(&freed).with_links_on_holes();
    if keeps_ties && wider.conditions.is_empty() {
        return None;
    }
    let holes = wider.paths().iter().filter(|path| wider.at(path).is_hole()).count();
    ((2..=MAX_HOLES).contains(&holes) && wider.length() < clause.length()).then_some(wider)
}
