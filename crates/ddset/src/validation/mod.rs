//! Checks a fix by running the inputs, the instances and the neighbours of a pattern, and says what follows from those runs.

mod baseline;
mod checking;
mod forms;
mod judging;
mod kinship;
mod reasons;
mod remainder;
mod running;
mod runs;
mod searching;
mod survivors;
mod telling;

use ddset_oracle::{Stop, Verdict};

use self::checking::Checking;
pub use self::reasons::{Caveat, Doubt};
pub(crate) use self::running::Terms;
pub use self::runs::{Role, Run};
pub use self::survivors::{Kinship, Survivor};
pub use self::telling::Section;
use crate::error::Error;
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
    /// Nothing that failed still does, but some input that passed now fails, crashes or is rejected.
    Regression,
}

/// The runs that checked a fix, and the verdict on it.
#[derive(Debug)]
pub struct Validation {
    runs: Vec<Run>,
    doubts: Vec<Doubt>,
    caveats: Vec<Caveat>,
    remarks: Vec<String>,
    pub(crate) survivors: Vec<Survivor>,
    /// Indices into the runs, the smallest input first.
    failures: Vec<usize>,
    regressions: Vec<usize>,
    /// The experiments had no further text.
    is_used_up: bool,
}

impl Validation {
    /// Each different input that was run: the originals, the instances, the controls and the neighbours.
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

    /// The inputs that still fail, as they were run, smallest first.
    pub fn survivors(&self) -> Vec<&[u8]> {
        self.failures.iter().map(|&index| &self.runs[index].input[..]).collect()
    }

    /// A few of those after reduction, which differ by more than a name. Those of known bugs are among them.
    pub fn distinct_survivors(&self) -> &[Survivor] {
        &self.survivors
    }

    /// The bytes of those that count.
    pub fn reduced_survivors(&self) -> impl Iterator<Item = &[u8]> {
        self.survivors.iter().filter(|survivor| survivor.counts()).map(|survivor| &survivor.input[..])
    }

    /// The inputs that passed on the build with the bug, and now fail, crash or are rejected. The smallest come first.
    pub fn regressions(&self) -> impl Iterator<Item = &Run> {
        self.regressions.iter().map(|&index| &self.runs[index])
    }

    /// The runs that speak against the fix: survivors, regressions and new crashes.
    pub fn objections(&self) -> impl Iterator<Item = &Run> {
        let crashes = self.runs.iter().filter(|run| run.is_new_crash());
        self.failures.iter().chain(&self.regressions).map(|&index| &self.runs[index]).chain(crashes)
    }

    /// For [`Verdict::OtherCrash`] or [`Verdict::NotRun`]: each way in which such runs ended, with its smallest input.
    /// Regressions are left out, and so are crashes that the old build has too.
    pub fn endings(&self, verdict: Verdict) -> impl Iterator<Item = (&str, &[u8])> {
        let is_wanted = |run: &&Run| run.verdict == verdict && (verdict != Verdict::OtherCrash || run.is_new_crash());
        let mut runs: Vec<&Run> = self.runs.iter().filter(is_wanted).collect();
        runs.sort_by_key(|run| (run.input.len(), &run.input));
        let mut endings = indexmap::IndexMap::new();
        for run in runs {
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
        match self.doubts.first() {
            _ if !self.failures.is_empty() => Conclusion::StillFails,
            _ if !self.regressions.is_empty() => Conclusion::Regression,
            _ if self.runs.iter().any(Run::is_new_crash) => Conclusion::OtherCrash,
            None => Conclusion::Fixed,
            Some(Doubt::Rejected { .. } | Doubt::OriginalRejected { .. }) => Conclusion::Rejected,
            Some(Doubt::Weak | Doubt::Unexplained { .. }) => Conclusion::Unproven,
            Some(_) => Conclusion::Inconclusive,
        }
    }
}

/// `old` has the build with the bug. If the runs end early, the verdict is on those that were done, and comes with the reason.
pub(crate) fn validate(
    pattern: &Pattern,
    lab: &mut Lab,
    mut old: Option<&mut Lab>,
    terms: &Terms,
) -> Result<(Validation, Option<Stop>), Error> {
    let baseline = old.as_mut().map(|old| running::baseline(pattern, old, terms)).transpose()?;
    if baseline.as_ref().is_some_and(|baseline| baseline.failing.is_empty()) {
        return Err(Error::Test("no instance fails on the old build, so --before does not show this bug".to_owned()));
    }
    let record = running::Record::new(pattern, terms, baseline);
    let mut checking = Checking { pattern, terms, record, survivors: Default::default(), is_used_up: false };
    let stop = checking.run(lab, old).err();
    if stop.is_some() {
        // With no run left, this takes the last failures as they are.
        _ = checking.survivors.sift(pattern, lab, terms, &checking.record);
    }
    let doubts = if checking.is_refuted() {
        Vec::new()
    } else {
        judging::doubts(pattern, terms, &checking.record, stop.as_ref())
    };
    let Checking { record, survivors, is_used_up, .. } = checking;
    let mut remarks = Vec::from_iter(remainder::remainder(&record.forms, pattern, record.count(Verdict::Pass)));
    remarks.extend(record.baseline.as_ref().map(|baseline| baseline.remark.clone()));
    let smallest_first = |runs: &mut dyn Iterator<Item = &Run>| {
        let mut runs: Vec<&Run> = runs.collect();
        runs.sort_by_key(|run| (run.input.len(), &run.input));
        runs.iter().filter_map(|run| record.runs.get_index_of(&run.input)).collect()
    };
    let failures = smallest_first(
        &mut record.runs.values().filter(|run| run.has_survived() && !survivors.excused.contains(&run.input)),
    );
    let regressions = smallest_first(&mut record.regressions());
    let validation = Validation {
        failures,
        regressions,
        caveats: judging::caveats(pattern, &record),
        runs: record.runs.into_values().collect(),
        survivors: survivors.all,
        doubts,
        remarks,
        is_used_up,
    };
    Ok((validation, stop))
}
