//! Follows the words of the original through the accepted results, to tell which of them survive.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ddset_grammar::is_word_byte;
use ddset_oracle::Candidate;
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

/// After this time a comparison settles for a rougher answer.
const PATIENCE: Duration = Duration::from_millis(200);

/// A file's text now, and where each of its words was in the original.
type Followed = (Arc<[u8]>, Vec<Range<usize>>);

pub(super) struct Survival(HashMap<PathBuf, Followed>);

/// Words and other visible bytes, with their offsets.
fn words(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let pieces = text.chunk_by(|&left, &right| is_word_byte(left) && is_word_byte(right));
    let placed = pieces.scan(0, |at, piece| Some((std::mem::replace(at, *at + piece.len()), piece)));
    placed.filter(|(_, piece)| !piece[0].is_ascii_whitespace())
}

impl Survival {
    pub(super) fn new(original: &Candidate) -> Self {
        let places = |text: &[u8]| words(text).map(|(at, word)| at..at + word.len()).collect();
        Self(
            original
                .entries()
                .iter()
                .map(|entry| (entry.path.clone(), (entry.bytes.clone(), places(&entry.bytes))))
                .collect(),
        )
    }

    pub(super) fn follow(&mut self, best: &Candidate) {
        let mut before = std::mem::take(&mut self.0);
        for entry in best.entries() {
            let Some((text, mut places)) = before.remove(&entry.path) else { continue };
            if text != entry.bytes {
                let [old, new] =
                    [&text, &entry.bytes].map(|text| words(text).map(|(_, word)| word).collect::<Vec<_>>());
                let steps = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + PATIENCE));
                // A name that is only spelt otherwise has survived.
                let carried = |step: &DiffOp| match (step.old_range(), step.new_range().len()) {
                    (old, count) if old.len() == count => places[old].to_vec(),
                    (_, count) => vec![0..0; count],
                };
                places = steps.iter().flat_map(carried).collect();
            }
            self.0.insert(entry.path.clone(), (entry.bytes.clone(), places));
        }
    }

    /// The ranges of an original file that are left, in order.
    pub(super) fn kept(&self, path: &Path) -> Option<impl Iterator<Item = Range<usize>>> {
        Some(self.0.get(path)?.1.iter().filter(|place| !place.is_empty()).cloned())
    }
}
