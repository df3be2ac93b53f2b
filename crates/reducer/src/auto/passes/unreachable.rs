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
const MAX_REGIONS: usize = 16;
/// What a failure is in, if not in what the program starts with, mostly stands at the end, after all that it includes.
const LAST_SOURCES: [usize; 3] = [1, 4, 16];
/// One element is a plain deletion.
const MIN_GOING: usize = 2;

/// Halves, quarters and so on of a row.
fn parts(length: usize, most: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let counts = (1..).map(|level| 1 << level).take_while(move |&count| count <= most && count < 2 * length);
    counts
        .flat_map(move |count| (0..count).map(move |part| (count, part * length / count..(part + 1) * length / count)))
}

/// Where a failure may start: in text that defines nothing, or in one of these units.
struct Starts {
    /// The roots, and what has proved to be needed.
    certain: Vec<usize>,
    /// The other definitions that nothing uses.
    sources: Vec<usize>,
}

impl Starts {
    fn new(reach: &Reach, PassInput { view, memory, .. }: &PassInput) -> Self {
        let is_root = |unit: usize| reach.units[unit].is_root && reach.units[unit].parent.is_none();
        let is_certain = |&unit: &usize| is_root(unit) || memory.is_needed(view, view.span(reach.elements[unit]));
        let sources = reach.sources().into_iter().filter(|unit| !is_certain(unit)).collect();
        Self { certain: (0..reach.units.len()).filter(is_certain).collect(), sources }
    }
}

/// All sources go, or else some of them, with all that only they reach.
pub(super) fn unreachable(input @ PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    if !view.grammar.knows_names() {
        return Vec::new();
    }
    let reach = Reach::new(view);
    let Starts { certain, sources } = Starts::new(&reach, input);
    let lasts = LAST_SOURCES.into_iter().filter(|&last| last < sources.len()).map(|last| (0, 0..sources.len() - last));
    let mut moves = Vec::new();
    for (kind, going) in [(1, 0..sources.len())].into_iter().chain(lasts).chain(parts(sources.len(), MAX_PARTS)) {
        let kept = || certain.iter().chain(&sources[..going.start]).chain(&sources[going.end..]).copied();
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

/// The same within one half, quarter and so on of the text, while all else stays. Among thousands of names a few are
/// bound wrongly, and each of those spoils every cut that takes it in.
pub(super) fn by_region(input @ PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    if !view.grammar.knows_names() {
        return Vec::new();
    }
    let reach = Reach::new(view);
    let Starts { certain, sources } = Starts::new(&reach, input);
    let spans: Vec<Range<usize>> = reach.elements.iter().map(|&element| view.span(element)).collect();
    let mut moves = Vec::new();
    for (count, region) in parts(view.tree.text().len(), MAX_REGIONS).filter(|(_, region)| region.len() >= *min_bytes) {
        let is_outside = |&unit: &usize| spans[unit].end <= region.start || region.end < spans[unit].end;
        let last_sources = sources.iter().rev().take(LAST_SOURCES[1]);
        let kept = certain.iter().chain(last_sources).copied().chain((0..spans.len()).filter(is_outside));
        let edits = view.deleting(reach.unreached(&reach.reached(kept, true)));
        moves.extend(edits.map(|edits| Move::new(("region", count), edits)));
    }
    moves.retain(|proposed| proposed.worth >= *min_bytes as f32);
    moves
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;
    use expect_test::expect;

    use super::{Move, PassInput};
    use crate::auto::memory::Memory;
    use crate::auto::testing::{MODULAR, TAUGHT, check, check_in, view_in};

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
    fn a_cut_in_one_region_leaves_the_others_as_they_are() {
        let view = view_in(
            &TAUGHT,
            "int a; int b; int c; int d; int e; int f; int g; int h; int i; int j; int k; int l; int m; int main() { b; }",
        );
        let moves = super::by_region(&PassInput { view: &view, memory: &Memory::default(), min_bytes: 10 });
        let text = |proposed: Move| view.blank.with(proposed.edits).checked_text().unwrap().to_str_lossy().into_owned();
        expect![[r#"
            int b; int h; int i; int j; int k; int l; int m; int main() { b; }
            int a; int b; int c; int d; int e; int f; int g; int j; int k; int l; int m; int main() { b; }
            int b; int e; int f; int g; int h; int i; int j; int k; int l; int m; int main() { b; }
            int a; int b; int c; int d; int h; int i; int j; int k; int l; int m; int main() { b; }
            int a; int b; int c; int d; int e; int f; int g; int j; int k; int l; int m; int main() { b; }
            int a; int b; int e; int f; int g; int h; int i; int j; int k; int l; int m; int main() { b; }
            int a; int b; int c; int d; int e; int h; int i; int j; int k; int l; int m; int main() { b; }
            int a; int b; int c; int d; int e; int f; int g; int j; int k; int l; int m; int main() { b; }
        "#]]
        .assert_eq(&moves.into_iter().map(|proposed| text(proposed) + "\n").collect::<String>());
    }

    #[test]
    fn guessed_names_are_left_to_the_other_passes() {
        check("unreachable", "int a; int b; int c; c;", expect![""]);
    }
}
