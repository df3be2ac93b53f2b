//! Checks a fix by running the inputs and the instances of a pattern, and says what follows from those runs.

mod baseline;
mod forms;
mod judging;
mod reasons;
mod remainder;
mod running;
mod runs;

use ddset_oracle::{Stop, Verdict};

pub(crate) use self::baseline::Baseline;
pub use self::reasons::{Caveat, Doubt};
pub(crate) use self::running::Terms;
pub use self::runs::{Role, Run};
use crate::lab::Lab;
use crate::pattern::Pattern;

/// What the runs say about a fix. Only [`Self::Fixed`] is a success.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conclusion {
    /// Nothing fails any more, and there is no [`Doubt`].
    Fixed,
    /// Some input still fails.
    StillFails,
    /// Nothing fails, but the test calls inputs invalid that it used to accept.
    Rejected,
    /// Nothing fails, but too little was run, or the runs cannot be trusted.
    Inconclusive,
    /// Nothing shows the failure, but some input crashes the subject in another way.
    OtherCrash,
    /// Nothing fails, but the pattern is weak or too narrow, so that is little evidence.
    Unproven,
}

/// The runs that checked a fix, and the verdict on it.
#[derive(Debug)]
pub struct Validation {
    runs: Vec<Run>,
    doubts: Vec<Doubt>,
    caveats: Vec<Caveat>,
    remarks: Vec<String>,
    reduced: Vec<Vec<u8>>,
}

impl Validation {
    /// Each different input that was run: the originals, the instances and the controls.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Each different instance that was run, and its verdict.
    pub fn results(&self) -> impl Iterator<Item = (&[u8], Verdict)> {
        self.runs.iter().filter(|run| run.role == Role::Instance).map(|run| (&run.input[..], run.verdict))
    }

    /// How many instances got `verdict`.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.results().filter(|&(_, found)| found == verdict).count()
    }

    /// The inputs that still fail, smallest first.
    pub fn survivors(&self) -> Vec<&[u8]> {
        self.smallest_first(Verdict::Fail).into_iter().map(|run| &run.input[..]).collect()
    }

    fn smallest_first(&self, verdict: Verdict) -> Vec<&Run> {
        let mut runs: Vec<&Run> = self.runs.iter().filter(|run| run.verdict == verdict).collect();
        runs.sort_by_key(|run| (run.input.len(), &run.input));
        runs
    }

    /// The smallest survivors after reduction, if the job has reduced them.
    pub fn reduced_survivors(&self) -> impl Iterator<Item = &[u8]> {
        self.reduced.iter().map(Vec::as_slice)
    }

    pub(crate) fn add_reduced(&mut self, survivor: &[u8]) {
        if self.reduced_survivors().all(|known| known != survivor) {
            self.reduced.push(survivor.to_vec());
        }
    }

    /// For [`Verdict::OtherCrash`] or [`Verdict::NotRun`]: each way in which such runs ended, with its smallest input.
    pub fn endings(&self, verdict: Verdict) -> impl Iterator<Item = (&str, &[u8])> {
        let mut endings = indexmap::IndexMap::new();
        for run in self.smallest_first(verdict) {
            endings.entry(run.ending.as_str()).or_insert(&run.input[..]);
        }
        endings.into_iter()
    }

    /// Why a lack of failures does not show a fix. If something fails, there is nothing to doubt.
    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    /// What the verdict does not rest on.
    pub fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    /// Sentences for people: on what the fix has missed, and on what was left out or added.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// What follows for the fix.
    pub fn conclusion(&self) -> Conclusion {
        let has = |verdict: Verdict| self.runs.iter().any(|run| run.verdict == verdict);
        match self.doubts.first() {
            _ if has(Verdict::Fail) => Conclusion::StillFails,
            _ if has(Verdict::OtherCrash) => Conclusion::OtherCrash,
            None => Conclusion::Fixed,
            Some(Doubt::Rejected { .. } | Doubt::OriginalRejected { .. }) => Conclusion::Rejected,
            Some(Doubt::Weak | Doubt::Unexplained { .. }) => Conclusion::Unproven,
            Some(_) => Conclusion::Inconclusive,
        }
    }
}

/// If the runs end early, the verdict is on those that were done, and comes with the reason.
pub(crate) fn validate(pattern: &Pattern, lab: &mut Lab, terms: &Terms) -> (Validation, Option<Stop>) {
    let mut record = running::Record::new(pattern, terms);
    let stop = running::run(pattern, lab, terms, &mut record).err();
    let has_failure = record.runs.values().any(|run| matches!(run.verdict, Verdict::Fail | Verdict::OtherCrash));
    let doubts = if has_failure { Vec::new() } else { judging::doubts(pattern, terms, &record, stop.as_ref()) };
    let mut remarks = Vec::from_iter(remainder::remainder(&record.forms, pattern, record.count(Verdict::Pass)));
    remarks.extend(terms.baseline.as_ref().map(Baseline::remark));
    let caveats = judging::caveats(pattern, terms, &record);
    let runs = record.runs.into_values().collect();
    (Validation { runs, doubts, caveats, remarks, reduced: Vec::new() }, stop)
}
