//! Deletes tokens across the structure. The grammar weeds out most such moves for free.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `tokens` | `return (1);` | `return 1;` |
//! | `rows` | `a b c d` | `a d` |
//! | `repeats` | `const int a; const int b;` | `int a; int b;` |
//! | `token-pairs` | `-1 + -2;` | `1 + 2;` |

use std::ops::{Range, RangeInclusive};

use bstr::ByteSlice;
use ddset_grammar::{Bracket, Kind, NodeId, is_word_byte};
use indexmap::IndexMap;

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::plan::Effort;

/// How far each leaf opens or closes brackets.
fn nesting(view: &View, leaf: usize) -> i32 {
    let is_sure = |kind: Option<Bracket>| i32::from(kind.is_some_and(|kind| kind != Bracket::Angle));
    is_sure(view.opens(leaf)) - is_sure(view.marks().closed_by(view.word(leaf)))
}

/// Whether each bracket in a run of leaves has its partner there.
pub(super) fn is_balanced(view: &View, run: Range<usize>) -> bool {
    let is_generic = view.grammar.definition().is_generic();
    let depths = run.scan(0, |depth, leaf| {
        // The generic language joins angle brackets with the marks beside them.
        let angles = view.marks().brackets().filter(|&(kind, ..)| is_generic && kind == Bracket::Angle);
        let count = |mark: &[u8]| view.word(leaf).find_iter(mark).count() as i32;
        *depth += nesting(view, leaf) + angles.map(|(_, opener, closer)| count(opener) - count(closer)).sum::<i32>();
        Some(*depth)
    });
    let depths: Vec<i32> = depths.collect();
    depths.last() == Some(&0) && depths.iter().all(|&depth| depth >= 0)
}

/// Short runs of tokens, pairs of brackets, and keywords for which the grammar has a shorter one.
pub(super) fn runs(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// Each further length costs a move for every token, and longer runs are mostly nodes that other passes delete.
    const LONGEST: usize = 4;
    const LONGEST_THOROUGH: usize = 8;
    /// A choice can have dozens of keywords, and each costs a run.
    const MAX_KEYWORDS: usize = 3;
    let (grammar, tree, leaves, mut moves) = (view.grammar, &*view.tree, view.tree.leaves(), Vec::new());
    let longest = if view.plan.effort == Effort::Thorough { LONGEST_THOROUGH } else { LONGEST };
    let deleting = |indices: Range<usize>| Edit::delete(view.span_of_leaves(indices));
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
            .filter(|_| grammar.is_fixed(tree, leaf))
            .and_then(|slot| grammar.places_around(slot).nth(1));
        let others = choice
            .into_iter()
            .flat_map(|choice| grammar.alternatives(choice))
            .filter_map(|one| grammar.constant(grammar.referent(one)?));
        let shorter = others.filter(|text| text.len() < tree.span(leaf).len()).take(MAX_KEYWORDS);
        moves.extend(shorter.map(|text| Move::new(tree.slot(leaf), [Edit::replace(tree.span(leaf), text)])));
    }
    moves
}

/// Where the grammar sees only a row of words and brackets: a few neighbours, or all from some place on.
pub(super) fn rows(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// Enough for a short clause. Each further length costs a move for every word.
    const LONGEST: usize = 4;
    let (tree, mut moves) = (&*view.tree, Vec::new());
    for list in view.nodes(0).into_iter().filter(|&node| tree.kind(node) == Kind::List) {
        let items: Vec<NodeId> = tree.children(list).collect();
        let words = items.iter().filter(|&&item| view.is_one_word(item)).count();
        let others = items.len() - words;
        if words < others {
            continue;
        }
        for first in 0..items.len() {
            let lasts = (first + 1..items.len())
                .take(LONGEST - 1)
                .chain((first + LONGEST < items.len()).then_some(items.len() - 1));
            for last in lasts.filter(|&last| last - first + 1 < items.len()) {
                let kind = (
                    tree.text_of(items[first]).first().is_some_and(|&byte| is_word_byte(byte)),
                    view.is_one_word(items[last]),
                    last + 1 == items.len(),
                );
                moves.push(Move::new(kind, [Edit::delete(tree.span(items[first]).start..tree.span(items[last]).end)]));
            }
        }
    }
    moves
}

/// All occurrences of a run of tokens, such as a qualifier that a declaration and a definition must agree on.
pub(super) fn repeats(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// Enough for a qualifier with an argument or two.
    const LONGEST: usize = 6;
    /// What must agree stands in a few places. A run that is more common is probably plain syntax.
    const OCCURRENCES: RangeInclusive<usize> = 2..=4;
    let (tree, leaves, mut moves) = (&*view.tree, view.tree.leaves(), Vec::new());
    for length in 1..=LONGEST {
        let mut places: IndexMap<Vec<&[u8]>, Vec<usize>> = IndexMap::new();
        for (start, run) in
            leaves.windows(length).enumerate().filter(|&(start, _)| is_balanced(view, start..start + length))
        {
            let starts = places.entry(run.iter().map(|&leaf| tree.text_of(leaf)).collect()).or_default();
            starts.extend(starts.last().is_none_or(|last| last + length <= start).then_some(start));
        }
        let has_word = |run: &[&[u8]]| run.iter().any(|text| text.len() > 1 && is_word_byte(text[0]));
        for (_, starts) in
            places.into_iter().filter(|(run, starts)| OCCURRENCES.contains(&starts.len()) && has_word(run))
        {
            moves.push(Move::new(
                length,
                starts.into_iter().map(|start| Edit::delete(view.span_of_leaves(start..start + length))),
            ));
        }
    }
    moves
}

/// Any two tokens that are near each other.
pub(super) fn pairs(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// About one short statement. The number of moves grows with it for every token.
    const WINDOW: usize = 8;
    let leaves = view.tree.leaves();
    // Neighbours are left to `runs`.
    let pairs =
        (0..leaves.len()).flat_map(|left| (left + 2..leaves.len().min(left + WINDOW)).map(move |right| [left, right]));
    let balanced = pairs.filter(|&[left, right]| nesting(view, left) + nesting(view, right) == 0);
    balanced.map(|pair| Move::new((), pair.map(|index| Edit::delete(view.span(leaves[index]))))).collect()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{GENERIC, check, check_in};

    #[test]
    fn short_runs_and_brackets_go() {
        check(
            "tokens",
            "return (1);",
            expect![[r#"
                (1);
                return 1;
            "#]],
        );
    }

    #[test]
    fn a_keyword_gives_way_to_a_shorter_one() {
        check(
            "tokens",
            "double a;",
            expect![[r#"
                a;
                (empty)
                int a;
            "#]],
        );
    }

    #[test]
    fn neighbours_in_a_row_of_words_go() {
        check_in(
            &GENERIC,
            "rows",
            "a b c d",
            expect![[r#"
                c d
                d
                a d
                a
                a b
            "#]],
        );
    }

    #[test]
    fn a_run_goes_wherever_it_occurs() {
        check(
            "repeats",
            "const int a; const int b;",
            expect![[r#"
                int a; int b;
                a; b;
            "#]],
        );
    }

    #[test]
    fn two_tokens_that_are_apart_go() {
        check(
            "token-pairs",
            "-1 + -2;",
            expect![[r#"
                1 + 2;
            "#]],
        );
    }

    #[test]
    fn a_run_that_occurs_once_is_no_repeat() {
        check("repeats", "const int a;", expect![""]);
    }
}
