//! Finds out which characters of a word each part of its rule has matched.

use std::ops::Range;

use crate::rule_set::{Expr, ExprId, RuleSet};

/// The search backtracks, and recurses for each character. A word that takes more steps has no known parts.
const MAX_STEPS: usize = 1500;

/// A part of a rule, and the bytes that it has matched.
pub(super) type Piece = (ExprId, Range<usize>);

/// Is told where a match ends, and says whether the rest of the word fits.
type Rest<'r, 'a> = &'r mut dyn FnMut(&mut Dissector<'a>, usize) -> bool;

struct Dissector<'a> {
    rule_set: &'a RuleSet,
    word: &'a str,
    pieces: Vec<Piece>,
    steps: usize,
}

impl<'a> Dissector<'a> {
    fn part(&mut self, expr: ExprId, at: usize, rest: Rest<'_, 'a>) -> bool {
        self.steps += 1;
        let mut noting = |this: &mut Self, end: usize| {
            let is_whole = rest(this, end);
            this.pieces.extend(is_whole.then_some((expr, at..end)));
            is_whole
        };
        self.steps < MAX_STEPS && crate::limits::with_stack(|| self.inside(expr, at, &mut noting))
    }

    fn inside(&mut self, expr: ExprId, at: usize, rest: Rest<'_, 'a>) -> bool {
        let (rule_set, ahead) = (self.rule_set, &self.word[at..]);
        match &rule_set[expr] {
            Expr::Literal { text, any_case } => {
                let fits = |own: &str| own == text || *any_case && own.eq_ignore_ascii_case(text);
                ahead.get(..text.len()).is_some_and(fits) && rest(self, at + text.len())
            }
            Expr::Class(class) => {
                ahead.chars().next().is_some_and(|c| class.contains(c) && rest(self, at + c.len_utf8()))
            }
            Expr::Rule(rule) => self.part(rule_set[*rule].body, at, rest),
            Expr::Push(body) => self.part(*body, at, rest),
            Expr::Choice(alternatives) => alternatives.iter().any(|&one| self.part(one, at, rest)),
            Expr::Seq(elements) => self.sequence(elements, at, rest),
            &Expr::Repeat { body, min, max, .. } => self.rounds(body, min..=max.unwrap_or(u32::MAX), at, rest),
            &Expr::Look { body, wanted } => {
                let before = self.pieces.len();
                let is_there = self.part(body, at, &mut |_, _| true);
                self.pieces.truncate(before);
                // What follows the word is not known.
                (is_there == wanted || ahead.is_empty()) && rest(self, at)
            }
            Expr::Start | Expr::End | Expr::Guard(_) => rest(self, at),
            Expr::AnyTokenBut(_) | Expr::Stack(_) => false,
        }
    }

    fn sequence(&mut self, elements: &[ExprId], at: usize, rest: Rest<'_, 'a>) -> bool {
        let Some((&first, others)) = elements.split_first() else { return rest(self, at) };
        self.part(first, at, &mut |this, end| this.sequence(others, end, rest))
    }

    fn rounds(&mut self, body: ExprId, counts: std::ops::RangeInclusive<u32>, at: usize, rest: Rest<'_, 'a>) -> bool {
        let (least, most) = counts.into_inner();
        let mut again = |this: &mut Self, end: usize| {
            (end > at || least > 0) && this.rounds(body, least.saturating_sub(1)..=most - 1, end, rest)
        };
        most > 0 && self.part(body, at, &mut again) || least == 0 && rest(self, at)
    }
}

/// The pieces of `word` as a match of `body`, the outer ones first.
pub(super) fn dissect(rule_set: &RuleSet, body: ExprId, word: &str) -> Vec<Piece> {
    let mut dissector = Dissector { rule_set, word, pieces: Vec::new(), steps: 0 };
    dissector.part(body, 0, &mut |_, end| end == word.len());
    dissector.pieces.sort_by_key(|(_, bytes)| std::cmp::Reverse(bytes.len()));
    dissector.pieces
}
