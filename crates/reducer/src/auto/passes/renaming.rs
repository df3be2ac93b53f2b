//! Shortens names, and makes one name of two.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `merge` | `int a; int b; a + b;` | `int a; a + a;` |
//! | `redirect` | `int a; int b; return b;` | `int a; int b; return a;` |
//! | `minimal-names` | `int one; int two; one + two;` | `int a; int b; a + b;` |
//! | `rename` | `int one; f("the one", one);` | `int a; f("the a", a);` |

use bstr::ByteSlice;
use ddset_grammar::{Binding, Bracket, NodeId, Occurrence, is_word_byte};
use rustc_hash::FxHashSet;

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::plan::Effort;

/// Into how many others a name is merged, one after the other.
fn rivals(view: &View) -> usize {
    /// Each costs a run for every name, and the likeliest come first.
    const RIVALS: usize = 3;
    const RIVALS_THOROUGH: usize = 32;
    if view.plan.effort == Effort::Thorough { RIVALS_THOROUGH } else { RIVALS }
}

fn spelling<'a>(view: &'a View, occurrence: &Occurrence) -> &'a [u8] {
    view.text(occurrence.range.clone())
}

fn renaming<'a>(occurrences: impl Iterator<Item = &'a Occurrence>, to: &[u8]) -> impl Iterator<Item = Edit> {
    occurrences.map(move |one| Edit::exact(one.range.clone(), to))
}

/// Appends what is in the last bracket of one definition to that of another: columns, fields or statements.
fn handing_over(view: &View, from: NodeId, to: NodeId) -> Option<Edit> {
    /// The closing bracket, and a terminator after it.
    const CLOSING_LEAVES: usize = 2;
    let last_bracket = |owner: NodeId| {
        let mut leaves = view.leaves_before(view.span(owner).start)..view.leaves_before(view.span(owner).end);
        let end = leaves.end;
        leaves.find_map(|open| {
            Some(open + 1..view.closing(open).filter(|&close| close + CLOSING_LEAVES >= end && close > open + 1)?)
        })
    };
    let (members, place) = (view.span_of_leaves(last_bracket(from)?), view.span_of_leaves(last_bracket(to)?));
    let (marks, last) = (view.marks(), view.word(last_bracket(to)?.end - 1));
    let is_ended = last == marks.terminator.as_bytes() || marks.closed_by(last) == Some(Bracket::Body);
    let separator = if is_ended { "" } else { &marks.separator };
    Some(Edit::exact(place.end..place.end, [separator.as_bytes(), b" ", view.text(members)].concat()))
}

/// Deletes a definition, and hands its uses to a name that is defined in the same way.
pub(super) fn merge(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// Only so many bindings on either side are looked at, so that the search stays linear.
    const REACH: usize = 48;
    let (names, mut moves) = (&view.names, Vec::new());
    let owner = |binding: &Binding| view.owner(names.definition(binding));
    for (index, binding) in names.bindings.iter().enumerate().filter(|(_, binding)| !binding.uses.is_empty()) {
        let definition = names.definition(binding);
        let deletion = view.owners(binding).and_then(|owners| view.deleting(owners));
        let Some((own, deletion)) = owner(binding).zip(deletion).filter(|_| !binding.is_foreign) else { continue };
        let near = &names.bindings[index.saturating_sub(REACH)..names.bindings.len().min(index + REACH)];
        let is_rival = |other: &&Binding| {
            let rival = names.definition(other);
            let could_be_meant = || {
                view.grammar.are_alike(definition, rival)
                    && names.uses(binding).all(|used| names.is_visible(other, used))
            };
            rival.name != definition.name
                && !view.tree.contains(own, rival.leaf)
                && (!binding.is_certain() || could_be_meant())
        };
        let mut others: Vec<&Binding> = near.iter().filter(is_rival).collect();
        others.retain(|other| {
            binding.is_certain()
                || names.definition(other).context == definition.context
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
pub(super) fn redirect(PassInput { view, .. }: &PassInput) -> Vec<Move> {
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

fn first_of<'a>(view: &'a View, name: usize) -> &'a Occurrence {
    &view.names.occurrences[view.names.by_name[name][0]]
}

/// Whether a name is the text's own: by the language file, or probably, as it occurs in more than one way.
fn is_defined(view: &View, name: usize) -> bool {
    let binding = |one: &Occurrence| &view.names.bindings[one.binding];
    let mut all = view.names.of_name(name);
    !all.clone().any(|one| binding(one).is_foreign || one.declared.as_ref().is_some_and(|declared| declared.is_root))
        && all.any(|one| binding(one).is_certain() || one.context != first_of(view, name).context)
}

/// The spellings in use, in lower case, since some languages ignore case.
struct Taken(FxHashSet<Vec<u8>>);

impl Taken {
    fn new(view: &View) -> Self {
        Self(
            (0..view.names.by_name.len())
                .map(|name| spelling(view, first_of(view, name)).to_ascii_lowercase())
                .collect(),
        )
    }

    /// The first free spelling that is shorter than the name's, in the case of its first letter.
    fn free_for(&self, view: &View, name: usize) -> Option<Vec<u8>> {
        /// A token that refuses so many spellings probably needs a prefix or a length that none has.
        const MAX_SPELLINGS: usize = 8;
        let (old, leaf) = (spelling(view, first_of(view, name)), first_of(view, name).leaf);
        let letters = if old[0].is_ascii_uppercase() { b'A'..=b'Z' } else { b'a'..=b'z' };
        let pairs = letters.clone().flat_map(|first| (b'a'..=b'z').map(move |second| vec![first, second]));
        let shorter = letters.map(|letter| vec![letter]).chain(pairs).take_while(|new| new.len() < old.len());
        let is_name = |new: &Vec<u8>| {
            view.tree.text_of(leaf) != old || view.tree.rule(leaf).is_none_or(|token| view.grammar.accepts(token, new))
        };
        shorter.filter(|new| !self.0.contains(&new.to_ascii_lowercase())).take(MAX_SPELLINGS).find(is_name)
    }
}

/// The minimal string of a name is the shortest that is free. All defined names get theirs at once, or else each alone.
pub(super) fn shorten(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// One name that must stay spoils the move for all.
    const ALL_AT_ONCE_SCALE: f32 = 0.5;
    let (names, mut taken, mut all) = (&view.names, Taken::new(view), Vec::new());
    let alone = |name: usize| {
        Some(
            Move::new(first_of(view, name).context, renaming(names.of_name(name), &taken.free_for(view, name)?))
                .anonymous(),
        )
    };
    let mut moves: Vec<Move> = (0..names.by_name.len()).filter_map(alone).collect();
    for name in (0..names.by_name.len()).filter(|&name| is_defined(view, name)) {
        let Some(new) = taken.free_for(view, name) else { continue };
        all.extend(renaming(names.of_name(name), &new));
        taken.0.insert(new.to_ascii_lowercase());
    }
    moves.push(Move::new((), all).scaled(ALL_AT_ONCE_SCALE).anonymous());
    moves
}

/// For a name that cannot simply be shortened: with its mentions inside other tokens, or only one of its bindings.
/// One that the text does not define gives way to one that it does.
pub(super) fn rename(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// Only the first occurrences are split off, so that a common name does not cost a run for each.
    const MAX_SPLITS: usize = 4;
    /// Equal names usually have to stay equal.
    const SPLIT_SCALE: f32 = 0.3;
    /// A name from outside the text often matters for what it is.
    const FOREIGN_SCALE: f32 = 0.5;
    let (names, text, taken, mut moves) = (&view.names, view.tree.text(), Taken::new(view), Vec::new());
    let mut short: Vec<&Occurrence> =
        names.bindings.iter().map(|binding| names.definition(binding)).filter(|one| one.range.len() == 1).collect();
    if !view.plan.merges_names() {
        short.clear();
    }
    for (name, all) in names.by_name.iter().enumerate() {
        let (first, Some(new)) = (first_of(view, name), taken.free_for(view, name)) else { continue };
        let old = spelling(view, first);
        let is_word_at = |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(|&byte| is_word_byte(byte));
        let mentions: Vec<usize> = text
            .find_iter(old)
            .filter(|at| !is_word_at(at.checked_sub(1)) && !is_word_at(Some(at + old.len())))
            .collect();
        if mentions.len() > all.len() {
            moves.push(Move::new((), mentions.into_iter().map(|at| Edit::exact(at..at + old.len(), &new))).anonymous());
        }
        for one in names.of_name(name).take(MAX_SPLITS).filter(|_| all.len() > 1) {
            let is_alone = names.bindings[one.binding].is_weak && !names.bindings[one.binding].is_foreign;
            let part = names
                .of_name(name)
                .filter(|other| if is_alone { other.leaf == one.leaf } else { other.binding == one.binding });
            moves.push(Move::new(first.context, renaming(part, &new)).scaled(SPLIT_SCALE).anonymous());
        }
        let is_foreign = !is_defined(view, name) && view.tree.text_of(first.leaf) == old;
        let earlier = short.iter().rev().filter(|other| is_foreign && other.leaf < first.leaf);
        let others = earlier.clone().take(rivals(view) - 1).chain(earlier.rev().take(1));
        moves.extend(others.map(|other| {
            Move::new((first.context, ()), renaming(names.of_name(name), spelling(view, other))).scaled(FOREIGN_SCALE)
        }));
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::check;

    #[test]
    fn two_names_become_one() {
        check(
            "merge",
            "int a; int b; a + b;",
            expect![[r#"
                int b; b + b;
                int a; a + a;
            "#]],
        );
    }

    #[test]
    fn a_use_goes_to_another_name() {
        check(
            "redirect",
            "int a; int b; return b;",
            expect![[r#"
                int a; int b; return a;
            "#]],
        );
    }

    #[test]
    fn names_are_shortened_alone_and_together() {
        check(
            "minimal-names",
            "int one; int two; one + two;",
            expect![[r#"
                int a; int two; a + two;
                int one; int a; one + a;
                int a; int b; a + b;
            "#]],
        );
    }

    #[test]
    fn a_name_changes_inside_strings_too() {
        check(
            "rename",
            r#"int one; f("the one", one);"#,
            expect![[r#"
                int a; f("the a", a);
                int a; f("the one", a);
            "#]],
        );
    }

    #[test]
    fn a_single_letter_is_short_enough() {
        check("minimal-names", "int z; z;", expect![""]);
    }
}
