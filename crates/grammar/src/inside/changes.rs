//! The words that differ from one in a single choice of its rule: `+0x1` gives `-0x1`, `0x1`, `+0X1`, `+0xf` and `+NaN`.

use indexmap::IndexSet;

use super::bodies;
use super::dissection::dissect;
use crate::charset::CharSet;
use crate::compiled::Compiled;
use crate::rule_set::{Expr, ExprId, RuleId, RuleSet};

/// A part has at most so many forms, taken from so many rules below it.
const MAX_FORMS: usize = 24;
const MAX_DEPTH: usize = 6;
/// A part that has matched several times, as the characters of a string do, is changed in so many of its places.
const PLACES_PER_PART: usize = 2;

/// The plainest character of a class, and the ends of its ranges.
fn members(class: &CharSet) -> Vec<String> {
    let ends = class.ranges().flat_map(|(low, high)| [low, high]).filter(|c| (' '..='~').contains(c));
    let usual = ['a', '0', 'Z', '9', ' ', '\n', '\t', 'é'].into_iter().filter(|&c| class.contains(c));
    let all: IndexSet<char> = usual.clone().take(1).chain(ends).chain(usual).collect();
    all.into_iter().map(String::from).collect()
}

/// A short text for each choice in `expr`, the plainest first.
fn forms(rule_set: &RuleSet, expr: ExprId, depth: usize) -> Vec<String> {
    let inner = |part: ExprId| forms(rule_set, part, depth);
    let mut all = match &rule_set[expr] {
        Expr::Literal { text, any_case: true } => vec![text.to_lowercase(), text.to_uppercase()],
        Expr::Literal { text, .. } => vec![text.clone()],
        Expr::Class(class) => members(class),
        Expr::Rule(rule) if depth < MAX_DEPTH => forms(rule_set, rule_set[*rule].body, depth + 1),
        Expr::Push(body) => inner(*body),
        Expr::Choice(alternatives) => {
            let mut numbered: Vec<_> =
                alternatives.iter().flat_map(|&one| inner(one).into_iter().enumerate()).collect();
            numbered.sort_by_key(|(number, _)| *number);
            numbered.into_iter().map(|(_, form)| form).collect()
        }
        Expr::Seq(elements) => in_a_row(&elements.iter().map(|&element| inner(element)).collect::<Vec<_>>()),
        &Expr::Repeat { body, min, .. } => {
            let rounds = inner(body);
            let others = rounds.first().map(|first| first.repeat(min.saturating_sub(1) as usize)).unwrap_or_default();
            (min == 0)
                .then(String::new)
                .into_iter()
                .chain(rounds.iter().map(|last| format!("{others}{last}")))
                .collect()
        }
        Expr::Look { .. } | Expr::Start | Expr::End | Expr::Guard(_) => vec![String::new()],
        Expr::Rule(_) | Expr::AnyTokenBut(_) | Expr::Stack(_) => Vec::new(),
    };
    all.truncate(MAX_FORMS);
    all
}

/// The first form of each element, and then that with each other form of one element.
fn in_a_row(elements: &[Vec<String>]) -> Vec<String> {
    let Some(plain) = elements.iter().map(|forms| forms.first().map(String::as_str)).collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    let mut all = vec![plain.concat()];
    for number in 1..MAX_FORMS {
        for (index, forms) in elements.iter().enumerate() {
            all.extend(
                forms
                    .get(number)
                    .map(|form| format!("{}{form}{}", plain[..index].concat(), plain[index + 1..].concat())),
            );
        }
    }
    all
}

/// For each part of the rule that has a choice, the words that it gives. Look-aheads may refuse some.
pub(crate) fn changes(compiled: &Compiled, rule: RuleId, word: &str) -> Vec<Vec<String>> {
    let (rule_set, mut lists, mut changed) = (&compiled.rule_set, Vec::new(), Vec::new());
    for body in bodies(compiled, rule) {
        for (part, bytes) in dissect(rule_set, body, word) {
            let (before, own, after) = (&word[..bytes.start], &word[bytes.clone()], &word[bytes.end..]);
            let others = match &rule_set[part] {
                _ if changed.iter().filter(|&&earlier| earlier == part).count() >= PLACES_PER_PART => continue,
                &Expr::Repeat { body, .. } => {
                    let more = forms(rule_set, body, 0)
                        .into_iter()
                        .flat_map(|round| [format!("{own}{round}"), format!("{round}{own}")]);
                    forms(rule_set, part, 0).into_iter().take(2).chain(more).collect()
                }
                Expr::Choice(_) | Expr::Class(_) | Expr::Literal { any_case: true, .. } => forms(rule_set, part, 0),
                _ => continue,
            };
            changed.push(part);
            lists.push(
                others.iter().filter(|other| *other != own).map(|other| format!("{before}{other}{after}")).collect(),
            );
        }
        lists.push(forms(rule_set, body, 0));
    }
    lists
}
