//! What can be read off the shape of the rules: emptiness, left recursion, constants, chains of single rules.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::charset::CharSet;
use crate::limits::{MAX_ELEMENTS, with_stack};
use crate::rule_set::{Expr, ExprId, Part, RuleId, RuleKind, RuleSet, StackOp, Terminals};

/// A longer text is not kept as a constant, since rules that call others twice double it each time.
const MAX_CONSTANT_BYTES: usize = 4096;
/// The most rules that are weighed as the start. Each takes a walk through the grammar.
const MAX_START_RULES: usize = 50;

/// For each expression, whether it can match the empty text.
pub(crate) fn nullable(rule_set: &RuleSet) -> Vec<bool> {
    let mut nullable = vec![false; rule_set.exprs.len()];
    let inner_first = rule_set.inner_first(rule_set.rule_ids());
    loop {
        let mut grew = false;
        for &expr in &inner_first {
            let is = |inner: &ExprId| nullable[inner.index()];
            let now = match &rule_set[expr] {
                Expr::Seq(elements) => elements.iter().all(is),
                Expr::Choice(alternatives) => alternatives.iter().any(is),
                Expr::Repeat { body, min, .. } => *min == 0 || is(body),
                Expr::Push(body) => is(body),
                Expr::Rule(rule) => {
                    !(rule_set[*rule].kind == RuleKind::Token && rule_set.is_lexed(*rule)) && is(&rule_set[*rule].body)
                }
                Expr::Literal { text, .. } => text.is_empty(),
                Expr::Class(_) | Expr::AnyTokenBut(_) => false,
                Expr::Stack(op) => matches!(op, StackOp::Drop | StackOp::PushLiteral(_)),
                Expr::Look { .. } | Expr::Start | Expr::End | Expr::Guard(_) => true,
            };
            grew |= now && !nullable[expr.index()];
            nullable[expr.index()] |= now;
        }
        if !grew {
            return nullable;
        }
    }
}

/// The references and terminals that can come first in `expr`.
fn leading(rule_set: &RuleSet, nullable: &[bool], expr: ExprId, found: &mut Vec<ExprId>) {
    match &rule_set[expr] {
        Expr::Seq(elements) => {
            let reach =
                elements.iter().position(|element| !nullable[element.index()]).map_or(elements.len(), |at| at + 1);
            elements[..reach].iter().for_each(|&element| leading(rule_set, nullable, element, found));
        }
        Expr::Choice(_) | Expr::Repeat { .. } | Expr::Push(_) | Expr::Look { wanted: true, .. } => {
            rule_set[expr].children().iter().for_each(|&inner| leading(rule_set, nullable, inner, found));
        }
        _ => found.push(expr),
    }
}

/// The terminals with which any of `exprs` can start.
pub(crate) fn leading_terminals(rule_set: &RuleSet, nullable: &[bool], exprs: &[ExprId]) -> Vec<ExprId> {
    let (mut found, mut seen, mut terminals) = (Vec::new(), FxHashSet::default(), Vec::new());
    exprs.iter().for_each(|&expr| leading(rule_set, nullable, expr, &mut found));
    let mut next = 0;
    while let Some(&expr) = found.get(next) {
        next += 1;
        match rule_set.referent(expr).filter(|&rule| rule_set[rule].kind == RuleKind::Syntax) {
            Some(rule) if seen.insert(rule) => leading(rule_set, nullable, rule_set[rule].body, &mut found),
            Some(_) => {}
            None => terminals.push(expr),
        }
    }
    terminals
}

/// A cycle of rules that call each other before reading anything, other than by precedence.
pub(crate) fn left_recursion(rule_set: &RuleSet, nullable: &[bool], part: &Part) -> Option<Vec<RuleId>> {
    let callees = |rule: RuleId| {
        let mut found = Vec::new();
        for alternative in rule_set.alternatives(rule_set[rule].body) {
            if rule_set.left_operand(rule, alternative).is_none() {
                leading(rule_set, nullable, alternative, &mut found);
            }
        }
        found.into_iter().filter_map(|expr| rule_set.referent(expr)).collect::<Vec<RuleId>>()
    };
    let mut cleared = FxHashSet::default();
    for root in part.rule_ids() {
        let (mut path, mut pending) = (IndexSet::from([root]), vec![callees(root)]);
        while let Some(remaining) = pending.last_mut() {
            match remaining.pop() {
                Some(callee) if cleared.contains(&callee) => {}
                Some(callee) => match path.insert_full(callee) {
                    (_, true) => pending.push(callees(callee)),
                    (at, false) => return Some(path.into_iter().skip(at).collect()),
                },
                None => {
                    cleared.extend(path.pop());
                    pending.pop();
                }
            }
        }
    }
    None
}

/// A lexer rule that has too many elements once the rules that it calls are written out, as the lexer's threads do.
pub(crate) fn oversized_token(rule_set: &RuleSet) -> Option<RuleId> {
    let lexed = || rule_set.rule_ids().filter(|&rule| rule_set.is_lexed(rule));
    let mut sizes = vec![0usize; rule_set.exprs.len()];
    for expr in rule_set.inner_first(lexed()) {
        let called = rule_set.referent(expr).map(|rule| rule_set[rule].body);
        let inner = rule_set[expr].children().iter().chain(&called).map(|inner| sizes[inner.index()]);
        sizes[expr.index()] = inner.fold(1, usize::saturating_add);
    }
    lexed().find(|&rule| sizes[rule_set[rule].body.index()] > MAX_ELEMENTS)
}

/// For each rule, the one text that it can match, letter case aside, if there is only one.
pub(crate) fn constants(rule_set: &RuleSet) -> Vec<Option<String>> {
    fn of_rule(rule_set: &RuleSet, rule: RuleId, known: &mut [Option<Option<String>>]) -> Option<String> {
        if known[rule.index()].is_none() {
            known[rule.index()] = Some(None);
            let text = with_stack(|| of_expr(rule_set, rule_set[rule].body, known));
            known[rule.index()] = Some(text.filter(|text| text.len() <= MAX_CONSTANT_BYTES));
        }
        known[rule.index()].clone().flatten()
    }
    fn of_expr(rule_set: &RuleSet, expr: ExprId, known: &mut [Option<Option<String>>]) -> Option<String> {
        match &rule_set[expr] {
            Expr::Seq(elements) => elements.iter().try_fold(String::new(), |text, &element| {
                Some(text + &of_expr(rule_set, element, known)?).filter(|text| text.len() <= MAX_CONSTANT_BYTES)
            }),
            Expr::Choice(alternatives) => {
                let mut texts = alternatives.iter().map(|&one| of_expr(rule_set, one, known));
                texts
                    .next()?
                    .filter(|first| texts.all(|text| text.is_some_and(|text| text.eq_ignore_ascii_case(first))))
            }
            Expr::Rule(rule) => of_rule(rule_set, *rule, known),
            Expr::Literal { text, .. } => Some(text.clone()),
            Expr::Class(class) => {
                let members: Vec<char> = class.ranges().flat_map(|(low, high)| low..=high).take(3).collect();
                match members[..] {
                    [upper, lower] if upper.eq_ignore_ascii_case(&lower) => Some(lower.into()),
                    _ => class.only_member().map(String::from),
                }
            }
            Expr::Look { .. } | Expr::Start | Expr::End | Expr::Guard(_) => Some(String::new()),
            _ => None,
        }
    }
    let mut known = vec![None; rule_set.rules.len()];
    rule_set.rule_ids().map(|rule| of_rule(rule_set, rule, &mut known)).collect()
}

/// The rules that `expr` can derive with nothing beside them, nearest first.
pub(crate) fn derived_alone(rule_set: &RuleSet, nullable: &[bool], expr: ExprId) -> IndexSet<RuleId> {
    fn collect(rule_set: &RuleSet, nullable: &[bool], expr: ExprId, found: &mut IndexSet<RuleId>) {
        match &rule_set[expr] {
            Expr::Rule(rule) => _ = found.insert(*rule),
            Expr::Seq(elements) => {
                let needed: Vec<ExprId> =
                    elements.iter().copied().filter(|element| !nullable[element.index()]).collect();
                let alone = if needed.is_empty() { elements } else { &needed };
                if needed.len() <= 1 {
                    alone.iter().for_each(|&element| collect(rule_set, nullable, element, found));
                }
            }
            Expr::Choice(_) | Expr::Repeat { min: 0 | 1, .. } => {
                rule_set[expr].children().iter().for_each(|&inner| collect(rule_set, nullable, inner, found));
            }
            _ => {}
        }
    }
    let (mut found, mut next) = (IndexSet::new(), 0);
    collect(rule_set, nullable, expr, &mut found);
    while let Some(&rule) = found.get_index(next) {
        next += 1;
        if rule_set[rule].kind == RuleKind::Syntax {
            collect(rule_set, nullable, rule_set[rule].body, &mut found);
        }
    }
    found
}

#[derive(Clone, Copy, PartialEq)]
enum Anchor {
    Start,
    End,
}

/// The ends of the input that each match of `expr` touches. `&EOI` and `!ANY` touch one as `EOI` does.
fn anchors(rule_set: &RuleSet, expr: ExprId) -> Vec<Anchor> {
    match &rule_set[expr] {
        Expr::Start => vec![Anchor::Start],
        Expr::End => vec![Anchor::End],
        Expr::Seq(elements) => elements.iter().flat_map(|&element| anchors(rule_set, element)).collect(),
        &Expr::Look { body, wanted: true } => anchors(rule_set, body),
        &Expr::Look { body, wanted: false } => match &rule_set[body] {
            Expr::Class(class) if *class == CharSet::any() => vec![Anchor::End],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// `root`, and the rules that it leads to.
pub(crate) fn reach(rule_set: &RuleSet, root: RuleId) -> IndexSet<RuleId> {
    let (mut reached, mut next) = (IndexSet::from([root]), 0);
    while let Some(&rule) = reached.get_index(next) {
        reached.extend(rule_set.references(rule_set[rule].body));
        next += 1;
    }
    reached
}

/// The rules that a whole input could match: those that no other calls, and those that touch its ends. The widest come first.
pub(crate) fn possible_starts(rule_set: &RuleSet, part: &Part) -> Vec<RuleId> {
    let mut rules: Vec<RuleId> = part.rule_ids().filter(|&rule| rule_set[rule].kind == RuleKind::Syntax).collect();
    let callees = |rule: RuleId| rule_set.references(rule_set[rule].body).filter(move |&callee| callee != rule);
    let called: IndexSet<RuleId> = part.rule_ids().flat_map(callees).collect();
    let is_anchored = |rule: RuleId| !anchors(rule_set, rule_set[rule].body).is_empty();
    let is_trivia =
        |rule: &RuleId| matches!(&part.terminals, Terminals::Scannerless { trivia } if trivia.contains(rule));
    rules.retain(|rule| !is_trivia(rule) && (!called.contains(rule) || is_anchored(*rule)));
    rules.truncate(MAX_START_RULES);
    rules.sort_by_cached_key(|&rule| Reverse((is_anchored(rule), reach(rule_set, rule).len())));
    rules
}

/// The rule to start with: the widest one anchored at the start or the end of the input, else the first.
/// Where there is a lexer, a first rule that others call gives way to a wider one that none calls.
pub(crate) fn default_start(rule_set: &RuleSet, part: &Part) -> Option<RuleId> {
    let reach = |root: RuleId| reach(rule_set, root).len();
    let anchors_of = |rule: RuleId| {
        let alternatives = rule_set.alternatives(rule_set[rule].body);
        alternatives.into_iter().flat_map(|alternative| anchors(rule_set, alternative))
    };
    let is_anchored = |rule: &RuleId| anchors_of(*rule).next().is_some();
    let is_trivia =
        |rule: RuleId| matches!(&part.terminals, Terminals::Scannerless { trivia } if trivia.contains(&rule));
    let candidates = || part.rule_ids().filter(|&rule| !rule_set.is_lexed(rule) && !is_trivia(rule));
    let first = candidates().next()?;
    let has_start = |rule: RuleId| anchors(rule_set, rule_set[rule].body).contains(&Anchor::Start);
    let anchored = candidates()
        .filter(is_anchored)
        .take(MAX_START_RULES)
        .min_by_key(|&rule| Reverse((has_start(rule), reach(rule))));
    let unanchored = || {
        let called: IndexSet<RuleId> = candidates().flat_map(|rule| rule_set.references(rule_set[rule].body)).collect();
        if matches!(part.terminals, Terminals::Scannerless { .. }) || !called.contains(&first) {
            return None;
        }
        let uncalled = candidates().filter(|rule| !called.contains(rule)).take(MAX_START_RULES);
        [first].into_iter().chain(uncalled).min_by_key(|&rule| Reverse(reach(rule)))
    };
    // A rule such as "end of line or of input" is anchored too, but reaches little.
    let anchored = anchored.filter(|&rule| reach(rule) > 1 || reach(first) == 1 || rule == first);
    Some(anchored.or_else(unanchored).unwrap_or(first))
}
