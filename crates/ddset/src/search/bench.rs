//! Asks the test about texts. Once the job has been stopped, no text gets an answer, so the search ends by itself.

use ddset_grammar::{Encoding, Grammar};
use ddset_oracle::{Candidate, Stop, Verdict};
use ddset_reducer::{Plan, Progress};
use rustc_hash::FxHashSet;

use crate::lab::Lab;

pub(super) struct Bench<'a, 'l> {
    lab: &'a mut Lab<'l>,
    encoding: Encoding,
    /// The texts that have been run, or found not to be of the language.
    pub(super) seen: FxHashSet<Vec<u8>>,
    /// Questions count, and not runs, so that the result does not depend on what the oracle has cached.
    pub(super) asked: usize,
    pub(super) stop: Option<Stop>,
}

impl<'a, 'l> Bench<'a, 'l> {
    pub(super) fn new(lab: &'a mut Lab<'l>, encoding: Encoding) -> Self {
        Self { lab, encoding, seen: FxHashSet::default(), asked: 0, stop: None }
    }

    fn candidate(&self, text: &[u8]) -> Candidate {
        self.lab.candidate(&self.encoding.encode(text))
    }

    /// Whether the user has asked to stop, or the time is up.
    pub(super) fn is_interrupted(&self) -> bool {
        self.lab.oracle.check().is_err()
    }

    pub(super) fn report(&mut self, step: &'static str) {
        if self.stop.is_none() {
            self.stop = self.lab.oracle.check().and_then(|()| self.lab.report(step)).err();
        }
    }

    /// The verdicts on texts, each with what progress calls it. After a stop there are fewer.
    pub(super) fn ask(&mut self, texts: &[(&'static str, &[u8])]) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        if self.stop.is_none() {
            let candidates: Vec<Candidate> = texts.iter().map(|(_, text)| self.candidate(text)).collect();
            let Lab { oracle, observer, .. } = &mut *self.lab;
            let result = oracle.answer_each(candidates.into_iter(), |oracle, _, verdict| {
                let (pass, text) = texts[verdicts.len()];
                verdicts.push(verdict);
                self.seen.insert(text.to_vec());
                observer(Progress { pass, counts: oracle.counts(), best: None })
            });
            self.stop = result.err();
            self.asked += verdicts.len();
        }
        verdicts
    }

    /// The answers that a reduction has got. Those of a flaky test were not all sought with today's patience.
    pub(super) fn take_answers(&mut self) -> Vec<(Vec<u8>, Verdict)> {
        let mut answers = self.lab.oracle.take_answers();
        answers.retain(|(candidate, verdict)| {
            self.lab.candidate(candidate.bytes()).id() == candidate.id()
                && (*verdict == Verdict::Fail || self.repeat().is_none())
        });
        answers.into_iter().map(|(candidate, verdict)| (candidate.bytes().to_vec(), verdict)).collect()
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
        if self.stop.is_none() {
            self.stop = self.lab.oracle.passes_again(&self.candidate(text)).err();
        }
    }

    /// Reduces a failing text in up to `most` steps, by way of texts that `admits` holds for. Says whether it is done.
    pub(super) fn reduce(
        &mut self,
        grammar: &Grammar,
        plan: &Plan,
        text: &[u8],
        admits: &dyn Fn(&[u8]) -> bool,
        most: usize,
    ) -> (Vec<u8>, bool) {
        let end = self.asked + most;
        if self.stop.is_some() {
            return (text.to_vec(), false);
        }
        let (input, Lab { oracle, observer, .. }) = (self.candidate(text), &mut *self.lab);
        let mut tell = |Progress { counts, .. }: Progress| {
            self.asked += 1;
            observer(Progress { pass: "reduce", counts, best: None })?;
            if self.asked < end { Ok(()) } else { Err(Stop::OutOfTests) }
        };
        oracle.keep_answers();
        let reduction = ddset_reducer::reduce_among(&input, grammar, plan, admits, oracle, &mut tell);
        let is_done = reduction.stop.is_none();
        self.stop = reduction.stop.filter(|stop| self.asked < end || !matches!(stop, Stop::OutOfTests));
        (Encoding::decode(reduction.best.bytes()).1.into_owned(), is_done)
    }
}
