//! What "fixed" needs beside a lack of failures.

use ddset_oracle::{Stop, Verdict};

use super::forms::{Form, forms_in, spelt};
use super::reasons::{Caveat, Doubt};
use super::running::{Record, Terms};
use super::runs::{Role, Run};
use crate::pattern::Pattern;

/// The share of valid instances may fall by this much. Two samples of one build differ by less.
const VALIDITY_MARGIN: f64 = 0.15;
/// With no old build to compare with, a pattern is expected to be as valid as one that is not weak.
const LEAST_VALID_SHARE: f64 = 0.5;

/// For runs of which none has failed. What is wrong with the test comes first, then the build, and last the pattern.
pub(super) fn doubts(pattern: &Pattern, terms: &Terms, record: &Record, stop: Option<&Stop>) -> Vec<Doubt> {
    if let Some(stop) = stop {
        return vec![Doubt::Stopped { why: stop.to_string(), instances: record.instances().count() }];
    }
    let mut doubts = about_test_and_build(pattern, terms, record);
    // Whatever has kept the runs from passing explains these two as well.
    if doubts.is_empty() {
        doubts.extend(nothing_accepted(record));
        doubts.extend(untried_forms(pattern, terms, record));
    }
    if !pattern.is_partial() {
        doubts.extend(pattern.is_weak().then_some(Doubt::Weak));
        let names = pattern.unexplained();
        doubts.extend((!names.is_empty()).then_some(Doubt::Unexplained { names }));
    }
    doubts
}

pub(super) fn test_and_build_work(pattern: &Pattern, terms: &Terms, record: &Record) -> bool {
    about_test_and_build(pattern, terms, record).iter().all(|doubt| *doubt == Doubt::Partial)
}

fn about_test_and_build(pattern: &Pattern, terms: &Terms, record: &Record) -> Vec<Doubt> {
    // A neighbour may be slow or odd in any build.
    let counts = |run: &&Run| run.role != Role::Neighbour || matches!(run.before, Some(Verdict::Pass | Verdict::Fail));
    let having = |verdict: Verdict| record.runs.values().filter(counts).filter(move |run| run.verdict == verdict);
    let mut doubts = Vec::new();
    if let Some(first) = having(Verdict::NotRun).next() {
        doubts.push(Doubt::NotRun { count: having(Verdict::NotRun).count(), ending: first.ending.clone() });
    }
    if let Some(complaint) = record.complaints.iter().flatten().next() {
        doubts.push(Doubt::CannotStart { complaint: complaint.clone() });
    }
    if having(Verdict::Timeout).next().is_some() {
        doubts.push(Doubt::TimedOut { count: having(Verdict::Timeout).count() });
    }
    if pattern.is_partial() {
        doubts.push(Doubt::Partial);
    }
    if !terms.rejection_is_fix {
        doubts.extend(rejection(pattern, record));
    }
    doubts.extend(changed_controls(record));
    doubts
}

fn rejection(pattern: &Pattern, record: &Record) -> Option<Doubt> {
    let evidence = pattern.evidence();
    let has_evidence = evidence.tried > 0 && !pattern.is_edited();
    let least_share = match record.baseline {
        Some(_) => 1.0 - VALIDITY_MARGIN,
        None if has_evidence => evidence.valid as f64 / evidence.tried as f64 - VALIDITY_MARGIN,
        None => LEAST_VALID_SHARE,
    };
    let (invalid, instances) = (record.count(Verdict::Invalid), record.instances().count());
    if ((instances - invalid) as f64) < least_share * instances as f64 {
        return Some(Doubt::Rejected { invalid, instances });
    }
    for run in record.runs.values().filter(|run| run.verdict == Verdict::Invalid) {
        match &run.role {
            Role::Original(name) => return Some(Doubt::OriginalRejected { name: name.clone() }),
            _ if !pattern.findings.is_by_hand && run.input == pattern.reduced_input() => {
                return Some(Doubt::OriginalRejected { name: "the reduced input".to_owned() });
            }
            _ => {}
        }
    }
    None
}

fn changed_controls(record: &Record) -> Option<Doubt> {
    let mut changed: Vec<&Run> = Vec::new();
    for control in &record.controls {
        let Some(run) = record.runs.get(&control.text) else { continue };
        let has_other_code = control.exit_code.zip(run.exit_code).is_some_and(|(old, new)| old != new);
        if run.verdict == Verdict::Invalid || has_other_code {
            changed.push(run);
        }
    }
    let first = changed.first()?;
    Some(Doubt::ControlsChanged { count: changed.len(), input: first.input.clone(), ending: first.ending.clone() })
}

/// Under `--invalid-matches`, a command that ends with an error passes. That shows little, unless it did so before.
fn nothing_accepted(record: &Record) -> Option<Doubt> {
    let is_usual = |code: i32| code == 0 || record.controls.iter().any(|control| control.exit_code == Some(code));
    let is_accepted = |run: &Run| run.verdict == Verdict::Pass && run.exit_code.is_none_or(is_usual);
    (!record.runs.values().any(is_accepted)).then_some(Doubt::NothingAccepted)
}

fn untried_forms(pattern: &Pattern, terms: &Terms, record: &Record) -> Option<Doubt> {
    let mut open = record.forms.those(|tally| !terms.is_settled(tally));
    if let Some(baseline) = &record.baseline {
        open.retain(|form| !baseline.sound.contains(form));
    }
    // A set may have a member that is valid only in some of the set's places, and was never seen to fail in this one.
    let is_as_made = pattern.findings.evidence_for.is_some() && !pattern.is_edited();
    if is_as_made && !open.is_empty() {
        let seen: Vec<Form> = pattern.body.examples.iter().flat_map(|example| forms_in(pattern, example)).collect();
        open.retain(|form| seen.contains(form));
    }
    for choice in pattern.body.choices().into_iter().filter(|_| record.baseline.is_none() && record.room == 0) {
        if open.is_empty() && !record.runs.contains_key(&pattern.encoded(choice.text())) {
            open.clone_from(&choice.found.members);
        }
    }
    let is_count_too_small = terms.count.is_some() && (record.room == 0 || record.baseline.is_some());
    (!open.is_empty()).then(|| Doubt::Untried { forms: spelt(pattern, &open), is_count_too_small })
}

pub(super) fn caveats(pattern: &Pattern, record: &Record) -> Vec<Caveat> {
    let mut caveats: Vec<Caveat> = record.gone.iter().map(|name| Caveat::OriginalGone { name: name.clone() }).collect();
    if record.baseline.is_none() && pattern.findings.is_by_hand {
        caveats.push(Caveat::NoEvidence);
    } else if record.baseline.is_none() && pattern.is_edited() {
        caveats.push(Caveat::Edited);
    }
    caveats
}
