//! Drives every search: runs its candidates, speculates on their verdicts, and commits in order.

use std::collections::BinaryHeap;

use ddset_oracle::{Candidate, Oracle, Stop, Verdict};
use indexmap::IndexMap;
use serde::Serialize;

/// A text to try, and the pass that thought of it.
pub(crate) struct Proposal {
    pub(crate) text: Vec<u8>,
    pub(crate) pass: &'static str,
}

/// A reduction in progress. It is cloned to see what it would try after a verdict that is not in yet.
pub(crate) trait Search: Clone {
    fn propose(&mut self) -> Option<Proposal>;

    /// Learns whether the last proposal still fails.
    fn advance(&mut self, fails: bool);
}

/// What a pass has cost and gained.
#[derive(Clone, Debug, Default, Serialize)]
pub struct PassStats {
    /// Test runs.
    pub tests: usize,
    /// Candidates that still failed.
    pub accepted: usize,
    /// The bytes that those removed.
    pub bytes_removed: isize,
    /// Recent hits and tries, after a miss and after a hit.
    #[serde(skip)]
    odds: [(f32, f32); 2],
}

/// Progress of a reduction.
pub struct Progress<'a> {
    /// The pass at work.
    pub pass: &'static str,
    /// Test runs so far.
    pub tests: usize,
    /// A new best result, if the last run gave one.
    pub best: Option<&'a Candidate>,
}

/// Hears of each verdict. An error ends the reduction.
pub type Observer<'a> = &'a mut dyn FnMut(Progress) -> Result<(), Stop>;

/// Makes the candidate that holds a text.
pub type Wrap<'a> = &'a dyn Fn(&[u8]) -> Candidate;

pub(crate) struct Engine<'a> {
    pub(crate) oracle: &'a mut Oracle,
    wrap: Wrap<'a>,
    observer: Observer<'a>,
    pub(crate) best: Vec<u8>,
    pub(crate) passes: IndexMap<&'static str, PassStats>,
    last_failed: bool,
}

/// A state of the search that may come, with its proposal, and what follows on each verdict.
struct Future<S> {
    search: S,
    step: Option<(Proposal, Candidate)>,
    /// The chance that the proposal fails. It is fixed, so that started runs stay wanted.
    chance: f32,
    next: [Option<Box<Future<S>>>; 2],
}

/// Bounds the look-ahead through verdicts that are already known.
const MAX_FUTURES_PER_JOB: usize = 6;

impl<'a> Engine<'a> {
    pub(crate) fn new(oracle: &'a mut Oracle, wrap: Wrap<'a>, observer: Observer<'a>, input: Vec<u8>) -> Self {
        Self { oracle, wrap, observer, best: input, passes: IndexMap::new(), last_failed: false }
    }

    pub(crate) fn candidate(&self, text: &[u8]) -> Candidate {
        (self.wrap)(text)
    }

    /// Runs `search` to its end, and returns it.
    pub(crate) fn run<S: Search>(&mut self, search: S) -> Result<S, Stop> {
        let mut now = self.future(search, self.last_failed);
        while let Some((_, candidate)) = &now.step {
            let before = self.oracle.counts().tests;
            let verdict = self.oracle.try_commit(candidate)?;
            self.passes.entry(now.step.as_ref().map_or("", |(proposal, _)| proposal.pass)).or_default().tests +=
                self.oracle.counts().tests - before;
            let Some(verdict) = verdict else {
                let wanted = self.likeliest(&mut now);
                self.oracle.pursue(&wanted)?;
                continue;
            };
            let fails = verdict == Verdict::Fail;
            if let Some((proposal, candidate)) = now.step.take() {
                self.commit(proposal, &candidate, fails)?;
            }
            now = match now.next[usize::from(fails)].take() {
                Some(next) => *next,
                None => {
                    now.search.advance(fails);
                    self.future(now.search, fails)
                }
            };
        }
        Ok(now.search)
    }

    fn commit(&mut self, proposal: Proposal, candidate: &Candidate, fails: bool) -> Result<(), Stop> {
        let stats = self.passes.entry(proposal.pass).or_default();
        let (hits, tries) = &mut stats.odds[usize::from(self.last_failed)];
        (*hits, *tries) = (*hits * 0.9 + f32::from(fails), *tries * 0.9 + 1.0);
        self.last_failed = fails;
        if fails {
            stats.accepted += 1;
            stats.bytes_removed += self.best.len() as isize - proposal.text.len() as isize;
            self.best = proposal.text;
        }
        (self.observer)(Progress {
            pass: proposal.pass,
            tests: self.oracle.counts().tests,
            best: fails.then_some(candidate),
        })
    }

    fn future<S: Search>(&self, mut search: S, after_failure: bool) -> Future<S> {
        let step = search.propose().map(|proposal| {
            let candidate = self.candidate(&proposal.text);
            (proposal, candidate)
        });
        let stats = step.as_ref().and_then(|(proposal, _)| self.passes.get(proposal.pass));
        let (hits, tries) = stats.map_or((0.0, 0.0), |stats| stats.odds[usize::from(after_failure)]);
        Future { search, step, chance: (hits + 0.25) / (tries + 1.0), next: [None, None] }
    }

    /// The untested candidates that are most likely to be asked for, one for each job.
    fn likeliest<S: Search>(&self, now: &mut Future<S>) -> Vec<Candidate> {
        let jobs = self.oracle.jobs();
        // The bits of a positive float sort as the float does.
        let mut paths = BinaryHeap::from([(1f32.to_bits(), Vec::<bool>::new())]);
        let mut wanted = Vec::new();
        for _ in 0..jobs * MAX_FUTURES_PER_JOB {
            let Some((bits, path)) = paths.pop().filter(|_| wanted.len() < jobs) else { break };
            let future = path.iter().fold(&mut *now, |future, &fails| {
                let search = &future.search;
                future.next[usize::from(fails)].get_or_insert_with(|| {
                    let mut search = search.clone();
                    search.advance(fails);
                    Box::new(self.future(search, fails))
                })
            });
            let Some((_, candidate)) = &future.step else { continue };
            let known = self.oracle.peek(candidate).map(|verdict| f32::from(verdict == Verdict::Fail));
            wanted.extend(known.is_none().then(|| candidate.clone()));
            let chance = known.unwrap_or(future.chance);
            for (fails, share) in [(false, 1.0 - chance), (true, chance)].into_iter().filter(|&(_, share)| share > 0.0)
            {
                paths.push(((f32::from_bits(bits) * share).to_bits(), [&path[..], &[fails]].concat()));
            }
        }
        wanted
    }
}
