//! Splits the findings of one kind into bugs. Each gets its evidence, and likeness only chooses which is next.

use ddset_oracle::Verdict;

use super::claiming::{Bench, Cause};
use super::desk::{Desk, Halt, Use};
use super::ledger::{Owner, Stage, Standing};
use super::likeness::{Pieces, most_distinct_first};

/// How far the work on a kind goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// The bugs that it has so far are reduced.
    Reduced,
    /// They have patterns too.
    Patterns,
    /// All findings have their bugs.
    Members,
}

impl Desk<'_> {
    fn unfinished_bugs(&self, kind: usize, stage: Stage) -> Vec<usize> {
        let bugs = self.ledger.bugs.iter().enumerate();
        bugs.filter(|(_, bug)| bug.kind == kind && !bug.is_stale && bug.stage < stage).map(|(index, _)| index).collect()
    }

    /// The most distinct come first.
    pub(super) fn kinds_with_work(&self) -> Vec<usize> {
        let has_work = |&kind: &usize| {
            !self.pending(kind).is_empty() || !self.unfinished_bugs(kind, Stage::Generalized).is_empty()
        };
        let looks =
            |&kind: &usize| self.ledger.kinds[kind].as_ref().map(ToString::to_string).unwrap_or_default().into_bytes();
        most_distinct_first((0..self.ledger.kinds.len()).filter(has_work).collect(), looks)
    }

    pub(super) fn group(&mut self, kind: usize, goal: Goal) -> Result<(), Halt> {
        let stage = if goal == Goal::Reduced { Stage::Reduced } else { Stage::Generalized };
        while !self.unfinished_bugs(kind, stage).is_empty() || goal == Goal::Members && !self.pending(kind).is_empty() {
            // The smallest finding opens the oracle whatever is known of it, so that a journal fits again.
            let is_of_kind = |hash: &&String| matches!(self.ledger.records.get(*hash).map(|record| &record.standing), Some(Standing::Failing { kind: own, .. }) if *own == kind);
            let first = self
                .findings
                .all
                .keys()
                .filter(is_of_kind)
                .find_map(|hash| Some((hash.clone(), self.findings.read(hash)?)));
            let Some((hash, text)) = first else { break };
            let (input, journal) =
                (self.job.host.input(&text.name, &text.bytes)?, self.job.out_dir.join(format!("{hash}.journal")));
            let mut has_failed = false;
            self.with_oracle(&input, Use::OneKind, |desk, oracle| {
                // It is that of an earlier triage, which this one continues.
                if ddset_oracle::is_journal_of(&journal, &input.content) {
                    desk.job.keeper.adopt(&journal);
                    // One of another build is of no use, and a new one takes its place.
                    _ = desk.job.resumes && oracle.resume(&journal, &input.content).is_ok();
                }
                has_failed = oracle.open(&input.content)? == Verdict::Fail;
                if has_failed {
                    oracle.keep_journal(&journal, &input.content, desk.job.keeper)?;
                    Bench::new(desk, oracle, kind, input.content.clone()).work(stage, goal)?;
                }
                Ok(())
            })?;
            self.job.keeper.remove(&journal);
            if has_failed {
                break;
            }
            self.skip(&hash, "it did not fail a second time");
        }
        Ok(())
    }
}

impl Bench<'_, '_> {
    fn work(&mut self, stage: Stage, goal: Goal) -> Result<(), Halt> {
        for bug in self.desk.unfinished_bugs(self.kind, stage) {
            self.advance(bug, stage)?;
        }
        if goal != Goal::Members {
            return Ok(());
        }
        let mut pending = self.claim(self.desk.pending(self.kind))?;
        self.put_the_least_familiar_last(&mut pending);
        while let Some(hash) = pending.pop() {
            let Some(text) = self.desk.findings.read(&hash) else {
                self.desk.skip(&hash, "it has changed");
                continue;
            };
            if self.verdict(&text)? != Verdict::Fail {
                self.desk.skip(&hash, "it did not fail in the same way a second time");
                continue;
            }
            match self.cause(text)? {
                Cause::Owned(owner) => self.desk.ledger.assign(&hash, self.kind, owner),
                Cause::New { reduced, whole } => {
                    let bug = self.found(&reduced, &whole)?;
                    self.desk.ledger.assign(&hash, self.kind, Owner::Bug(bug));
                    self.audit(bug)?;
                    self.desk.save()?;
                    pending = self.claim(pending)?;
                    self.put_the_least_familiar_last(&mut pending);
                }
            }
        }
        Ok(())
    }

    /// Of findings that are equally unlike what is known, that is the smallest.
    fn put_the_least_familiar_last(&self, pending: &mut [String]) {
        let known: Vec<Pieces> =
            self.desk.owners(self.kind).map(|(_, pattern)| Pieces::of(&pattern.reduced_input())).collect();
        pending.sort_by_cached_key(|hash| {
            let own = Pieces::of(&self.desk.findings.read(hash).map(|text| text.bytes).unwrap_or_default());
            let familiarity = known.iter().map(|pieces| pieces.quarters_in(&own)).max();
            std::cmp::Reverse((familiarity, self.desk.findings.all.get_index_of(hash)))
        });
    }
}
