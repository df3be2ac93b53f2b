//! Chooses and runs the inputs of a validation: the originals, an instance of each form, controls, and random instances.

use ddset_oracle::{Stop, Verdict};
use ddset_pattern::syntax::parsed::Parsed;
use indexmap::{IndexMap, IndexSet};

use super::baseline::Baseline;
use super::forms::{Form, Forms, Tally, forms_in};
use super::runs::{Role, Run};
use crate::complaints::start_up_complaints;
use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::pattern::findings::Control;

/// So many instances are run, unless the forms need more.
pub(super) const DEFAULT_COUNT: usize = 200;
/// A form whose first instance is invalid gets so many further ones.
const RETRIES_PER_FORM: usize = 6;
/// So many instances are drawn for each form in the search for those. Drawing costs no run.
const DRAWS_PER_FORM: usize = 40;
/// A complaint that comes with so many different inputs is not about the input.
const WATCHED_RUNS: usize = 3;

/// How a fix is checked.
pub(crate) struct Terms<'a> {
    /// The most instances. Without a number, there are enough for every form.
    pub(crate) count: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) rejection_is_fix: bool,
    /// Patterns of other bugs, whose failures do not count.
    pub(crate) known: &'a [Pattern],
    /// Further texts of the language.
    pub(crate) corpus: Vec<Parsed>,
    /// The verdict is all that is wanted, so the first failure ends the check.
    pub(crate) is_brief: bool,
}

/// What has been run so far.
pub(super) struct Record {
    pub(super) runs: IndexMap<Vec<u8>, Run>,
    pub(super) forms: Forms,
    pub(super) baseline: Option<Baseline>,
    /// What the test gets, and how it ended on the old build.
    pub(super) controls: Vec<Control>,
    /// The originals that could not be read.
    pub(super) gone: Vec<String>,
    /// Lines on something missing that each watched run has printed.
    pub(super) complaints: Option<Vec<String>>,
    watched: usize,
    /// How many more instances the count allows.
    pub(super) room: usize,
}

impl Terms<'_> {
    /// Whether the instances of a form have shown how the build treats it.
    pub(super) fn is_settled(&self, tally: &Tally) -> bool {
        tally.passing + tally.failing > 0 || self.rejection_is_fix && tally.invalid > 0
    }
}

/// Runs the instances on the build that had the bug.
pub(super) fn baseline(pattern: &Pattern, old: &mut Lab, terms: &Terms) -> Result<Baseline, Stop> {
    if let Some(runs) = pattern.findings.limits.repeat {
        old.oracle.set_patience(runs.max(old.oracle.patience()));
    }
    let mut record = Record::new(pattern, terms, None);
    run_forms(pattern, old, terms.seed, &mut record, |tally| tally.failing > 0)?;
    run_random(pattern, old, terms, &mut record)?;
    let verdicts = record.runs.into_iter().map(|(input, run)| (input, run.verdict)).collect();
    Baseline::new(pattern, old, &verdicts, &record.forms)
}

impl Record {
    pub(super) fn new(pattern: &Pattern, terms: &Terms, baseline: Option<Baseline>) -> Self {
        let encoded = |control: &Control| Control { text: pattern.encoded(&control.text), ..*control };
        let controls = match &baseline {
            Some(baseline) => baseline.controls.clone(),
            None => pattern.controls().iter().map(encoded).collect(),
        };
        Self {
            runs: IndexMap::new(),
            forms: Forms::of(pattern),
            baseline,
            controls,
            gone: Vec::new(),
            complaints: None,
            watched: 0,
            room: terms.count.unwrap_or(usize::MAX),
        }
    }

    /// The inputs that have passed before and no longer do. A build that refuses them all is broken, which is no finding.
    pub(super) fn regressions(&self) -> impl Iterator<Item = &Run> {
        let accepts_any =
            self.runs.values().any(|run| run.before == Some(Verdict::Pass) && run.verdict == Verdict::Pass);
        self.runs.values().filter(move |run| run.has_regressed() && (accepts_any || run.verdict != Verdict::Invalid))
    }

    pub(super) fn instances(&self) -> impl Iterator<Item = &Run> {
        self.runs.values().filter(|run| run.role == Role::Instance)
    }

    pub(super) fn count(&self, verdict: Verdict) -> usize {
        self.instances().filter(|run| run.verdict == verdict).count()
    }

    /// Returns the run, unless the input has had one.
    pub(super) fn add(
        &mut self,
        pattern: &Pattern,
        lab: &Lab,
        role: &Role,
        input: Vec<u8>,
        verdict: Verdict,
    ) -> Option<&mut Run> {
        if self.runs.contains_key(&input) {
            return None;
        }
        if matches!(role, Role::Instance | Role::Original(_)) {
            self.forms.add(pattern, &input, verdict);
        }
        let trace = lab.oracle.trace(&lab.candidate(&input), verdict);
        let ending = trace.map_or_else(|| format!("`{}`", verdict.as_str()), ToString::to_string);
        let before = match role {
            Role::Control => Some(Verdict::Pass),
            Role::Instance if self.baseline.is_some() => Some(Verdict::Fail),
            _ => None,
        };
        let (exit_code, is_private) = (lab.passing_exit_code(&input), matches!(role, Role::Original(_)));
        let run = Run { role: role.clone(), input: input.clone(), verdict, before, is_private, ending, exit_code };
        Some(self.runs.entry(input).or_insert(run))
    }

    /// Runs an input with no other run going on, and looks at what the test prints.
    fn run_watched(&mut self, pattern: &Pattern, lab: &mut Lab, role: &Role, input: Vec<u8>) -> Result<(), Stop> {
        let (verdict, ending) = lab.oracle.verdict_with_ending(&lab.candidate(&input))?;
        if let Some(ending) = ending {
            let printed = start_up_complaints(&ending.output);
            self.complaints.get_or_insert_with(|| printed.clone()).retain(|line| printed.contains(line));
            self.watched += 1;
        }
        self.add(pattern, lab, role, input, verdict);
        lab.report("validate")
    }

    fn run_all(
        &mut self,
        pattern: &Pattern,
        lab: &mut Lab,
        role: &Role,
        mut inputs: impl Iterator<Item = Vec<u8>>,
    ) -> Result<(), Stop> {
        let unwatched = WATCHED_RUNS.saturating_sub(self.watched);
        for input in inputs.by_ref().take(unwatched) {
            self.run_watched(pattern, lab, role, input)?;
        }
        let mut verdicts = Vec::new();
        let ran = lab.run_all("validate", inputs, |input, verdict| verdicts.push((input.to_vec(), verdict)));
        for (input, verdict) in verdicts {
            self.add(pattern, lab, role, input, verdict);
        }
        ran
    }

    /// Runs as many of the new instances as the count allows.
    fn run_instances(&mut self, pattern: &Pattern, lab: &mut Lab, mut all: IndexSet<Vec<u8>>) -> Result<(), Stop> {
        all.retain(|input| !self.runs.contains_key(input));
        all.truncate(self.room);
        self.room -= all.len();
        self.run_all(pattern, lab, &Role::Instance, all.into_iter())
    }
}

/// Runs the inputs that were reported, and an instance of each form. A flaky failure gets the runs that it needed.
pub(super) fn run_known_failures(
    pattern: &Pattern,
    lab: &mut Lab,
    terms: &Terms,
    record: &mut Record,
) -> Result<(), Stop> {
    let needed = pattern.findings.limits.repeat.max(record.baseline.as_ref().map(|baseline| baseline.patience));
    lab.oracle.set_patience(lab.oracle.patience().max(needed.unwrap_or(1)));
    for original in &pattern.findings.originals {
        match original.content() {
            // An input that was minimal already is run as the first instance.
            Some(bytes) if record.baseline.is_none() && *bytes == *pattern.reduced_input() => {}
            Some(bytes) => record.run_watched(pattern, lab, &Role::Original(original.name()), bytes.to_vec())?,
            None => record.gone.push(original.name()),
        }
    }
    if terms.is_brief && terms.known.is_empty() && record.runs.values().any(Run::has_survived) {
        return Ok(());
    }
    match record.baseline.as_ref().map(|baseline| baseline.failing.clone()) {
        Some(failing) => record.run_all(pattern, lab, &Role::Instance, failing.into_iter()),
        None => run_forms(pattern, lab, terms.seed, record, |tally| terms.is_settled(tally)),
    }
}

pub(super) fn run_controls(pattern: &Pattern, lab: &mut Lab, record: &mut Record) -> Result<(), Stop> {
    let controls: Vec<Vec<u8>> = record.controls.iter().map(|control| control.text.clone()).collect();
    record.run_all(pattern, lab, &Role::Control, controls.into_iter())
}

/// The reduced input, an instance for each form and place, and further ones for the forms that are not settled by those.
fn run_forms(
    pattern: &Pattern,
    lab: &mut Lab,
    seed: u64,
    record: &mut Record,
    is_settled: impl Fn(&Tally) -> bool,
) -> Result<(), Stop> {
    let mut first = IndexSet::from([pattern.reduced_input()]);
    let body = &pattern.body;
    first.extend(pattern.findings.unexplained.iter().map(|text| pattern.encoded(text)));
    first.extend(body.stock().covering().map(|example| pattern.encoded(example.text())));
    record.run_instances(pattern, lab, first)?;

    let open = record.forms.those(|tally| !is_settled(tally));
    let mut wanted: IndexMap<Form, usize> = open.iter().map(|&form| (form, RETRIES_PER_FORM)).collect();
    let known = body.stock().examples.iter().map(|example| pattern.encoded(example.text()));
    let drawn = pattern.instances(seed).take(DRAWS_PER_FORM * record.forms.0.len());
    let mut retries = IndexSet::new();
    for input in known.chain(drawn) {
        if record.room == 0 || wanted.values().all(|&left| left == 0) {
            break;
        }
        if record.runs.contains_key(&input) || retries.contains(&input) {
            continue;
        }
        for form in forms_in(pattern, &input) {
            if let Some(left @ 1..) = wanted.get_mut(&form) {
                *left -= 1;
                retries.insert(input.clone());
            }
        }
    }
    record.run_instances(pattern, lab, retries)
}

/// Random instances are made as they are run, since there may be millions.
pub(super) fn run_random(pattern: &Pattern, lab: &mut Lab, terms: &Terms, record: &mut Record) -> Result<(), Stop> {
    let count = terms.count.unwrap_or(DEFAULT_COUNT).saturating_sub(record.instances().count());
    record.run_all(pattern, lab, &Role::Instance, pattern.instances(terms.seed).take(count))
}
