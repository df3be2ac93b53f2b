//! What the learner has found.

use ddset_pattern::template::Family;
use fixedbitset::FixedBitSet;

use super::clause::Clause;
use crate::examples::Examples;

/// The learner has so many ways to start anew, which take turns.
const STABLE_REPEATS: usize = 3;
/// A pattern that nothing has changed for a while is learnt again when there are so many times as many examples.
const GROWTH: f64 = 1.4;

#[derive(Clone, Default)]
pub(crate) struct Hypothesis {
    pub(crate) clauses: Vec<Clause>,
    /// The clauses in the notation, and what that says.
    pub(crate) text: String,
    pub(crate) family: Family,
    /// The examples that it matches, of those that there were.
    pub(crate) covered: FixedBitSet,
    /// How often it has been learnt.
    pub(super) rounds: usize,
    /// How often in a row that has given the same text, and from how many examples it was last learnt.
    pub(super) repeats: usize,
    pub(super) learnt_from: usize,
    /// It was learnt by a wary learner.
    pub(super) is_wary: bool,
}

impl Hypothesis {
    /// Whether learning has left it as it was.
    pub(crate) fn is_repeated(&self) -> bool {
        self.repeats > 0
    }

    /// Whether each new start has led back to it.
    pub(crate) fn is_stable(&self) -> bool {
        self.repeats >= STABLE_REPEATS
    }

    /// The same, from nearly the examples that there are now.
    pub(crate) fn is_settled(&self, examples: &Examples) -> bool {
        self.is_stable() && (examples.all.len() as f64) < GROWTH * self.learnt_from as f64
    }

    /// Finds out which of the new examples it matches.
    pub(crate) fn update(&mut self, examples: &Examples) {
        let first_new = self.covered.len();
        self.covered.grow(examples.all.len());
        for (id, example) in examples.all.iter().enumerate().skip(first_new) {
            self.covered.set(id, self.family.find(&examples.syntax, &example.parsed).is_some());
        }
    }
}
