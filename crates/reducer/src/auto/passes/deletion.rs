//! Deletes elements of lists, singly and in bulk.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `comments` | `/*a*/ 1; /*b*/ 2;` | `1; 2;` |
//! | `delete` | `f(1, 2);` | `f(2);` |
//! | `delete-unused` | `int f() { int a; int b; int c; } a;` | `int f() { int a; } a;` |
//! | `delete-alike` | `int a; 1; int b; int c; 2; int d;` | `1; 2;` |

use std::ops::Range;

use ddset_grammar::{Bracket, Kind, NodeId};
use indexmap::IndexMap;

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::structure::Chain;

/// Halves a row of spans again and again. The cuts follow the origins, so they stay put as the text shrinks.
pub(super) fn chunks(PassInput { view, min_bytes, .. }: &PassInput, spans: &[Range<usize>]) -> Vec<Range<usize>> {
    /// A chunk must lack one part in so many of the last one around it, or it would only be refused again.
    const NEW_PARTS: usize = 4;
    let origin = |span: &Range<usize>| view.origins.at(span.start);
    let (mut found, mut pending) = (Vec::new(), vec![(0..spans.len(), usize::MAX)]);
    while let Some((chunk, whole)) = pending.pop() {
        let [first, .., last] = &spans[chunk.clone()] else {
            found.extend(Some(chunk).filter(|one| !one.is_empty() && spans[one.start].len() >= *min_bytes));
            continue;
        };
        if last.end - first.start < *min_bytes {
            continue;
        }
        let is_new = chunk.len() <= whole - whole / NEW_PARTS;
        found.extend(is_new.then(|| chunk.clone()));
        let bit = (origin(first) ^ origin(last)).max(1).ilog2();
        let half = spans[chunk.clone()].partition_point(|span| origin(span) >> bit < origin(last) >> bit);
        let (cut, whole) = (chunk.start + half.clamp(1, chunk.len() - 1), if is_new { chunk.len() } else { whole });
        pending.extend([(cut..chunk.end, whole), (chunk.start..cut, whole)]);
    }
    found
}

/// In a long list, needed elements may be so dense that only short chunks can go. So each length has odds of its own,
/// and the long ones are given up before all of them have been refused.
fn size_class(chunk: &Range<usize>, elements: usize) -> Option<u32> {
    const LONG_LIST: usize = 256;
    (elements >= LONG_LIST).then(|| chunk.len().ilog2())
}

/// Each list's elements, with the chunks of them that are worth trying.
fn chunked_lists<'a>(input: &'a PassInput) -> impl Iterator<Item = (NodeId, Vec<NodeId>, Vec<Range<usize>>)> + 'a {
    let (view, tree) = (input.view, &input.view.tree);
    // A list may be shorter than its head.
    let lists = view
        .nodes(input.min_bytes)
        .into_iter()
        .flat_map(|node| tree.children(node))
        .filter(|&node| tree.kind(node) == Kind::List);
    lists.map(move |list| {
        let is_line_break = |text: &[u8]| text.trim_ascii_start().is_empty() && text.contains(&b'\n');
        let mut elements = view.sequence(list).elements.clone();
        elements.retain(|&element| view.plan.is_for_pattern || !is_line_break(tree.text_of(element)));
        let chunks = chunks(input, &elements.iter().map(|&element| tree.span(element)).collect::<Vec<_>>());
        (list, elements, chunks)
    })
}

/// The edits that delete some elements of a list, if it may get that short.
fn without(view: &View, list: NodeId, elements: &[NodeId]) -> Option<Vec<Edit>> {
    let sequence = view.sequence(list);
    let indices: Vec<usize> =
        elements.iter().filter_map(|element| sequence.elements.binary_search(element).ok()).collect();
    sequence.delete(&view.blank, &indices)
}

fn hull(view: &View, elements: &[NodeId]) -> Range<usize> {
    view.span(elements[0]).start..view.span(elements[elements.len() - 1]).end
}

pub(super) fn comments(input: &PassInput) -> Vec<Move> {
    let comments = input.view.tree.comments();
    chunks(input, comments)
        .into_iter()
        .map(|chunk| Move::new((), comments[chunk].iter().cloned().map(Edit::delete)))
        .collect()
}

pub(super) fn elements(input: &PassInput) -> Vec<Move> {
    /// Hoisting takes a shorter chain apart in a few runs.
    const MIN_LINKS: usize = 5;
    let (view, tree, mut moves) = (input.view, &input.view.tree, Vec::new());
    for (list, elements, chunks) in chunked_lists(input) {
        let all = view.sequence(list);
        for chunk in chunks {
            // With the line breaks between them.
            let [from, to] =
                [chunk.start, chunk.end - 1].map(|at| all.elements.partition_point(|&known| known < elements[at]));
            let edits = all.delete(&view.blank, &(from..=to).collect::<Vec<_>>());
            let kind = (tree.slot(list), chunk.len() == 1);
            moves.extend(edits.map(|edits| Move::new(kind, edits).of_size(size_class(&chunk, elements.len()))));
        }
    }
    for node in view.nodes(input.min_bytes) {
        moves.extend((tree.kind(node) == Kind::Unparsed).then(|| Move::new((), [Edit::delete(tree.span(node))])));
        let is_top = tree.parent(node).is_none_or(|parent| tree.rule(parent) != tree.rule(node));
        let Some(chain) =
            is_top.then(|| Chain::of(tree, node)).flatten().filter(|chain| chain.links.len() >= MIN_LINKS)
        else {
            continue;
        };
        let links: Vec<Range<usize>> = chain.links.into_iter().map(|link| link.range).collect();
        let runs = chunks(input, &links).into_iter().filter(|chunk| chunk.len() > 1);
        moves.extend(runs.map(|chunk| {
            Move::new(tree.rule(node), [Edit::delete(links[chunk.start].start..links[chunk.end - 1].end)])
        }));
    }
    moves
}

/// Of each chunk, the elements that are not known to be needed, and that define nothing for what stays.
pub(super) fn unused(input: &PassInput) -> Vec<Move> {
    /// One element, or a whole chunk, is a plain deletion.
    const MIN_GOING: usize = 2;
    /// Enough for a prototype and its function. A name with many more would make the search quadratic.
    const MAX_DEFINITIONS: usize = 4;
    let (view, names, mut moves) = (input.view, &input.view.names, Vec::new());
    for (list, elements, chunks) in chunked_lists(input) {
        let is_needed: Vec<bool> = match chunks.iter().any(|chunk| chunk.len() > MIN_GOING) {
            true => elements.iter().map(|&element| input.memory.is_needed(view, view.span(element))).collect(),
            false => continue,
        };
        for chunk in chunks.into_iter().filter(|chunk| chunk.len() > MIN_GOING) {
            let size = size_class(&chunk, elements.len());
            let (elements, is_needed) = (&elements[chunk.clone()], &is_needed[chunk]);
            let (range, mut stays) = (hull(view, elements), vec![false; elements.len()]);
            let index_at = |offset: usize| elements.partition_point(|&element| view.span(element).end <= offset);
            let exported = names
                .defined_in(range.clone())
                .filter(|binding| names.uses(binding).rev().any(|used| !range.contains(&used.range.start)));
            let mut pending: Vec<usize> =
                exported.map(|binding| index_at(names.definition(binding).range.start)).collect();
            pending.extend((0..elements.len()).filter(|&index| is_needed[index]));
            while let Some(index) = pending.pop() {
                if !std::mem::replace(&mut stays[index], true) {
                    let mentioned = names.occurrences[names.within(view.span(elements[index]))].iter();
                    let definitions =
                        mentioned.flat_map(|used| names.bindings[used.binding].definitions().take(MAX_DEFINITIONS));
                    let definitions = definitions.map(|definition| names.occurrences[definition].range.start);
                    pending.extend(definitions.filter(|offset| range.contains(offset)).map(index_at));
                }
            }
            let going: Vec<NodeId> =
                elements.iter().zip(stays).filter(|(_, stays)| !stays).map(|(&element, _)| element).collect();
            if (MIN_GOING..elements.len()).contains(&going.len()) {
                let edits = without(view, list, &going);
                moves.extend(edits.map(|edits| Move::new(view.tree.slot(list), edits).of_size(size)));
            }
        }
    }
    moves
}

/// All elements, anywhere, that have the same place in the grammar and start with the same word.
pub(super) fn alike(input: &PassInput) -> Vec<Move> {
    /// Looking at elements this much smaller than `min_bytes` finds the large groups, and stays cheap.
    const FINENESS: usize = 1024;
    /// The word may follow a separator or the bracket of a tag.
    const OPENING_LEAVES: usize = 2;
    /// Deleting fewer one by one costs hardly more.
    const MIN_GROUP: usize = 4;
    let (view, tree) = (input.view, &input.view.tree);
    let is_mark = |text: &[u8]| {
        text == view.marks().separator.as_bytes() || matches!(view.marks().opened_by(text), Some((Bracket::Angle, _)))
    };
    let mut groups: IndexMap<_, Vec<NodeId>> = IndexMap::new();
    for element in view.nodes(input.min_bytes / FINENESS) {
        let Some(list) = view.list_of(element) else { continue };
        let opening = tree.leaves_in(tree.span(element)).iter().take(OPENING_LEAVES).map(|&leaf| tree.text_of(leaf));
        let word = opening.into_iter().find(|text| !is_mark(text));
        groups.entry((tree.slot(list), word)).or_default().push(element);
    }
    let is_large = |group: &[NodeId]| {
        group.len() >= MIN_GROUP
            && group.iter().map(|&element| tree.span(element).len()).sum::<usize>() >= input.min_bytes
    };
    let groups = groups
        .into_iter()
        .filter(|((_, word), group)| is_large(group) && word.is_some_and(|word| !word.trim_ascii().is_empty()));
    groups.filter_map(|(kind, group)| Some(Move::new(kind, view.deleting(group)?))).collect()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::check;

    #[test]
    fn comments_go_together_and_alone() {
        check(
            "comments",
            "/*a*/ 1; /*b*/ 2;",
            expect![[r#"
                1; 2;
                1; /*b*/ 2;
                /*a*/ 1; 2;
            "#]],
        );
    }

    #[test]
    fn elements_go_in_halves_and_alone() {
        check(
            "delete",
            "1; 2; 3; 4;",
            expect![[r#"
                (empty)
                4;
                3; 4;
                2; 3; 4;
                1; 3; 4;
                1; 2; 4;
                1; 2; 3;
            "#]],
        );
    }

    #[test]
    fn an_element_takes_its_comma_with_it() {
        check(
            "delete",
            "f(1, 2);",
            expect![[r#"
                (empty)
                f();
                f(2);
                f(1);
            "#]],
        );
    }

    #[test]
    fn a_definition_stays_for_a_use_outside_the_chunk() {
        check(
            "delete-unused",
            "int f() { int a; int b; int c; } a;",
            expect![[r#"
                int f() { int a; } a;
            "#]],
        );
    }

    #[test]
    fn elements_that_start_alike_go_together() {
        check(
            "delete-alike",
            "int a; 1; int b; int c; 2; int d;",
            expect![[r#"
                1; 2;
            "#]],
        );
    }

    #[test]
    fn three_alike_are_too_few() {
        check("delete-alike", "int a; 1; int b; int c;", expect![""]);
    }

    #[test]
    fn a_string_is_no_comment() {
        check("comments", r#""/*a*/";"#, expect![""]);
    }
}
