//! How alike texts are, which orders the work and the list. It is no evidence.

use rustc_hash::FxHashSet;
use similar::{Algorithm, capture_diff_slices, diff_ratio};

/// Only so much of a text is compared, since that takes quadratic time.
const MAX_COMPARED_BYTES: usize = 400;

/// A text without its white space, and with one spelling for each word of one letter, which is mostly a name.
fn outline(text: &[u8]) -> Vec<u8> {
    let words = text.chunk_by(|left, right| left.is_ascii_alphabetic() && right.is_ascii_alphabetic());
    let spelt =
        words.flat_map(|word| if matches!(word, [letter] if letter.is_ascii_alphabetic()) { b"a" } else { word });
    spelt.copied().filter(|byte| !byte.is_ascii_whitespace()).take(MAX_COMPARED_BYTES).collect()
}

/// The share of their bytes that two short texts have in common, in order.
pub(crate) fn likeness(one: &[u8], other: &[u8]) -> f32 {
    let (one, other) = (outline(one), outline(other));
    diff_ratio(&capture_diff_slices(Algorithm::Myers, &one, &other), one.len(), other.len())
}

/// A byte, or a pair of bytes.
type Piece = (u8, Option<u8>);

/// The pieces of a text without its white space.
pub(crate) struct Pieces(FxHashSet<Piece>);

impl Pieces {
    pub(crate) fn of(text: &[u8]) -> Self {
        let text: Vec<u8> = text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let pairs = text.windows(2).map(|pair| (pair[0], Some(pair[1])));
        Self(text.iter().map(|&byte| (byte, None)).chain(pairs).collect())
    }

    /// How many quarters of the pieces of a reduced input a finding has too.
    pub(crate) fn quarters_in(&self, finding: &Self) -> usize {
        4 * self.0.intersection(&finding.0).count() / self.0.len().max(1)
    }
}

/// Starts with the first of `items`, and goes on with the one that is least like any before it, as in "Taming Compiler
/// Fuzzers".
pub(crate) fn most_distinct_first<T>(items: Vec<T>, text: impl Fn(&T) -> Vec<u8>) -> Vec<T> {
    let mut rest: Vec<(f32, Vec<u8>, T)> = items.into_iter().map(|item| (0.0, text(&item), item)).collect();
    let mut ordered = Vec::new();
    while let Some(next) = (0..rest.len()).min_by(|&one, &other| rest[one].0.total_cmp(&rest[other].0)) {
        let (_, chosen, item) = rest.remove(next);
        rest.iter_mut().for_each(|(nearest, other, _)| *nearest = nearest.max(likeness(&chosen, other)));
        ordered.push(item);
    }
    ordered
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_odd_one_comes_second() {
        assert_eq!(
            most_distinct_first(vec!["a+b", "a+c", "[[[", "a-b"], |text| text.as_bytes().to_vec())[..2],
            ["a+b", "[[["]
        );
    }
}
