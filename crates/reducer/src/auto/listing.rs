//! Keeps the cost of listing moves in proportion to the text.
//!
//! To judge a move, all names that it covers are looked at. In a deep nest or a long list, thousands of moves each cover
//! most of the text. So a listing takes a sample of those, and later listings take the rest.

use super::moves::Move;

/// A move that covers fewer bytes is always listed.
const WIDE_BYTES: usize = 1024;
/// The moves of a pass may cover the text so many times. Halving a list covers it once for each level.
const COVERINGS: usize = 24;
/// They may cover this much more, so that all moves on a small text are listed.
const SPARE_BYTES: usize = 4 << 20;

fn covered(proposed: &Move) -> usize {
    proposed.edits.iter().map(|edit| edit.range.len()).sum()
}

/// Drops wide moves until the rest are affordable, and returns whether any of them was due. `rank` gives the due moves
/// an order that has nothing to do with their places.
pub(super) fn thin_out(moves: &mut Vec<Move>, text_bytes: usize, rank: impl Fn(&Move) -> Option<u64>) -> bool {
    let budget = COVERINGS * text_bytes + SPARE_BYTES;
    let is_wide = |proposed: &Move| covered(proposed) >= WIDE_BYTES;
    if moves.iter().filter(|proposed| is_wide(proposed)).map(covered).sum::<usize>() <= budget {
        return false;
    }
    let wide = moves.extract_if(.., |proposed| is_wide(proposed));
    let mut due: Vec<(u64, Move)> = wide.filter_map(|proposed| Some((rank(&proposed)?, proposed))).collect();
    due.sort_by_key(|&(rank, _)| rank);
    let mut spent = 0;
    for (_, proposed) in due {
        spent += covered(&proposed);
        if spent > budget {
            return true;
        }
        moves.push(proposed);
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draft::Edit;

    #[test]
    fn every_move_of_a_deep_nest_is_listed_in_the_end_but_never_all_at_once() {
        let bytes = 200_000;
        let nest = || (0..2000).map(|depth| Move::new((), [Edit::delete(depth * 50..bytes - depth * 50)])).collect();
        let (mut seen, mut listings, mut has_more) = (rustc_hash::FxHashSet::default(), 0, true);
        while has_more {
            let mut moves: Vec<Move> = nest();
            let start = |proposed: &Move| proposed.edits[0].range.start as u64;
            has_more = thin_out(&mut moves, bytes, |one| Some(start(one)).filter(|start| !seen.contains(start)));
            assert!(moves.iter().map(covered).sum::<usize>() < 50 * bytes);
            seen.extend(moves.iter().map(start));
            listings += 1;
        }
        assert!(seen.len() == 2000 && listings > 10, "{} in {listings}", seen.len());
    }
}
