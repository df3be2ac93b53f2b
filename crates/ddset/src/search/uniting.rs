//! Looks for one pattern that explains the runs of two searches, which shows that they are about one bug.

use fixedbitset::FixedBitSet;

use super::{Learnt, Search, Task};
use crate::examples::{Examples, Origin};
use crate::lab::Lab;
use crate::learn;
use crate::pattern::Pattern;

/// Of the valid instances of such a pattern, at least this share must fail.
const LEAST_PRECISION: f64 = 0.85;
/// A pattern may have what two bugs have in common, and be bred only from failing examples. It shows in the passing runs
/// that it matches and their own patterns did not. It may have this share of those.
const MOST_LOST_REASONS: f64 = 0.1;
/// The two searches have had their own forms, so the learner gets more time than in a round.
const PATIENCE: usize = 2;

/// A run that a pattern was learnt from.
#[derive(Clone)]
pub(crate) struct Lesson {
    text: Vec<u8>,
    fails: bool,
    is_private: bool,
    /// It is a reduced input.
    is_input: bool,
    /// It passes, and its pattern does not match it.
    is_excluded: bool,
}

impl Lesson {
    pub(super) fn all_of(examples: &Examples, covered: &FixedBitSet) -> Vec<Self> {
        let mut lessons = Vec::new();
        for id in examples.failing.union(&examples.passing) {
            let example = &examples.all[id];
            let (text, is_private) = (example.text().to_vec(), example.origin.is_private);
            lessons.push(Self {
                text,
                fails: example.fails,
                is_private,
                is_input: examples.inputs.contains(id) && !is_private,
                is_excluded: !example.fails && !covered.contains(id),
            });
        }
        lessons
    }

    pub(crate) fn passing_text(&self) -> Option<&[u8]> {
        (!self.fails).then_some(&self.text)
    }

    /// Those that a pattern's file has kept.
    pub(crate) fn all_in(pattern: &Pattern) -> Vec<Self> {
        let lesson =
            |text: Vec<u8>, fails: bool| Self { text, fails, is_private: false, is_input: false, is_excluded: !fails };
        let failing = pattern.body.examples.iter().map(|text| lesson(text.clone(), true));
        failing.chain(pattern.controls().into_iter().map(|control| lesson(control.text, false))).collect()
    }
}

/// The task's reduced input is that of the first bug, and the last input among the `lessons` that of the second. They
/// are one bug if the pattern needs mostly the same words in both, and its instances fail.
pub(crate) fn unite(task: &Task, lab: &mut Lab, lessons: &[Lesson], are_neighbours: bool) -> Option<Learnt> {
    let mut search = Search::new(task, lab);
    let (mut other, mut excluded) = (search.reduced, Vec::new());
    for Lesson { text, fails, is_private, is_input, is_excluded } in lessons {
        let id = search.examples.add(
            task.syntax.parse(text),
            *fails,
            Origin { parent: None, is_private: *is_private, is_input: *is_input },
        );
        other = if *is_input { id } else { other };
        excluded.extend(is_excluded.then_some(id));
    }
    let is_one_bug = |search: &Search| {
        let inputs = &search.examples.inputs;
        let is_akin =
            |first| learn::are_one_bug(&search.examples, &search.hypothesis.clauses, [first, other], are_neighbours);
        let lost = excluded.iter().filter(|&&id| search.hypothesis.covered.contains(id)).count();
        lost as f64 <= MOST_LOST_REASONS * excluded.len() as f64
            && inputs.is_subset(&search.hypothesis.covered)
            && inputs.ones().any(|first| first != other && is_akin(first))
    };
    search.learn(PATIENCE);
    if !is_one_bug(&search) {
        return None;
    }
    // The pattern may only look so, as long as no run has tested what it claims beyond the two.
    let pattern = search.finish(false);
    let evidence = pattern.evidence();
    let is_precise = evidence.valid > 0 && evidence.failing as f64 >= LEAST_PRECISION * evidence.valid as f64;
    (search.bench.stop.is_some() || is_precise && is_one_bug(&search)).then(|| search.into_learnt(pattern))
}
