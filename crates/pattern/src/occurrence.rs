//! Where a pattern is found in an input.

use std::ops::Range;

use bstr::ByteSlice;
use serde::Serialize;

use crate::body::Body;
use crate::syntax::parsed::Parsed;
use crate::template::Element;
use crate::template::printing::Printer;

/// Nested occurrences repeat each other's text, so without a bound the answer could grow with the square of the input.
pub const MAX_OCCURRENCES: usize = 1000;

/// One place where a pattern is found. Offsets count the bytes of the input as UTF-8.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Occurrence {
    /// The offset of the first fragment.
    pub start: usize,
    /// The offset of its end.
    pub end: usize,
    /// Its line, from 1.
    pub line: usize,
    /// Its column, from 1, in characters.
    pub column: usize,
    /// What stands in the holes and sets, in the order of the text.
    pub holes: Vec<Fill>,
}

/// What stands in a hole or a set.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fill {
    /// As the pattern spells it, such as `<expr>`.
    pub hole: String,
    /// The offset of the text.
    pub start: usize,
    /// The offset of its end.
    pub end: usize,
    /// The text.
    pub text: String,
}

impl Occurrence {
    fn at(text: &[u8], bytes: Range<usize>) -> Self {
        let (line, column) = ddset_grammar::line_and_column(text, bytes.start);
        Self { start: bytes.start, end: bytes.end, line, column, holes: Vec::new() }
    }
}

pub fn find(body: &Body, text: &[u8], most: usize) -> Vec<Occurrence> {
    let family = &body.family;
    // Only a count needs the lists that are empty, and they take room.
    let has_conditions = family.clauses.iter().any(|clause| !clause.conditions.is_empty());
    let parsed = &if has_conditions { body.syntax.parse(text) } else { Parsed::new(body.syntax.grammar.parse(text)) };
    let all = family.find_all(&body.syntax, parsed, most);
    let printer = (most > 1 && !all.is_empty()).then(|| Printer::new(&body.syntax, family));
    let mut occurrences = Vec::new();
    for found in all {
        let mut occurrence = Occurrence::at(text, parsed.bytes_of(parsed.words_of(found.cores[0])));
        for capture in found.captures.iter().take(MAX_OCCURRENCES) {
            let (element, bytes) = (family.element(capture.site), parsed.bytes_of(capture.words.clone()));
            if let (Element::Hole(_) | Element::Set(_), Some(printer)) = (element, &printer) {
                let fill = text[bytes.clone()].to_str_lossy().into_owned();
                occurrence.holes.push(Fill {
                    hole: printer.element(element),
                    start: bytes.start,
                    end: bytes.end,
                    text: fill,
                });
            }
        }
        occurrences.push(occurrence);
    }
    occurrences
}
