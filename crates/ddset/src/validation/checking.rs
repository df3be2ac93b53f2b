//! The course of a check: what is known to have failed, what is known to have passed, and then the search.

use ddset_oracle::{Stop, Verdict};

use super::judging;
use super::running::{self, DEFAULT_COUNT, Record, Terms};
use super::runs::{Role, Run};
use super::searching::Search;
use super::survivors::{Kinship, Survivors, WANTED};
use crate::lab::Lab;
use crate::pattern::Pattern;

/// So many neighbours are run for each instance that is asked for, which by default gives about 1,500 runs in all.
const NEIGHBOURS_PER_INSTANCE: usize = 6;
/// Once the verdict is certain, so many further neighbours may show other survivors. With an old build to compare with,
/// more may show a regression too.
const AFTER_THE_VERDICT: usize = 128;
const AFTER_THE_VERDICT_WITH_BEFORE: usize = 640;

pub(super) struct Checking<'a> {
    pub(super) pattern: &'a Pattern,
    pub(super) terms: &'a Terms<'a>,
    pub(super) record: Record,
    pub(super) survivors: Survivors,
    /// The experiments have no further text.
    pub(super) is_used_up: bool,
}

impl Checking<'_> {
    /// Whether the fix is known to be wrong.
    pub(super) fn is_refuted(&self) -> bool {
        self.survivors.count() > 0
            || self.record.runs.values().any(Run::is_new_crash)
            || self.record.regressions().next().is_some()
    }

    pub(super) fn run(&mut self, lab: &mut Lab, mut old: Option<&mut Lab>) -> Result<(), Stop> {
        let (pattern, terms, usual) = (self.pattern, self.terms, lab.oracle.patience());
        running::run_known_failures(pattern, lab, terms, &mut self.record)?;
        let needed = lab.oracle.patience();
        self.sift(lab, needed)?;
        if terms.is_brief && self.is_refuted() {
            return Ok(());
        }
        // Each form has had enough runs to show a flaky failure. The others only add variety.
        lab.oracle.set_patience(usual);
        if old.is_none() && (terms.count.is_some() || !self.is_refuted()) {
            running::run_random(pattern, lab, terms, &mut self.record)?;
        }
        running::run_controls(pattern, lab, &mut self.record)?;
        self.sift(lab, needed)?;
        // No search can lift a doubt about the test or the build.
        if self.is_refuted() || judging::test_and_build_work(pattern, terms, &self.record) {
            self.search(lab, old.as_deref_mut(), needed)?;
        }
        old.map_or(Ok(()), |old| self.compare_survivors(lab, old))
    }

    /// A survivor is reduced on the new build, and so may end as an input that passed on the old one: a regression.
    fn compare_survivors(&mut self, lab: &Lab, old: &mut Lab) -> Result<(), Stop> {
        let counting = self.survivors.all.iter().filter(|survivor| !matches!(survivor.kinship, Kinship::Known(_)));
        let before = old.verdicts("before", counting.map(|survivor| survivor.input.clone()))?;
        for (input, _) in before.into_iter().filter(|(_, verdict)| *verdict == Verdict::Pass) {
            if let Some(run) = self.record.add(self.pattern, lab, &Role::Neighbour, input.clone(), Verdict::Fail) {
                run.before = Some(Verdict::Pass);
            }
            if self.record.runs[&input].has_regressed() {
                self.survivors.all.retain(|survivor| survivor.input != input);
            }
        }
        Ok(())
    }

    /// A reduction needs as many runs for each verdict as the failure does.
    pub(super) fn sift(&mut self, lab: &mut Lab, patience: usize) -> Result<(), Stop> {
        let usual = lab.oracle.patience();
        lab.oracle.set_patience(patience);
        self.survivors.sift(self.pattern, lab, self.terms, &self.record)?;
        lab.oracle.set_patience(usual);
        Ok(())
    }

    fn search(&mut self, lab: &mut Lab, mut old: Option<&mut Lab>, patience: usize) -> Result<(), Stop> {
        let mut search = None;
        let mut left = self.terms.count.unwrap_or(DEFAULT_COUNT).saturating_mul(NEIGHBOURS_PER_INSTANCE);
        while left > 0 && !self.is_used_up {
            if self.is_refuted() {
                // Where the reported failure is still there, nothing has been changed that could break.
                let is_changed = self.record.count(Verdict::Pass) > 0;
                let seeks_regression = old.is_some() && is_changed && self.record.regressions().next().is_none();
                let more = match self.survivors.count() {
                    _ if self.terms.is_brief => 0,
                    _ if seeks_regression => AFTER_THE_VERDICT_WITH_BEFORE,
                    count if count < WANTED && is_changed => AFTER_THE_VERDICT,
                    _ => 0,
                };
                left = left.min(more);
            }
            if left > 0 {
                let search = search.get_or_insert_with(|| Search::new(self.pattern, self.terms));
                let count = search.step(lab, old.as_deref_mut(), &mut self.record, left)?;
                (left, self.is_used_up) = (left.saturating_sub(count), count == 0);
                self.sift(lab, patience)?;
            }
        }
        Ok(())
    }
}
