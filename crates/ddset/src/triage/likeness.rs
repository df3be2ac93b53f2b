//! How alike texts are, for where patterns do not tell.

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

    /// The share of the pieces of a reduced input that a finding has too.
    pub(crate) fn share_in(&self, finding: &Self) -> f32 {
        self.0.iter().filter(|piece| finding.0.contains(piece)).count() as f32 / self.0.len().max(1) as f32
    }
}

/// The pieces of a reduced input, each with the number of its bug's reduced inputs that have it. A name that just
/// happens to be in one thus counts for little.
pub(crate) struct Profile(Vec<(Piece, usize)>);

impl Profile {
    pub(crate) fn of(reduced: &[u8], of_same_bug: &[Pieces]) -> Self {
        let count = |piece: &Piece| of_same_bug.iter().filter(|other| other.0.contains(piece)).count();
        Self(Pieces::of(reduced).0.iter().map(|piece| (*piece, count(piece))).collect())
    }

    pub(crate) fn share_in(&self, finding: &Pieces) -> f32 {
        let present: usize = self.0.iter().filter(|(piece, _)| finding.0.contains(piece)).map(|(_, count)| count).sum();
        present as f32 / self.0.iter().map(|(_, count)| count).sum::<usize>().max(1) as f32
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
    fn what_all_inputs_of_a_bug_have_outweighs_what_one_has() {
        let profile = Profile::of(b"a=$s", &["a=$s", "b=$t", "c=$u"].map(|text| Pieces::of(text.as_bytes())));
        assert!(profile.share_in(&Pieces::of(b"x = $y")) > profile.share_in(&Pieces::of(b"a=s")));
    }

    #[test]
    fn the_odd_one_comes_second() {
        assert_eq!(
            most_distinct_first(vec!["a+b", "a+c", "[[[", "a-b"], |text| text.as_bytes().to_vec())[..2],
            ["a+b", "[[["]
        );
    }
}
