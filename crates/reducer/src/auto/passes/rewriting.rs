//! Applies the rewrites of the language file.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `rewrite` | `f(1 + 2);` | `(1 + 2);`, if the file says so |

use std::ops::Range;

use ddset_grammar::{NodeId, Stretch};
use indexmap::IndexMap;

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

/// Each rewrite wherever it applies, and in each place alone.
pub(super) fn rewrite(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    /// Fewer are tried one by one at hardly more cost.
    const MIN_TOGETHER: usize = 3;
    /// One place that must stay spoils the move for all.
    const TOGETHER_SCALE: f32 = 0.3;
    /// A rewrite may save few bytes itself, but it opens the way for other moves.
    const MIN_WORTH: f32 = 3.0;
    let rewrites = view.grammar.rewrites();
    let mut found: IndexMap<(usize, usize), Vec<(NodeId, Vec<Edit>)>> = IndexMap::new();
    for node in if rewrites.is_empty() { Vec::new() } else { view.nodes(*min_bytes) } {
        for (number, rewrite) in rewrites.iter().enumerate() {
            for (rank, result) in rewrite.results(&view.tree, node).iter().enumerate() {
                let edits = edits_for(view, node, result);
                found.entry((number, rank)).or_default().extend((!edits.is_empty()).then_some((node, edits)));
            }
        }
    }
    let mut moves = Vec::new();
    for (kind, mut places) in found {
        let alone = places.iter().map(|(_, edits)| Move::new(kind, edits.iter().cloned()));
        moves.extend(alone.map(|one| Move { worth: one.worth.max(MIN_WORTH), ..one }));
        places.dedup_by(|(inner, _), (outer, _)| view.tree.contains(*outer, *inner));
        if places.len() >= MIN_TOGETHER {
            let edits = places.into_iter().flat_map(|(_, edits)| edits);
            moves.push(Move::new((kind, "together"), edits).scaled(TOGETHER_SCALE));
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{TAUGHT, check, check_in};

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
    fn a_grammar_alone_has_no_rewrites() {
        check("rewrite", "f(1 + 2);", expect![""]);
    }
}
