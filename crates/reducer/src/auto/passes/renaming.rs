//! Shortens names, and makes one name of two.

use bstr::ByteSlice;
use ddset_grammar::{NodeId, is_word_byte};
use rustc_hash::FxHashSet;

use super::Scope;
use crate::auto::moves::Move;
use crate::auto::names::{Binding, Occurrence};
use crate::auto::view::View;
use crate::draft::Edit;
use crate::plan::Effort;

/// Into how many others a name is merged, one after the other.
fn rivals(view: &View) -> usize {
    if view.plan.effort == Effort::Thorough { 32 } else { 3 }
}

fn spelling<'a>(view: &'a View, occurrence: &Occurrence) -> &'a [u8] {
    view.text(occurrence.range.clone())
}

fn renaming<'a>(occurrences: impl Iterator<Item = &'a Occurrence>, to: &[u8]) -> impl Iterator<Item = Edit> {
    occurrences.map(move |one| Edit::exact(one.range.clone(), to))
}

/// Appends what is in the last bracket of one definition to that of another: columns, fields or statements.
fn handing_over(view: &View, from: NodeId, to: NodeId) -> Option<Edit> {
    let last_bracket = |owner: NodeId| {
        let mut leaves = view.leaves_before(view.span(owner).start)..view.leaves_before(view.span(owner).end);
        let end = leaves.end;
        leaves
            .find_map(|open| Some(open + 1..view.closing(open).filter(|&close| close + 2 >= end && close > open + 1)?))
    };
    let (members, place) = (view.span_of_leaves(last_bracket(from)?), view.span_of_leaves(last_bracket(to)?));
    let separator: &[u8] = if matches!(view.text(place.clone()), [.., b';' | b'}']) { b" " } else { b", " };
    Some(Edit::exact(place.end..place.end, [separator, view.text(members)].concat()))
}

/// Deletes a definition, and hands its uses to a name that is defined in the same way.
pub(super) fn merge(Scope { view, .. }: &Scope) -> Vec<Move> {
    /// Only so many bindings on either side are looked at.
    const REACH: usize = 48;
    let (names, mut moves) = (&view.names, Vec::new());
    let owner = |binding: &Binding| view.elements_around(names.definition(binding).leaf).next();
    for (index, binding) in names.bindings.iter().enumerate().filter(|(_, binding)| !binding.uses.is_empty()) {
        let definition = names.definition(binding);
        let Some((own, deletion)) = owner(binding).and_then(|own| Some((own, view.deleting([own])?))) else { continue };
        let near = &names.bindings[index.saturating_sub(REACH)..names.bindings.len().min(index + REACH)];
        let is_rival = |other: &&Binding| {
            let other = names.definition(other);
            other.name != definition.name && !view.tree.contains(own, other.leaf)
        };
        let mut others: Vec<&Binding> = near.iter().filter(is_rival).collect();
        others.retain(|other| {
            names.definition(other).context == definition.context
                || !other.is_weak && !other.uses.is_empty() && other.definition < binding.uses[0]
        });
        others.sort_by_key(|other| {
            let same_list = owner(other).map(|other| view.tree.slot(other)) == Some(view.tree.slot(own));
            (
                names.definition(other).context != definition.context,
                other.definition > binding.uses[0],
                !same_list,
                other.definition.abs_diff(binding.definition),
            )
        });
        for (rank, other) in others.into_iter().take(rivals(view)).enumerate() {
            let edits =
                || renaming(names.uses(binding), spelling(view, names.definition(other))).chain(deletion.clone());
            let (kind, scale) = ((definition.context, names.definition(other).context), 1.0 / (rank + 1) as f32);
            moves.push(Move::new(kind, edits()).scaled(scale));
            let handover = owner(other)
                .filter(|&other| view.tree.parent(other) == view.tree.parent(own))
                .and_then(|other| handing_over(view, own, other));
            moves.extend(handover.map(|edit| Move::new((kind, "members"), edits().chain([edit])).scaled(scale)));
        }
    }
    moves
}

/// Gives a name's uses to any other, which gains nothing in itself but may free a definition.
pub(super) fn redirect(Scope { view, .. }: &Scope) -> Vec<Move> {
    let (names, mut moves) = (&view.names, Vec::new());
    for used in names.bindings.iter().flat_map(|binding| names.uses(binding)) {
        let others = names
            .by_name
            .iter()
            .take(rivals(view))
            .map(|all| &names.occurrences[all[0]])
            .filter(|other| other.name != used.name);
        moves.extend(others.map(|other| Move::new(used.context, renaming([used].into_iter(), spelling(view, other)))));
    }
    moves
}

/// The short names that the text lacks, in the case of `like`.
fn fresh_names<'a>(taken: &'a FxHashSet<Vec<u8>>, like: &[u8]) -> impl Iterator<Item = Vec<u8>> + use<'a> {
    let letters = if like[0].is_ascii_uppercase() { b'A'..=b'Z' } else { b'a'..=b'z' };
    let pairs = letters.clone().flat_map(|first| (b'a'..=b'z').map(move |second| vec![first, second]));
    letters.map(|letter| vec![letter]).chain(pairs).filter(|name| !taken.contains(&name.to_ascii_lowercase()))
}

/// Renames all that are defined at once, and then each to a new letter or, failing that, to a short name in use.
pub(super) fn shorten(Scope { view, .. }: &Scope) -> Vec<Move> {
    let (names, text, mut moves) = (&view.names, view.tree.text(), Vec::new());
    let first = |name: usize| &names.occurrences[names.by_name[name][0]];
    let mut taken: FxHashSet<Vec<u8>> =
        (0..names.by_name.len()).map(|name| spelling(view, first(name)).to_ascii_lowercase()).collect();
    let fresh_for = |taken: &FxHashSet<Vec<u8>>, name: usize| {
        let (old, leaf) = (spelling(view, first(name)), first(name).leaf);
        let is_name = |new: &Vec<u8>| {
            view.tree.text_of(leaf) != old || view.tree.rule(leaf).is_none_or(|token| view.grammar.accepts(token, new))
        };
        fresh_names(taken, old).take_while(|new| new.len() < old.len()).take(8).find(is_name)
    };
    let short: Vec<&Occurrence> =
        names.bindings.iter().map(|binding| names.definition(binding)).filter(|one| one.range.len() == 1).collect();
    for name in 0..names.by_name.len() {
        let (old, context) = (spelling(view, first(name)), first(name).context);
        let Some(new) = fresh_for(&taken, name) else { continue };
        // The new name is no part of a move's identity: a name that must stay is not tried with every letter.
        let unnamed = |proposed: Move| Move { is_anonymous: true, ..proposed };
        moves.push(unnamed(Move::new(context, renaming(names.of_name(name), &new))));
        let is_whole = |at: &usize| {
            ![at.checked_sub(1), Some(at + old.len())]
                .into_iter()
                .flatten()
                .any(|side| text.get(side).is_some_and(|&byte| is_word_byte(byte)))
        };
        let mentions: Vec<usize> = text.find_iter(old).filter(is_whole).collect();
        if mentions.len() > names.by_name[name].len() {
            moves.push(unnamed(
                Move::new("mentions", mentions.into_iter().map(|at| Edit::exact(at..at + old.len(), &new))).scaled(0.3),
            ));
        }
        let mut bindings: Vec<usize> = names.of_name(name).map(|one| one.binding).collect();
        bindings.dedup();
        let mut contexts: Vec<u64> = names.of_name(name).map(|one| one.context).collect();
        contexts.dedup();
        if bindings.len() > 1 || contexts.len() == 1 {
            for one in names.of_name(name).take(4).filter(|_| names.by_name[name].len() > 1) {
                let part = names
                    .of_name(name)
                    .filter(|other| other.binding == one.binding && (bindings.len() > 1 || other.leaf == one.leaf));
                moves.push(unnamed(Move::new(("part", context), renaming(part, &new)).scaled(0.1)));
            }
        }
        let is_unbound = contexts.len() == 1 && view.tree.text_of(first(name).leaf) == old;
        let earlier = short.iter().rev().filter(|other| is_unbound && other.leaf < first(name).leaf);
        let others = earlier.clone().take(rivals(view) - 1).chain(earlier.last());
        moves.extend(others.map(|other| {
            Move::new(("in use", context), renaming(names.of_name(name), spelling(view, other))).scaled(0.2)
        }));
    }
    let mut all = Vec::new();
    for name in
        (0..names.by_name.len()).filter(|&name| names.of_name(name).any(|one| one.context != first(name).context))
    {
        let Some(new) = fresh_for(&taken, name) else { continue };
        all.extend(renaming(names.of_name(name), &new));
        taken.insert(new.to_ascii_lowercase());
    }
    moves.push(Move { is_anonymous: true, ..Move::new((), all).scaled(0.5) });
    moves
}

/// Gives all occurrences of a name the minimal string of their token, whether that is taken or not.
pub(super) fn minimal(Scope { view, floor, .. }: &Scope) -> Vec<Move> {
    let names = (0..view.names.by_name.len()).filter(|_| view.plan.effort == Effort::Quick && *floor == 0);
    let shortening = |name: usize| {
        let first = view.names.of_name(name).next()?;
        let minimal = view.grammar.minimal(view.tree.rule(first.leaf)?)?;
        Some(Move::new((), view.names.of_name(name).map(|one| Edit::exact(view.span(one.leaf), minimal))))
    };
    names.filter_map(shortening).collect()
}
