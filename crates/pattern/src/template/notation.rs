//! What printing and reading a pattern's text must agree on.

use bstr::ByteSlice;

use super::comments::SIDES;
use crate::syntax::Syntax;

/// The words that, with a colon, start a line of their own.
pub(super) const DIRECTIVES: [&str; 16] = [
    "or",
    "and",
    "then",
    "as",
    "at least",
    "inside",
    "not inside",
    "not in",
    "not after",
    "not",
    "differ",
    "if",
    SIDES[0].0,
    SIDES[1].0,
    SIDES[2].0,
    SIDES[3].0,
];
pub(super) const DEFINITION: &str = "where ";
pub(super) const WHOLE_INPUT: &str = "whole input";
pub(super) const AS: &str = "as ";
pub(super) const ITSELF: &str = "itself";
pub(super) const ANY_OPERATOR: &str = "any operator";
pub(super) const GAP: &str = "...";
pub(super) const NOT_THROUGH: &str = "... not through ";

/// A name this long that is within one or two letters of a rule's is taken for a slip, and not for text.
const LEAST_MISSPELT_LENGTH: usize = 4;

/// The name at the start of a text.
pub(super) fn name_at(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())]
}

/// Sets are called `A` to `Z`, and then `A2` and so on.
pub(super) fn looks_like_a_set(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase()) && name[1..].bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn misspelt<'a>(syntax: &'a Syntax, name: &str) -> Option<&'a str> {
    let distance = |known: &&str| strsim::osa_distance(known, name);
    let allowed = if name.len() < 2 * LEAST_MISSPELT_LENGTH { 1 } else { 2 };
    let is_close = |known: &&str| known.len().abs_diff(name.len()) <= allowed && distance(known) <= allowed;
    syntax.rule_names().filter(|_| name.len() >= LEAST_MISSPELT_LENGTH).filter(is_close).min_by_key(distance)
}

/// Whether a `<` before this text is more than a word of the language.
pub(super) fn opens_notation(syntax: &Syntax, after: &str, is_set: impl Fn(&str) -> bool) -> bool {
    let name = name_at(after);
    let rest = &after[name.len()..];
    let is_limited =
        [" except ", " of length ", " /", " ≥ ", " ≤ ", " >= ", " <= "].iter().any(|limit| rest.starts_with(limit))
            || rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_named = || syntax.rule_named(name).is_some() || is_set(name) || misspelt(syntax, name).is_some();
    // Rust has `<T as Trait>`, so both names must be rules.
    let is_role = |text: &str| text.strip_prefix(AS).is_some_and(|role| syntax.rule_named(name_at(role)).is_some());
    let has_role = rest.strip_prefix(' ').is_some_and(|rest| is_role(rest) || name_at(rest) == ITSELF);
    has_role && (name == "_" || syntax.rule_named(name).is_some())
        || is_role(after)
        || after.strip_prefix(ANY_OPERATOR).is_some_and(|rest| rest.starts_with('>') || rest.starts_with(" except "))
        || ["`", "_>", GAP].iter().any(|start| after.starts_with(start))
        || after.strip_prefix('$').is_some_and(|link| !name_at(link).is_empty())
        || !name.is_empty() && (rest.starts_with('>') || is_limited) && is_named()
}

/// Any bytes between backticks.
pub(super) fn quoted(text: &[u8]) -> String {
    let mut quoted = String::from("`");
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '`' | '\\' => quoted.extend(['\\', c]),
                '\n' => quoted += "\\n",
                _ if c.is_control() => quoted.extend(c.to_string().bytes().map(|byte| format!("\\x{byte:02x}"))),
                _ => quoted.push(c),
            }
        }
        quoted.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    quoted + "`"
}

/// The bytes of a text that starts with a backtick, and how long it is.
pub(super) fn unquoted(text: &str) -> Option<(Vec<u8>, usize)> {
    let (mut rest, mut bytes) = (text.strip_prefix('`')?.as_bytes(), Vec::new());
    loop {
        let (byte, length) = match rest {
            [b'`', ..] => return Some((bytes, text.len() - rest.len() + 1)),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'x', high, low, ..] => (u8::from_str_radix([*high, *low].to_str().ok()?, 16).ok()?, 4),
            [b'\\', byte, ..] => (*byte, 2),
            [byte, ..] => (*byte, 1),
            [] => return None,
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// Whether a line of a template would be taken for the start of something else.
pub(super) fn starts_an_entry(line: &str) -> bool {
    let is_directive = |word: &&str| line.strip_prefix(word).is_some_and(|rest| rest.starts_with(':'));
    let defined = line.strip_prefix(DEFINITION).map(|rest| rest[name_at(rest).len()..].trim_start());
    DIRECTIVES.iter().any(is_directive) || defined.is_some_and(|rest| rest.starts_with('='))
}

/// Whether a text ends as `f(...` does. A comma after that is only there for the eye, as is one before a gap.
pub(super) fn opens_with_gap(text: &str) -> bool {
    text.trim_end().strip_suffix(GAP).is_some_and(|before| before.trim_end().ends_with(['(', '[', '{']))
}

/// The directive that a line starts with but for capitals or odd spaces, as when it was pasted from a web page.
pub(super) fn misspelt_directive(line: &str) -> Option<&'static str> {
    let (head, rest) = line.split_once(':').filter(|_| !line.starts_with([' ', '\t']))?;
    let plain = head.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let has_odd_space = rest.starts_with(|c: char| c.is_whitespace() && !c.is_ascii());
    DIRECTIVES.into_iter().find(|word| *word == plain && (*word != head || has_odd_space))
}
