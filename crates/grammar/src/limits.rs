//! The sizes beyond which ddset refuses, so that it never exhausts the stack or the memory.

/// The largest input, in bytes.
pub const MAX_INPUT_BYTES: usize = 64 << 20;
/// The largest grammar or language file, in bytes.
pub(crate) const MAX_GRAMMAR_BYTES: usize = 4 << 20;
/// The most languages that one may involve, as islands or by extending them.
pub(crate) const MAX_ISLANDS: usize = 16;
/// How deeply the expressions of one rule may nest.
pub(crate) const MAX_RULE_NESTING: usize = 200;
/// The most instructions that a grammar may compile to, with counted repetitions written out.
pub(crate) const MAX_PROGRAM: usize = 2_000_000;
/// How many rules may be open at one place of an input.
pub(crate) const MAX_OPEN_RULES: usize = 4_000_000;
/// How many rules may be open inside one token of a scannerless grammar.
pub(crate) const MAX_TOKEN_NESTING: usize = 250_000;
/// The longest minimal string. A rule that needs more is treated as one that cannot end.
pub(crate) const MAX_MINIMAL_BYTES: u64 = 1 << 16;

/// Runs `recurse` with room on the stack for its own frames.
#[inline]
pub(crate) fn with_stack<T>(recurse: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, recurse)
}
