//! Tells white space and words from the other rules, where a grammar spells them as characters.

use crate::rule_set::{Expr, ExprId, RuleId, RuleKind, RuleSet};

/// Escapes and classes of characters lie no deeper. A rule that does is recursive, or has a structure.
const MAX_DEPTH: usize = 6;
/// Names and numbers choose among at least so many characters, and runs of operators or flags among fewer.
const LEAST_CHARACTERS: usize = 8;

/// Whether all that `expr` matches is white space.
pub(crate) fn is_blank(rule_set: &RuleSet, expr: ExprId) -> bool {
    fn check(rule_set: &RuleSet, expr: ExprId, depth: usize) -> bool {
        match &rule_set[expr] {
            Expr::Literal { text, .. } => text.trim_ascii().is_empty(),
            Expr::Class(class) => class.ranges().all(|(low, high)| (low..=high).all(char::is_whitespace)),
            Expr::Rule(rule) => depth < MAX_DEPTH && check(rule_set, rule_set[*rule].body, depth + 1),
            Expr::Look { .. } | Expr::Start | Expr::End | Expr::Guard(_) => true,
            Expr::AnyTokenBut(_) | Expr::Stack(_) => false,
            other => other.children().iter().all(|&child| check(rule_set, child, depth)),
        }
    }
    check(rule_set, expr, 0)
}

/// If `expr` matches only short pieces, how many single characters are among those.
fn characters(rule_set: &RuleSet, expr: ExprId, depth: usize) -> Option<usize> {
    let parts =
        |parts: &[ExprId]| parts.iter().map(|&part| characters(rule_set, part, depth)).collect::<Option<Vec<_>>>();
    match &rule_set[expr] {
        Expr::Literal { text, .. } => Some(usize::from(text.chars().count() == 1)),
        Expr::Class(class) => Some(class.ranges().map(|(low, high)| high as usize - low as usize + 1).sum()),
        Expr::Rule(rule) if depth < MAX_DEPTH => characters(rule_set, rule_set[*rule].body, depth + 1),
        Expr::Choice(alternatives) => Some(parts(alternatives)?.into_iter().sum()),
        Expr::Seq(elements) => {
            // Of several pieces in a row, none is a character of the word by itself.
            let pieces =
                elements.iter().filter(|&&element| !matches!(rule_set[element], Expr::Look { .. } | Expr::Guard(_)));
            Some(parts(elements)?.into_iter().sum::<usize>() * usize::from(pieces.count() == 1))
        }
        Expr::Repeat { body, max: Some(_), .. } => characters(rule_set, *body, depth).map(|_| 0),
        Expr::Look { .. } | Expr::Guard(_) => Some(0),
        _ => None,
    }
}

/// If `expr` is made of characters and of words, whether it repeats characters itself.
fn repeats_characters(rule_set: &RuleSet, expr: ExprId, depth: usize) -> Option<bool> {
    if characters(rule_set, expr, 0).is_some() {
        return Some(false);
    }
    let inner = |part: ExprId| repeats_characters(rule_set, part, depth);
    match &rule_set[expr] {
        Expr::Repeat { body, max: None, .. } => {
            (characters(rule_set, *body, 0)? >= LEAST_CHARACTERS && !is_blank(rule_set, *body)).then_some(true)
        }
        Expr::Repeat { body, .. } => inner(*body),
        Expr::Seq(parts) | Expr::Choice(parts) => parts.iter().try_fold(false, |any, &part| Some(any | inner(part)?)),
        Expr::Rule(rule) if depth < MAX_DEPTH && rule_set[*rule].kind == RuleKind::Syntax => {
            repeats_characters(rule_set, rule_set[*rule].body, depth + 1).map(|_| false)
        }
        _ => None,
    }
}

/// Whether a rule that is no token is a word or a number all the same, as `name = { letter+ }` is.
pub(crate) fn is_spelt_out(rule_set: &RuleSet, rule: RuleId) -> bool {
    rule_set[rule].kind == RuleKind::Syntax && repeats_characters(rule_set, rule_set[rule].body, 0) == Some(true)
}
