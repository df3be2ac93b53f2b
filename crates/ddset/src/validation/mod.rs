//! Checks a fix by running the instances of a pattern.

mod remainder;
pub(crate) mod selection;
mod strays;

use ddset_oracle::{Attempts, Stop, Verdict};
use indexmap::IndexMap;

use self::remainder::remainder;
use self::selection::Selection;
use crate::lab::Lab;
use crate::pattern::Pattern;

/// What the instances say about a fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conclusion {
    /// No instance fails any more.
    Fixed,
    /// Some instance still fails.
    StillFails,
    /// No instance fails, but the test calls nearly all of them invalid.
    Rejected,
    /// No instance fails, but some timed out or could not be run, or the pattern is partial.
    Inconclusive,
    /// No instance shows the failure, but some crash the subject in another way.
    OtherCrash,
    /// No instance fails, but the pattern is weak, so that is little evidence.
    Unproven,
}

/// The verdicts on the instances of a pattern.
#[derive(Debug)]
pub struct Validation {
    results: Vec<(Vec<u8>, Verdict)>,
    is_complete: bool,
    is_weak: bool,
    remarks: Vec<String>,
    reduced: Vec<Vec<u8>>,
    /// How each kind of run ended that crashed otherwise or could not be done, and its smallest instance.
    oddities: Vec<(Verdict, String, Vec<u8>)>,
}

/// With fewer valid instances than one in this many, a lack of failures proves nothing.
const LEAST_VALID_SHARE: usize = 10;

impl Validation {
    /// Each different instance that was run, and its verdict.
    pub fn results(&self) -> impl Iterator<Item = (&[u8], Verdict)> {
        self.results.iter().map(|(text, verdict)| (&text[..], *verdict))
    }

    /// How many instances got `verdict`.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.results().filter(|&(_, found)| found == verdict).count()
    }

    /// The instances that still fail, smallest first.
    pub fn survivors(&self) -> Vec<&[u8]> {
        let mut survivors: Vec<&[u8]> =
            self.results().filter(|&(_, verdict)| verdict == Verdict::Fail).map(|(text, _)| text).collect();
        survivors.sort_by_key(|text| (text.len(), *text));
        survivors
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

    /// For [`Verdict::OtherCrash`] or [`Verdict::NotRun`]: each way in which such runs ended, with its smallest instance.
    pub fn endings(&self, verdict: Verdict) -> impl Iterator<Item = (&str, &[u8])> {
        let wanted = self.oddities.iter().filter(move |(found, ..)| *found == verdict);
        wanted.map(|(_, ending, instance)| (ending.as_str(), instance.as_slice()))
    }

    /// Sentences for people: on what the fix has missed, and on what was left out or added.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// What follows for the fix.
    pub fn conclusion(&self) -> Conclusion {
        if self.count(Verdict::Fail) > 0 {
            Conclusion::StillFails
        } else if self.count(Verdict::OtherCrash) > 0 {
            Conclusion::OtherCrash
        } else if self.count(Verdict::Timeout) + self.count(Verdict::NotRun) > 0
            || !self.is_complete
            || self.results.is_empty()
        {
            Conclusion::Inconclusive
        } else if self.count(Verdict::Pass) * LEAST_VALID_SHARE < self.results.len() {
            Conclusion::Rejected
        } else if self.is_weak {
            Conclusion::Unproven
        } else {
            Conclusion::Fixed
        }
    }
}

pub(crate) fn validate(pattern: &Pattern, lab: &mut Lab, selection: &Selection) -> (Validation, Option<Stop>) {
    let mut attempts = Attempts::new(lab.oracle);
    loop {
        let mut results = IndexMap::new();
        let ran = lab
            .run_all("validate", selection.texts(pattern), |text, verdict| _ = results.insert(text.to_vec(), verdict));
        let mut results = Vec::from_iter(results);
        let ran = ran.and_then(|()| strays::set_aside(pattern, lab, &mut results));
        if ran.is_err() || !attempts.must_repeat(lab.oracle) {
            let (is_complete, oddities) = (ran.is_ok() && !pattern.is_partial(), oddities(&results, lab));
            let remainder = pattern.body().and_then(|body| remainder(body, &results));
            let strays = ran.as_ref().ok().cloned().flatten();
            let remarks = remainder.into_iter().chain(strays).chain(selection.remarks.clone()).collect();
            let validation =
                Validation { results, is_complete, is_weak: pattern.is_weak(), remarks, reduced: Vec::new(), oddities };
            return (validation, ran.err());
        }
    }
}

fn oddities(results: &[(Vec<u8>, Verdict)], lab: &Lab) -> Vec<(Verdict, String, Vec<u8>)> {
    let mut odd: Vec<_> =
        results.iter().filter(|(_, verdict)| matches!(verdict, Verdict::OtherCrash | Verdict::NotRun)).collect();
    odd.sort_by_key(|(instance, _)| instance.len());
    let mut kinds: Vec<(Verdict, String, Vec<u8>)> = Vec::new();
    for (instance, verdict) in odd {
        let trace = lab.oracle.trace(&lab.candidate(instance), *verdict);
        let ending = trace.map_or_else(|| verdict.as_str().to_owned(), ToString::to_string);
        if kinds.iter().all(|(_, known, _)| *known != ending) {
            kinds.push((*verdict, ending, instance.clone()));
        }
    }
    kinds
}
