//! The one score of a pattern: its length, plus a price for each example that it gets wrong. Less is better.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::clause::Clause;
use super::matching::Matcher;
use super::term::{Depth, Identity, Kind, Term};
use crate::examples::Examples;

/// One failing example pays for a short form, and not for a whole text.
pub(super) const UNEXPLAINED: f64 = 50.0;
/// A pattern must describe the inputs that it is made from, at nearly any length.
const UNEXPLAINED_INPUT: f64 = 3000.0;

#[derive(Clone, Copy)]
pub(super) struct Prices {
    /// For a passing example.
    pub(super) wrongly_matched: f64,
    /// A pattern of this length costs twice its length, and a longer one soon far more. Nobody reads a long pattern, and
    /// it says more about the examples than about the bug.
    long: f64,
}

/// One passing example pays for a short exception, and not for a random fill.
pub(super) const FINAL: Prices = Prices { wrongly_matched: 70.0, long: 650.0 };
/// While alternatives are being added, several may be needed before they pay together. And the first clause must not grow
/// until it has all failing examples.
pub(super) const AT_FIRST: Prices = Prices { wrongly_matched: 150.0, long: 1500.0 };

/// One example may fail by chance for another reason.
const LEAST_GAINS: usize = 2;

pub(super) fn score(matcher: &Matcher, length: usize, covered: &FixedBitSet, prices: Prices) -> f64 {
    let Examples { failing, passing, inputs, .. } = matcher.examples;
    let (length, weight) = (length as f64, |id: usize| matcher.weights[id]);
    length * (1.0 + (length / prices.long).powi(3))
        + UNEXPLAINED * failing.difference(covered).map(weight).sum::<f64>()
        + UNEXPLAINED_INPUT * inputs.difference_count(covered) as f64
        + prices.wrongly_matched * passing.intersection(covered).map(weight).sum::<f64>()
}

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
    /// The sets that they have written out.
    written: FxHashSet<Identity>,
    /// The words of the first clause. What is learnt later is a variant of that, and keeps them unless runs say otherwise.
    pub(super) anchors: Vec<Vec<u8>>,
    /// The parts of the pattern so far, the longest first. A variant uses them where they fit.
    pub(super) known: Vec<Term>,
    /// It claims any depth wherever no passing example speaks against that.
    pub(super) is_bold: bool,
    pub(super) prices: Prices,
    /// Says that the search must end with what it has.
    pub(super) must_stop: &'a dyn Fn() -> bool,
}

impl<'a> Scorer<'a> {
    pub(super) fn new<'f>(
        matcher: &'a Matcher<'a>,
        others: impl IntoIterator<Item = &'f Fit>,
        prices: Prices,
        must_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        let examples = matcher.examples;
        let mut scorer = Self {
            matcher,
            examples,
            others: examples.none(),
            others_length: 0,
            anchors: Vec::new(),
            known: Vec::new(),
            is_bold: false,
            written: FxHashSet::default(),
            prices,
            must_stop,
        };
        for other in others {
            scorer.others.union_with(&other.covered);
            scorer.others_length += other.clause.length_beside(&mut scorer.written);
        }
        scorer
    }

    /// The score with a further clause, which matches `covered`.
    fn score(&self, clause: &Clause, covered: &FixedBitSet) -> f64 {
        let length = clause.length_beside(&mut self.written.clone());
        score(self.matcher, length + self.others_length, &(covered | &self.others), self.prices)
    }

    /// The score of the other clauses alone.
    pub(super) fn without(&self) -> f64 {
        score(self.matcher, self.others_length, &self.others, self.prices)
    }

    /// For a clause that is known to match all of `known`.
    pub(super) fn wider(&self, clause: Clause, known: &FixedBitSet) -> Fit {
        // A comment that was inside a fragment is not inside a part of it.
        let has_comment = clause.fragments.iter().any(|fragment| !fragment.comments.is_empty());
        let known = &if has_comment { self.examples.none() } else { known.clone() };
        let mut open = known.clone();
        open.toggle_range(..);
        let mut covered = known.clone();
        covered.extend(self.matcher.covered(&clause, &open));
        Fit { score: self.score(&clause, &covered), clause, covered }
    }

    /// For a clause that matches nothing outside `bound`.
    pub(super) fn narrower(&self, clause: Clause, bound: &FixedBitSet) -> Fit {
        let mut covered = self.examples.none();
        covered.extend(self.matcher.covered(&clause, bound));
        Fit { score: self.score(&clause, &covered), clause, covered }
    }

    /// For a clause that was scored beside other clauses.
    pub(super) fn rescored(&self, fit: &Fit) -> Fit {
        Fit { score: self.score(&fit.clause, &fit.covered), ..fit.clone() }
    }

    pub(super) fn fit(&self, clause: Clause) -> Fit {
        self.wider(clause, &self.examples.none())
    }

    /// Whether a wider clause needs no failing example to speak for it: it keeps the anchors, and claims no further depth or fragment.
    pub(super) fn is_modest(&self, old: &Clause, new: &Clause) -> bool {
        let (mut anchors, mut depths) = (0, 0);
        for (clause, sign) in [(old, -1), (new, 1)] {
            for term in clause.terms() {
                match &term.kind {
                    Kind::Word { text, .. } if self.anchors.contains(text) => anchors += sign,
                    Kind::Deep(Depth::AllBut(_)) => depths += sign,
                    _ => {}
                }
            }
        }
        anchors >= 0 && (depths <= 0 && new.fragments.len() <= old.fragments.len() || self.is_bold)
    }

    /// Whether a wider clause is modest, or explains enough not to be.
    pub(super) fn is_grounded(&self, old: &Fit, new: &Fit) -> bool {
        let is_gained = |&id: &usize| self.examples.all[id].fails && !self.others.contains(id);
        new.covered.difference(&old.covered).filter(is_gained).count() >= LEAST_GAINS
            || self.is_modest(&old.clause, &new.clause)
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
