//! The one order in which every accepted step gets smaller, so that every run ends.

use std::cmp::Ordering;
use std::rc::Rc;

use ddset_grammar::is_word_byte;
use rustc_hash::FxHashSet;

/// Words and punctuation marks, then bytes other than white space.
pub(super) type Measure = (usize, usize);

/// A text with its measure, so that the best one is not measured again for each comparison.
#[derive(Clone)]
pub(super) struct Measured {
    pub(super) text: Rc<[u8]>,
    measure: Measure,
}

impl Measured {
    pub(super) fn new(text: impl Into<Rc<[u8]>>) -> Self {
        let text = text.into();
        Self { measure: measure(&text), text }
    }

    /// By how much `other` has the smaller measure.
    pub(super) fn saving(&self, other: &Self) -> (isize, isize) {
        (self.measure.0 as isize - other.measure.0 as isize, self.measure.1 as isize - other.measure.1 as isize)
    }

    pub(super) fn is_smaller_than(&self, other: &Self) -> bool {
        self.measure.cmp(&other.measure).then_with(|| break_tie(&self.text, &other.text)).is_lt()
    }

    /// Whether the two differ in white space alone.
    pub(super) fn has_the_words_of(&self, other: &Self) -> bool {
        let is_visible = |byte: &&u8| !byte.is_ascii_whitespace();
        self.measure == other.measure && self.text.iter().filter(is_visible).eq(other.text.iter().filter(is_visible))
    }

    /// Whether it is no smaller, but so little larger that a clean-up may pay for it.
    pub(super) fn is_a_little_larger_than(&self, other: &Self) -> bool {
        /// About one statement.
        const MAX_ADDED_TOKENS: usize = 24;
        self.measure.0 <= other.measure.0 + MAX_ADDED_TOKENS && other.is_smaller_than(self)
    }
}

pub(super) fn measure(text: &[u8]) -> Measure {
    /// The counts of a block fit into bytes, which lets the compiler count many at once.
    const BLOCK: usize = 192;
    let Some((first, rest)) = text.split_first() else { return (0, 0) };
    let mut sums = (usize::from(!first.is_ascii_whitespace()), usize::from(!first.is_ascii_whitespace()));
    for (earlier, block) in text.chunks(BLOCK).zip(rest.chunks(BLOCK)) {
        let (mut continuing, mut visible) = (0u8, 0u8);
        for (&before, &byte) in earlier.iter().zip(block) {
            continuing = continuing.wrapping_add(u8::from(is_word_byte(before) & is_word_byte(byte)));
            visible = visible.wrapping_add(u8::from(!byte.is_ascii_whitespace()));
        }
        sums = (sums.0 + usize::from(visible - continuing), sums.1 + usize::from(visible));
    }
    sums
}

/// Of two texts with the same measure: fewer different words, then fewer bytes, then the alphabet.
fn break_tie(left: &[u8], right: &[u8]) -> Ordering {
    let words = |text: &[u8]| {
        text.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty()).collect::<FxHashSet<_>>().len()
    };
    (words(left), left.len(), left).cmp(&(words(right), right.len(), right))
}
