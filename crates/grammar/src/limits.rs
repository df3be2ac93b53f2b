//! The sizes beyond which ddset refuses, so that it never exhausts the stack or the memory.

/// The largest input, in bytes.
pub const MAX_INPUT_BYTES: usize = 64 << 20;
/// The largest grammar or language file, and the most text in all grammars of a language, in bytes.
pub(crate) const MAX_GRAMMAR_BYTES: usize = 4 << 20;
/// The most files of one grammar.
pub(crate) const MAX_GRAMMAR_FILES: usize = 64;
/// The most rules that a language file may replace. For each, a pest grammar is read again.
pub(crate) const MAX_REPLACED_RULES: usize = 200;
/// The most languages that one may involve, as islands or by extending them.
pub(crate) const MAX_ISLANDS: usize = 16;
/// The most rules, tokens and modes of a language, and the most alternatives of one choice.
pub(crate) const MAX_RULES: usize = 10_000;
/// The most elements in all rules of a language.
pub(crate) const MAX_ELEMENTS: usize = 100_000;
/// The most work that is asked of pest's validator.
pub(crate) const MAX_VALIDATION_STEPS: usize = 100_000_000;
/// How deeply the expressions of one rule may nest.
pub(crate) const MAX_RULE_NESTING: usize = 200;
/// The most instructions that a grammar may compile to, with counted repetitions written out.
pub(crate) const MAX_PROGRAM: usize = 2_000_000;
/// How many rules may be open at one place of an input.
pub(crate) const MAX_OPEN_RULES: usize = 4_000_000;
/// How deeply brackets are paired where no grammar applies.
pub(crate) const MAX_GROUP_NESTING: usize = 250_000;
/// How many rules may be open inside one token of a scannerless grammar.
pub(crate) const MAX_TOKEN_NESTING: usize = 250_000;
/// The most stack that those rules may take, in bytes.
pub(crate) const MAX_TOKEN_STACK: usize = 512 << 20;
/// The longest minimal string. A rule that needs more is treated as one that cannot end.
pub(crate) const MAX_MINIMAL_BYTES: u64 = 1 << 16;
/// The most steps and bytes of one derivation. A rule that needs more is treated as one that cannot end.
pub(crate) const MAX_DERIVATION: usize = 1 << 19;
/// The longest selector or template of a language file, in bytes.
pub(crate) const MAX_SELECTOR_BYTES: usize = 2000;
/// How deeply the parentheses of a selector may nest.
pub(crate) const MAX_SELECTOR_NESTING: usize = 16;
/// The most memory for one regular expression in a selector, in bytes.
pub(crate) const MAX_SELECTOR_REGEX_BYTES: usize = 1 << 20;
/// The most selectors and templates in the `names` and `rewrites` of a language.
pub(crate) const MAX_SELECTORS: usize = 2000;
/// The largest pattern or model file, in bytes.
pub(crate) const MAX_YAML_BYTES: usize = 64 << 20;
/// The most scalars, lists and maps in a YAML file.
pub(crate) const MAX_YAML_VALUES: usize = 1_000_000;
/// How deeply the lists and maps of a YAML file may nest.
pub(crate) const MAX_YAML_NESTING: usize = 64;

/// The stack grows by this many bytes when fewer than `STACK_MARGIN` are left.
pub(crate) const STACK_SEGMENT: usize = 4 << 20;
pub(crate) const STACK_MARGIN: usize = 256 << 10;

/// Runs `recurse` with room on the stack for its own frames.
#[inline]
pub(crate) fn with_stack<T>(recurse: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_MARGIN, STACK_SEGMENT, recurse)
}
