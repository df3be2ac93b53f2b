//! Deletes elements of lists, singly and in bulk.

use std::ops::Range;

use ddset_grammar::{Kind, NodeId};
use indexmap::IndexMap;

use crate::auto::moves::Move;
use crate::auto::scope::Scope;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::structure::Chain;

/// Halves a row of spans again and again. The cuts follow the origins, so they stay put as the text shrinks.
fn chunks(Scope { view, floor, .. }: &Scope, spans: &[Range<usize>]) -> Vec<Range<usize>> {
    let origin = |span: &Range<usize>| view.origins.at(span.start);
    let (mut found, mut pending) = (Vec::new(), vec![(0..spans.len(), usize::MAX)]);
    while let Some((chunk, whole)) = pending.pop() {
        let [first, .., last] = &spans[chunk.clone()] else {
            found.extend(Some(chunk).filter(|one| !one.is_empty() && spans[one.start].len() >= *floor));
            continue;
        };
        if last.end - first.start < *floor {
            continue;
        }
        // A chunk that is most of a larger one would only fail again.
        let is_new = chunk.len() <= whole - whole / 4;
        found.extend(is_new.then(|| chunk.clone()));
        let bit = (origin(first) ^ origin(last)).max(1).ilog2();
        let half = spans[chunk.clone()].partition_point(|span| origin(span) >> bit < origin(last) >> bit);
        let (cut, whole) = (chunk.start + half.clamp(1, chunk.len() - 1), if is_new { chunk.len() } else { whole });
        pending.extend([(cut..chunk.end, whole), (chunk.start..cut, whole)]);
    }
    found
}

/// Each list's elements, with the chunks of them that are worth trying.
fn chunked_lists<'a>(scope: &'a Scope) -> impl Iterator<Item = (NodeId, Vec<NodeId>, Vec<Range<usize>>)> + 'a {
    let (view, tree) = (scope.view, &scope.view.tree);
    // A list may be shorter than its head.
    let lists = view
        .nodes(scope.floor)
        .into_iter()
        .flat_map(|node| tree.children(node))
        .filter(|&node| tree.kind(node) == Kind::List);
    lists.map(move |list| {
        let is_line_break = |text: &[u8]| text.trim_ascii_start().is_empty() && text.contains(&b'\n');
        let mut elements = view.sequence(list).elements.clone();
        elements.retain(|&element| view.plan.is_for_pattern || !is_line_break(tree.text_of(element)));
        let chunks = chunks(scope, &elements.iter().map(|&element| tree.span(element)).collect::<Vec<_>>());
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

pub(super) fn comments(scope: &Scope) -> Vec<Move> {
    let comments = scope.view.tree.comments();
    chunks(scope, comments)
        .into_iter()
        .map(|chunk| Move::new((), comments[chunk].iter().cloned().map(Edit::delete)))
        .collect()
}

pub(super) fn elements(scope: &Scope) -> Vec<Move> {
    let (view, tree, mut moves) = (scope.view, &scope.view.tree, Vec::new());
    for (list, elements, chunks) in chunked_lists(scope) {
        let all = view.sequence(list);
        for chunk in chunks {
            // With the line breaks between them.
            let [from, to] =
                [chunk.start, chunk.end - 1].map(|at| all.elements.partition_point(|&known| known < elements[at]));
            let edits = all.delete(&view.blank, &(from..=to).collect::<Vec<_>>());
            moves.extend(edits.map(|edits| Move::new((tree.slot(list), chunk.len() == 1), edits)));
        }
    }
    for node in view.nodes(scope.floor) {
        moves.extend((tree.kind(node) == Kind::Unparsed).then(|| Move::new((), [Edit::delete(tree.span(node))])));
        let is_top = tree.parent(node).is_none_or(|parent| tree.rule(parent) != tree.rule(node));
        let Some(chain) = is_top.then(|| Chain::of(tree, node)).flatten().filter(|chain| chain.links.len() > 4) else {
            continue;
        };
        let links: Vec<Range<usize>> = chain.links.into_iter().map(|link| link.range).collect();
        let runs = chunks(scope, &links).into_iter().filter(|chunk| chunk.len() > 1);
        moves.extend(runs.map(|chunk| {
            Move::new(tree.rule(node), [Edit::delete(links[chunk.start].start..links[chunk.end - 1].end)])
        }));
    }
    moves
}

/// Of each chunk, the elements that are not known to be needed, and that define nothing for what stays.
pub(super) fn unused(scope: &Scope) -> Vec<Move> {
    let (view, names, mut moves) = (scope.view, &scope.view.names, Vec::new());
    for (list, elements, chunks) in chunked_lists(scope) {
        let is_needed: Vec<bool> = match chunks.iter().any(|chunk| chunk.len() > 2) {
            true => elements.iter().map(|&element| scope.memory.is_needed(view, view.span(element))).collect(),
            false => continue,
        };
        for chunk in chunks.into_iter().filter(|chunk| chunk.len() > 2) {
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
                    let definitions = mentioned.map(|used| names.definition(&names.bindings[used.binding]).range.start);
                    pending.extend(definitions.filter(|offset| range.contains(offset)).map(index_at));
                }
            }
            let going: Vec<NodeId> =
                elements.iter().zip(stays).filter(|(_, stays)| !stays).map(|(&element, _)| element).collect();
            if (2..elements.len()).contains(&going.len()) {
                moves.extend(without(view, list, &going).map(|edits| Move::new(view.tree.slot(list), edits)));
            }
        }
    }
    moves
}

/// All elements, anywhere, that have the same place in the grammar and start with the same word.
pub(super) fn alike(scope: &Scope) -> Vec<Move> {
    /// Looking at elements this much smaller than the floor finds the large groups, and stays cheap.
    const FINENESS: usize = 1024;
    let (view, tree) = (scope.view, &scope.view.tree);
    let mut groups: IndexMap<_, Vec<NodeId>> = IndexMap::new();
    for element in view.nodes(scope.floor / FINENESS) {
        let Some(list) = view.list_of(element) else { continue };
        let opening = tree.leaves_in(tree.span(element)).iter().take(2).map(|&leaf| tree.text_of(leaf));
        let word = opening.into_iter().find(|text| !matches!(*text, b"," | b"<"));
        groups.entry((tree.slot(list), word)).or_default().push(element);
    }
    let is_large = |group: &[NodeId]| {
        group.len() > 3 && group.iter().map(|&element| tree.span(element).len()).sum::<usize>() >= scope.floor
    };
    let groups = groups
        .into_iter()
        .filter(|((_, word), group)| is_large(group) && word.is_some_and(|word| !word.trim_ascii().is_empty()));
    groups.filter_map(|(kind, group)| Some(Move::new(kind, view.deleting(group)?))).collect()
}
