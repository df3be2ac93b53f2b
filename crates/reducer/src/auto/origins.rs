//! Where each byte of the current text was in the original. That identifies a place across edits and parses.

use crate::draft::Piece;

/// A position in the original, with room between its bytes for text that is put in.
pub(super) type Origin = u64;

/// The distance between original bytes. It gives each byte of a replacement its own origin, even after several.
const ROOM: Origin = 1 << 16;

#[derive(Clone, Copy)]
struct Stretch {
    start: usize,
    origin: Origin,
    step: Origin,
}

/// Origins rise with the offset.
pub(super) struct Origins(Vec<Stretch>);

impl Origins {
    pub(super) fn new() -> Self {
        Self(vec![Stretch { start: 0, origin: 0, step: ROOM }])
    }

    fn index(&self, offset: usize) -> usize {
        self.0.partition_point(|stretch| stretch.start <= offset) - 1
    }

    pub(super) fn at(&self, offset: usize) -> Origin {
        let stretch = self.0[self.index(offset)];
        stretch.origin + (offset - stretch.start) as Origin * stretch.step
    }

    /// The origins of the text that is made of `pieces`.
    pub(super) fn after(&self, pieces: &[Piece]) -> Self {
        let mut stretches = vec![Stretch { start: 0, origin: 0, step: 0 }];
        for Piece { range, from, is_new } in pieces {
            let (first, origin) = (self.index(from.start), self.at(from.start));
            if *is_new {
                let step = self.at(from.end).saturating_sub(origin) / range.len() as Origin;
                stretches.push(Stretch { start: range.start, origin, step });
            } else {
                stretches.push(Stretch { start: range.start, origin, ..self.0[first] });
                let later = self.0[first + 1..].iter().take_while(|stretch| stretch.start < from.end);
                stretches.extend(later.map(|old| Stretch { start: old.start - from.start + range.start, ..*old }));
            }
        }
        Self(stretches)
    }
}
