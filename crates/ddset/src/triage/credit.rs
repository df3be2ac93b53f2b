//! How far a pattern's match is believed. A loose one matches findings of other bugs, and taking all its matches out
//! would take their causes too, so that no run would show the mistake.

use ddset_grammar::{Encoding, Tree, is_word_byte};
use ddset_pattern::syntax::parsed::Parsed;
use indexmap::IndexSet;

use crate::pattern::Pattern;

/// A pattern that has matched more of the inputs that passed in the triage is loose.
const MOST_PASSING_MATCHED: usize = 8;
/// If a smaller share of its valid instances has failed, a pattern has the wrong cause.
const LEAST_PRECISION: f64 = 0.75;
/// So many passing inputs may be matched by chance, and do not count against a pattern.
const CHANCE_PASSES: usize = 2;

fn is_refuted(pattern: &Pattern) -> bool {
    let evidence = pattern.evidence();
    ((evidence.failing + CHANCE_PASSES) as f64) < LEAST_PRECISION * evidence.valid as f64
}

/// Bugs seldom share a signature, so with one a pattern has few others to take findings from.
fn is_loose(pattern: &Pattern) -> bool {
    pattern.evidence().passing_matched > MOST_PASSING_MATCHED && !pattern.findings.has_signature()
}

fn is_trusted(pattern: &Pattern) -> bool {
    !is_refuted(pattern) && !is_loose(pattern) && !is_vague(pattern)
}

/// Whether it must prove itself on some findings before it gets the others.
pub(super) fn is_audited(pattern: &Pattern) -> bool {
    is_trusted(pattern) && !pattern.findings.has_signature()
}

/// Without a grammar, holes such as `<word>` and `<symbol>` fit nearly any text, and a search finds few valid ones.
pub(super) fn is_vague(pattern: &Pattern) -> bool {
    pattern.body.syntax.grammar.definition().is_generic() && !pattern.findings.has_signature()
}

#[derive(PartialEq)]
enum Word<'a> {
    /// A name of one letter, by the order in which those first occur.
    Name(usize),
    Other(&'a [u8]),
}

fn with_names_numbered(parsed: &Parsed) -> Vec<Word<'_>> {
    let (mut names, mut words) = (IndexSet::new(), Vec::new());
    for position in parsed.words_of(Tree::ROOT) {
        words.push(match parsed.word(position) {
            [letter] if letter.is_ascii_alphabetic() => Word::Name(names.insert_full(letter).0),
            other => Word::Other(other),
        });
    }
    words
}

/// The marks of a text, with nothing for each of its other words.
fn marks(parsed: &Parsed) -> Vec<&[u8]> {
    let words = parsed.words_of(Tree::ROOT).map(|position| parsed.word(position));
    words.map(|word| if word.iter().any(|&byte| is_word_byte(byte) || byte == b'"') { &[] } else { word }).collect()
}

/// Whether `is_alike` holds for a text and the pattern's reduced input.
fn is_like_input(pattern: &Pattern, bytes: &[u8], is_alike: impl Fn(&Parsed, &Parsed) -> bool) -> bool {
    let syntax = &pattern.body.syntax;
    is_alike(&syntax.parse(&Encoding::decode(bytes).1), &syntax.parse(&pattern.findings.reduced))
}

/// Whether the pattern speaks for a text of any size.
pub(super) fn describes(pattern: &Pattern, bytes: &[u8]) -> bool {
    if pattern.findings.is_by_hand {
        return pattern.matches(bytes);
    }
    pattern.reduced_input() == bytes || is_trusted(pattern) && pattern.matches(bytes)
}

/// Whether a text is the reduced input with other names, so that its reduction would find nothing more.
pub(super) fn is_renamed_input(pattern: &Pattern, bytes: &[u8]) -> bool {
    let (input, is_renamed) = (pattern.reduced_input(), |one: &Parsed, other: &Parsed| {
        with_names_numbered(one) == with_names_numbered(other)
    });
    let may_be = !pattern.findings.is_by_hand && bytes.len() <= input.len();
    may_be && (bytes == input || is_like_input(pattern, bytes, is_renamed) && pattern.matches(bytes))
}

/// Whether a reduced text is one of the further `inputs` that a pattern has taken in, with other names.
pub(super) fn is_united_form<'a>(
    pattern: &Pattern,
    mut inputs: impl Iterator<Item = &'a [u8]>,
    reduced: &[u8],
) -> bool {
    let syntax = &pattern.body.syntax;
    let own = syntax.parse(&Encoding::decode(reduced).1);
    inputs.any(|input| with_names_numbered(&own) == with_names_numbered(&syntax.parse(input)))
        && pattern.matches(reduced)
}

/// Whether it speaks for a reduced text. It must also tell why nothing smaller fails: if it matches smaller texts among the
/// `passing` ones, the failure needs something that the pattern does not name.
pub(super) fn explains(pattern: &Pattern, reduced: &[u8], passing: &[Vec<u8>]) -> bool {
    if is_renamed_input(pattern, reduced) {
        return true;
    }
    if pattern.findings.is_by_hand || pattern.findings.has_signature() {
        return describes(pattern, reduced);
    }
    if is_vague(pattern) {
        return pattern.matches(reduced) && is_like_input(pattern, reduced, |one, other| marks(one) == marks(other));
    }
    let mut wrong = passing.iter().filter(|text| text.len() < reduced.len() && pattern.matches(text));
    !is_refuted(pattern) && pattern.matches(reduced) && wrong.nth(CHANCE_PASSES).is_none()
}
