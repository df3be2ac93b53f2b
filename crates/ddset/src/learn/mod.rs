//! The learner: a function from examples to the pattern with the best score that it can find. It runs no test.
//!
//! It starts from all that is true of one failing example, and drops each part for which no passing example is a reason.
//! Then it makes the moves that improve the score. For a failing example that is left, it widens the nearest clause, or
//! adds one.

mod clause;
mod comparing;
mod covering;
mod matching;
mod narrowing;
mod parts;
mod rows;
mod score;
mod spelling;
mod term;
mod widening;
mod writing;

use fixedbitset::FixedBitSet;

pub(crate) use self::clause::Clause;
use self::matching::Matcher;
pub(crate) use self::parts::{Roles, reasons, roles};
use self::score::{Fit, Scorer};
pub(crate) use self::writing::family;
use crate::examples::{ExampleId, Examples};

/// The subtrees and nodes that one start may look at. That takes about half a second.
const MAX_WORK: usize = 60_000_000;
/// After so many failing examples that nothing short explains, the others are left unexplained too.
const MAX_REFUSALS: usize = 10;

/// What the learner has found.
#[derive(Clone, Default)]
pub(crate) struct Hypothesis {
    pub(crate) clauses: Vec<Clause>,
    /// The examples that it matches, of those that there were.
    pub(crate) covered: FixedBitSet,
}

impl Hypothesis {
    /// Finds out which of the new examples it matches.
    pub(crate) fn update(&mut self, examples: &Examples) {
        let (matcher, mut new) = (Matcher::new(examples), examples.none());
        new.insert_range(self.covered.len()..);
        self.covered.grow(examples.all.len());
        for clause in &self.clauses {
            self.covered.extend(matcher.covered(clause, &new));
        }
    }
}

pub(crate) struct Learner<'a> {
    pub(crate) examples: &'a Examples,
    /// The test may fail for several bugs, so only an input gets a clause of its own.
    pub(crate) is_strict: bool,
    /// Says that the job has been stopped.
    pub(crate) is_stopped: &'a dyn Fn() -> bool,
}

/// A pattern in the making.
struct Draft<'a> {
    matcher: &'a Matcher<'a>,
    must_stop: &'a dyn Fn() -> bool,
    fits: Vec<Fit>,
}

impl Learner<'_> {
    /// The better of a new start from the example `seed`, and of going on from `earlier`.
    pub(crate) fn learn(&self, seed: ExampleId, earlier: &Hypothesis) -> Hypothesis {
        let matcher = Matcher::new(self.examples);
        let mut best: Option<(f64, Vec<Fit>)> = None;
        for start in [&earlier.clauses[..], &[]].into_iter().skip(usize::from(earlier.clauses.is_empty())) {
            let end = matcher.work.get() + MAX_WORK;
            let must_stop = || matcher.work.get() > end || (self.is_stopped)();
            let mut draft = Draft { matcher: &matcher, must_stop: &must_stop, fits: Vec::new() };
            draft.begin(start, seed);
            draft.cover(self.is_strict);
            draft.polish();
            let score = draft.scorer(None).without();
            if best.as_ref().is_none_or(|(known, _)| score < *known) {
                best = Some((score, draft.fits));
            }
        }
        let mut hypothesis = Hypothesis { clauses: Vec::new(), covered: self.examples.none() };
        for fit in best.into_iter().flat_map(|(_, fits)| fits) {
            hypothesis.covered.union_with(&fit.covered);
            hypothesis.clauses.push(fit.clause);
        }
        hypothesis
    }
}

impl<'a> Draft<'a> {
    /// For changes of the clause with this index, or for a further clause.
    fn scorer(&self, index: Option<usize>) -> Scorer<'a> {
        let others = self.fits.iter().enumerate().filter(|(other, _)| Some(*other) != index).map(|(_, fit)| fit);
        Scorer::new(self.matcher, others, self.must_stop)
    }

    /// The clause with this index, with the score that the pattern has now.
    fn rescored(&self, index: usize) -> (Scorer<'a>, Fit) {
        let scorer = self.scorer(Some(index));
        let fit = scorer.rescored(&self.fits[index]);
        (scorer, fit)
    }

    fn begin(&mut self, clauses: &[Clause], seed: ExampleId) {
        for clause in clauses {
            self.fits.push(self.scorer(None).fit(clause.clone()));
        }
        if clauses.is_empty() {
            self.fits.extend(covering::new_clause(&self.scorer(None), seed, true));
        }
        // A clause that new examples have refuted is learnt again from where it began.
        for index in 0..clauses.len() {
            let (scorer, mut fit) = self.rescored(index);
            if !scorer.mistakes(&fit).is_clear() && index > 0 {
                covering::new_clause(&scorer, fit.clause.seeds[0], false).map(|anew| fit.improve(anew));
            }
            self.fits[index] = fit;
        }
        if !clauses.is_empty() {
            self.polish();
        }
    }

    /// Explains the failing examples that are left, the shortest first.
    fn cover(&mut self, is_strict: bool) {
        let examples = self.matcher.examples;
        let mut refusals = 0;
        for id in examples.by_size(examples.failing.ones()) {
            let is_input = examples.inputs.contains(id);
            let is_over = refusals >= MAX_REFUSALS || (self.must_stop)();
            if self.fits.iter().any(|fit| fit.covered.contains(id)) || is_over && !is_input {
                continue;
            }
            let before = self.scorer(None).without();
            let stretched = (0..self.fits.len()).filter_map(|index| {
                let (scorer, fit) = self.rescored(index);
                Some((index, covering::stretched(&scorer, &fit, id)?))
            });
            let best = stretched.min_by(|one, other| one.1.score.total_cmp(&other.1.score));
            if let Some((index, fit)) = best.filter(|(_, fit)| fit.score < before) {
                self.fits[index] = fit;
                continue;
            }
            // What has not been reduced would give a clause for whatever else is rare in it.
            let may_add = is_input || !is_strict && !examples.all[id].origin.is_private;
            let new = may_add.then(|| covering::new_clause(&self.scorer(None), id, false)).flatten();
            match new.filter(|fit| fit.score < before) {
                Some(fit) => self.fits.push(fit),
                None => refusals += usize::from(may_add),
            }
        }
    }

    /// Improves each clause, and drops those that do not pay for themselves.
    fn polish(&mut self) {
        for index in (0..self.fits.len()).rev() {
            let (scorer, mut fit) = self.rescored(index);
            covering::prune(&scorer, &mut fit);
            if fit.score < scorer.without() || self.fits.len() == 1 {
                widening::improve(&scorer, &mut fit);
            }
            if fit.score < scorer.without() || self.fits.len() == 1 {
                self.fits[index] = fit;
            } else {
                self.fits.remove(index);
            }
        }
    }
}
