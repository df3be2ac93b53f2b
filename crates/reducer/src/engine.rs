//! Drives every search: runs its candidates, speculates on their verdicts, and commits in order.

use std::collections::BinaryHeap;

use bstr::ByteSlice;
use ddset_grammar::Encoding;
use ddset_oracle::{Candidate, Counts, Entry, Oracle, Stop, Verdict};
use indexmap::IndexMap;
use regex::bytes::Regex;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// Something to try, and the pass that thought of it.
pub(crate) struct Proposal {
    change: Change,
    pass: &'static str,
    outlook: Outlook,
}

/// What helps to guess the verdict on a proposal.
#[derive(Clone, Copy)]
pub(crate) enum Outlook {
    /// Proposals of one pass and kind fare alike.
    Kind(u64),
    Chance(f32),
}

enum Change {
    /// A new text for the file in focus.
    Text(Vec<u8>),
    Entries(Vec<Entry>),
}

impl Proposal {
    pub(crate) fn text(text: Vec<u8>, pass: &'static str) -> Self {
        Self { change: Change::Text(text), pass, outlook: Outlook::Kind(0) }
    }

    pub(crate) fn entries(entries: Vec<Entry>, pass: &'static str) -> Self {
        Self { change: Change::Entries(entries), pass, outlook: Outlook::Kind(0) }
    }

    pub(crate) fn with(self, outlook: Outlook) -> Self {
        Self { outlook, ..self }
    }

    /// The keys of a broad tally and of a narrow one.
    fn tallies(&self, after_failure: bool) -> [Tally; 2] {
        let kind = if let Outlook::Kind(kind) = self.outlook { kind } else { 0 };
        [(self.pass, kind, None), (self.pass, kind, Some(after_failure))]
    }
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
}

/// Progress of a reduction.
pub struct Progress<'a> {
    /// The pass at work.
    pub pass: &'static str,
    /// The runs so far.
    pub counts: &'a Counts,
    /// A new best result, if the last run gave one.
    pub best: Option<&'a Candidate>,
}

/// Hears of each verdict. An error ends the reduction.
pub type Observer<'a> = &'a mut dyn FnMut(Progress) -> Result<(), Stop>;

pub(crate) struct Engine<'a> {
    pub(crate) oracle: &'a mut Oracle,
    observer: Observer<'a>,
    pub(crate) best: Candidate,
    /// Earlier results, the original first, in case a flaky test has let through one that does not fail.
    history: Vec<Candidate>,
    /// The entry that is being reduced, and its text.
    focus: (usize, Encoding),
    pub(crate) text: Vec<u8>,
    keep: &'a [Regex],
    /// What `keep` matches in the text, in order.
    protected: Vec<Vec<u8>>,
    pub(crate) passes: IndexMap<&'static str, PassStats>,
    /// Recent hits and tries.
    odds: FxHashMap<Tally, (f32, f32)>,
    last_failed: bool,
}

/// A pass, a kind of its proposals, and perhaps whether the one before failed.
type Tally = (&'static str, u64, Option<bool>);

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

/// Up to this size, the likelier next step is worked out while a test runs. Above, a wrong guess could outlast the test.
const MAX_PREPARED_BYTES: usize = 64 << 10;

/// Beyond this many results, the older half of the history is thinned out. Large ones are kept more sparingly.
const MAX_HISTORY: usize = 32;

impl<'a> Engine<'a> {
    pub(crate) fn new(input: Candidate, keep: &'a [Regex], oracle: &'a mut Oracle, observer: Observer<'a>) -> Self {
        let (history, focus, text, protected, passes, odds) = Default::default();
        Self { oracle, observer, best: input, history, focus, text, keep, protected, passes, odds, last_failed: false }
    }

    /// Makes the file of this index the one whose texts are proposed.
    pub(crate) fn focus(&mut self, index: usize) {
        let (encoding, text) = Encoding::decode(&self.best.entries()[index].bytes);
        (self.focus, self.text) = ((index, encoding), text.into_owned());
        let mut regions: Vec<_> =
            self.keep.iter().flat_map(|regex| regex.find_iter(&self.text).map(|found| found.range())).collect();
        regions.sort_by_key(|region| region.start);
        regions.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        self.protected = regions.into_iter().map(|region| self.text[region].to_vec()).collect();
    }

    /// Unless it harms a protected region, the candidate for a proposal.
    fn candidate(&self, proposal: &Proposal) -> Option<Candidate> {
        match &proposal.change {
            Change::Entries(entries) => Some(Candidate::new(entries.clone())),
            Change::Text(text) => {
                self.protected.iter().try_fold(0, |at, region| Some(at + text[at..].find(region)? + region.len()))?;
                Some(self.best.with_bytes(self.focus.0, &self.focus.1.encode(text)))
            }
        }
    }

    /// Returns to the latest result that fails by the oracle's present standard.
    pub(crate) fn go_back_to_a_failure(&mut self) -> Result<(), Stop> {
        while self.oracle.verdict(&self.best)? != Verdict::Fail {
            let Some(earlier) = self.history.pop() else { break };
            self.best = earlier;
            (self.observer)(Progress { pass: "recheck", counts: self.oracle.counts(), best: Some(&self.best) })?;
        }
        Ok(())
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
                self.oracle.start(&wanted)?;
                if self.text.len() <= MAX_PREPARED_BYTES {
                    let fails = now.chance > 0.5;
                    self.follow(&mut now, fails);
                }
                self.oracle.wait()?;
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
        for tally in proposal.tallies(self.last_failed) {
            let (hits, tries) = self.odds.entry(tally).or_default();
            (*hits, *tries) = (*hits * 0.9 + f32::from(fails), *tries * 0.9 + 1.0);
        }
        self.last_failed = fails;
        if fails {
            stats.accepted += 1;
            stats.bytes_removed += self.best.size() as isize - candidate.size() as isize;
            self.history.push(std::mem::replace(&mut self.best, candidate.clone()));
            if self.history.len() > MAX_HISTORY || candidate.size() > 1 << 20 && self.history.len() > 4 {
                self.history.remove(1 + stats.accepted % (self.history.len() / 2));
            }
            if let Change::Text(text) = proposal.change {
                self.text = text;
            }
        }
        (self.observer)(Progress {
            pass: proposal.pass,
            counts: self.oracle.counts(),
            best: fails.then_some(candidate),
        })?;
        self.oracle.watch(&self.best)
    }

    fn future<S: Search>(&self, mut search: S, after_failure: bool) -> Future<S> {
        let step = loop {
            let Some(proposal) = search.propose() else { break None };
            match self.candidate(&proposal) {
                Some(candidate) => break Some((proposal, candidate)),
                None => search.advance(false),
            }
        };
        let chance = step.as_ref().map_or(0.0, |(proposal, _)| match proposal.outlook {
            Outlook::Chance(chance) => chance.clamp(0.02, 0.98),
            Outlook::Kind(_) => proposal.tallies(after_failure).iter().fold(0.25, |prior, tally| {
                let (hits, tries) = self.odds.get(tally).copied().unwrap_or_default();
                (hits + 1.5 * prior) / (tries + 1.5)
            }),
        });
        Future { search, step, chance, next: [None, None] }
    }

    /// What comes after this verdict on the proposal of `future`.
    fn follow<'f, S: Search>(&self, future: &'f mut Future<S>, fails: bool) -> &'f mut Future<S> {
        let search = &future.search;
        future.next[usize::from(fails)].get_or_insert_with(|| {
            let mut search = search.clone();
            search.advance(fails);
            Box::new(self.future(search, fails))
        })
    }

    /// The untested candidates that are most likely to be asked for, one for each job.
    fn likeliest<S: Search>(&self, now: &mut Future<S>) -> Vec<Candidate> {
        let jobs = self.oracle.jobs();
        // The bits of a positive float sort as the float does.
        let mut paths = BinaryHeap::from([(1f32.to_bits(), Vec::<bool>::new())]);
        let mut wanted = Vec::new();
        for _ in 0..jobs * MAX_FUTURES_PER_JOB {
            let Some((bits, path)) = paths.pop().filter(|_| wanted.len() < jobs) else { break };
            let future = path.iter().fold(&mut *now, |future, &fails| self.follow(future, fails));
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
