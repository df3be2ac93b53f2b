//! Drives every search: asks for the verdicts on its proposals, and keeps the best result.

mod focus;
mod futures;
mod odds;
mod proposal;

use std::collections::VecDeque;

use ddset_grammar::Encoding;
use ddset_oracle::{Candidate, Counts, Oracle, Stop, Verdict};
use indexmap::IndexMap;
use regex::bytes::Regex;
use serde::Serialize;

use self::focus::Focus;
use self::futures::{Lookahead, Seer};
use self::odds::Odds;
use self::proposal::{Change, Once};
pub(crate) use self::proposal::{Outlook, Proposal, Search};
use crate::gzip;

/// How many earlier results are kept. Beyond that, the older half is thinned out.
const MAX_HISTORY: usize = 32;
/// Results above this size are kept more sparingly, to bound the memory.
const LARGE_BYTES: usize = 1 << 20;
const MAX_LARGE_HISTORY: usize = 4;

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
    keep: &'a [Regex],
    /// Only the texts for which this holds are run.
    pub(crate) admits: &'a dyn Fn(&[u8]) -> bool,
    focus: Vec<Focus>,
    /// The text of the first file in focus.
    pub(crate) text: Vec<u8>,
    pub(crate) passes: IndexMap<&'static str, PassStats>,
    odds: Odds,
}

/// The runs that went to candidates.
fn spent(counts: &Counts) -> usize {
    counts.tests - counts.rechecks
}

impl<'a> Engine<'a> {
    pub(crate) fn new(input: Candidate, keep: &'a [Regex], oracle: &'a mut Oracle, observer: Observer<'a>) -> Self {
        let (history, focus, text, passes, odds) = Default::default();
        Self { oracle, observer, best: input, history, keep, admits: &|_| true, focus, text, passes, odds }
    }

    /// Makes the files of these indices those whose texts are proposed, and returns their texts.
    pub(crate) fn focus(&mut self, indices: &[usize]) -> Vec<Vec<u8>> {
        let read = |&index: &usize| {
            let (encoding, text) = Encoding::decode(&self.best.entries()[index].bytes);
            (Focus::new(index, encoding, &text, self.keep), text.into_owned())
        };
        let texts: Vec<Vec<u8>>;
        (self.focus, texts) = indices.iter().map(read).unzip();
        self.text = texts.first().cloned().unwrap_or_default();
        texts
    }

    /// Makes the content of a gzip file the text that is proposed, if the failure survives packing it again.
    pub(crate) fn focus_inside(&mut self, index: usize) -> Result<bool, Stop> {
        let Some(content) = gzip::unpacked(&self.best.entries()[index].bytes) else { return Ok(false) };
        let (encoding, text) = Encoding::decode(&content);
        self.focus = vec![Focus::new(index, encoding, &text, self.keep).packed()];
        let is_ours = *self.best.entries()[index].bytes == gzip::packed(&content);
        self.text = text.to_vec();
        Ok(is_ours || self.attempt(Proposal::text(text.into_owned(), "gzip"))?)
    }

    /// Tries one proposal, and returns whether it has held.
    pub(crate) fn attempt(&mut self, proposal: Proposal) -> Result<bool, Stop> {
        Ok(self.run(Once { proposal: Some(proposal), has_held: false })?.has_held)
    }

    /// Gives up all results so far for `input`, which fails.
    pub(crate) fn start_again(&mut self, input: Candidate) -> Result<(), Stop> {
        self.history.truncate(1);
        self.best = input;
        (self.observer)(Progress { pass: "files", counts: self.oracle.counts(), best: Some(&self.best) })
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

    /// If the best result is unconfirmed and does not fail in one more run, returns to the latest that is confirmed.
    pub(crate) fn confirm_at_last(&mut self) -> Result<(), Stop> {
        let has_missed =
            !matches!(self.oracle.confirm_at_last(&self.best), None | Some(Verdict::Fail | Verdict::Timeout));
        if let Some(earlier) = self.history.iter().rfind(|earlier| has_missed && self.oracle.is_confirmed(earlier)) {
            self.best = earlier.clone();
            (self.observer)(Progress { pass: "recheck", counts: self.oracle.counts(), best: Some(&self.best) })?;
        }
        Ok(())
    }

    fn seer(&self) -> Seer<'_> {
        Seer { best: &self.best, focus: &self.focus, odds: &self.odds, admits: self.admits }
    }

    /// Runs `search` to its end, and returns it.
    pub(crate) fn run<S: Search>(&mut self, search: S) -> Result<S, Stop> {
        let mut now = self.seer().future(search, self.odds.last_failed);
        let mut followers = VecDeque::new();
        while let Some((proposal, candidate)) = &now.step {
            followers.extend(std::mem::take(&mut now.followers));
            if followers.front().is_some_and(|next: &Candidate| next.is(candidate)) {
                followers.pop_front();
            }
            let (pass, candidate, before) = (proposal.pass, candidate.clone(), spent(self.oracle.counts()));
            let seer = Seer { best: &self.best, focus: &self.focus, odds: &self.odds, admits: self.admits };
            let verdict = self.oracle.answer(
                &candidate,
                &mut Lookahead { seer, now: &mut now, text_bytes: self.text.len(), followers: &followers },
            );
            self.passes.entry(pass).or_default().tests += spent(self.oracle.counts()) - before;
            let fails = verdict? == Verdict::Fail && now.search.approves();
            let is_best = fails && now.step.as_ref().is_some_and(|(proposal, _)| !proposal.is_detour);
            if let Some((proposal, _)) = now.step.take() {
                self.odds.learn(&proposal, fails);
                self.passes.entry(pass).or_default().accepted += usize::from(fails);
                if is_best {
                    self.accept(proposal, &candidate);
                }
            }
            (self.observer)(Progress { pass, counts: self.oracle.counts(), best: is_best.then_some(&candidate) })?;
            now = self.seer().after(now, fails);
        }
        Ok(now.search)
    }

    fn accept(&mut self, proposal: Proposal, candidate: &Candidate) {
        let stats = self.passes.entry(proposal.pass).or_default();
        stats.bytes_removed += self.best.size() as isize - candidate.size() as isize;
        self.history.push(std::mem::replace(&mut self.best, candidate.clone()));
        let room = if candidate.size() > LARGE_BYTES { MAX_LARGE_HISTORY } else { MAX_HISTORY };
        if self.history.len() > room {
            self.history.remove(1 + stats.accepted % (self.history.len() / 2));
        }
        if let Change::Texts(texts) = proposal.change {
            self.text = texts[0].to_vec();
        }
    }
}
