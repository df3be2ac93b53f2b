//! Runs inputs that have failed again, to notice a test that is flaky or has broken.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::Oracle;
use crate::candidate::{Candidate, Key, Verdict};
use crate::error::Stop;
use crate::pool::RunId;
use crate::repetition::Repetition;
use crate::settings::{MIN_WIDTH_WITH_SPARE, Notice};

/// The runs from which the rate of failures is estimated.
const SAMPLE: usize = 12;
/// With this many rechecks, a test that fails 7 times in 10 is noticed 99 times in 100.
pub(super) const RECHECKS: usize = 13;
/// Early enough that little work is lost to a flaky test.
const FIRST_RECHECK_AT: usize = 8;
/// How often a job starts again because the test has turned out flakier than it seemed.
const MAX_RESTARTS: usize = 3;

/// What the watch on flakiness has done so far.
#[derive(Default)]
pub(super) struct Watch {
    pub(super) original: Option<Candidate>,
    pub(super) learns_signature: bool,
    pub(super) result_name: Option<PathBuf>,
    pub(super) latest_failure: Option<Candidate>,
    /// What the next recheck runs. It is chosen ahead, so that a spare job can do it.
    pub(super) next: Option<Candidate>,
    pub(super) done: usize,
    /// The candidates that have failed a second time, alone.
    pub(super) confirmed: FxHashSet<Key>,
    /// The number of runs at the last recheck. The next comes at twice that.
    last_at: usize,
    /// How many candidates the test could not be run on.
    not_run: usize,
    is_flaky: bool,
    /// How often earlier verdicts were put in doubt.
    adaptations: usize,
}

impl Watch {
    pub(super) fn new(learns_signature: bool) -> Self {
        Self { learns_signature, ..Self::default() }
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
    pub(super) fn rerun(&mut self, candidate: &Candidate, count: usize) -> Result<Vec<Verdict>, Stop> {
        let (key, mut verdicts) = (candidate.key, Vec::new());
        let end = self.used(key) + count;
        while verdicts.len() < count {
            match self.use_next(candidate)? {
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

    /// Hears of each verdict that is handed out.
    pub(super) fn note(&mut self, candidate: &Candidate, verdict: Verdict) -> Result<(), Stop> {
        if verdict == Verdict::Fail {
            self.watch.latest_failure = Some(candidate.clone());
        }
        // The candidate may be the cause, as when a script runs a program that it could not build. An input that has
        // failed tells, and is asked ever more rarely.
        self.watch.not_run += usize::from(verdict == Verdict::NotRun);
        let is_due = verdict == Verdict::NotRun && self.watch.not_run.is_power_of_two();
        match self.watch.latest_failure.clone().filter(|_| is_due) {
            Some(known) if self.rerun(&known, 1)? == [Verdict::NotRun] => Err(self.give_up(&known, Verdict::NotRun)),
            _ => Ok(()),
        }
    }

    /// How many runs a candidate gets to fail in. It is more than one for a flaky test.
    pub fn patience(&self) -> usize {
        self.repetition.patience
    }

    /// From now on a candidate fails if one of `runs` runs does, and no failure is doubted.
    pub fn set_patience(&mut self, runs: usize) {
        self.settings.repeat = Some(runs);
        self.repetition = Repetition::any_of(runs.max(1));
    }

    pub(super) fn is_watching(&self) -> bool {
        self.settings.repeat.is_none() && !self.watch.is_flaky
    }

    /// The intervals double. But under a width, a spare job does a recheck at no cost in time if a step begins before it
    /// is due, and whatever is done then is not waited for at the end.
    fn next_recheck_at(&self) -> usize {
        let (last_at, width) = (self.watch.last_at, self.width());
        if width >= MIN_WIDTH_WITH_SPARE && self.watch.done + 1 < RECHECKS { last_at + width + 1 } else { 2 * last_at }
    }

    /// Runs a recent failing input again.
    pub(super) fn recheck_if_due(&mut self) -> Result<(), Stop> {
        let Some(latest) = self.watch.latest_failure.clone().filter(|_| self.is_watching()) else { return Ok(()) };
        let chosen = self.watch.next.get_or_insert_with(|| latest.clone()).clone();
        if self.counts.tests >= FIRST_RECHECK_AT.max(self.next_recheck_at()) {
            (self.watch.last_at, self.watch.next) = (self.counts.tests, Some(latest));
            self.watch.done += 1;
            let verdicts = self.rerun(&chosen, 1)?;
            self.react(&chosen, verdicts)?;
        }
        Ok(())
    }

    /// The run that the next recheck will ask for, unless it has finished.
    pub(super) fn coming_recheck(&self) -> Option<(RunId, Candidate)> {
        let next = self.watch.next.clone().filter(|_| self.is_watching())?;
        Some(((next.key, self.used(next.key)), next)).filter(|(id, _)| !self.finished.contains_key(id))
    }

    /// Acts on the verdicts of new runs of an input that had failed.
    pub(super) fn react(&mut self, candidate: &Candidate, verdicts: Vec<Verdict>) -> Result<(), Stop> {
        // A time-out says more about the machine than about the test.
        let is_steady = verdicts.iter().all(|verdict| matches!(verdict, Verdict::Fail | Verdict::Timeout));
        if is_steady { Ok(()) } else { self.adapt(candidate, verdicts) }
    }

    /// Finds out why `candidate` fails only at times, and has the verdicts from now on allow for that.
    pub(super) fn adapt(&mut self, candidate: &Candidate, mut verdicts: Vec<Verdict>) -> Result<(), Stop> {
        let has_overlapped = (0..self.used(candidate.key)).any(|run| self.overlapped.contains(&(candidate.key, run)));
        if has_overlapped {
            verdicts.clear();
        }
        while verdicts.len() < SAMPLE {
            verdicts.push(self.rerun_alone(candidate)?);
        }
        let failing = verdicts.iter().filter(|&&verdict| verdict == Verdict::Fail).count();
        if failing == 0 {
            self.expect_original_to_fail()?;
        }
        self.watch.adaptations += 1;
        if has_overlapped && (failing == 0 || failing == verdicts.len()) {
            self.settings.listener.tell(Notice::JobsInterfere);
            self.pool.serialize();
            (self.watch.next, self.watch.latest_failure) = (None, None);
            return self.forget(self.overlapped.clone());
        }
        let is_original = self.watch.original.as_ref().is_some_and(|original| original.is(candidate));
        (self.repetition, self.watch.is_flaky) = (Repetition::after(&verdicts, is_original), true);
        let (runs, patience) = (verdicts.len(), self.repetition.patience);
        self.settings.listener.tell(Notice::Flaky { failing, runs, patience });
        Ok(())
    }

    /// Tells a false alarm from a test that has stopped working.
    fn expect_original_to_fail(&mut self) -> Result<(), Stop> {
        let Some(original) = self.watch.original.clone() else { return Ok(()) };
        let mut verdict = Verdict::Pass;
        for _ in 0..SAMPLE.max(self.repetition.patience) {
            verdict = self.rerun_alone(&original)?;
            if verdict == Verdict::Fail {
                return Ok(());
            }
        }
        Err(self.give_up(&original, verdict))
    }

    /// The runs since the last failure are left out of the journal, so that the job can go on once the test is mended.
    fn give_up(&mut self, known: &Candidate, verdict: Verdict) -> Stop {
        let now = match self.trace(known, verdict) {
            Some(trace) => format!("it now ends with {trace}"),
            None => format!("it now answers `{}`", verdict.as_str()),
        };
        let void = std::mem::take(&mut self.since_failure);
        let broken = format!("the test has stopped working: on an input that failed before, {now}");
        self.forget(void).err().unwrap_or(Stop::Broken(broken))
    }
}
