//! Replaces the uses of a name by a part of its definition: a type, a value, or a function's body.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `inline` | `int a = 1 + 2; return a;` | `return 1 + 2;` |
//! | `inline` | `int f(int a) { return a + 1; } f(2);` | `2 + 1;` |

use std::ops::Range;

use ddset_grammar::{Binding, Bracket, NodeId, Occurrence};

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::references::{extent, pairs, row_of, substituted};
use crate::auto::view::View;
use crate::draft::Edit;
use crate::structure::{fits, fits_as_list, nearest_below, weight};

/// Each use gets a copy, so with more the text would hardly get smaller.
const MAX_USES: usize = 12;
/// How many parts of one definition are tried. The largest come first, and are the likeliest to be its value.
const MAX_PARTS: usize = 3;
/// Inlining may save few bytes itself, but it opens the way for other moves.
const MIN_WORTH: f32 = 4.0;
/// How many rules above a use may have its text. Grammars nest one for each level of precedence.
const MAX_CLIMB: usize = 12;
/// The name, and the `=` or the keyword after it.
const LEAVES_BEFORE_VALUE: usize = 2;
/// No brackets.
const BARE: [&[u8]; 2] = [b"", b""];

pub(super) fn inline(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let inlinings = view.used_bindings().filter_map(|binding| Inlining::of(view, binding));
    inlinings
        .flat_map(|inlining| {
            Some(inlining.stated()).filter(|moves| !moves.is_empty()).unwrap_or_else(|| inlining.guessed())
        })
        .collect()
}

/// Only the values that the language file names.
pub(super) fn inline_stated(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    view.used_bindings()
        .filter_map(|binding| Inlining::of(view, binding))
        .flat_map(|inlining| inlining.stated())
        .collect()
}

struct Inlining<'a, 'g> {
    view: &'a View<'g>,
    binding: &'a Binding,
    /// Of a prototype and its function, the longer one.
    definition: &'a Occurrence,
    owner: NodeId,
    /// Those outside the definitions. There is at least one.
    uses: Vec<&'a Occurrence>,
    /// Of all definitions.
    deletion: Vec<Edit>,
}

impl<'a, 'g> Inlining<'a, 'g> {
    fn of(view: &'a View<'g>, binding: &'a Binding) -> Option<Self> {
        let owners = view.owners(binding).filter(|_| binding.uses.len() <= MAX_USES)?;
        let (definition, &owner) = binding.definitions().zip(&owners).max_by_key(|&(_, &one)| view.span(one).len())?;
        let outside = view.names.uses(binding).filter(|used| !view.is_inside(&owners, used));
        let uses: Vec<&Occurrence> = outside.filter(|used| used.owner().is_none()).collect();
        let deletion = view.deleting(owners).filter(|_| !uses.is_empty())?;
        Some(Self { view, binding, definition: &view.names.occurrences[definition], owner, uses, deletion })
    }

    /// Puts `part` for each use with its arguments or, with `is_whole`, for the whole element there.
    fn moving(&self, kind: (&str, bool), part: Range<usize>, is_whole: bool, brackets: [&[u8]; 2]) -> Move {
        let view = self.view;
        let replace = |used: &&Occurrence| {
            let element = view.elements_around(used.leaf).next().filter(|_| is_whole);
            let target = element.map_or_else(|| extent(view, self.definition, used), |element| view.span(element));
            let text = substituted(view, part.clone(), &pairs(view, used));
            Edit::replace(target, [brackets[0], &text, brackets[1]].concat())
        };
        let edits = self.uses.iter().map(replace).chain(self.deletion.clone());
        let all = Move::new((self.definition.context, kind), edits);
        Move { worth: all.worth.max(MIN_WORTH), ..all }
    }

    /// No brackets, and those that keep an expression together.
    fn wrappings(&self) -> impl Iterator<Item = [&'g [u8]; 2]> + use<'g> {
        let grouping = self.view.marks().brackets().find(|&(kind, ..)| kind == Bracket::Call);
        [Some(BARE), grouping.map(|(_, opener, closer)| [opener, closer])].into_iter().flatten()
    }

    /// The value of each definition is tried, since only the language knows which of them a use means.
    fn stated(&self) -> Vec<Move> {
        let (view, mut moves) = (self.view, Vec::new());
        let value = |index: usize| view.names.occurrences[index].declared.as_ref()?.value;
        for value in self.binding.definitions().filter_map(value).take(MAX_PARTS) {
            let wrappings = self.wrappings().take(if weight(&view.tree, value) > 1 { 2 } else { 1 });
            moves.extend(wrappings.map(|pair| self.moving(("value", pair == BARE), view.span(value), false, pair)));
        }
        moves
    }

    /// Parts of the definition that fit where it is used.
    fn guessed(&self) -> Vec<Move> {
        let (view, tree, owner, first_use) = (self.view, &*self.view.tree, self.owner, self.uses[0]);
        let name = view.leaves_before(self.definition.range.start);
        let owned = view.leaves_before(tree.span(owner).start)..view.leaves_before(tree.span(owner).end);
        let parameters = row_of(view, self.definition, Bracket::Call);
        let body_start = parameters.as_ref().map_or(name + 1, |row| row.whole.end);
        let call = extent(view, self.definition, first_use);
        let is_in_body = |node: NodeId| view.leaves_before(tree.span(node).start) >= body_start;
        let places: Vec<NodeId> =
            tree.ancestors(first_use.leaf).take(MAX_CLIMB).filter(|&node| tree.span(node) == call).collect();
        let mut values = nearest_below(tree, owner, |node| {
            is_in_body(node) && places.iter().any(|&place| fits(view.grammar, tree, place, node))
        });
        values.sort_by_key(|&node| std::cmp::Reverse(weight(tree, node)));
        let mut moves: Vec<Move> = values
            .iter()
            .take(MAX_PARTS)
            .map(|&node| self.moving(("value", true), tree.span(node), false, BARE))
            .collect();
        if let Some(place) = view.elements_around(first_use.leaf).next().filter(|_| parameters.is_some()) {
            let is_body = |node: NodeId| {
                is_in_body(node)
                    && (fits(view.grammar, tree, place, node) || fits_as_list(view.grammar, tree, place, node))
            };
            moves.extend(
                nearest_below(tree, owner, is_body)
                    .last()
                    .map(|&node| self.moving(("body", true), tree.span(node), true, BARE)),
            );
        }
        if parameters.is_none() && values.is_empty() {
            // As in `typedef TYPE name;`, `using name = TYPE;` and `CREATE VIEW name AS QUERY;`.
            let ends_with_mark = [view.marks().terminator.as_bytes(), b"\n"].contains(&view.word(owned.end - 1));
            let (before, after) =
                (owned.start + 1..name, name + LEAVES_BEFORE_VALUE..owned.end - usize::from(ends_with_mark));
            moves.extend(
                (!before.is_empty()).then(|| self.moving(("before", true), view.span_of_leaves(before), false, BARE)),
            );
            for brackets in self.wrappings().filter(|_| !after.is_empty()) {
                moves.push(self.moving(
                    ("after", brackets == BARE),
                    view.span_of_leaves(after.clone()),
                    false,
                    brackets,
                ));
            }
        }
        moves
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::check;

    #[test]
    fn a_value_replaces_its_name() {
        check(
            "inline",
            "int a = 1 + 2; return a;",
            expect![[r#"
                return 1 + 2;
            "#]],
        );
    }

    #[test]
    fn arguments_replace_parameters() {
        check(
            "inline",
            "int f(int a) { return a + 1; } f(2);",
            expect![[r#"
                2 + 1;
                { return 2 + 1; }
            "#]],
        );
    }

    #[test]
    fn an_unused_name_is_not_inlined() {
        check("inline", "int a = 1; return 2;", expect![""]);
    }
}
