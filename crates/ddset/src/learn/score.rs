//! Scores the changes of one clause.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::clause::Clause;
use super::matching::Matcher;
use super::prices::{Prices, Split};
use super::term::{Depth, Identity, Kind, Term};
use crate::examples::{Examples, Label};

/// One example may fail by chance for another reason.
const LEAST_GAINS: usize = 2;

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
    /// It keeps all keywords, marks and ties that the failing examples have in common.
    pub(super) is_wary: bool,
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
            is_wary: false,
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

    /// With a further clause, which matches `covered`.
    pub(super) fn split(&self, covered: &FixedBitSet) -> Split {
        Split::new(self.matcher, &(covered | &self.others), self.prices)
    }

    fn length_with(&self, clause: &Clause) -> usize {
        self.others_length + clause.length_beside(&mut self.written.clone())
    }

    fn score(&self, clause: &Clause, covered: &FixedBitSet) -> f64 {
        self.split(covered).score(self.length_with(clause))
    }

    /// The score of the other clauses alone.
    pub(super) fn without(&self) -> f64 {
        self.split(&self.others).score(self.others_length)
    }

    /// For a clause that is known to match all of `known`.
    pub(super) fn wider(&self, clause: Clause, known: &FixedBitSet) -> Fit {
        let known = &if clause.has_comment() { self.examples.none() } else { known.clone() };
        let mut open = known.clone();
        open.toggle_range(..);
        let mut covered = known.clone();
        covered.extend(self.matcher.covered(&clause, &open));
        Fit { score: self.score(&clause, &covered), clause, covered }
    }

    /// The same, unless it turns out no better than `old`. One that explains more, or that `may_be_narrowed`, gets its
    /// chance whatever passing examples it matches. Most changes end here after a few examples.
    pub(super) fn promising(&self, clause: Clause, old: &Fit, may_be_narrowed: bool) -> Option<Fit> {
        if clause.has_comment() {
            return Some(self.fit(clause));
        }
        let open = |all: &FixedBitSet| all ^ &(all & &old.covered);
        let mut covered = old.covered.clone();
        covered.extend(self.matcher.covered(&clause, &open(&self.examples.failing)));
        let (mut split, length) = (self.split(&covered), self.length_with(&clause));
        let is_spared = may_be_narrowed || covered != old.covered;
        if split.score(length) >= old.score {
            return None;
        }
        for id in self.matcher.covered(&clause, &open(&self.examples.passing)) {
            covered.insert(id);
            if !self.others.contains(id) {
                split.match_passing(self.matcher.weights[id]);
            }
            if !is_spared && split.score(length) >= old.score {
                return None;
            }
        }
        Some(Fit { score: self.split(&covered).score(length), clause, covered })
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
                    Kind::Word { .. } if self.is_wary && matches!(term.label, Label::Word { is_fixed: true, .. }) => {
                        anchors += sign
                    }
                    Kind::Deep(Depth::AllBut(_)) => depths += sign,
                    _ => {}
                }
            }
        }
        let ties = |clause: &Clause| clause.with_links_on_holes().linked().len();
        let keeps_ties = !self.is_wary || ties(new) >= ties(old);
        // Two parts at any depth of one construct claim as much as two fragments do.
        let is_no_looser = depths <= 0 && new.fragments.len() as i32 + depths <= old.fragments.len() as i32;
        anchors >= 0 && keeps_ties && (is_no_looser || self.is_bold)
    }

    /// Whether a wider clause is modest, or explains enough not to be.
    pub(super) fn is_grounded(&self, old: &Fit, new: &Fit) -> bool {
        let is_gained = |&id: &usize| self.examples.failing.contains(id) && !self.others.contains(id);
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
