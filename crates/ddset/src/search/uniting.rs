//! Looks for one pattern that explains the runs of two searches, which bears out that they are about one bug.

use fixedbitset::FixedBitSet;

use super::{Learnt, Search, Task};
use crate::examples::{Examples, Origin};
use crate::lab::Lab;
use crate::learn::{Traits, weights};
use crate::pattern::Pattern;

/// Of the valid instances of such a pattern, at least this share must fail.
const LEAST_PRECISION: f64 = 0.75;
/// The two searches have had their own forms, so the learner gets more time than in a round.
const PATIENCE: usize = 2;

#[derive(Clone)]
struct Run {
    text: Vec<u8>,
    fails: bool,
    origin: Origin,
    weight: f64,
}

/// What a pattern was learnt from.
#[derive(Clone)]
pub(crate) struct Lessons {
    runs: Vec<Run>,
    /// Those of each search that has gone into it.
    traits: Vec<Traits>,
}

impl Lessons {
    /// The pattern matches the `covered` examples.
    pub(super) fn of(examples: &Examples, covered: &FixedBitSet) -> Self {
        let (mut runs, weights) = (Vec::new(), weights(examples));
        for id in examples.failing.union(&examples.passing) {
            let (example, is_private) = (&examples.all[id], examples.all[id].origin.is_private);
            let origin =
                Origin { is_private, is_input: examples.inputs.contains(id) && !is_private, ..Origin::default() };
            runs.push(Run { text: example.text().to_vec(), fails: example.fails, origin, weight: weights[id] });
        }
        Self { runs, traits: vec![Traits::of(examples, covered)] }
    }

    /// Those that a pattern's file has kept.
    pub(crate) fn kept_in(pattern: &Pattern) -> Self {
        let syntax = &pattern.body.syntax;
        let mut examples = Examples::new(syntax.clone());
        for text in std::iter::once(&pattern.findings.reduced).chain(&pattern.body.examples) {
            examples.add(syntax.parse(text), true, Origin::default());
        }
        for control in pattern.controls() {
            examples.add(syntax.parse(&control.text), false, Origin::default());
        }
        Self::of(&examples, &examples.failing)
    }

    /// The reduced input of each search.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &[u8]> {
        self.runs.iter().filter(|run| run.origin.is_input).map(|run| &run.text[..])
    }

    pub(crate) fn passing_texts(&self) -> impl Iterator<Item = &[u8]> {
        self.runs.iter().filter(|run| !run.fails).map(|run| &run.text[..])
    }

    /// How far the [traits](Traits) of the two nearest searches overlap.
    pub(crate) fn overlap(&self, other: &Self) -> f64 {
        let pairs = self.traits.iter().flat_map(|own| other.traits.iter().map(|traits| own.overlap(traits)));
        pairs.fold(0.0, f64::max)
    }
}

/// A pattern for the inputs of both, if its instances fail. The task's reduced input is that of the first.
pub(crate) fn unite(task: &Task, lab: &mut Lab, both: [&Lessons; 2]) -> Option<Learnt> {
    let mut search = Search::new(task, lab);
    for run in both.iter().flat_map(|lessons| &lessons.runs) {
        let id = search.examples.add(task.syntax.parse(&run.text), run.fails, run.origin);
        // Beside a shorter input, the runs of a longer one would count for little.
        search.examples.all[id].earlier_weight = Some(run.weight);
    }
    search.learn(PATIENCE);
    let pattern = search.finish(false);
    let evidence = pattern.evidence();
    let is_precise = evidence.valid > 0 && evidence.failing as f64 >= LEAST_PRECISION * evidence.valid as f64;
    let is_one_bug = is_precise && search.examples.inputs.is_subset(&search.hypothesis.covered);
    if !is_one_bug && search.bench.stop.is_none() {
        return None;
    }
    let mut learnt = search.into_learnt(pattern);
    learnt.lessons.traits = both.iter().flat_map(|lessons| lessons.traits.iter().cloned()).collect();
    Some(learnt)
}
