//! Tells another parent of one bug from another bug. Under the same cause, the same children fail and pass.

use indexmap::IndexMap;

use super::bench::Answer;
use super::probes::Move;
use super::search::Search;
use super::study::Study;
use crate::syntax::frames::Frame;
use crate::syntax::parsed::Parsed;

/// So many of the children that pass are tried under the other parent, and so many of those that fail.
const PASSING_CHILDREN: usize = 40;
const FAILING_CHILDREN: usize = 8;
/// One child may differ for a reason of its own, such as an operator that is associative.
const MAX_DIFFERENCES: usize = 1;

/// Up to `most` of the texts that have stood in the place of a level, evenly spread.
fn children(study: &Study, level: usize, known: &IndexMap<Vec<u8>, Parsed>, most: usize) -> Vec<Vec<u8>> {
    let (text, place) = (study.base.text(), study.base.extent(study.levels[level].top));
    let middle =
        |other: &'_ Vec<u8>| Some(other.strip_prefix(&text[..place.start])?.strip_suffix(&text[place.end..])?.to_vec());
    let all: Vec<Vec<u8>> = known.keys().filter_map(middle).collect();
    all.iter().step_by(all.len().div_ceil(most).max(1)).cloned().collect()
}

impl Search<'_, '_> {
    /// Whether the known texts of a level fare in `frame` as they do under the level's own parent.
    pub(super) fn has_same_cause(&mut self, study: &Study, Move { place, level }: Move, frame: &Frame) -> bool {
        let failing =
            children(study, level, &self.failing, FAILING_CHILDREN).into_iter().map(|text| (text, Answer::Passes));
        let passing =
            children(study, level, &self.passing, PASSING_CHILDREN).into_iter().map(|text| (text, Answer::Fails));
        let mut differences = 0;
        for (text, unexpected) in failing.chain(passing) {
            let Some(probe) = self.framed(study, place, frame, &text, self.filling()) else { continue };
            let answer = self.bench.ask(probe.parsed.text());
            differences += usize::from(answer == unexpected);
            if differences > MAX_DIFFERENCES || answer == Answer::Unknown {
                return false;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, with_siblings};

    #[test]
    fn a_parent_under_which_other_children_fail_is_another_bug() {
        let strictly = |search: &mut super::Search, input: &_| {
            search.is_strict = true;
            with_siblings(search, input);
        };
        check(
            "x=!#1;",
            r##"[!~]#|&[#(\["]"##,
            strictly,
            expect![[r#"
            <`!` | `~`>#<expr>
            (74 runs)"#]],
        );
    }
}
