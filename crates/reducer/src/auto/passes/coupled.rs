//! Edits at several places that only work together.

use std::ops::Range;

use ddset_grammar::{Kind, NodeId};
use indexmap::IndexMap;

use crate::auto::moves::Move;
use crate::auto::names::Occurrence;
use crate::auto::scope::Scope;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::structure::{minimal_text, weight};

/// Replaces a use, with the brackets that follow it, by the shortest text without names that fits there.
fn neutralizing(view: &View, used: &Occurrence) -> Option<Edit> {
    let (tree, mut last) = (&*view.tree, view.leaves_before(used.range.start));
    while let Some(close) = view.closing(last + 1).filter(|_| tree.text_of(tree.leaves()[last + 1]) != b"{") {
        last = close;
    }
    let end = tree.span(tree.leaves()[last]).end;
    let mut around =
        tree.ancestors(used.leaf).take(8).filter(|&node| tree.span(node).end >= end && tree.rule(node).is_some());
    around.find_map(|node| {
        let text = minimal_text(view.grammar, tree, node).filter(|text| !view.has_name(text))?;
        Some(Edit::replace(tree.span(node), text))
    })
}

/// Deletes a definition, and makes each use a constant or deletes an element around it.
pub(super) fn undefine(Scope { view, .. }: &Scope) -> Vec<Move> {
    let (names, mut moves) = (&view.names, Vec::new());
    for binding in names.bindings.iter().filter(|binding| !binding.uses.is_empty()) {
        let definition = names.definition(binding);
        let Some(owner) = view.elements_around(definition.leaf).next() else { continue };
        let uses = names.uses(binding).filter(|used| !view.tree.contains(owner, used.leaf));
        let constants: Option<Vec<Edit>> = uses.clone().map(|used| neutralizing(view, used)).collect();
        let edits = view.deleting([owner]).zip(constants).map(|(owner, uses)| [owner, uses].concat());
        moves.extend(edits.map(|edits| Move::new((definition.context, "constant"), edits)));
        // A reference in quotes is often a part that its element must have.
        let levels = if view.span(definition.leaf) == definition.range { 1 } else { 2 };
        for level in 0..levels {
            let around: Option<Vec<NodeId>> =
                uses.clone().map(|used| view.elements_around(used.leaf).nth(level)).collect();
            let owner = view.elements_around(definition.leaf).nth(level);
            let edits = around.and_then(|around| view.deleting(around.into_iter().chain(owner)));
            moves.extend(edits.map(|edits| Move::new((definition.context, level), edits).scaled(0.5)));
        }
    }
    moves
}

/// Deletes a part of a bracket, with a comma beside it.
fn without_part(view: &View, parts: &[Range<usize>], index: usize) -> Option<Edit> {
    let part = parts.get(index)?;
    Some(Edit::delete(match parts.get(index + 1) {
        Some(next) => view.span_of_leaves(part.clone()).start..view.span_of_leaves(next.clone()).start,
        None => view.span_of_leaves(part.start - usize::from(index > 0)..part.end),
    }))
}

/// Deletes the same thing beside each occurrence of a name: a parameter and its arguments, a column and its values,
/// a dimension of an array, or the sign before it.
pub(super) fn arguments(Scope { view, .. }: &Scope) -> Vec<Move> {
    let (tree, leaves, mut moves) = (&*view.tree, view.tree.leaves(), Vec::new());
    for name in (0..view.names.by_name.len()).filter(|&name| view.names.by_name[name].len() > 1) {
        let at: Vec<usize> = view.names.of_name(name).map(|one| view.leaves_before(one.range.start)).collect();
        // A row may follow the name, another bracket, a comma or one word.
        let brackets_after = |name: usize, gap: usize| {
            let next =
                move |after: usize| (after + 1..=after + 1 + gap).find_map(|open| Some((open, view.closing(open)?)));
            std::iter::successors(next(name), move |&(_, close)| next(close))
        };
        for gap in 0..2 {
            let opens =
                at.iter().flat_map(|&name| brackets_after(name, gap).take(if gap == 0 { 1 } else { usize::MAX }));
            let rows: Vec<Vec<Range<usize>>> = opens.filter_map(|(open, _)| view.arguments(open)).collect();
            let width = rows.first().filter(|_| rows.len() > 1).map_or(0, Vec::len);
            let rows = rows.iter().filter(|row| gap == 0 || row.len() == width);
            moves.extend(
                (0..width).map(|index| Move::new(gap, rows.clone().filter_map(|row| without_part(view, row, index)))),
            );
        }
        for nth in 0..3 {
            let brackets = at.iter().filter_map(|&name| brackets_after(name, 0).nth(nth));
            let edits: Vec<Edit> = brackets
                .filter(|&(open, _)| tree.text_of(leaves[open]) != b"{")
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
pub(super) fn twins(Scope { view, .. }: &Scope) -> Vec<Move> {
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
pub(super) fn join(Scope { view, .. }: &Scope) -> Vec<Move> {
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
pub(super) fn advance(Scope { view, .. }: &Scope) -> Vec<Move> {
    let (names, mut moves) = (&view.names, Vec::new());
    for pair in names.bindings.windows(2) {
        let [early, late] = [names.definition(&pair[0]), names.definition(&pair[1])];
        let owners = view.elements_around(early.leaf).next().zip(view.elements_around(late.leaf).next());
        let is_pair = |&(first, second): &(NodeId, NodeId)| {
            first != second && view.tree.parent(first) == view.tree.parent(second)
        };
        let Some((first, second)) = owners.filter(is_pair).filter(|_| early.name == late.name) else { continue };
        let moved = Edit::replace(view.span(first), view.tree.text_of(second));
        moves.extend(view.deleting([second]).map(|deletion| Move::new((), deletion.into_iter().chain([moved]))));
    }
    moves
}
