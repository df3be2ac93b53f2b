//! Sets of characters, and how bytes are read as characters.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

/// A set of Unicode characters with a fast test for ASCII.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CharSet {
    class: ClassUnicode,
    ascii: u128,
}

impl CharSet {
    fn new(class: ClassUnicode) -> Self {
        let ascii_codes = class.iter().flat_map(|range| range.start() as u32..=(range.end() as u32).min(127));
        let ascii = ascii_codes.fold(0, |bits, code| bits | 1 << code);
        Self { class, ascii }
    }

    pub(crate) fn of(ranges: impl IntoIterator<Item = (char, char)>) -> Self {
        let proper = ranges.into_iter().filter(|(low, high)| low <= high);
        Self::new(ClassUnicode::new(proper.map(|(low, high)| ClassUnicodeRange::new(low, high))))
    }

    pub(crate) fn any() -> Self {
        Self::of([('\0', char::MAX)])
    }

    pub(crate) fn matching(predicate: impl Fn(char) -> bool) -> Self {
        let mut ranges: Vec<(char, char)> = Vec::new();
        for c in ('\0'..=char::MAX).filter(|&c| predicate(c)) {
            match ranges.last_mut() {
                Some((_, high)) if *high as u32 + 1 == c as u32 => *high = c,
                _ => ranges.push((c, c)),
            }
        }
        Self::of(ranges)
    }

    /// The characters with a Unicode property, named as in `\p{...}`.
    pub(crate) fn property(name: &str) -> Option<Self> {
        match regex_syntax::parse(&format!(r"[\p{{{name}}}]")).ok()?.into_kind() {
            HirKind::Class(Class::Unicode(class)) => Some(Self::new(class)),
            HirKind::Literal(only) => Some(Self::of(str::from_utf8(&only.0).ok()?.chars().map(|c| (c, c)))),
            _ => None,
        }
    }

    pub(crate) fn union(mut self, other: &Self) -> Self {
        self.class.union(&other.class);
        Self::new(self.class)
    }

    pub(crate) fn negated(mut self) -> Self {
        self.class.negate();
        Self::new(self.class)
    }

    pub(crate) fn in_any_case(mut self) -> Self {
        self.class.case_fold_simple();
        Self::new(self.class)
    }

    #[inline]
    pub(crate) fn contains(&self, c: char) -> bool {
        if c.is_ascii() {
            return self.ascii >> c as u32 & 1 == 1;
        }
        let ranges = self.class.ranges();
        ranges.get(ranges.partition_point(|range| range.end() < c)).is_some_and(|range| range.start() <= c)
    }

    pub(crate) fn ranges(&self) -> impl DoubleEndedIterator<Item = (char, char)> + '_ {
        self.class.ranges().iter().map(|range| (range.start(), range.end()))
    }

    pub(crate) fn only_member(&self) -> Option<char> {
        match self.class.ranges() {
            [range] if range.start() == range.end() => Some(range.start()),
            _ => None,
        }
    }
}

/// A range of code points as one of characters. An end that is a surrogate moves inward.
pub(crate) fn between(low: u32, high: u32) -> (char, char) {
    (char::from_u32(low).unwrap_or('\u{e000}'), char::from_u32(high).unwrap_or('\u{d7ff}'))
}

/// The first character and its length. A byte that is not UTF-8 is read as Latin-1.
#[inline]
pub(crate) fn first_char(bytes: &[u8]) -> Option<(char, usize)> {
    let &first = bytes.first()?;
    if first.is_ascii() {
        return Some((first as char, 1));
    }
    match bstr::decode_utf8(bytes) {
        (Some(c), length) => Some((c, length)),
        (None, _) => Some((first as char, 1)),
    }
}

/// Whether a byte can be part of a name or a number in most languages.
#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'_') | !byte.is_ascii()
}
