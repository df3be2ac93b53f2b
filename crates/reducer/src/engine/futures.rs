//! Speculation: the states that a search may come to, made by advancing clones of it on assumed verdicts.

use std::collections::{BinaryHeap, VecDeque};

use ddset_oracle::{Candidate, Forecast, Oracle, Verdict};

use super::focus::{self, Focus};
use super::odds::Odds;
use super::proposal::{Change, Outlook, Proposal, Search};

/// Bounds the look-ahead through verdicts that are already known.
const MAX_FUTURES_PER_JOB: usize = 6;
/// Up to this size, the likelier next step is worked out while a test runs. Above, a wrong guess could outlast the test.
const MAX_PREPARED_BYTES: usize = 64 << 10;

/// A state of the search that may come, with its proposal, and what follows on each verdict.
pub(super) struct Future<S> {
    pub(super) search: S,
    pub(super) step: Option<(Proposal, Candidate)>,
    /// If a step begins here, its further candidates.
    pub(super) followers: Vec<Candidate>,
    /// The chance that the proposal fails. It is fixed, so that started runs stay wanted.
    chance: f32,
    next: [Option<Box<Future<S>>>; 2],
}

impl<S> Future<S> {
    fn is_in_step(&self) -> bool {
        self.step.as_ref().is_some_and(|(proposal, _)| matches!(proposal.outlook, Outlook::InStep))
    }
}

/// Makes futures.
#[derive(Clone, Copy)]
pub(super) struct Seer<'a> {
    pub(super) best: &'a Candidate,
    pub(super) focus: &'a [Focus],
    pub(super) odds: &'a Odds,
    pub(super) admits: &'a dyn Fn(&[u8]) -> bool,
}

impl Seer<'_> {
    /// What is run for a proposal, if it may be run.
    fn candidate(self, proposal: &Proposal) -> Option<Candidate> {
        let is_admitted =
            !matches!(&proposal.change, Change::Texts(all) if !all.iter().all(|text| (self.admits)(text)));
        is_admitted.then(|| focus::candidate(self.focus, self.best, proposal)).flatten()
    }

    /// The search at its next proposal that may be run.
    pub(super) fn future<S: Search>(self, mut search: S, after_failure: bool) -> Future<S> {
        let mut followers = Vec::new();
        while let Some(proposal) = search.propose() {
            followers.extend(proposal.followers.iter().filter_map(|follower| self.candidate(follower)));
            if let Some(candidate) = self.candidate(&proposal) {
                let chance = self.odds.chance(&proposal, after_failure);
                return Future { search, step: Some((proposal, candidate)), followers, chance, next: [None, None] };
            }
            search.advance(false);
        }
        Future { search, step: None, followers, chance: 0.0, next: [None, None] }
    }

    /// What comes after the real verdict.
    pub(super) fn after<S: Search>(self, mut now: Future<S>, fails: bool) -> Future<S> {
        if let Some(foreseen) = now.next[usize::from(fails)].take() {
            return *foreseen;
        }
        now.search.advance(fails);
        self.future(now.search, fails)
    }

    /// What comes after an assumed verdict.
    fn assume<S: Search>(self, future: &mut Future<S>, fails: bool) -> &mut Future<S> {
        let search = &future.search;
        future.next[usize::from(fails)].get_or_insert_with(|| {
            let mut search = search.clone();
            search.advance(fails);
            Box::new(self.future(search, fails))
        })
    }
}

/// The futures from the present on.
pub(super) struct Lookahead<'a, S> {
    pub(super) seer: Seer<'a>,
    pub(super) now: &'a mut Future<S>,
    pub(super) text_bytes: usize,
    /// What is left of the present step.
    pub(super) followers: &'a VecDeque<Candidate>,
}

impl<S: Search> Forecast for Lookahead<'_, S> {
    /// Visits the futures in the order of their chances, until each job has an untested candidate.
    fn likeliest(&mut self, oracle: &Oracle) -> Vec<Candidate> {
        if self.now.is_in_step() {
            return self.followers.iter().cloned().collect();
        }
        // The bits of a positive float sort as the float does.
        let mut paths = BinaryHeap::from([(1f32.to_bits(), Vec::<bool>::new())]);
        let mut wanted = Vec::new();
        for _ in 0..oracle.jobs() * MAX_FUTURES_PER_JOB {
            let Some((bits, path)) = paths.pop().filter(|_| wanted.len() < oracle.jobs()) else { break };
            let future = path.iter().fold(&mut *self.now, |future, &fails| self.seer.assume(future, fails));
            let Some((_, candidate)) = future.step.as_ref().filter(|_| !future.is_in_step()) else { continue };
            let chance = match oracle.peek(candidate) {
                Some(known) => f32::from(known == Verdict::Fail),
                None => {
                    wanted.push(candidate.clone());
                    future.chance
                }
            };
            for (fails, share) in [(false, 1.0 - chance), (true, chance)] {
                if share > 0.0 {
                    paths.push(((f32::from_bits(bits) * share).to_bits(), [&path[..], &[fails]].concat()));
                }
            }
        }
        wanted
    }

    fn prepare(&mut self) {
        if self.text_bytes <= MAX_PREPARED_BYTES && !self.now.is_in_step() {
            let is_likely_to_fail = self.now.chance > 0.5;
            self.seer.assume(self.now, is_likely_to_fail);
        }
    }
}
