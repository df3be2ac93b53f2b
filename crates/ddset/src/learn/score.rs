//! The one score of a pattern: its length, plus a price for each example that it gets wrong. Less is better.

use fixedbitset::FixedBitSet;

use super::clause::Clause;
use super::matching::Matcher;
use crate::examples::Examples;

/// One failing example pays for a short form, and not for a whole text.
pub(super) const UNEXPLAINED: f64 = 50.0;
/// One passing example pays for a short exception, and not for a random fill.
pub(super) const WRONGLY_MATCHED: f64 = 35.0;
/// A pattern must describe the inputs that it is made from, at nearly any length.
const UNEXPLAINED_INPUT: f64 = 3000.0;
/// At this length, a further byte costs three times what the first did. Nobody reads a longer pattern.
const LONG: f64 = 700.0;

/// A clause, with the examples that it matches and the score of the pattern that it is a part of.
#[derive(Clone)]
pub(super) struct Fit {
    pub(super) clause: Clause,
    pub(super) covered: FixedBitSet,
    pub(super) score: f64,
}

/// Scores the changes of one clause, while the others stay as they are.
pub(super) struct Scorer<'a> {
    pub(super) matcher: &'a Matcher<'a>,
    pub(super) examples: &'a Examples,
    /// What the other clauses match, and their length.
    pub(super) others: FixedBitSet,
    others_length: usize,
    /// Says that the search must end with what it has.
    pub(super) must_stop: &'a dyn Fn() -> bool,
}

impl<'a> Scorer<'a> {
    pub(super) fn new<'f>(
        matcher: &'a Matcher<'a>,
        others: impl IntoIterator<Item = &'f Fit>,
        must_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        let examples = matcher.examples;
        let mut scorer = Self { matcher, examples, others: examples.none(), others_length: 0, must_stop };
        for other in others {
            scorer.others.union_with(&other.covered);
            scorer.others_length += other.clause.length();
        }
        scorer
    }

    /// The score with a further clause of this length, which matches `covered`.
    fn score(&self, length: usize, covered: &FixedBitSet) -> f64 {
        let Examples { failing, passing, inputs, .. } = self.examples;
        let all = covered | &self.others;
        let length = (length + self.others_length) as f64;
        length * (1.0 + length / LONG)
            + UNEXPLAINED * failing.difference_count(&all) as f64
            + UNEXPLAINED_INPUT * inputs.difference_count(&all) as f64
            + WRONGLY_MATCHED * passing.intersection_count(&all) as f64
    }

    /// The score of the other clauses alone.
    pub(super) fn without(&self) -> f64 {
        self.score(0, &self.others)
    }

    /// For a clause that is known to match all of `known`.
    pub(super) fn wider(&self, clause: Clause, known: &FixedBitSet) -> Fit {
        let mut open = known.clone();
        open.toggle_range(..);
        let mut covered = known.clone();
        covered.extend(self.matcher.covered(&clause, &open));
        Fit { score: self.score(clause.length(), &covered), clause, covered }
    }

    /// For a clause that matches nothing outside `bound`.
    pub(super) fn narrower(&self, clause: Clause, bound: &FixedBitSet) -> Fit {
        let mut covered = self.examples.none();
        covered.extend(self.matcher.covered(&clause, bound));
        Fit { score: self.score(clause.length(), &covered), clause, covered }
    }

    /// For a clause that was scored beside other clauses.
    pub(super) fn rescored(&self, fit: &Fit) -> Fit {
        Fit { score: self.score(fit.clause.length(), &fit.covered), ..fit.clone() }
    }

    pub(super) fn fit(&self, clause: Clause) -> Fit {
        self.wider(clause, &self.examples.none())
    }

    /// The passing examples that a clause matches and no other does.
    pub(super) fn mistakes(&self, fit: &Fit) -> FixedBitSet {
        let mut wrong = &fit.covered & &self.examples.passing;
        wrong.difference_with(&self.others);
        wrong
    }
}

impl Fit {
    /// Becomes `other` if that is better. Returns whether it is.
    pub(super) fn improve(&mut self, other: Self) -> bool {
        let is_better = other.score < self.score;
        if is_better {
            *self = other;
        }
        is_better
    }
}
