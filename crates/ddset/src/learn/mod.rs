//! The learner: a function from examples to the pattern with the best score that it can find. It runs no test.
//!
//! It starts from all that is true of one failing example, and drops each part for which no passing example is a reason.
//! Then it makes the moves that improve the score. For a failing example that is left, it widens the nearest clause, or
//! adds one.

mod aligning;
mod clause;
mod comparing;
mod covering;
mod expressions;
mod hypothesis;
mod joining;
mod kinship;
mod matching;
mod misfits;
mod narrowing;
mod parts;
mod phrasing;
mod prices;
mod reusing;
mod rows;
mod score;
mod spelling;
mod term;
#[cfg(test)]
mod tests;
mod ties;
mod traits;
mod weights;
mod widening;
mod writing;

use std::cell::Cell;

pub(crate) use self::clause::Clause;
pub(crate) use self::hypothesis::Hypothesis;
pub(crate) use self::kinship::of_other_bugs;
use self::matching::Matcher;
pub(crate) use self::parts::{Roles, reasons, roles};
use self::prices::{AT_FIRST, FINAL, Prices};
use self::score::{Fit, Scorer};
use self::term::Term;
pub(crate) use self::traits::Traits;
pub(crate) use self::weights::weights;
use crate::examples::{ExampleId, Examples, Label};

/// The subtrees and nodes that one start may look at. That takes about a quarter of a second.
const MAX_WORK: usize = 30_000_000;
/// After so many failing examples that nothing short explains, the others are left unexplained too.
const MAX_REFUSALS: usize = 20;
/// What one clause has in several places changes in all of them at once, which is worth so much of the score.
const WORTH_OF_MERGING: f64 = 15.0;

pub(crate) struct Learner<'a> {
    pub(crate) examples: &'a Examples,
    /// The test may fail for several bugs, so no clause gives up most of its parts for one example.
    pub(crate) is_strict: bool,
    /// A keyword stays until a failing example lacks it. That is for a pattern which must not take another bug's inputs, and
    /// for a subject that rejects most changes, so that hardly any part has a passing example, whether it is needed or not.
    pub(crate) is_wary: bool,
    /// It may put another pattern in the place of the earlier one, and need not only improve that.
    pub(crate) may_start_anew: bool,
    /// How many times the usual work it may do.
    pub(crate) patience: usize,
    /// Says that the job has been stopped.
    pub(crate) is_stopped: &'a dyn Fn() -> bool,
}

/// Each way of beginning has its own dead ends.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Earlier,
    /// The first clause gets alternatives before it is widened.
    Modest,
    /// It is widened first.
    Bold,
    /// It starts as what the failing examples have in common.
    Common,
}

const NEW_STARTS: [Start; 3] = [Start::Bold, Start::Modest, Start::Common];

/// A pattern in the making.
struct Draft<'a> {
    matcher: &'a Matcher<'a>,
    must_stop: &'a dyn Fn() -> bool,
    prices: Prices,
    is_bold: bool,
    is_wary: bool,
    fits: Vec<Fit>,
}

impl Learner<'_> {
    /// The best of going on from `earlier`, and of new starts from the example `seed`.
    pub(crate) fn learn(&self, seed: ExampleId, earlier: &Hypothesis) -> Hypothesis {
        let matcher = Matcher::new(self.examples);
        // What is better than the earlier pattern is kept, so the new starts can take turns.
        let known = if earlier.is_wary == self.is_wary { &earlier.clauses[..] } else { &[] };
        // It comes first, so that another order of its clauses is not taken for news.
        let mut found = Vec::from_iter(Some(known.to_vec()).filter(|clauses| !clauses.is_empty()));
        let new_starts: &[Start] = match (self.is_wary, self.patience > 1) {
            _ if !self.may_start_anew && !known.is_empty() => &[],
            (true, _) => &[Start::Common],
            (_, true) => &NEW_STARTS,
            _ => &[NEW_STARTS[earlier.rounds % NEW_STARTS.len()]],
        };
        for &start in [Start::Earlier].iter().chain(new_starts) {
            let end = Cell::new(matcher.work.get() + self.patience * MAX_WORK);
            let must_stop = || matcher.work.get() > end.get() || (self.is_stopped)();
            let mut draft = Draft {
                matcher: &matcher,
                must_stop: &must_stop,
                prices: AT_FIRST,
                is_bold: start == Start::Bold,
                is_wary: self.is_wary,
                fits: Vec::new(),
            };
            match start {
                Start::Earlier if known.is_empty() => continue,
                Start::Earlier => draft.resume(known),
                Start::Common => draft.fits.extend(covering::common_clause(&draft.scorer(None), seed)),
                _ => draft.fits.extend(covering::new_clause(&draft.scorer(None), seed, true, start == Start::Bold)),
            }
            draft.cover(self.is_strict);
            draft.join();
            for prices in [AT_FIRST, FINAL] {
                end.set(end.get().max(matcher.work.get() + self.patience * MAX_WORK / 4));
                draft.prices = prices;
                draft.polish();
                draft.cover(self.is_strict);
                draft.join();
            }
            found.extend([draft.clauses(), draft.clauses().iter().map(Clause::anywhere).collect()]);
        }
        let best = phrasing::best_written(&matcher, found, self.is_stopped);
        let repeats = if best.text == earlier.text { earlier.repeats + 1 } else { 0 };
        let learnt_from = self.examples.all.len();
        Hypothesis { rounds: earlier.rounds + 1, repeats, learnt_from, is_wary: self.is_wary, ..best }
    }
}

impl<'a> Draft<'a> {
    fn clauses(&self) -> Vec<Clause> {
        self.fits.iter().map(|fit| fit.clause.clone()).collect()
    }

    /// For changes of the clause with this index, or for a further clause.
    fn scorer(&self, index: Option<usize>) -> Scorer<'a> {
        let others = self.fits.iter().enumerate().filter(|(other, _)| Some(*other) != index).map(|(_, fit)| fit);
        let mut scorer = Scorer::new(self.matcher, others, self.prices, self.must_stop);
        scorer.is_bold = self.is_bold && self.fits.is_empty();
        scorer.is_wary = self.is_wary;
        scorer.anchors = self.fits.first().map(|first| first.clause.words()).unwrap_or_default();
        let is_specific = |term: &&Term| {
            let is_keyword = matches!(term.label, Label::Word { is_fixed: true, .. }) && term.is_word();
            term.label.is_construct() && !term.is_free_hole() && !is_keyword && !term.is_traced
        };
        scorer.known = self.fits.iter().flat_map(|fit| fit.clause.terms()).filter(is_specific).cloned().collect();
        scorer.known.sort_by_key(|term| (std::cmp::Reverse(term.length), term.identity()));
        scorer.known.dedup_by_key(|term| term.identity());
        scorer
    }

    /// The clause with this index, with the score that the pattern has now.
    fn rescored(&self, index: usize) -> (Scorer<'a>, Fit) {
        let scorer = self.scorer(Some(index));
        let fit = scorer.rescored(&self.fits[index]);
        (scorer, fit)
    }

    fn resume(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            self.fits.push(self.scorer(None).fit(clause.clone()));
        }
        self.polish();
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
                let near = covering::stretched(&scorer, &fit, id).filter(|near| near.score < before);
                Some((index, near.or_else(|| covering::shared_with(&scorer, &fit, id).filter(|_| !is_strict))?))
            });
            let best = stretched.min_by(|one, other| one.1.score.total_cmp(&other.1.score));
            let best = best.filter(|(_, fit)| fit.score < before);
            // What has not been reduced would give a clause for whatever else is rare in it.
            let may_add = is_input || !examples.all[id].origin.is_private;
            let new = (may_add && (best.is_none() || is_input && !examples.all[id].origin.is_private))
                .then(|| covering::new_clause(&self.scorer(None), id, false, true))
                .flatten();
            let to_beat = best.as_ref().map_or(before, |(_, best)| best.score);
            let new = new.filter(|fit| fit.score < to_beat);
            match (new, best) {
                (Some(new), _) => {
                    self.fits.push(new);
                    self.merge();
                }
                (_, Some((index, fit))) => self.fits[index] = fit,
                _ => refusals += usize::from(may_add),
            }
        }
    }

    /// Makes one clause of the last and an earlier one, if that improves the score.
    fn merge(&mut self) {
        let before = self.scorer(None).without();
        let Some(last) = self.fits.pop() else { return };
        for index in 0..self.fits.len() {
            let (scorer, clauses) = (
                self.scorer(Some(index)),
                joining::merged_clauses(self.matcher, &self.fits[index].clause, &last.clause),
            );
            let best = clauses
                .into_iter()
                .map(|clause| scorer.fit(clause))
                .min_by(|one, other| one.score.total_cmp(&other.score));
            if let Some(fit) = best.filter(|fit| fit.score < before + WORTH_OF_MERGING) {
                self.fits[index] = fit;
                return;
            }
        }
        self.fits.push(last);
    }

    /// Shares sets between places as long as that improves the score.
    fn join(&mut self) {
        while !(self.must_stop)() {
            let scorer = self.scorer(None);
            let fits_of = |clauses: Vec<Clause>| -> Vec<Fit> {
                clauses.into_iter().zip(&self.fits).map(|(clause, old)| scorer.wider(clause, &old.covered)).collect()
            };
            let is_better = |fits: &Vec<Fit>| {
                Scorer::new(self.matcher, fits, self.prices, self.must_stop).without() < scorer.without()
            };
            let Some(fits) = joining::joins(self.matcher, &self.clauses()).into_iter().map(fits_of).find(is_better)
            else {
                return;
            };
            self.fits = fits;
        }
    }

    /// Improves each clause, and drops the clauses and alternatives that do not pay for themselves.
    fn polish(&mut self) {
        for index in (0..self.fits.len()).rev() {
            let (scorer, mut fit) = self.rescored(index);
            widening::improve(&scorer, &mut fit);
            self.fits[index] = fit;
        }
        // What pays least goes first, since each removal makes the rest cheaper.
        loop {
            let mut best: Option<(f64, usize, Option<Fit>)> = None;
            for index in 0..self.fits.len() {
                let (scorer, fit) = self.rescored(index);
                let whole = (self.fits.len() > 1).then(|| (scorer.without(), None));
                let parts = covering::with_fewer_alternatives(&scorer, &fit)
                    .into_iter()
                    .map(|fewer| (fewer.score, Some(fewer)));
                for (score, fewer) in parts.chain(whole).filter(|(score, _)| *score < fit.score) {
                    let length =
                        fit.clause.length().saturating_sub(fewer.as_ref().map_or(0, |fewer| fewer.clause.length()));
                    let gain = (fit.score - score) / length.max(1) as f64;
                    if best.as_ref().is_none_or(|(known, ..)| gain > *known) {
                        best = Some((gain, index, fewer));
                    }
                }
            }
            match best {
                Some((_, index, Some(fewer))) => self.fits[index] = fewer,
                Some((_, index, None)) => _ = self.fits.remove(index),
                None => return,
            }
        }
    }
}
