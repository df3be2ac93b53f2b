//! Takes parameters from a definition, and their arguments from its uses. What used a parameter gets its argument.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `parameters` | `int f<t>(int a) { t + a; } f<1>(2);` | `int f(int a) { 1 + a; } f(2);` |

use std::ops::Range;

use ddset_grammar::{Binding, Bracket, Occurrence};
use indexmap::IndexSet;

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::references::{ROW_KINDS, Row, replacing, row_of, without_part};
use crate::auto::upkeep::stand_ins;
use crate::auto::view::View;
use crate::draft::Edit;

/// How many different arguments are tried for one parameter.
const MAX_ARGUMENTS: usize = 2;
/// The move may save few bytes itself, but it opens the way for others.
const MIN_WORTH: f32 = 6.0;

/// The rows of one kind beside all mentions of a binding.
struct Signature<'a, 'g> {
    view: &'a View<'g>,
    /// Those of the definitions come first.
    rows: Vec<(&'a Occurrence, Row)>,
    definitions: usize,
    /// A use with one argument less has its first one before the name, as the call of a method does.
    has_receiver: bool,
}

pub(super) fn parameters(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let mut moves = Vec::new();
    for binding in view.names.bindings.iter().filter(|binding| binding.is_certain()) {
        for signature in ROW_KINDS.into_iter().filter_map(|kind| Signature::of(view, binding, kind)) {
            let (width, kind) = (signature.width(), signature.rows[0].1.kind as u8);
            let mut add = |what: (&str, usize), edits: Vec<Edit>| {
                let proposed = Move::new((kind, what), edits);
                moves.push(Move { worth: proposed.worth.max(MIN_WORTH) / (what.1 + 1) as f32, ..proposed });
            };
            let choices: Vec<Vec<Vec<Edit>>> = (0..width).map(|index| signature.substitutions(index)).collect();
            for (index, substitutions) in choices.iter().enumerate() {
                for (rank, substitution) in substitutions.iter().enumerate() {
                    add(("one", rank), signature.without(index).chain(substitution.iter().cloned()).collect());
                }
            }
            let firsts: Option<Vec<&Vec<Edit>>> = choices.iter().map(|substitutions| substitutions.first()).collect();
            if let Some(firsts) = firsts.filter(|_| width > 1) {
                let emptied = signature.rows.iter().filter_map(|(name, row)| emptying(view, name, row));
                add(("all", 0), emptied.chain(firsts.into_iter().flatten().cloned()).collect());
            }
        }
    }
    moves
}

impl<'a, 'g> Signature<'a, 'g> {
    fn of(view: &'a View<'g>, binding: &'a Binding, kind: Bracket) -> Option<Self> {
        let with_row = |name: &'a Occurrence| Some((name, row_of(view, name, kind)?));
        let mut rows: Vec<_> = binding.definitions().filter_map(|at| with_row(&view.names.occurrences[at])).collect();
        let (definitions, width) = (rows.len(), rows.first()?.1.parts.len());
        rows.extend(view.names.uses(binding).filter_map(with_row));
        let is_short = |(_, row): &(_, Row)| row.parts.len() + 1 == width;
        let first = rows[0].1.parts.first().map(|part| view.span_of_leaves(part.clone()))?;
        let has_receiver = kind == Bracket::Call
            && rows[definitions..].iter().any(is_short)
            && view.names.defined_in(first).next().is_none();
        Some(Self { view, rows, definitions, has_receiver })
    }

    fn width(&self) -> usize {
        self.rows[0].1.parts.len()
    }

    /// Where a row has the part for a parameter.
    fn position(&self, row: &Row, index: usize) -> Option<usize> {
        let position = index.checked_sub(usize::from(self.has_receiver && row.parts.len() < self.width()))?;
        (position < row.parts.len()).then_some(position)
    }

    fn part(&self, row: &Row, index: usize) -> Option<Range<usize>> {
        Some(self.view.span_of_leaves(row.parts[self.position(row, index)?].clone()))
    }

    fn without(&self, index: usize) -> impl Iterator<Item = Edit> {
        self.rows.iter().filter_map(move |(name, row)| match (self.position(row, index)?, row.parts.len()) {
            (_, 1) => emptying(self.view, name, row),
            (position, _) => without_part(self.view, &row.parts, position),
        })
    }

    /// The ways to replace the uses of what a parameter defines, the likeliest first.
    fn substitutions(&self, index: usize) -> Vec<Vec<Edit>> {
        let (view, names) = (self.view, &self.view.names);
        let parts: Vec<Range<usize>> = self.rows.iter().filter_map(|(_, row)| self.part(row, index)).collect();
        let stays = |used: &&Occurrence| !parts.iter().any(|part| part.contains(&used.range.start));
        let defined = parts.iter().flat_map(|part| names.defined_in(part.clone()));
        let defined: Vec<&Binding> = defined.filter(|binding| names.uses(binding).any(|used| stays(&used))).collect();
        let Some(first) = defined.first() else { return vec![Vec::new()] };
        let is_free = |argument: &Range<usize>| {
            let mut inside = names.occurrences[names.within(argument.clone())].iter();
            !inside.any(|one| defined.iter().any(|binding| std::ptr::eq(*binding, &names.bindings[one.binding])))
        };
        let arguments = self.rows[self.definitions..].iter().filter_map(|(_, row)| self.part(row, index));
        let mut texts: IndexSet<&[u8]> = arguments.filter(is_free).map(|argument| view.text(argument)).collect();
        texts.truncate(MAX_ARGUMENTS);
        let default = names.definition(first).declared.as_ref().and_then(|declared| declared.value);
        texts.extend(default.map(|value| view.tree.text_of(value)));
        texts.extend(stand_ins(view, first).iter().map(String::as_bytes));
        let substitution = |text| {
            defined
                .iter()
                .flat_map(|binding| replacing(view, binding, names.uses(binding).filter(stays), text))
                .collect()
        };
        texts.into_iter().map(substitution).collect()
    }
}

/// Deletes all parts of a row. Only a call keeps the brackets after its name, and a row before its name takes its keyword along.
fn emptying(view: &View, name: &Occurrence, row: &Row) -> Option<Edit> {
    let whole = view.span_of_leaves(row.whole.clone());
    if whole.contains(&name.range.start) {
        return Some(Edit::replace(whole, view.tree.text_of(name.leaf)));
    }
    Some(Edit::delete(if row.kind == Bracket::Call {
        view.span_of_leaves(row.parts.first()?.start..row.whole.end - 1)
    } else if whole.end <= name.range.start {
        view.span_of_leaves(row.whole.start - 1..row.whole.end)
    } else {
        whole
    }))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{MODULAR, check, check_in};

    #[test]
    fn an_argument_takes_the_place_of_its_parameter() {
        check_in(
            &MODULAR,
            "parameters",
            "int f<t, u>(int a) { t + u + a; } f<1, 2>(3);",
            expect![[r#"
            int f<u>(int a) { 1 + u + a; } f<2>(3);
            int f<t>(int a) { t + 2 + a; } f<1>(3);
            int f(int a) { 1 + 2 + a; } f(3);
            int f<t, u>() { t + u + 3; } f<1, 2>();
        "#]],
        );
    }

    #[test]
    fn parameters_may_stand_before_the_name() {
        check_in(
            &MODULAR,
            "parameters",
            "template <t> int f() { t; } f<7>();",
            expect![[r#"
            int f() { 7; } f();
        "#]],
        );
    }

    #[test]
    fn guessed_names_are_left_to_the_other_passes() {
        check("parameters", "int f(int a) { a; } f(1);", expect![""]);
    }
}
