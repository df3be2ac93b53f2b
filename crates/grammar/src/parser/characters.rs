//! The input of a scannerless grammar. Tokens, look-ahead and white space are matched here, without a tree.

use std::ops::Range;

use bstr::ByteSlice;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Request;
use super::input::{Input, Pos, Skipped, nesting_of};
use crate::charset::{first_char, is_word_byte};
use crate::limits::{MAX_TOKEN_NESTING, MAX_TOKEN_STACK, STACK_MARGIN, STACK_SEGMENT};
use crate::rule_set::{Expr, ExprId, Guard, RuleId, RuleSet, StackOp};
use crate::tree::Kind;

/// The steps that scanning may take for any input. With the next, it cuts off backtracking that is not linear.
const BASE_FUEL: usize = 2_000_000;
/// Generous, because tokens are scanned again for each alternative that tries them.
const FUEL_PER_BYTE: usize = 2_000;
/// So few open rules need little stack, which spares most tokens the check.
const UNCHECKED_DEPTH: usize = 4;

/// An offset and a stack. Stack 0 is empty, and stack n is entry n - 1 of `stacks`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cursor {
    at: usize,
    stack: usize,
}

pub(super) struct Characters<'a> {
    rule_set: &'a RuleSet,
    trivia: &'a [RuleId],
    text: &'a [u8],
    start: usize,
    /// The text is a piece of a larger one, so look-ahead past its end is granted.
    is_fragment: bool,
    has_fallbacks: bool,
    stacks: IndexSet<(usize, &'a [u8]), FxBuildHasher>,
    /// Positions up to the text's length are offsets with an empty stack. These are the others.
    cursors: IndexSet<Cursor, FxBuildHasher>,
    comments: Vec<Range<usize>>,
    depth: usize,
    /// The bytes by which the call stack has grown.
    grown: usize,
    fuel: usize,
}

impl<'a> Characters<'a> {
    pub(super) fn new(
        rule_set: &'a RuleSet,
        trivia: &'a [RuleId],
        text: &'a [u8],
        start: usize,
        request: &Request,
    ) -> Self {
        let &Request { is_fragment, has_fallbacks, .. } = request;
        let (stacks, cursors, comments) = Default::default();
        let fuel = BASE_FUEL + FUEL_PER_BYTE * (text.len() - start);
        Self {
            rule_set,
            trivia,
            text,
            start,
            is_fragment,
            has_fallbacks,
            stacks,
            cursors,
            comments,
            depth: 0,
            grown: 0,
            fuel,
        }
    }

    fn cursor(&self, pos: Pos) -> Cursor {
        match (self.start + pos as usize).checked_sub(self.text.len() + 1) {
            None => Cursor { at: self.start + pos as usize, stack: 0 },
            Some(index) => self.cursors[index],
        }
    }

    fn pos(&mut self, cursor: Cursor) -> Pos {
        let at = if cursor.stack == 0 { cursor.at } else { self.text.len() + 1 + self.cursors.insert_full(cursor).0 };
        (at - self.start) as Pos
    }

    fn scan(&mut self, expr: ExprId, tight: bool, from: Cursor) -> Option<Cursor> {
        let rule_set = self.rule_set;
        match &rule_set[expr] {
            Expr::Literal { text, any_case } => {
                let found = self.text.get(from.at..from.at + text.len())?;
                let same =
                    if *any_case { found.eq_ignore_ascii_case(text.as_bytes()) } else { found == text.as_bytes() };
                same.then_some(Cursor { at: from.at + text.len(), ..from })
            }
            Expr::Class(class) => {
                let (c, length) = first_char(&self.text[from.at..])?;
                class.contains(c).then_some(Cursor { at: from.at + length, ..from })
            }
            Expr::Seq(elements) => elements.iter().enumerate().try_fold(from, |cursor, (index, &element)| {
                let cursor = if index > 0 { self.after_trivia(tight, cursor) } else { cursor };
                self.scan(element, tight, cursor)
            }),
            Expr::Choice(alternatives) => alternatives.iter().find_map(|&one| self.scan(one, tight, from)),
            &Expr::Repeat { body, min, max, counted, .. } => self.repeat(body, (min, max), counted, tight, from),
            &Expr::Rule(rule) => self.call(rule, tight, from),
            &Expr::Look { body, wanted } => {
                let unknown = self.is_fragment && from.at == self.text.len();
                (unknown || self.scan(body, tight, from).is_some() == wanted).then_some(from)
            }
            Expr::Start => (from.at == self.start).then_some(from),
            Expr::End => (from.at == self.text.len()).then_some(from),
            &Expr::Push(body) => {
                let to = self.scan(body, tight, from)?;
                Some(self.push(to, &self.text[from.at..to.at]))
            }
            Expr::Stack(op) => self.use_stack(op, from),
            Expr::Guard(Guard::Never) | Expr::AnyTokenBut(_) => None,
            Expr::Guard(Guard::Fallback) if !self.has_fallbacks => None,
            Expr::Guard(_) => Some(from),
        }
    }

    fn call(&mut self, rule: RuleId, tight: bool, from: Cursor) -> Option<Cursor> {
        let has_room = self.depth < MAX_TOKEN_NESTING && self.grown < MAX_TOKEN_STACK;
        self.fuel = if has_room { self.fuel.checked_sub(1)? } else { 0 };
        let rule = &self.rule_set[rule];
        let (body, tight) = (rule.body, rule.tight.unwrap_or(tight));
        self.depth += 1;
        let to = if self.depth < UNCHECKED_DEPTH || stacker::remaining_stack().is_some_and(|left| left > STACK_MARGIN) {
            self.scan(body, tight, from)
        } else {
            self.grown += STACK_SEGMENT;
            let to = stacker::grow(STACK_SEGMENT, || self.scan(body, tight, from));
            self.grown -= STACK_SEGMENT;
            to
        };
        self.depth -= 1;
        to
    }

    fn repeat(
        &mut self,
        body: ExprId,
        (min, max): (u32, Option<u32>),
        counted: bool,
        tight: bool,
        from: Cursor,
    ) -> Option<Cursor> {
        let mut cursor = from;
        for round in 0..max.unwrap_or(u32::MAX) {
            self.fuel = self.fuel.checked_sub(1)?;
            let next = if round > 0 { self.after_trivia(tight, cursor) } else { cursor };
            match self.scan(body, tight, next) {
                Some(to) if to == cursor => break,
                Some(to) => cursor = to,
                None if round < min => return None,
                // pest writes counted repetition out as a sequence, which keeps the white space.
                None if round > 0 && counted && (max.is_some() || round == min) => return Some(next),
                None => break,
            }
        }
        Some(cursor)
    }

    fn after_trivia(&mut self, tight: bool, mut cursor: Cursor) -> Cursor {
        let trivia = if tight { &[] } else { self.trivia };
        while let Some(to) =
            trivia.iter().find_map(|&rule| self.call(rule, true, cursor).filter(|to| to.at > cursor.at))
        {
            if !self.text[cursor.at..to.at].trim_ascii().is_empty() {
                self.comments.push(cursor.at..to.at);
            }
            cursor = to;
        }
        cursor
    }

    fn push(&mut self, cursor: Cursor, text: &'a [u8]) -> Cursor {
        Cursor { stack: self.stacks.insert_full((cursor.stack, text)).0 + 1, ..cursor }
    }

    fn use_stack(&mut self, op: &'a StackOp, from: Cursor) -> Option<Cursor> {
        let entry = |stack: usize| Some(self.stacks[stack.checked_sub(1)?]);
        let top_down = || std::iter::successors(entry(from.stack), |&(below, _)| entry(below)).map(|(_, text)| text);
        let (wanted, stack): (Vec<&[u8]>, usize) = match op {
            StackOp::PushLiteral(text) => return Some(self.push(from, text.as_bytes())),
            StackOp::Peek => (vec![entry(from.stack)?.1], from.stack),
            StackOp::Pop => entry(from.stack).map(|(below, text)| (vec![text], below))?,
            StackOp::Drop => (Vec::new(), entry(from.stack)?.0),
            StackOp::PeekAll => (top_down().collect(), from.stack),
            StackOp::PopAll => (top_down().collect(), 0),
            StackOp::PeekSlice(start, end) => {
                let mut all: Vec<&[u8]> = top_down().collect();
                all.reverse();
                (all.get(StackOp::slice(*start, *end, all.len())?).unwrap_or_default().to_vec(), from.stack)
            }
        };
        let after = |at: usize, text: &[u8]| self.text[at..].starts_with(text).then_some(at + text.len());
        Some(Cursor { at: wanted.into_iter().try_fold(from.at, after)?, stack })
    }
}

impl Input for Characters<'_> {
    fn key(&self, pos: Pos) -> usize {
        self.text.get(self.offset(pos)).map_or(256, |&byte| byte as usize)
    }

    fn offset(&self, pos: Pos) -> usize {
        self.cursor(pos).at
    }

    fn end_before(&self, pos: Pos) -> usize {
        self.offset(pos)
    }

    fn leaf(&mut self, expr: ExprId, tight: bool, pos: Pos) -> Option<Pos> {
        let to = self.scan(expr, tight, self.cursor(pos))?;
        Some(self.pos(to))
    }

    fn check(&mut self, expr: ExprId, tight: bool, pos: Pos) -> Option<Pos> {
        self.leaf(expr, tight, pos)
    }

    fn skip_trivia(&mut self, pos: Pos) -> Pos {
        let to = self.after_trivia(false, self.cursor(pos));
        self.pos(to)
    }

    fn other_reading(&self, _: Pos) -> Option<Pos> {
        None
    }

    fn is_done(&mut self, pos: Pos) -> bool {
        self.after_trivia(self.is_fragment, self.cursor(pos)).at == self.text.len()
    }

    fn describe(&self, expr: ExprId, from: Pos, to: Pos) -> (Kind, Range<usize>) {
        (self.rule_set.referent(expr).map_or(Kind::Text, Kind::Token), self.offset(from)..self.offset(to))
    }

    fn skip(&mut self, pos: Pos) -> Option<Skipped> {
        let from = self.after_trivia(false, self.cursor(pos));
        let rest = &self.text[from.at..];
        let length = match *rest.first()? {
            b'"' => rest[1..].find_byteset(b"\"\n").filter(|&at| rest[at + 1] == b'"').map_or(1, |at| at + 2),
            _ => rest.iter().take_while(|&&byte| is_word_byte(byte)).count().max(1),
        };
        let next = self.pos(Cursor { at: from.at + length, ..from });
        Some(Skipped { next, span: from.at..from.at + length, nesting: nesting_of(&rest[..length]) })
    }

    fn take_comments(&mut self) -> Vec<Range<usize>> {
        std::mem::take(&mut self.comments)
    }

    fn is_exhausted(&self) -> bool {
        self.fuel == 0
    }
}
