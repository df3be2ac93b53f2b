//! The input of a grammar with a lexer: tokens, read on demand. A predicate of the lexer forks the sequence.

use std::ops::Range;

use bstr::ByteSlice;

use super::Request;
use super::input::{Input, Pos, Skipped, nesting_of};
use crate::lexer::{Lexer, ModeStack, Token, indentation};
use crate::rule_set::{Expr, ExprId, Guard, RuleSet};
use crate::tree::Kind;

const NONE: Pos = Pos::MAX;

#[derive(Clone, Copy)]
struct Position {
    /// Where the token before it ends.
    after: u32,
    token: Token,
    next: Pos,
    other_reading: Pos,
}

pub(super) struct Tokens<'a> {
    rule_set: &'a RuleSet,
    lexer: Lexer<'a>,
    positions: Vec<Position>,
    /// The positions made since the first fork, so that readings can meet again.
    known_positions: rustc_hash::FxHashMap<(u32, ModeStack), Pos>,
    has_forked: bool,
    has_fallbacks: bool,
    readings: Vec<Token>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(rule_set: &'a RuleSet, mut lexer: Lexer<'a>, start: usize, request: &Request) -> Self {
        let &Request { mode, is_fragment, has_fallbacks, .. } = request;
        let modes = lexer.starting_in(mode);
        let (positions, known_positions, readings) = Default::default();
        let mut tokens =
            Self { rule_set, lexer, positions, known_positions, has_forked: false, has_fallbacks, readings };
        let Some(names) = tokens.lexer.lexicon.indentation else {
            tokens.read(start as u32, modes);
            return tokens;
        };
        let plain = tokens.lexer.all(start, modes);
        let mut after = start as u32;
        let mut all = indentation::apply(&tokens.lexer, names, &plain);
        // A piece of a line, such as an expression, is not followed by a line break.
        if is_fragment && all.len() > 1 && !tokens.lexer.text.ends_with(b"\n") {
            all.retain(|token| token.key != tokens.lexer.key_of(names.newline) || token.start < token.end);
        }
        for (token, next) in all.into_iter().zip(1..) {
            tokens.positions.push(Position { after, token, next, other_reading: NONE });
            after = token.end;
        }
        tokens
    }

    fn read(&mut self, after: u32, modes: ModeStack) -> Pos {
        if self.has_forked
            && let Some(&known) = self.known_positions.get(&(after, modes))
        {
            return known;
        }
        let first = self.positions.len() as Pos;
        self.lexer.next(after as usize, modes, &mut self.readings);
        let count = self.readings.len() as Pos;
        for (&token, following) in self.readings.iter().zip(first + 1..) {
            let other_reading = if following < first + count { following } else { NONE };
            self.positions.push(Position { after, token, next: NONE, other_reading });
        }
        // Tokens without text could go round in circles, which the same positions then show.
        self.has_forked |= count > 1 || self.readings[0].end == after;
        if self.has_forked {
            self.known_positions.insert((after, modes), first);
        }
        first
    }

    #[inline]
    fn after(&mut self, pos: Pos) -> Pos {
        let Position { token, next, .. } = self.positions[pos as usize];
        if next != NONE {
            return next;
        }
        let next = self.read(token.end, token.modes);
        self.positions[pos as usize].next = next;
        next
    }

    fn is_end(&self, pos: Pos) -> bool {
        self.positions[pos as usize].token.key == self.lexer.end_key()
    }
}

fn has_line_break(gap: &[u8]) -> bool {
    gap.find_byteset(b"\r\n").is_some()
        || !gap.is_ascii() && ["\u{2028}", "\u{2029}"].iter().any(|one| gap.contains_str(one))
}

impl Input for Tokens<'_> {
    #[inline]
    fn key(&self, pos: Pos) -> usize {
        self.positions[pos as usize].token.key as usize
    }

    #[inline]
    fn offset(&self, pos: Pos) -> usize {
        self.positions[pos as usize].token.start as usize
    }

    #[inline]
    fn leaf(&mut self, _: ExprId, _: bool, pos: Pos) -> Option<Pos> {
        Some(self.after(pos))
    }

    fn end_before(&self, pos: Pos) -> usize {
        self.positions[pos as usize].after as usize
    }

    fn check(&mut self, expr: ExprId, _: bool, pos: Pos) -> Option<Pos> {
        let position = self.positions[pos as usize];
        let gap = self.lexer.text.get(position.after as usize..position.token.start as usize).unwrap_or_default();
        let holds = match self.rule_set[expr] {
            Expr::End => self.is_end(pos),
            Expr::Guard(Guard::LineBreak) => {
                has_line_break(gap)
                    || self.is_end(pos)
                    || self.lexer.text[position.token.start as usize..].starts_with(b"}")
            }
            Expr::Guard(Guard::NoLineBreak) => !has_line_break(gap),
            Expr::Guard(Guard::Adjacent) => gap.is_empty(),
            Expr::Guard(Guard::Never) => false,
            Expr::Guard(Guard::Fallback) => self.has_fallbacks,
            _ => true,
        };
        holds.then_some(pos)
    }

    fn skip_trivia(&mut self, pos: Pos) -> Pos {
        pos
    }

    #[inline]
    fn other_reading(&self, pos: Pos) -> Option<Pos> {
        Some(self.positions[pos as usize].other_reading).filter(|&other| other != NONE)
    }

    fn is_done(&mut self, pos: Pos) -> bool {
        self.is_end(pos)
    }

    #[inline]
    fn describe(&self, _: ExprId, from: Pos, _: Pos) -> (Kind, Range<usize>) {
        let token = self.positions[from as usize].token;
        (Kind::Token(self.lexer.rule_of(token.key)), token.span())
    }

    fn skip(&mut self, mut pos: Pos) -> Option<Skipped> {
        // With no parser to pick a reading, the one without a predicate is the safest.
        while let Some(other) = self.other_reading(pos) {
            pos = other;
        }
        if self.is_end(pos) {
            return None;
        }
        let token = self.positions[pos as usize].token;
        let span = token.span();
        let nesting = match self.lexer.lexicon.indentation {
            Some(names) if token.key == self.lexer.key_of(names.indent) => 1,
            Some(names) if token.key == self.lexer.key_of(names.dedent) => -1,
            _ => nesting_of(&self.lexer.text[span.clone()]),
        };
        Some(Skipped { next: self.after(pos), span, nesting })
    }

    fn take_comments(&mut self) -> Vec<Range<usize>> {
        std::mem::take(&mut self.lexer.comments)
    }

    fn is_exhausted(&self) -> bool {
        false
    }
}
