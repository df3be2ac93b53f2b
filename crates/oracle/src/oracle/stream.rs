//! The one ordered stream of verdicts. Whoever asks may say what it will ask next, and idle jobs work on that.

use std::collections::VecDeque;

use super::Oracle;
use crate::candidate::{Candidate, Verdict};
use crate::error::Stop;

/// A list is read this far ahead for each job, so that one slow run does not leave the others idle.
const LOOK_AHEAD_PER_JOB: usize = 4;

/// Of the answers that are kept, only the latest are, and only those on small candidates.
const MAX_KEPT_ANSWERS: usize = 2000;
const MAX_KEPT_BYTES: usize = 32 << 10;

/// Guesses what will be asked after the present candidate. It changes the time, and never a verdict.
pub trait Forecast {
    /// The candidates that are likeliest to be asked for, most urgent first.
    fn likeliest(&mut self, oracle: &Oracle) -> Vec<Candidate>;

    /// Does work of its own while the tests run.
    fn prepare(&mut self) {}
}

impl Forecast for VecDeque<Candidate> {
    fn likeliest(&mut self, _: &Oracle) -> Vec<Candidate> {
        self.iter().cloned().collect()
    }
}

impl Oracle {
    /// Fails if the job has been interrupted or its time is up. Whoever computes for long asks now and then.
    pub fn check(&self) -> Result<(), Stop> {
        self.pool.check()
    }

    /// From now on, remembers the answers for [`Self::take_answers`].
    pub fn keep_answers(&mut self) {
        self.answers = Some(VecDeque::new());
    }

    /// The answers that have been kept so far, in order.
    pub fn kept_answers(&self) -> impl Iterator<Item = &(Candidate, Verdict)> {
        self.answers.iter().flatten()
    }

    /// The answers that have been kept, in order. No further ones are.
    pub fn take_answers(&mut self) -> Vec<(Candidate, Verdict)> {
        self.answers.take().unwrap_or_default().into()
    }

    fn keep_answer(&mut self, candidate: &Candidate, verdict: Verdict) {
        let Some(answers) = self.answers.as_mut().filter(|_| candidate.size() <= MAX_KEPT_BYTES) else { return };
        if answers.len() == MAX_KEPT_ANSWERS {
            answers.pop_front();
        }
        answers.push_back((candidate.clone(), verdict));
    }

    /// The verdict on `candidate`. Before it is sought, a recheck that is due is made.
    pub fn answer(&mut self, candidate: &Candidate, forecast: &mut dyn Forecast) -> Result<Verdict, Stop> {
        self.recheck_if_due()?;
        loop {
            if let Some(verdict) = self.try_commit(candidate)? {
                self.note(candidate, verdict)?;
                self.keep_answer(candidate, verdict);
                return Ok(verdict);
            }
            let later = if self.jobs() > 1 { forecast.likeliest(self) } else { Vec::new() };
            self.start(std::iter::once(candidate).chain(later.iter().filter(|later| !later.is(candidate))))?;
            forecast.prepare();
            self.wait()?;
        }
    }

    /// The verdict on `candidate`, when nothing is known of what comes next.
    pub fn verdict(&mut self, candidate: &Candidate) -> Result<Verdict, Stop> {
        self.answer(candidate, &mut VecDeque::new())
    }

    /// Hands the verdicts on `candidates` to `take`, in order.
    pub fn answer_each(
        &mut self,
        candidates: impl Iterator<Item = Candidate>,
        mut take: impl FnMut(&Self, Candidate, Verdict) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut candidates, mut waiting) = (candidates.fuse(), VecDeque::new());
        loop {
            let room = (LOOK_AHEAD_PER_JOB * self.jobs()).saturating_sub(waiting.len());
            waiting.extend(candidates.by_ref().take(room));
            let Some(first) = waiting.pop_front() else { return Ok(()) };
            let verdict = self.answer(&first, &mut waiting)?;
            take(self, first, verdict)?;
        }
    }
}
