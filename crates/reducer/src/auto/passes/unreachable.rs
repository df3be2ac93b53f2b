//! Deletes, in one move, all definitions that what stays does not reach.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `unreachable` | `int a; int b = a; int c; int f() { int d; c; } f();` | `int c; int f() { c; } f();` |

use std::ops::Range;

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::reach::Reach;

/// Each move costs a walk through all names. Once the largest have been tried, the text is smaller, and others follow.
const MAX_PARTS: usize = 8;
/// What a failure is in, if not in what the program starts with, mostly stands at the end, after all that it includes.
const LAST_SOURCES: [usize; 3] = [1, 4, 16];
/// One element is a plain deletion.
const MIN_GOING: usize = 2;

/// Halves, quarters and so on of a row.
fn parts(length: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let counts = (1..).map(|level| 1 << level).take_while(move |&count| count <= MAX_PARTS && count < 2 * length);
    counts
        .flat_map(move |count| (0..count).map(move |part| (count, part * length / count..(part + 1) * length / count)))
}

/// The failure starts in text that defines nothing, in a root, or in a *source*: a definition that nothing uses. So all
/// sources go, or else some of them, with all that only they reach.
pub(super) fn unreachable(PassInput { view, memory, min_bytes }: &PassInput) -> Vec<Move> {
    if !view.grammar.knows_names() {
        return Vec::new();
    }
    let reach = Reach::new(view);
    let is_needed = |&unit: &usize| memory.is_needed(view, view.span(reach.elements[unit]));
    let needed: Vec<usize> = (0..reach.units.len()).filter(is_needed).collect();
    let is_root = |&unit: &usize| reach.units[unit].is_root && reach.units[unit].parent.is_none();
    let roots: Vec<usize> = (0..reach.units.len()).filter(is_root).collect();
    let sources: Vec<usize> = reach.sources().into_iter().filter(|unit| !is_needed(unit) && !is_root(unit)).collect();
    let lasts = LAST_SOURCES.into_iter().filter(|&last| last < sources.len()).map(|last| (0, 0..sources.len() - last));
    let mut moves = Vec::new();
    for (kind, going) in [(1, 0..sources.len())].into_iter().chain(lasts).chain(parts(sources.len())) {
        let kept = || needed.iter().chain(&roots).chain(&sources[..going.start]).chain(&sources[going.end..]).copied();
        let [fine, coarse] = [false, true].map(|is_coarse| reach.unreached(&reach.reached(kept(), is_coarse)));
        // What is inside the definitions that stay is risked only with all sources.
        let fine = (going.len() == sources.len() && fine != coarse).then_some(fine);
        for (is_coarse, elements) in [(false, fine), (true, Some(coarse))] {
            let edits = elements.filter(|elements| elements.len() >= MIN_GOING).and_then(|all| view.deleting(all));
            moves.extend(edits.map(|edits| Move::new((kind, is_coarse), edits)));
        }
    }
    moves.retain(|proposed| proposed.worth >= *min_bytes as f32);
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{MODULAR, TAUGHT, check, check_in};

    #[test]
    fn all_that_is_not_reached_goes_at_any_depth() {
        check_in(
            &TAUGHT,
            "unreachable",
            "int a; int b = a; int c; int f() { int d; c; } f();",
            expect![[r#"
            int c; int f() { c; } f();
            int c; int f() { int d; c; } f();
        "#]],
        );
    }

    #[test]
    fn a_source_goes_with_what_only_it_reaches() {
        check_in(
            &TAUGHT,
            "unreachable",
            "int a; int b; int f() { a; b; } int c; int g() { b; c; }",
            expect![[r#"
            (empty)
            int b; int c; int g() { b; c; }
            int a; int b; int f() { a; b; }
        "#]],
        );
    }

    #[test]
    fn a_root_stays_and_a_hidden_name_does_not() {
        check_in(
            &TAUGHT,
            "unreachable",
            "int a; int b; int c; int main(int a) { a; b; }",
            expect![[r#"
            int b; int main(int a) { a; b; }
        "#]],
        );
    }

    #[test]
    fn a_module_keeps_only_what_is_reached_and_an_export_keeps_nothing() {
        let text = "module m { int a; int b; } module m { int c; } export a; export b; m::b;";
        check_in(
            &MODULAR,
            "unreachable",
            text,
            expect![[r#"
            module m { int b; } export b; m::b;
            module m { int b; } module m { int c; } export b; m::b;
        "#]],
        );
    }

    #[test]
    fn guessed_names_are_left_to_the_other_passes() {
        check("unreachable", "int a; int b; int c; c;", expect![""]);
    }
}
