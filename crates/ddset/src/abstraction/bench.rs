//! Asks the test about texts, remembers the answers, and keeps the search within its allowance.
//!
//! Once the allowance is spent or the job has been stopped, each new text is `Unknown`. So the steps need no way out of
//! their own: they end soon, with what they have found.

use std::collections::VecDeque;

use ddset_grammar::{Encoding, Grammar};
use ddset_oracle::{Candidate, Stop, Verdict};
use ddset_reducer::{Plan, Progress};
use rustc_hash::FxHashMap;

use crate::lab::Lab;

/// So many texts are foreseen for each job.
const FORESEEN_PER_JOB: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Answer {
    Fails,
    /// The text is valid, and does not show this failure.
    Passes,
    /// It was rejected, timed out or met another crash, so it is no evidence either way.
    Invalid,
    Unknown,
}

pub(super) struct Bench<'a, 'l> {
    lab: &'a mut Lab<'l>,
    encoding: Encoding,
    verdicts: FxHashMap<String, Verdict>,
    foreseen: VecDeque<Candidate>,
    /// Questions count, and not runs, so that the result does not depend on what the oracle has cached.
    asked: usize,
    limit: usize,
    /// What progress calls the step at work.
    pub(super) step: &'static str,
    pub(super) stop: Option<Stop>,
}

impl<'a, 'l> Bench<'a, 'l> {
    pub(super) fn new(lab: &'a mut Lab<'l>, encoding: Encoding) -> Self {
        let (verdicts, foreseen) = Default::default();
        Self { lab, encoding, verdicts, foreseen, asked: 0, limit: 0, step: "holes", stop: None }
    }

    pub(super) fn asked(&self) -> usize {
        self.asked
    }

    /// From now on, so many further texts may be run.
    pub(super) fn allow(&mut self, texts: usize) {
        self.limit = self.asked.saturating_add(texts);
    }

    pub(super) fn room(&self) -> usize {
        if self.stop.is_some() { 0 } else { self.limit.saturating_sub(self.asked) }
    }

    fn candidate(&self, text: &[u8]) -> Candidate {
        self.lab.candidate(&self.encoding.encode(text))
    }

    pub(super) fn has_asked(&self, text: &[u8]) -> bool {
        self.verdicts.contains_key(&self.candidate(text).id())
    }

    /// How many of the next texts are worth telling.
    pub(super) fn horizon(&self) -> usize {
        ((self.lab.oracle.jobs() - 1) * FORESEEN_PER_JOB).min(self.room())
    }

    /// Tells idle jobs what is likely to be asked after the next text.
    pub(super) fn foresee(&mut self, texts: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        self.foreseen = texts.into_iter().take(self.horizon()).map(|text| self.candidate(text.as_ref())).collect();
    }

    fn unless_stopped<T>(&mut self, result: Result<T, Stop>) -> Option<T> {
        result.map_err(|stop| self.stop = Some(stop)).ok()
    }

    pub(super) fn verdict(&mut self, text: &[u8]) -> Option<Verdict> {
        let candidate = self.candidate(text);
        let known = self.verdicts.get(&candidate.id()).copied();
        if known.is_some() || self.room() == 0 {
            return known;
        }
        self.asked += 1;
        self.foreseen.retain(|later| self.lab.oracle.peek(later).is_none());
        let verdict = self.lab.oracle.answer(&candidate, &mut self.foreseen);
        let verdict = verdict.and_then(|verdict| self.lab.report(self.step).map(|()| verdict));
        let verdict = self.unless_stopped(verdict)?;
        self.verdicts.insert(candidate.id(), verdict);
        Some(verdict)
    }

    pub(super) fn ask(&mut self, text: &[u8]) -> Answer {
        match self.verdict(text) {
            Some(Verdict::Fail) => Answer::Fails,
            Some(Verdict::Pass) => Answer::Passes,
            Some(_) => Answer::Invalid,
            None => Answer::Unknown,
        }
    }

    /// How many runs a text gets to fail in, if the test is flaky.
    pub(super) fn repeat(&self) -> Option<usize> {
        Some(self.lab.oracle.patience()).filter(|&runs| runs > 1)
    }

    /// The code with which a command has passed on a text.
    pub(super) fn exit_code(&self, text: &[u8]) -> Option<i32> {
        self.lab.passing_exit_code(&self.encoding.encode(text))
    }

    /// Runs a text that has passed once more. Should it fail, the oracle has the whole search repeated.
    pub(super) fn recheck(&mut self, text: &[u8]) {
        if self.stop.is_none() && self.verdicts.get(&self.candidate(text).id()) == Some(&Verdict::Pass) {
            let again = self.lab.oracle.passes_again(&self.candidate(text));
            self.unless_stopped(again);
        }
    }

    /// Reduces a failing text in up to `most` steps, by way of texts that `admits` holds for. The allowance pays for
    /// that, but does not end it.
    pub(super) fn reduce(
        &mut self,
        grammar: &Grammar,
        plan: &Plan,
        text: &[u8],
        admits: &dyn Fn(&[u8]) -> bool,
        most: usize,
    ) -> Vec<u8> {
        let end = self.asked + most;
        if self.stop.is_some() {
            return text.to_vec();
        }
        let (input, Lab { oracle, observer, .. }) = (self.candidate(text), &mut *self.lab);
        let mut tell = |Progress { counts, .. }: Progress| {
            self.asked += 1;
            observer(Progress { pass: "reduce", counts, best: None })?;
            if self.asked < end { Ok(()) } else { Err(Stop::OutOfTests) }
        };
        let reduction = ddset_reducer::reduce_among(&input, grammar, plan, admits, oracle, &mut tell);
        self.stop = reduction.stop.filter(|stop| self.asked < end || !matches!(stop, Stop::OutOfTests));
        Encoding::decode(reduction.best.bytes()).1.into_owned()
    }
}
