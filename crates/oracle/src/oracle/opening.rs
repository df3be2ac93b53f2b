//! The first runs, on the original input. They set the time-out and the signature of a command's failure.

use super::Oracle;
use crate::candidate::{Candidate, Verdict};
use crate::error::Stop;
use crate::goal::Learning;
use crate::runner::Ending;
use crate::settings::OPENING_TRIES;

/// A smaller budget has no room for more than the opening checks.
const LEAST_BUDGET_WITH_RESERVE: usize = 4;

impl Oracle {
    /// The verdict on the original input.
    pub fn open(&mut self, original: &Candidate) -> Result<Verdict, Stop> {
        let has_room = self.settings.max_tests.is_some_and(|most| most >= LEAST_BUDGET_WITH_RESERVE);
        self.reserve = usize::from(has_room && !self.settings.is_deterministic);
        (self.is_opening, self.watch.original) = (true, Some(original.clone()));
        let mut verdicts = vec![self.verdict(original)?];
        let may_be_flaky =
            |verdict: &Verdict| matches!(verdict, Verdict::Pass | Verdict::Invalid | Verdict::OtherCrash);
        while self.settings.repeat.is_none()
            && verdicts.iter().all(may_be_flaky)
            && verdicts.len() < OPENING_TRIES
            && self.tests_left().is_ok()
        {
            verdicts.extend(self.rerun(original, 1)?);
        }
        if !verdicts.contains(&Verdict::Fail) {
            self.is_opening = false;
            return Ok(verdicts[0]);
        }
        // A journal has the settled signature already, and the run is replayed so that the count is the same.
        let is_replay = self.counts.executed == 0 && self.watch.learns_signature && self.has_signature();
        let has_reference = self.conditions().is_some_and(|conditions| conditions.differs_from.is_some());
        if (self.goal.learning == Learning::Unsettled || is_replay || has_reference) && self.tests_left().is_ok() {
            verdicts.extend(self.rerun(original, 1)?);
        }
        (self.is_opening, self.goal.learning) = (false, Learning::Done);
        if self.settings.repeat.is_none() && verdicts.iter().any(may_be_flaky) {
            self.adapt(original, verdicts)?;
        }
        Ok(Verdict::Fail)
    }

    /// Output that varies by itself differs from any other, so every input would seem to fail.
    pub(super) fn expect_steady_output(&self, ending: &Ending) -> Result<(), Stop> {
        let earlier = self.opening_ending.as_ref().and_then(|earlier| earlier.compared);
        let whose = match earlier.zip(ending.compared) {
            Some((first, second)) if first[0] != second[0] => "the command",
            Some((first, second)) if first[1] != second[1] => "the reference",
            _ => return Ok(()),
        };
        Err(Stop::Broken(format!(
            "the output of {whose} varies from run to run, so a difference shows nothing; \
             leave out what varies, such as times and addresses, as in `sh -c 'PROGRAM {{}} | sed ...'`"
        )))
    }

    /// Says that `foil` cannot have the bug. Once it has run, a signature that was learnt is none that it shows too,
    /// unless the original's output has nothing else.
    pub fn contrast_with(&mut self, foil: &Candidate) {
        self.foil = Some(foil.key);
    }

    fn has_signature(&self) -> bool {
        self.conditions().is_some_and(|conditions| conditions.signature.is_some())
    }

    /// How the last process that ran on the original ended.
    pub fn opening_ending(&self) -> Option<&Ending> {
        self.opening_ending.as_ref()
    }

    /// Whether the original makes the subject crash, as against an error message or a wrong output.
    pub fn opened_with_crash(&self) -> bool {
        let both = self.opening_ending.as_ref().zip(self.watch.original.as_ref());
        both.is_some_and(|(ending, original)| {
            ending.status.is_crash() || self.goal.read(&ending.output, original, false).is_some()
        })
    }
}
