//! Applies the rewrites of the language file.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `rewrite` | `f(1 + 2);` | `(1 + 2);`, if the file says so |
//! | `stub` | `int f() { 1; } int g() { 2; }` | `int f(); int g();`, if it is marked `early` |
//! | `unfold` | `-(1 + 2);` | `-(1) + -(2);`, if it is marked `grows` |

use std::ops::Range;

use ddset_grammar::{NodeId, Rewrite, Stretch};
use indexmap::IndexMap;

use super::deletion::chunks;
use crate::auto::forms::join;
use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;

/// What is kept stays in its place if it keeps its order, so that what is known of it still holds.
fn edits_for(view: &View, node: NodeId, result: &[Stretch]) -> Vec<Edit> {
    let span = view.span(node);
    if let [Stretch::Kept(inner)] = result {
        return Edit::hoist(&view.tree, span, inner.clone());
    }
    let (mut edits, mut from, mut pending): (Vec<Edit>, usize, Vec<&[u8]>) = (Vec::new(), span.start, Vec::new());
    let mut replace = |range: Range<usize>, parts: Vec<&[u8]>| {
        let text = join(parts);
        edits.extend((view.text(range.clone()) != text).then(|| Edit::replace(range, text)));
    };
    for stretch in result {
        match stretch {
            Stretch::New(text) => pending.push(text.as_bytes()),
            Stretch::Kept(range) if range.start < from => pending.push(view.text(range.clone())),
            Stretch::Kept(range) => {
                replace(from..range.start, std::mem::take(&mut pending));
                from = range.end;
            }
        }
    }
    replace(from..span.end, pending);
    edits
}

/// The nodes at which one result of one rewrite applies, each with its edits.
type Places = Vec<(NodeId, Vec<Edit>)>;

/// By the number of the rewrite and of its result.
fn places(view: &View, min_bytes: usize, is_wanted: fn(&Rewrite) -> bool) -> IndexMap<(usize, usize), Places> {
    let rewrites: Vec<_> = view.grammar.rewrites().iter().enumerate().filter(|(_, one)| is_wanted(one)).collect();
    let mut found: IndexMap<_, Places> = IndexMap::new();
    for node in if rewrites.is_empty() { Vec::new() } else { view.nodes(min_bytes) } {
        for &(number, rewrite) in &rewrites {
            for (rank, result) in rewrite.results(&view.tree, node).iter().enumerate() {
                let edits = edits_for(view, node, result);
                found.entry((number, rank)).or_default().extend((!edits.is_empty()).then_some((node, edits)));
            }
        }
    }
    found
}

fn keep_outermost(view: &View, places: &mut Places) {
    places.dedup_by(|(inner, _), (outer, _)| view.tree.contains(*outer, *inner));
}

/// Each rewrite in each place alone, and wherever it applies.
fn alone_and_together(view: &View, found: IndexMap<(usize, usize), Places>) -> Vec<Move> {
    /// Fewer are tried one by one at hardly more cost.
    const MIN_TOGETHER: usize = 3;
    /// One place that must stay spoils the move for all.
    const TOGETHER_SCALE: f32 = 0.3;
    /// A rewrite may save few bytes itself, but it opens the way for other moves.
    const MIN_WORTH: f32 = 3.0;
    let mut moves = Vec::new();
    for (kind, mut places) in found {
        let alone = places.iter().map(|(_, edits)| Move::new(kind, edits.iter().cloned()));
        moves.extend(alone.map(|one| Move { worth: one.worth.max(MIN_WORTH), ..one }));
        keep_outermost(view, &mut places);
        if places.len() >= MIN_TOGETHER {
            let edits = places.into_iter().flat_map(|(_, edits)| edits);
            moves.push(Move::new((kind, "together"), edits).scaled(TOGETHER_SCALE));
        }
    }
    moves
}

pub(super) fn rewrite(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    alone_and_together(view, places(view, *min_bytes, |rewrite| !rewrite.is_early))
}

pub(super) fn growing(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    alone_and_together(view, places(view, *min_bytes, |rewrite| rewrite.grows))
}

/// The places of an early rewrite are halved like the elements of a list. Those that are known to be needed stay.
pub(super) fn early(input: &PassInput) -> Vec<Move> {
    let (view, mut moves) = (input.view, Vec::new());
    for (kind, mut places) in places(view, 0, |rewrite| rewrite.is_early) {
        places.retain(|(_, edits)| !edits.iter().any(|edit| input.memory.is_needed(view, edit.range.clone())));
        keep_outermost(view, &mut places);
        let spans: Vec<Range<usize>> = places.iter().map(|(node, _)| view.span(*node)).collect();
        for chunk in chunks(input, &spans) {
            let edits = places[chunk.clone()].iter().flat_map(|(_, edits)| edits).cloned();
            moves.push(Move::new((kind, chunk.len() == 1), edits));
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{MODULAR, TAUGHT, check, check_in};

    #[test]
    fn a_rewrite_applies_in_each_place_and_in_all() {
        check_in(
            &TAUGHT,
            "rewrite",
            "f(1 + 2); g(3); return h(4, 5) + i(6);",
            expect![[r#"
            (1 + 2); g(3); return h(4, 5) + i(6);
            f(1 + 2); (3); return h(4, 5) + i(6);
            f(1 + 2); g(3); return h(4, 5) + (6);
            (1 + 2); (3); return h(4, 5) + (6);
        "#]],
        );
    }

    #[test]
    fn parts_may_change_their_order() {
        check_in(
            &TAUGHT,
            "rewrite",
            "-1 + (2); 3 + (4);",
            expect![[r#"
            2 + -1; 3 + (4);
        "#]],
        );
    }

    #[test]
    fn an_early_rewrite_applies_in_all_places_and_then_in_halves() {
        check_in(
            &MODULAR,
            "stub",
            "int f() { 1; } int g() { 2; }",
            expect![[r#"
            int f(); int g();
            int f(); int g() { 2; }
            int f() { 1; } int g();
        "#]],
        );
    }

    #[test]
    fn a_grammar_alone_has_no_rewrites() {
        check("rewrite", "f(1 + 2);", expect![""]);
    }
}
