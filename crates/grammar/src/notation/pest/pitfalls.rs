//! Finds what would make pest's own reader panic, or take exponential time.

use pest::iterators::Pairs;
use pest_meta::parser::Rule as Meta;

/// The offset of a block comment that never ends. pest tries each `/*` inside it both as a comment and as text.
pub(super) fn unclosed_comment(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let (mut depth, mut outermost, mut quote) = (0, 0, None);
    while at < bytes.len() {
        let mut length = 1;
        match (quote, &bytes[at..]) {
            (Some(_), [b'\\', ..]) => length = 2,
            (Some(open), [byte, ..]) => quote = Some(open).filter(|open| open != byte),
            (_, [b'/', b'*', ..]) => {
                (outermost, depth, length) = (if depth == 0 { at } else { outermost }, depth + 1, 2)
            }
            (_, [b'*', b'/', ..]) if depth > 0 => (depth, length) = (depth - 1, 2),
            _ if depth > 0 => {}
            (_, rest @ [b'/', b'/', ..]) => length = rest.iter().take_while(|&&byte| byte != b'\n').count(),
            (_, [b'\'', b'\'', b'\'', ..]) => length = 3,
            (_, [open @ (b'"' | b'\''), ..]) => quote = Some(*open),
            _ => {}
        }
        at += length;
    }
    (depth > 0).then_some(outermost)
}

/// The first escape or index that is well-formed but out of range, with its offset.
pub(super) fn out_of_range(pairs: Pairs<Meta>) -> Option<(usize, &'static str)> {
    pairs.flatten().find_map(|pair| {
        let why = match pair.as_rule() {
            Meta::integer if pair.as_str().parse::<i32>().is_err() => "this index is too large",
            Meta::string | Meta::character if !has_valid_escapes(pair.as_str()) => "this escape is no character",
            // pest takes the two first bytes off, whatever lies between `^` and the quote.
            Meta::insensitive_string if !pair.as_str().starts_with("^\"") => "write the string right after `^`",
            _ => return None,
        };
        Some((pair.as_span().start(), why))
    })
}

fn has_valid_escapes(literal: &str) -> bool {
    let is_character = |digits: &str| u32::from_str_radix(digits, 16).ok().and_then(char::from_u32).is_some();
    let mut codes = literal.split("\\\\").flat_map(|piece| piece.split("\\u{").skip(1));
    codes.all(|rest| rest.split_once('}').is_some_and(|(digits, _)| is_character(digits)))
}
