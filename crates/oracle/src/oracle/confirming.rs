//! A result counts once it has been seen to fail again, with no other run going on.

use std::path::Path;

use super::Oracle;
use super::rechecks::RECHECKS;
use crate::candidate::{Candidate, Verdict};
use crate::error::Stop;
use crate::runner::Ending;

impl Oracle {
    /// Whether `result` has been seen to fail again, alone.
    pub fn is_confirmed(&self, result: &Candidate) -> bool {
        self.settings.is_deterministic || self.watch.confirmed.contains(&result.key)
    }

    /// The verdict of a new run that goes on alone.
    pub(super) fn rerun_alone(&mut self, candidate: &Candidate) -> Result<Verdict, Stop> {
        let next = (candidate.key, self.used(candidate.key));
        self.pool.cancel_unless(|_| false);
        while !self.pool.is_idle() {
            self.wait()?;
        }
        // A spare job may have done the run ahead of its time.
        if self.overlapped.remove(&next) {
            self.finished.remove(&next);
        }
        Ok(self.rerun(candidate, 1)?[0])
    }

    /// Says under which name the user gets a result that is a file.
    pub fn name_result(&mut self, name: Option<&Path>) {
        self.watch.result_name = name.map(Path::to_owned);
    }

    /// A failure under the result's name confirms it, and saves the run that would ask whether the name matters.
    fn rerun_as_result(&mut self, best: &Candidate) -> Result<Verdict, Stop> {
        if let Some(renamed) = self.watch.result_name.as_deref().map(|name| best.renamed(name))
            && self.rerun_alone(&renamed)? == Verdict::Fail
        {
            self.watch.confirmed.insert(best.key);
            return Ok(Verdict::Fail);
        }
        self.rerun_alone(best)
    }

    /// How a new run ends on which the candidate fails, if it does.
    pub fn show(&mut self, candidate: &Candidate) -> Result<Option<Ending>, Stop> {
        for _ in 0..self.repetition.patience {
            // A journal has no output.
            self.finished.remove(&(candidate.key, self.used(candidate.key)));
            self.is_showing = true;
            let verdict = self.rerun_alone(candidate);
            self.is_showing = false;
            if verdict? == Verdict::Fail {
                return Ok(self.shown_ending.take());
            }
        }
        Ok(None)
    }

    /// The verdict on a candidate that has not been run yet, and how its last run ended.
    pub fn verdict_with_ending(&mut self, candidate: &Candidate) -> Result<(Verdict, Option<Ending>), Stop> {
        self.is_showing = true;
        let verdict = self.verdict(candidate);
        self.is_showing = false;
        Ok((verdict?, self.shown_ending.take()))
    }

    /// Checks a final result with new runs. If it does not hold up, the standard for verdicts is raised.
    pub fn confirm(&mut self, best: &Candidate) -> Result<(), Stop> {
        (self.watch.next, self.watch.latest_failure) = (None, None);
        let mut verdicts = Vec::new();
        if self.is_watching() {
            verdicts = self.rerun(best, RECHECKS.saturating_sub(self.watch.done + 1))?;
            verdicts.push(self.rerun_as_result(best)?);
            self.watch.done += verdicts.len();
            return self.react(best, verdicts);
        }
        while verdicts.len() < self.repetition.patience {
            match self.rerun_alone(best)? {
                Verdict::Fail => return Ok(()),
                miss => verdicts.push(miss),
            }
        }
        self.react(best, verdicts)
    }

    /// Spends the run that a budget has set aside. Returns its verdict, if there was a need and room for it.
    pub fn confirm_at_last(&mut self, best: &Candidate) -> Option<Verdict> {
        if self.is_confirmed(best) {
            return None;
        }
        let (reserve, deadline) = (std::mem::take(&mut self.reserve), self.pool.lift_deadline());
        let verdict = self.rerun_alone(best).ok();
        self.reserve = reserve;
        self.pool.set_deadline(deadline);
        verdict
    }

    /// Whether a candidate that has passed does so again. A single miss of a flaky test must not become a fact.
    pub fn passes_again(&mut self, candidate: &Candidate) -> Result<bool, Stop> {
        if !self.is_watching() {
            return Ok(true);
        }
        let verdict = self.rerun(candidate, 1)?[0];
        if verdict == Verdict::Fail {
            self.adapt(candidate, vec![Verdict::Pass, verdict])?;
        }
        Ok(verdict == Verdict::Pass)
    }
}
