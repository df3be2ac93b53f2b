//! Runs inputs that have failed again, to notice a flaky test.

use super::Oracle;
use crate::candidate::{Candidate, Key, Verdict};
use crate::error::Stop;
use crate::pool::RunId;
use crate::repetition::Repetition;
use crate::runner::Ending;
use crate::settings::{Notice, OPENING_TRIES};

/// With this many rechecks, a test that fails 7 times in 10 is noticed 99 times in 100.
const RECHECKS: usize = 13;
/// The runs from which the rate of failures is estimated.
const SAMPLE: usize = 12;
/// Early enough that little work is lost to a flaky test.
const FIRST_RECHECK_AT: usize = 8;
/// How often a job starts again because the test has turned out flakier than it seemed.
const MAX_RESTARTS: usize = 3;

/// What the watch on flakiness has done so far.
#[derive(Default)]
pub(super) struct Watch {
    original: Option<Key>,
    latest_failure: Option<Candidate>,
    /// What the next recheck runs. It is chosen ahead, so that a spare job can do it.
    next: Option<Candidate>,
    done: usize,
    /// The number of runs at the last recheck. The next comes at twice that.
    last_at: usize,
    /// How often the number of runs for a verdict was raised. Earlier verdicts may then have changed.
    adaptations: usize,
}

impl Watch {
    pub(super) fn note(&mut self, candidate: &Candidate, verdict: Verdict) {
        if verdict == Verdict::Fail {
            self.latest_failure = Some(candidate.clone());
        }
    }
}

/// Tells a job whether verdicts that it has used may have changed, so that it must do its work again.
pub struct Attempts {
    adaptations: usize,
    restarts: usize,
}

impl Attempts {
    /// Before the first attempt.
    pub fn new(oracle: &Oracle) -> Self {
        Self { adaptations: oracle.watch.adaptations, restarts: 0 }
    }

    /// After each attempt.
    pub fn must_repeat(&mut self, oracle: &Oracle) -> bool {
        let has_changed = self.adaptations != oracle.watch.adaptations;
        self.adaptations = oracle.watch.adaptations;
        self.restarts += 1;
        has_changed && self.restarts <= MAX_RESTARTS
    }
}

impl Oracle {
    /// The verdicts of `count` runs that have not been used yet.
    fn rerun(&mut self, candidate: &Candidate, count: usize) -> Result<Vec<Verdict>, Stop> {
        let (key, mut verdicts) = (candidate.key, Vec::new());
        let end = self.used(key) + count;
        while verdicts.len() < count {
            match self.use_next(key)? {
                Some(verdict) => {
                    self.counts.rechecks += 1;
                    verdicts.push(verdict);
                }
                None => {
                    let open = (self.used(key)..end).map(|run| (key, run)).filter(|id| !self.finished.contains_key(id));
                    self.start_runs(open.map(|id| (id, candidate)).take(self.jobs()).collect(), count > 1)?;
                    self.wait()?;
                }
            }
        }
        Ok(verdicts)
    }

    /// The verdict on the original input, whose runs set the time-out and the signature of a command's failure.
    pub fn open(&mut self, original: &Candidate) -> Result<Verdict, Stop> {
        (self.is_opening, self.watch.original) = (true, Some(original.key));
        let mut verdicts = vec![self.verdict(original)?];
        let may_be_flaky =
            |verdicts: &[Verdict]| verdicts.iter().all(|verdict| matches!(verdict, Verdict::Pass | Verdict::Invalid));
        while self.settings.repeat.is_none()
            && may_be_flaky(&verdicts)
            && verdicts.len() < OPENING_TRIES
            && self.tests_left().is_ok()
        {
            verdicts.extend(self.rerun(original, 1)?);
        }
        self.is_opening = false;
        match verdicts[..] {
            [_, .., Verdict::Fail] => self.adapt(original, verdicts).map(|()| Verdict::Fail),
            _ => Ok(verdicts[0]),
        }
    }

    /// How the last process that ran on the original ended.
    pub fn opening_ending(&self) -> Option<&Ending> {
        self.opening_ending.as_ref()
    }

    fn is_watching(&self) -> bool {
        self.settings.repeat.is_none() && self.watch.adaptations == 0
    }

    /// Runs a recent failing input again, at intervals that double.
    pub(super) fn recheck_if_due(&mut self) -> Result<(), Stop> {
        let Some(latest) = self.watch.latest_failure.clone().filter(|_| self.is_watching()) else { return Ok(()) };
        let chosen = self.watch.next.get_or_insert_with(|| latest.clone()).clone();
        if self.counts.tests >= FIRST_RECHECK_AT.max(2 * self.watch.last_at) {
            (self.watch.last_at, self.watch.next) = (self.counts.tests, Some(latest));
            self.recheck(&chosen, 1)?;
        }
        Ok(())
    }

    /// The run that the next recheck will ask for, unless it has finished.
    pub(super) fn coming_recheck(&self) -> Option<(RunId, Candidate)> {
        let next = self.watch.next.clone().filter(|_| self.is_watching())?;
        Some(((next.key, self.used(next.key)), next)).filter(|(id, _)| !self.finished.contains_key(id))
    }

    /// Checks a final result with new runs.
    pub fn confirm(&mut self, best: &Candidate) -> Result<(), Stop> {
        (self.watch.next, self.watch.latest_failure) = (None, None);
        if self.is_watching() {
            return self.recheck(best, RECHECKS.saturating_sub(self.watch.done).max(1));
        }
        let mut misses = Vec::new();
        while misses.len() < self.repetition.patience {
            match self.rerun(best, 1)?[..] {
                [Verdict::Fail] => return Ok(()),
                ref miss => misses.extend(miss),
            }
        }
        self.adapt(best, misses)
    }

    fn recheck(&mut self, best: &Candidate, count: usize) -> Result<(), Stop> {
        self.watch.done += count;
        let verdicts = self.rerun(best, count)?;
        // A time-out says more about the machine than about the test.
        let is_steady = verdicts.iter().all(|verdict| matches!(verdict, Verdict::Fail | Verdict::Timeout));
        if is_steady { Ok(()) } else { self.adapt(best, verdicts) }
    }

    fn adapt(&mut self, candidate: &Candidate, mut verdicts: Vec<Verdict>) -> Result<(), Stop> {
        verdicts.extend(self.rerun(candidate, SAMPLE.saturating_sub(verdicts.len()))?);
        self.repetition = Repetition::after(&verdicts, self.watch.original == Some(candidate.key));
        self.watch.adaptations += 1;
        let failing = verdicts.iter().filter(|&&verdict| verdict == Verdict::Fail).count();
        self.settings.listener.tell(Notice::Flaky {
            failing,
            runs: verdicts.len(),
            patience: self.repetition.patience,
        });
        Ok(())
    }
}
