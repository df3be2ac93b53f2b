//! For failures that need many of something: a thousand levels, or hundreds of items.
//!
//! Once all are alike, the deletions of equally many give one text, so the number is found by halving.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `uniform` | `f(12, "a", 3 + 4, …);` | `f(0, 0, 0, …);` |
//! | `uniform` | `(f((f(… 1 …))));` | `((((… 1 …))));` |
//! | `levels` | `((((… 1 …))));` | `((… 1 …));` |

use std::ops::Range;

use ddset_grammar::{Kind, NodeId, RuleId, Tree};
use indexmap::IndexMap;

use super::deletion::chunks;
use crate::auto::moves::Move;
use crate::auto::order::measure;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::structure::minimal_text;

/// Fewer are cheap enough to go through one by one.
const MANY: usize = 16;

/// What one level of a nest has before and after the next.
type Level = [Range<usize>; 2];

fn heaviest_child(tree: &Tree, node: NodeId) -> Option<NodeId> {
    tree.children(node).max_by_key(|&child| tree.span(child).len())
}

/// The levels of each deep nest, the outermost first. A node is on one path of heaviest children, so this is linear.
fn nests(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Vec<Level>> {
    let (tree, mut nests) = (&*view.tree, Vec::new());
    let nodes = view.nodes((*min_bytes).max(MANY));
    let mut is_on_a_path = vec![false; nodes.len()];
    for (index, &top) in nodes.iter().enumerate() {
        if is_on_a_path[index] {
            continue;
        }
        let mut by_rule: IndexMap<RuleId, Vec<Range<usize>>> = IndexMap::new();
        for node in std::iter::successors(Some(top), |&node| heaviest_child(tree, node)) {
            if let Ok(index) = nodes.binary_search(&node) {
                is_on_a_path[index] = true;
            }
            if let Some(rule) = tree.rule(node) {
                by_rule.entry(rule).or_default().push(tree.span(node));
            }
        }
        let Some(mut spans) = by_rule.into_values().max_by_key(Vec::len) else { continue };
        // What adds only at the end is a chain, whose links are deleted like items.
        spans.dedup_by_key(|span| span.start);
        if spans.len() > MANY {
            nests.push(spans.windows(2).map(|pair| [pair[0].start..pair[1].start, pair[1].end..pair[0].end]).collect());
        }
    }
    nests
}

/// Deletes levels of a nest, as if they were the items of a list.
pub(super) fn levels(input: &PassInput) -> Vec<Move> {
    let mut moves = Vec::new();
    for nest in nests(input) {
        let openings: Vec<Range<usize>> = nest.iter().map(|[before, _]| before.clone()).collect();
        for chunk in chunks(&PassInput { min_bytes: input.min_bytes / 2, ..*input }, &openings) {
            let (outer, inner) = (&nest[chunk.start], &nest[chunk.end - 1]);
            let sides = [outer[0].start..inner[0].end, inner[1].start..outer[1].end];
            let edits = sides.into_iter().filter(|side| !side.is_empty()).map(Edit::delete);
            moves.push(Move::new((), edits).of_size(Some(chunk.len().ilog2())));
        }
    }
    moves
}

fn replacing<'a>(view: &'a View, places: impl Iterator<Item = (Range<usize>, &'a [u8])>) -> Vec<Edit> {
    let changes = places.filter(|(range, text)| view.text(range.clone()) != *text);
    changes.map(|(range, text)| Edit::replace(range, text)).collect()
}

/// Makes all levels of a nest like its smallest, and all items of a long list minimal or like its smallest.
pub(super) fn uniform(input: &PassInput) -> Vec<Move> {
    let (view, tree, mut moves) = (input.view, &*input.view.tree, Vec::new());
    for nest in nests(input) {
        let text = |level: &Level| [view.text(level[0].clone()), view.text(level[1].clone())].concat();
        let Some(least) = nest.iter().min_by_key(|level| measure(&text(level))) else { continue };
        let sides = nest.iter().flat_map(|level| level.iter().cloned().zip(least.clone().map(|side| view.text(side))));
        moves.push(Move::new("levels", replacing(view, sides)));
    }
    for list in view.nodes(input.min_bytes.max(MANY)).into_iter().filter(|&node| tree.kind(node) == Kind::List) {
        let sequence = view.sequence(list);
        // In a list with separators, each item but the first has one before its content.
        let content = |&item: &NodeId| match tree.kind(item) {
            Kind::Item if sequence.is_separated() => tree.children(item).last().unwrap_or(item),
            _ => item,
        };
        let items: Vec<NodeId> = sequence.elements.iter().map(content).collect();
        let smallest = items.iter().min_by_key(|&&item| tree.span(item).len());
        let Some(&smallest) = smallest.filter(|_| items.len() >= MANY) else { continue };
        let minimal = minimal_text(view.grammar, tree, smallest).filter(|text| !text.is_empty());
        for (rank, text) in minimal.iter().map(String::as_bytes).chain([tree.text_of(smallest)]).enumerate() {
            let edits = replacing(view, items.iter().map(|&item| (tree.span(item), text)));
            moves.push(Move::new((tree.slot(list), rank), edits));
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::check;

    fn nest() -> String {
        format!("{}1{};", "(f(".repeat(9), "))".repeat(9))
    }

    #[test]
    fn all_levels_become_like_the_smallest() {
        check(
            "uniform",
            &nest(),
            expect![[r#"
            (((((((((((((((((f(1))))))))))))))))));
        "#]],
        );
    }

    #[test]
    fn all_items_become_minimal_or_like_the_smallest() {
        check(
            "uniform",
            &format!("f({}\"\");", "1+2,".repeat(16)),
            expect![[r#"
            f(0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0);
            f("","","","","","","","","","","","","","","","","");
        "#]],
        );
        check("uniform", "f(1+2,3+4,5);", expect![""]);
    }

    #[test]
    fn levels_go_by_halves() {
        check(
            "levels",
            &format!("{}1{};", "(".repeat(17), ")".repeat(17)),
            expect![[r#"
            (1);
            (((((((((1)))))))));
            (((((((((((((1)))))))))))));
            (((((((((((((((1)))))))))))))));
            ((((((((((((((((1))))))))))))))));
        "#]],
        );
    }
}
