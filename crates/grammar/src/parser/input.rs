//! What the parsing machine needs from its input, be it tokens or characters.

use std::ops::Range;

use crate::rule_set::ExprId;
use crate::tree::Kind;

/// An offset together with the state that holds there: the lexer's modes, or pest's stack. The first is 0.
pub(super) type Pos = u32;

pub(super) trait Input {
    /// The key of what comes next, as in FIRST sets.
    fn key(&self, pos: Pos) -> usize;

    /// Where what comes next begins in the text.
    fn offset(&self, pos: Pos) -> usize;

    /// Where what came before ends.
    fn end_before(&self, pos: Pos) -> usize;

    /// Matches a leaf whose key is already known to fit.
    fn leaf(&mut self, expr: ExprId, tight: bool, pos: Pos) -> Option<Pos>;

    /// Matches something that leaves no node.
    fn check(&mut self, expr: ExprId, tight: bool, pos: Pos) -> Option<Pos>;

    fn skip_trivia(&mut self, pos: Pos) -> Pos;

    /// Another way to read the text at `pos`, if a predicate of the lexer leaves a choice.
    fn other_reading(&self, pos: Pos) -> Option<Pos>;

    /// Whether only white space and comments remain.
    fn is_done(&mut self, pos: Pos) -> bool;

    /// The kind and span of the leaf that `expr` matched.
    fn describe(&self, expr: ExprId, from: Pos, to: Pos) -> (Kind, Range<usize>);

    /// Steps over one token, or something like one, for error recovery.
    fn skip(&mut self, pos: Pos) -> Option<Skipped>;

    /// The comments that were met.
    fn take_comments(&mut self) -> Vec<Range<usize>>;

    /// Whether the input gave up on something too deep or too costly.
    fn is_exhausted(&self) -> bool;
}

pub(super) struct Skipped {
    pub(super) next: Pos,
    pub(super) span: Range<usize>,
    /// 1 for an opening bracket, -1 for a closing one.
    pub(super) nesting: i32,
}

pub(super) fn nesting_of(text: &[u8]) -> i32 {
    match text {
        b"(" | b"[" | b"{" => 1,
        b")" | b"]" | b"}" => -1,
        _ => 0,
    }
}
