//! Cuts most of a large text in a few runs: what is not reached, and the bodies that keep so much within reach.
//!
//! These are the largest moves of `unreachable` and `stub`, tried before all others.

use super::{rewriting, unreachable};
use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;

/// A test reads less in about the time that it takes to start.
const MIN_BYTES: usize = 128 << 10;
/// A cut takes at least one part in so many of the text.
const PARTS: usize = 12;
/// The same for a cut in one region, which is likelier to hold.
const REGIONAL_PARTS: usize = 48;

pub(super) fn cuts(input: &PassInput) -> Vec<Move> {
    let bytes = input.view.tree.text().len();
    if bytes < MIN_BYTES {
        return Vec::new();
    }
    let input = PassInput { min_bytes: bytes / PARTS, ..*input };
    let mut moves = [unreachable::unreachable(&input), rewriting::early(&input)].concat();
    moves.retain(|proposed| proposed.worth >= input.min_bytes as f32);
    moves.extend(unreachable::by_region(&PassInput { min_bytes: bytes / REGIONAL_PARTS, ..input }));
    moves
}
