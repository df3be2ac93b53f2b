//! Edits at several places that only work together.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `undefine` | `int a; return a + 1;` | `return 0 + 1;` |
//! | `arguments` | `int f(int a, int b); f(1, 2);` | `int f(int b); f(2);` |
//! | `twins` | `f(1 + 2); return 1 + 2;` | `f(0 + 2); return 0 + 2;` |
//! | `join` | `int f() { 1; } int g() { 2; }` | `int f() { 1; 2; }` |
//! | `advance` | `int f(); f(); int f() { 1; }` | `int f() { 1; } f();` |

use std::ops::Range;

use ddset_grammar::{Binding, Bracket, Kind, NodeId, Occurrence};
use indexmap::{IndexMap, IndexSet};

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::references::{replacing, without_part};
use crate::auto::upkeep::stand_ins;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::structure::{minimal_text, weight};

/// Replaces a use, with the brackets that follow it, by the shortest text without names that fits there.
fn neutralizing(view: &View, used: &Occurrence) -> Option<Edit> {
    /// Further up, the node is far more than the use.
    const MAX_CLIMB: usize = 8;
    let (tree, mut last) = (&*view.tree, view.leaves_before(used.range.start));
    while let Some(close) = view.closing(last + 1).filter(|_| view.opens(last + 1) != Some(Bracket::Body)) {
        last = close;
    }
    let end = tree.span(tree.leaves()[last]).end;
    let mut around = tree
        .ancestors(used.leaf)
        .take(MAX_CLIMB)
        .filter(|&node| tree.span(node).end >= end && tree.rule(node).is_some());
    around.find_map(|node| {
        let text = minimal_text(view.grammar, tree, node).filter(|text| !view.has_name(text))?;
        Some(Edit::replace(tree.span(node), text))
    })
}

/// These elements, with those that use what they are known to define, and so on.
fn with_dependents(view: &View, elements: impl Iterator<Item = NodeId>) -> IndexSet<NodeId> {
    /// Beyond so many, little of the text would be left, and the search would be quadratic.
    const MAX_ELEMENTS: usize = 64;
    let (names, mut going, mut next) = (&view.names, elements.collect::<IndexSet<_>>(), 0);
    while let Some(&element) = going.get_index(next).filter(|_| going.len() <= MAX_ELEMENTS) {
        let defined = names.defined_in(view.span(element));
        for binding in defined.filter(|binding| binding.is_certain() && binding.redefinitions.is_empty()) {
            let outside = names.uses(binding).filter(|used| !view.tree.contains(element, used.leaf));
            going.extend(outside.filter_map(|used| view.elements_around(used.leaf).next()));
        }
        next += 1;
    }
    going
}

/// Deletes a definition, and makes each use a constant or deletes an element around it.
pub(super) fn undefine(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// A reference in quotes is often a part that its element must have, so the element around that is tried too.
    const QUOTED_LEVELS: usize = 2;
    /// Deleting what is around a use loses more than making it a constant.
    const DELETING_SCALE: f32 = 0.5;
    let (names, mut moves) = (&view.names, Vec::new());
    for binding in view.used_bindings() {
        let definition = names.definition(binding);
        let Some(owners) = view.owners(binding) else { continue };
        let uses = names.uses(binding).filter(|used| !view.is_inside(&owners, used));
        let constants: Option<Vec<Edit>> = uses.clone().map(|used| neutralizing(view, used)).collect();
        let edits = view.deleting(owners.iter().copied()).zip(constants).map(|(owner, uses)| [owner, uses].concat());
        moves.extend(edits.map(|edits| Move::new((definition.context, "constant"), edits)));
        for (rank, text) in stand_ins(view, binding).iter().enumerate() {
            let repairs = replacing(view, binding, uses.clone(), text.as_bytes());
            let edits = view.deleting(owners.iter().copied()).map(|owner| owner.into_iter().chain(repairs));
            moves.extend(edits.map(|edits| Move::new((definition.context, "stand-in", rank), edits)));
        }
        let levels = if view.span(definition.leaf) == definition.range { 1 } else { QUOTED_LEVELS };
        for level in 0..levels {
            let around: Option<Vec<NodeId>> =
                uses.clone().map(|used| view.elements_around(used.leaf).nth(level)).collect();
            let owners = owners.iter().filter_map(|&owner| view.elements_around(owner).nth(level));
            let edits =
                around.and_then(|around| view.deleting(with_dependents(view, around.into_iter().chain(owners))));
            moves.extend(edits.map(|edits| Move::new((definition.context, level), edits).scaled(DELETING_SCALE)));
        }
    }
    moves
}

/// The occurrences of each binding that is certain, and the others of each spelling, if there are several.
fn namesakes(view: &View) -> Vec<Vec<usize>> {
    let (names, mut groups) = (&view.names, IndexMap::<_, Vec<usize>>::new());
    for &index in names.by_name.iter().flatten() {
        let Occurrence { name, binding, .. } = names.occurrences[index];
        groups.entry((name, names.bindings[binding].is_certain().then_some(binding))).or_default().push(index);
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}

/// Deletes the same thing beside each occurrence of a name: a parameter and its arguments, a column and its values,
/// a dimension of an array, or the sign before it.
pub(super) fn arguments(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// The leaves that may stand before a row: a comma or one word.
    const MAX_GAP: usize = 1;
    /// Arrays rarely have more dimensions.
    const MAX_BRACKETS: usize = 3;
    let (tree, leaves, mut moves) = (&*view.tree, view.tree.leaves(), Vec::new());
    for group in namesakes(view) {
        let at: Vec<usize> =
            group.iter().map(|&one| view.leaves_before(view.names.occurrences[one].range.start)).collect();
        // A row may follow the name, another bracket, a comma or one word.
        let brackets_after = |name: usize, gap: usize| {
            let next =
                move |after: usize| (after + 1..=after + 1 + gap).find_map(|open| Some((open, view.closing(open)?)));
            std::iter::successors(next(name), move |&(_, close)| next(close))
        };
        for gap in 0..=MAX_GAP {
            let opens =
                at.iter().flat_map(|&name| brackets_after(name, gap).take(if gap == 0 { 1 } else { usize::MAX }));
            let rows: Vec<Vec<Range<usize>>> = opens.filter_map(|(open, _)| view.arguments(open)).collect();
            let width = rows.first().filter(|_| rows.len() > 1).map_or(0, Vec::len);
            let rows = rows.iter().filter(|row| gap == 0 || row.len() == width);
            moves.extend(
                (0..width).map(|index| Move::new(gap, rows.clone().filter_map(|row| without_part(view, row, index)))),
            );
        }
        for nth in 0..MAX_BRACKETS {
            let brackets = at.iter().filter_map(|&name| brackets_after(name, 0).nth(nth));
            let edits: Vec<Edit> = brackets
                .filter(|&(open, _)| view.opens(open) != Some(Bracket::Body))
                .map(|(open, close)| Edit::delete(view.span_of_leaves(open..close + 1)))
                .collect();
            moves.extend((edits.len() > 1).then(|| Move::new("bracket", edits)));
        }
        let mut signs: IndexMap<&[u8], Vec<Edit>> = IndexMap::new();
        for before in at.iter().filter_map(|name| name.checked_sub(1)).map(|before| leaves[before]) {
            signs.entry(tree.text_of(before)).or_default().push(Edit::delete(tree.span(before)));
        }
        moves.extend(signs.into_values().filter(|edits| edits.len() > 1).map(|edits| Move::new("sign", edits)));
    }
    moves
}

/// Does the same to all nodes that have the same text.
pub(super) fn twins(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// Larger nodes are rarely equal, and hashing all their texts would be quadratic.
    const MAX_TOKENS: usize = 24;
    let (tree, mut moves) = (&*view.tree, Vec::new());
    let mut groups: IndexMap<(&[u8], bool), Vec<NodeId>> = IndexMap::new();
    for top in view.tops(0).filter(|&top| weight(tree, top) <= MAX_TOKENS && !tree.text_of(top).trim_ascii().is_empty())
    {
        groups.entry((tree.text_of(top), view.list_of(top).is_some())).or_default().push(top);
    }
    for ((_, are_elements), group) in groups.into_iter().filter(|(_, group)| group.len() > 1) {
        let shortest = |&top: &NodeId| {
            let text =
                view.chain(top).find_map(|node| tree.rule(node).and_then(|_| minimal_text(view.grammar, tree, node)));
            Some(Edit::replace(tree.span(top), text.filter(|text| !view.has_name(text))?))
        };
        let edits = if are_elements { view.deleting(group) } else { group.iter().map(shortest).collect() };
        moves.extend(edits.map(|edits| Move::new(are_elements, edits)));
    }
    moves
}

/// Makes one of two neighbours, such as two functions, by cutting from a list in the first to its like in the second.
pub(super) fn join(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let (tree, mut moves) = (&*view.tree, Vec::new());
    let lists_in = |item: NodeId| {
        let mut lists = Vec::new();
        tree.walk(item, |node| {
            let is_list = tree.kind(node) == Kind::List
                && tree.slot(node).and_then(|slot| view.grammar.repetition(slot)).is_some_and(|(.., most)| most > 1);
            let is_inner = is_list && tree.span(node) != tree.span(item);
            lists.extend(is_inner.then_some(node));
            !is_inner
        });
        lists
    };
    for list in view.nodes(0).into_iter().filter(|&node| tree.kind(node) == Kind::List) {
        let items: Vec<NodeId> =
            tree.children(list).filter(|&item| !tree.text_of(item).trim_ascii().is_empty()).collect();
        for pair in items.windows(2) {
            let Some(left) = lists_in(pair[0]).pop() else { continue };
            let right = lists_in(pair[1]).into_iter().rfind(|&right| tree.slot(right) == tree.slot(left));
            let from = tree.span(left).end;
            moves.extend(right.map(|right| {
                let start = tree.span(right).start;
                let gap = tree.text()[..start].trim_ascii_end().len().max(from)..start;
                let spacing = view.text(gap);
                let spacing = if view.text(0..from).ends_with(b"\n") {
                    spacing.rsplit(|&byte| byte == b'\n').next().unwrap_or(spacing)
                } else {
                    spacing
                };
                Move::new(tree.slot(left), [Edit::replace(from..start, spacing)])
            }));
        }
    }
    moves
}

/// Puts a later definition in the place of an earlier one, as a function in that of its prototype.
pub(super) fn advance(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let (names, mut moves) = (&view.names, Vec::new());
    let definitions: Vec<usize> = names.bindings.iter().flat_map(Binding::definitions).collect();
    for pair in definitions.windows(2) {
        let [early, late] = [&names.occurrences[pair[0]], &names.occurrences[pair[1]]];
        let owners = view.owner(early).zip(view.owner(late));
        let is_pair = |&(first, second): &(NodeId, NodeId)| {
            first != second && view.tree.parent(first) == view.tree.parent(second)
        };
        let Some((first, second)) = owners.filter(is_pair).filter(|_| early.name == late.name) else { continue };
        let moved = Edit::replace(view.span(first), view.tree.text_of(second));
        moves.extend(view.deleting([second]).map(|deletion| Move::new((), deletion.into_iter().chain([moved]))));
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::check;

    #[test]
    fn a_definition_goes_with_its_uses() {
        check(
            "undefine",
            "int a; return a + 1;",
            expect![[r#"
                return 0 + 1;
                (empty)
            "#]],
        );
    }

    #[test]
    fn a_parameter_goes_with_its_arguments() {
        check(
            "arguments",
            "int f(int a, int b); f(1, 2);",
            expect![[r#"
                int f(int b); f(2);
                int f(int a); f(1);
                int f; f;
            "#]],
        );
    }

    #[test]
    fn equal_nodes_change_together() {
        check(
            "twins",
            "f(1 + 2); return 1 + 2;",
            expect![[r#"
                f(0 + 2); return 0 + 2;
                f(1 + 0); return 1 + 0;
            "#]],
        );
    }

    #[test]
    fn neighbours_become_one() {
        check(
            "join",
            "int f() { 1; } int g() { 2; }",
            expect![[r#"
                int f() { 1; 2; }
            "#]],
        );
    }

    #[test]
    fn a_function_replaces_its_prototype() {
        check(
            "advance",
            "int f(); f(); int f() { 1; }",
            expect![[r#"
                int f() { 1; } f();
            "#]],
        );
    }

    #[test]
    fn an_unused_definition_is_left_to_deletion() {
        check("undefine", "int a; 1;", expect![""]);
    }

    #[test]
    fn different_names_do_not_advance() {
        check("advance", "int f(); int g() { 1; }", expect![""]);
    }
}
