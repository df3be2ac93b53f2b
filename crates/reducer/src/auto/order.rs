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
    pub(super) fn new(text: &[u8]) -> Self {
        Self { text: text.into(), measure: measure(text) }
    }

    pub(super) fn is_smaller_than(&self, other: &Self) -> bool {
        self.measure.cmp(&other.measure).then_with(|| break_tie(&self.text, &other.text)).is_lt()
    }

    /// Whether it is no smaller, but so little larger that a clean-up may pay for it.
    pub(super) fn is_a_little_larger_than(&self, other: &Self) -> bool {
        /// About one statement.
        const MAX_ADDED_TOKENS: usize = 24;
        self.measure.0 <= other.measure.0 + MAX_ADDED_TOKENS && other.is_smaller_than(self)
    }
}

pub(super) fn measure(text: &[u8]) -> Measure {
    let (mut tokens, mut bytes, mut in_word) = (0, 0, false);
    for &byte in text {
        let (is_word, is_visible) = (is_word_byte(byte), !byte.is_ascii_whitespace());
        tokens += usize::from(is_visible && !(is_word && in_word));
        bytes += usize::from(is_visible);
        in_word = is_word;
    }
    (tokens, bytes)
}

/// Of two texts with the same measure: fewer different words, then fewer bytes, then the alphabet.
fn break_tie(left: &[u8], right: &[u8]) -> Ordering {
    let words = |text: &[u8]| {
        text.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty()).collect::<FxHashSet<_>>().len()
    };
    (words(left), left.len(), left).cmp(&(words(right), right.len(), right))
}
