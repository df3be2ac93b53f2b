//! Finds the lists that may have further items.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::bench::Answer;
use super::search::{Miss, Search};
use crate::syntax::frames::Frames;
use crate::syntax::lists::Opening;
use crate::syntax::parsed::Parsed;
use crate::template::Element;
use crate::template::extraction::{Gap, Skeleton};

/// How many random items are made for an opening, after the plain ones.
const RANDOM_ITEMS: usize = 3;
/// After an item that passes, so many must fail for the gap to stay. The joint check then excepts the odd one.
const FAILING_AFTER_A_PASS: usize = 2;

/// The gaps of the openings that take an item. Where another opening does not, a gap names its list.
pub(super) fn gaps_of(
    search: &Search,
    parsed: &Parsed,
    skeleton: &Skeleton,
    open: &[Opening],
    refuted: &FxHashSet<usize>,
) -> Vec<Gap> {
    let gap = |opening: &Opening| {
        let label = (refuted.contains(&opening.position) || skeleton.needs_label(parsed, opening))
            .then(|| opening.label(&search.syntax, parsed));
        (opening.position, Element::Gap(label))
    };
    open.iter().map(gap).collect()
}

impl Search<'_, '_> {
    /// Whether `parsed` fails with a further item. A `careful` trial asks for a second opinion.
    pub(super) fn try_opening(&mut self, frames: &Frames, parsed: &Parsed, opening: &Opening, careful: bool) -> Answer {
        let fillings = [Some(self.filling()), self.other_filling()].into_iter().flatten();
        let mut items: IndexSet<Vec<u8>> = fillings.filter_map(|filling| opening.plain_item(frames, filling)).collect();
        let random = if careful { RANDOM_ITEMS } else { 0 };
        items.extend((0..random).filter_map(|_| opening.random_item(&self.syntax, parsed, &mut self.rng)));
        let (mut passing, mut failing) = (None, 0);
        for item in items {
            let Some(probe) = opening.insert(&self.syntax, parsed, &item) else { continue };
            match self.run(&probe, Miss::Form) {
                Answer::Fails if passing.is_none() || failing + 1 >= FAILING_AFTER_A_PASS => return Answer::Fails,
                Answer::Fails => failing += 1,
                Answer::Passes if passing.is_some() || !careful => return Answer::Passes,
                Answer::Passes => passing = Some(probe),
                Answer::Invalid => {}
                Answer::Unknown => return Answer::Unknown,
            }
        }
        // A single miss of a flaky test must not close a gap.
        passing.inspect(|probe| self.bench.recheck(probe.text())).map_or(Answer::Invalid, |_| Answer::Passes)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn a_list_may_grow_where_the_failure_stays() {
        check(
            "x=[7];",
            r"^x=\[7.*\];$",
            |search, input| _ = search.study(input),
            expect![[r#"
            x=[7 ...];
            as: whole input
            (12 runs)"#]],
        );
    }

    #[test]
    fn a_list_that_must_not_grow_has_no_gap() {
        check(
            "x=[];",
            r"^x=\[\];$",
            |search, input| _ = search.study(input),
            expect![[r#"
            x=[];
            as: whole input
            (9 runs)"#]],
        );
    }
}
