//! Deletes the same cells from all rows of a table.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `columns` | `f(1, 2); g(3, 4);` | `f(2); g(4);` |

use std::ops::Range;

use ddset_grammar::{Kind, NodeId};
use indexmap::IndexMap;

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;

/// The leaves of a row besides its cells: a word, brackets, and what ends it.
const MAX_FRAME_LEAVES: usize = 4;
/// The most cells that all moves for one table may edit together. A wider table first loses halves and quarters.
const MAX_EDITS: usize = 1 << 18;

/// The cells of `cell (separator cell)*`, of which any may be empty.
fn cells(view: &View, list: NodeId) -> Option<Vec<Range<usize>>> {
    let tree = &*view.tree;
    let head = tree.children(tree.parent(list)?).take_while(|&sibling| sibling != list).last()?;
    let cell = |item: NodeId| {
        let (first, last) = (tree.children(item).next()?, tree.children(item).last()?);
        (first != last && tree.rule(last).is_some() && tree.rule(last) == tree.rule(head)).then(|| tree.span(last))
    };
    std::iter::once(Some(tree.span(head))).chain(tree.children(list).map(cell)).collect()
}

/// Deletes some cells of a row with their separators, unless none would be left.
fn without(row: &[Range<usize>], going: Range<usize>) -> Option<Edit> {
    let range = match (row.get(going.start)?, row.get(going.end)) {
        (first, Some(next)) => first.start..next.start,
        (_, None) => row[going.start.checked_sub(1)?].end..row.last()?.end,
    };
    Some(Edit::exact(range, ""))
}

pub(super) fn columns(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    let (tree, mut moves) = (&*view.tree, Vec::new());
    let mut tables: IndexMap<_, Vec<Vec<Range<usize>>>> = IndexMap::new();
    for table in view.nodes(*min_bytes).into_iter().filter(|&node| tree.kind(node) == Kind::List) {
        for &element in &view.sequence(table).elements {
            let leaves = tree.leaves_in(tree.span(element)).len();
            let is_wide = |node: NodeId| tree.leaves_in(tree.span(node)).len() + MAX_FRAME_LEAVES >= leaves;
            let widest = |&node: &NodeId| tree.children(node).find(|&child| is_wide(child) && tree.size(child) > 1);
            let spine = std::iter::successors(Some(element), widest);
            let lists = spine.flat_map(|node| tree.children(node)).filter(|&node| tree.kind(node) == Kind::List);
            let row = lists.filter_map(|list| Some((tree.slot(list), cells(view, list)?))).find(|(_, row)| {
                tree.leaves_in(row[0].start..row[row.len() - 1].end).len() + MAX_FRAME_LEAVES >= leaves
            });
            row.into_iter().for_each(|(slot, row)| tables.entry((table, slot)).or_default().push(row));
        }
    }
    for ((table, slot), rows) in tables {
        let width = rows[0].len();
        let regular = rows.iter().filter(|row| row.len() == width).count();
        if rows.len() < 2 || 2 * regular <= view.sequence(table).elements.len() {
            continue;
        }
        let counts = (1..).map(|level| 1 << level).take_while(|&parts| parts < 2 * width);
        for parts in counts.take_while(|&parts| parts == 2 || parts * rows.len() <= MAX_EDITS) {
            for going in (0..parts).map(|part| part * width / parts..(part + 1) * width / parts) {
                let edits = rows.iter().filter(|_| !going.is_empty()).filter_map(|row| without(row, going.clone()));
                moves.push(Move::new((slot, going.len() == 1), edits));
            }
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::check;

    #[test]
    fn a_column_goes_from_every_row() {
        check(
            "columns",
            "f(1, 2, 3); g(4, 5, 6); h(7, 8);",
            expect![[r#"
            f(2, 3); g(5, 6); h(8);
            f(1); g(4); h(7);
            f(1, 3); g(4, 6); h(7);
            f(1, 2); g(4, 5); h(7, 8);
        "#]],
        );
    }

    #[test]
    fn a_few_rows_among_other_things_are_no_table() {
        check("columns", "f(1, 2); g(3, 4); 5; 6;", expect![""]);
    }
}
