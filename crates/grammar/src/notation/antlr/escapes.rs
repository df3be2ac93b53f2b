//! The insides of literals and character sets.

use std::str::Chars;

use super::properties;
use crate::charset::CharSet;
pub(super) use crate::charset::between;

/// A code point, which may be a surrogate that no text holds.
type Code = u32;

fn escaped(chars: &mut Chars) -> Result<Code, String> {
    Ok(match chars.next().ok_or("a backslash ends the text")? {
        'n' => 10,
        'r' => 13,
        't' => 9,
        'b' => 8,
        'f' => 12,
        'u' => {
            let digits: String = braced(chars).unwrap_or_else(|| chars.take(4).collect());
            let code = Code::from_str_radix(&digits, 16).ok().filter(|&code| code <= char::MAX as Code);
            code.ok_or_else(|| format!("`\\u{digits}` is no character; write \\uXXXX or \\u{{XXXXXX}}"))?
        }
        other => other as Code,
    })
}

fn braced(chars: &mut Chars) -> Option<String> {
    let (inside, rest) = chars.as_str().strip_prefix('{')?.split_once('}')?;
    *chars = rest.chars();
    Some(inside.to_owned())
}

fn inside(delimited: &str) -> Chars<'_> {
    delimited[1..delimited.len() - 1].chars()
}

pub(super) fn codes(literal: &str) -> Result<Vec<Code>, String> {
    let (mut chars, mut codes) = (inside(literal), Vec::<Code>::new());
    while let Some(c) = chars.next() {
        let code = if c == '\\' { escaped(&mut chars)? } else { c as Code };
        match codes.last_mut() {
            Some(high @ 0xd800..0xdc00) if (0xdc00..0xe000).contains(&code) => {
                *high = 0x10000 + ((*high - 0xd800) << 10) + code - 0xdc00
            }
            _ => codes.push(code),
        }
    }
    Ok(codes)
}

/// The text of a quoted literal.
pub(super) fn literal(literal: &str) -> Result<String, String> {
    Ok(codes(literal)?.into_iter().map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}

/// The members of a set in square brackets.
pub(super) fn set(set: &str) -> Result<CharSet, String> {
    let (mut chars, mut ranges, mut properties) = (inside(set), Vec::new(), CharSet::of([]));
    let code = |c: char, chars: &mut Chars| if c == '\\' { escaped(chars) } else { Ok(c as Code) };
    while let Some(c) = chars.next() {
        if c == '\\' && chars.as_str().starts_with(['p', 'P']) {
            let is_negated = chars.next() == Some('P');
            let name = braced(&mut chars).ok_or("expected \\p{NAME}")?;
            let members = properties::members(&name)
                .ok_or_else(|| format!("`{name}` is no Unicode property that ddset knows"))?;
            properties = properties.union(&if is_negated { members.negated() } else { members });
            continue;
        }
        let low = code(c, &mut chars)?;
        let mut ahead = chars.clone();
        let high = match (ahead.next(), ahead.next()) {
            (Some('-'), Some(last)) => {
                chars = ahead;
                code(last, &mut chars)?
            }
            _ => low,
        };
        ranges.push(between(low, high));
    }
    Ok(CharSet::of(ranges).union(&properties))
}
