//! Deletes tokens across the structure. The grammar weeds out most such moves for free.

use super::Scope;
use crate::auto::moves::Move;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::plan::Effort;
use crate::structure::is_fixed;

/// How far each leaf opens or closes brackets.
fn nesting(view: &View, leaf: usize) -> i32 {
    match view.tree.text_of(view.tree.leaves()[leaf]) {
        b"(" | b"[" | b"{" => 1,
        b")" | b"]" | b"}" => -1,
        _ => 0,
    }
}

/// Short runs of tokens, pairs of brackets, and keywords for which the grammar has a shorter one.
pub(super) fn runs(Scope { view, .. }: &Scope) -> Vec<Move> {
    let (grammar, tree, leaves, mut moves) = (view.grammar, &*view.tree, view.tree.leaves(), Vec::new());
    let longest = if view.plan.effort == Effort::Thorough { 8 } else { 4 };
    let deleting = |indices: std::ops::Range<usize>| Edit::delete(view.span_of_leaves(indices));
    for (start, &leaf) in leaves.iter().enumerate().filter(|&(_, &leaf)| !tree.text_of(leaf).trim_ascii().is_empty()) {
        for end in start + 1..=leaves.len().min(start + longest) {
            let takes_definition = view
                .names
                .defined_in(view.span_of_leaves(start..end))
                .any(|binding| !binding.is_weak && !binding.uses.is_empty());
            if !takes_definition && (start..end).map(|leaf| nesting(view, leaf)).sum::<i32>() == 0 {
                moves.push(Move::new((tree.slot(leaf), end - start), [deleting(start..end)]));
            }
        }
        if let Some(close) = view.closing(start).filter(|&close| close > start + 1) {
            moves.push(Move::new(tree.slot(leaf), [deleting(start..start + 1), deleting(close..close + 1)]));
        }
        let choice = tree
            .slot(leaf)
            .filter(|_| is_fixed(grammar, tree, leaf))
            .and_then(|slot| grammar.places_around(slot).nth(1));
        let others = choice
            .into_iter()
            .flat_map(|choice| grammar.alternatives(choice))
            .filter_map(|one| grammar.constant(grammar.referent(one)?));
        let shorter = others.filter(|text| text.len() < tree.span(leaf).len()).take(3);
        moves.extend(shorter.map(|text| Move::new(tree.slot(leaf), [Edit::replace(tree.span(leaf), text)])));
    }
    moves
}

/// Any two tokens that are near each other.
pub(super) fn pairs(Scope { view, .. }: &Scope) -> Vec<Move> {
    const WINDOW: usize = 8;
    let leaves = view.tree.leaves();
    let pairs =
        (0..leaves.len()).flat_map(|left| (left + 2..leaves.len().min(left + WINDOW)).map(move |right| [left, right]));
    let balanced = pairs.filter(|&[left, right]| nesting(view, left) + nesting(view, right) == 0);
    balanced.map(|pair| Move::new((), pair.map(|index| Edit::delete(view.span(leaves[index]))))).collect()
}
