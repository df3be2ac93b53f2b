//! The failure that is looked for, and how a run is judged by it.

use regex::bytes::{Regex, RegexBuilder};
use signal_hook::low_level::signal_name;

use crate::candidate::{Candidate, Verdict};
use crate::checks::Finding;
use crate::conditions::Conditions;
use crate::error::Stop;
use crate::observation::{Observation, Trace};
use crate::runner::{Ending, Report, Status};
use crate::signature::{Build, Reader, Signature, legacy};

/// A script's exit code for an invalid input, as in `git bisect`.
const INVALID: i32 = 125;
/// What a shell, `env` or `timeout` exits with if it cannot run or cannot find its command.
const CANNOT_RUN: [Status; 2] = [Status::Exit(126), Status::Exit(127)];

/// How far the conditions have been taken from runs on the original input.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Learning {
    /// They were given, or are complete.
    #[default]
    Done,
    Open,
    /// A second run will show which parts of the signature vary by themselves.
    Unsettled,
}

#[derive(Clone, Default)]
pub(crate) struct Goal {
    /// Only a command has them.
    pub(crate) conditions: Option<Conditions>,
    pub(crate) learning: Learning,
    output_matches: Option<Regex>,
    invalid_matches: Option<Regex>,
    reader: Reader,
    /// The outputs that an ordinary error was learnt from, until `contrast` has used them.
    lessons: Vec<Vec<u8>>,
    /// The conditions are from a build that may differ from the one that runs.
    is_rebuilt: bool,
    timeout_is_failure: bool,
}

impl Goal {
    pub(crate) fn new(conditions: Option<Conditions>, timeout_is_failure: bool, build: Build) -> Result<Self, Stop> {
        let refusal = |error: regex::Error| Stop::Broken(format!("cannot use the regular expression: {error}"));
        let compile = |pattern: &String| RegexBuilder::new(pattern).multi_line(true).build().map_err(refusal);
        let given = conditions.clone().unwrap_or_default();
        let ignored: Result<_, _> = given.ignored_frames.iter().map(|pattern| regex::Regex::new(pattern)).collect();
        let is_open = conditions.is_some() && !given.is_given() && !timeout_is_failure;
        Ok(Self {
            conditions,
            learning: if is_open { Learning::Open } else { Learning::Done },
            output_matches: given.output_matches.as_ref().map(compile).transpose()?,
            invalid_matches: given.invalid_matches.as_ref().map(compile).transpose()?,
            reader: Reader::new(ignored.map_err(refusal)?),
            lessons: Vec::new(),
            is_rebuilt: build == Build::Other,
            timeout_is_failure,
        })
    }

    /// The crash that an output shows or, with `or_any_error`, its first error.
    pub(crate) fn read(&self, output: &[u8], candidate: &Candidate, or_any_error: bool) -> Option<Signature> {
        let (name, text) = candidate.name_and_text();
        self.reader.read(output, &text, &name, or_any_error)
    }

    fn signature_of(&self, ending: &Ending, candidate: &Candidate, or_any_error: bool) -> Option<Signature> {
        let (name, text) = candidate.name_and_text();
        match ending.finding {
            // A wrong result has no message, whatever words it holds.
            Some(Finding::OtherOutput) => None,
            Some(Finding::RejectedOutput | Finding::RejectedBoth) => self
                .read(&ending.output, candidate, true)
                .or_else(|| self.reader.last_words(&ending.output, &text, &name)),
            _ => self.read(&ending.output, candidate, or_any_error),
        }
    }

    /// Takes the conditions from a run on the original that ended badly, unless it has them.
    pub(crate) fn learn(&mut self, ending: &Ending, original: &Candidate) {
        let Some(conditions) = &mut self.conditions else { return };
        let has_ended_badly =
            if conditions.compares() { ending.finding.is_some() } else { ending.status != Status::Exit(0) };
        let has_run = ending.status != Status::Cut && !CANNOT_RUN.contains(&ending.status);
        if !has_ended_badly || !has_run || ending.finding == Some(Finding::Refusal) {
            return;
        }
        conditions.finding = conditions.finding.or(ending.finding);
        if self.learning == Learning::Done {
            return;
        }
        let signature = self.signature_of(ending, original, !ending.status.is_crash()).map(Signature::kept);
        if signature.as_ref().is_some_and(|signature| !signature.is_crash()) {
            self.lessons.push(ending.output.to_vec());
        }
        let Some(conditions) = &mut self.conditions else { return };
        if self.learning == Learning::Unsettled {
            let both = conditions.signature.as_ref().zip(signature.as_ref());
            if let Some(settled) = both.and_then(|(first, second)| first.settled(second)) {
                conditions.signature = Some(settled);
            }
            self.learning = Learning::Done;
            return;
        }
        match ending.status {
            Status::Exit(code) => conditions.exit_code = Some(code),
            Status::Signal(number) => {
                conditions.signal = Some(signal_name(number).map_or_else(|| number.to_string(), str::to_owned));
            }
            Status::Cut => {}
        }
        self.learning = if signature.is_some() { Learning::Unsettled } else { Learning::Done };
        conditions.signature = signature;
    }

    /// Learns from a run on an input that cannot have the bug. If that shows the error that was learnt, the error is
    /// only a closing line, and one that the original alone has takes its place.
    pub(crate) fn contrast(&mut self, ending: &Ending, foil: &Candidate, original: &Candidate) {
        let lessons = std::mem::take(&mut self.lessons);
        if !self.conditions.as_ref().is_some_and(|wanted| has_wanted_finding(ending, wanted)) {
            return;
        }
        let Some(kept) = self.conditions.as_mut().and_then(|conditions| conditions.signature.as_mut()) else { return };
        let (name, text) = foil.name_and_text();
        if kept.is_crash() || !self.reader.shows(&ending.output, &text, &name, kept, Build::Same) {
            return;
        }
        let (name, text) = original.name_and_text();
        let read = |output: &Vec<u8>| self.reader.read_apart(output, &ending.output, &text, &name);
        let first = lessons.first().and_then(read);
        let second = lessons.last().and_then(read);
        if let Some(settled) = first.zip(second).and_then(|(first, second)| first.settled(&second)) {
            *kept = settled;
        }
    }

    pub(crate) fn shows_failure(&self, ending: &Ending, candidate: &Candidate) -> bool {
        let (Some(wanted), Ending { status, output, .. }) = (&self.conditions, ending) else { return false };
        let shows = |kept: &Signature| {
            let (name, text) = candidate.name_and_text();
            self.reader.shows(output, &text, &name, kept, if self.is_rebuilt { Build::Other } else { Build::Same })
        };
        // A check of a fix has no original to learn from, so without conditions any difference counts.
        (wanted.is_given() || wanted.compares() && self.is_rebuilt)
            && has_wanted_finding(ending, wanted)
            && wanted.allow(*status)
            && self.output_matches.as_ref().is_none_or(|regex| regex.is_match(output))
            && wanted.signature.as_ref().is_none_or(shows)
            && wanted.line.as_ref().is_none_or(|line| legacy::is_in(output, line))
    }

    /// Whether a part of a run's output shows anything that a verdict depends on.
    pub(crate) fn is_telling(&self, output: &[u8], candidate: &Candidate) -> bool {
        let Some(wanted) = &self.conditions else { return false };
        let (name, text) = candidate.name_and_text();
        [&self.output_matches, &self.invalid_matches].into_iter().flatten().any(|regex| regex.is_match(output))
            || wanted.signature.as_ref().is_some_and(|kept| self.reader.shows(output, &text, &name, kept, Build::Other))
            || wanted.line.as_ref().is_some_and(|line| legacy::is_in(output, line))
            || self.read(output, candidate, false).is_some()
    }

    /// Keeps of a run all that its verdict depends on.
    pub(crate) fn observe(&self, report: &Report, candidate: &Candidate) -> Observation {
        let ending = match report {
            Report::Ended(ending) => ending,
            Report::Answered(verdict) => return Observation::Answered(*verdict),
            Report::NoAnswer | Report::Lost => return Observation::NoAnswer,
        };
        let Ending { status, finding, .. } = *ending;
        let mut trace = Trace { status, finding, signature: None, shows_failure: false, shows_rejection: false };
        if self.conditions.is_some() && finding != Some(Finding::Refusal) {
            trace.shows_failure = self.shows_failure(ending, candidate);
            trace.shows_rejection = self.invalid_matches.as_ref().is_some_and(|regex| regex.is_match(&ending.output));
            let is_known = trace.shows_failure && self.conditions.as_ref().is_some_and(Conditions::is_given);
            if !is_known && !ending.output.is_empty() {
                // The message tells one kind of finding from another, as a crash does.
                trace.signature = self.signature_of(ending, candidate, finding.is_some());
            }
        }
        Observation::Ended(trace)
    }

    pub(crate) fn judge(&self, observation: &Observation) -> Verdict {
        let verdict = match observation {
            Observation::Judged(verdict) => return *verdict,
            Observation::Ended(trace) if trace.shows_rejection => Verdict::Invalid,
            Observation::Ended(Trace { status: Status::Cut, finding: None, .. }) if self.timeout_is_failure => {
                return Verdict::Fail;
            }
            Observation::Ended(Trace { status: Status::Cut, .. }) | Observation::NoAnswer => Verdict::Timeout,
            Observation::Answered(verdict) => *verdict,
            Observation::Ended(trace) if self.conditions.is_some() => self.judge_command(trace),
            Observation::Ended(trace) => judge_script(trace.status),
        };
        if self.timeout_is_failure && verdict == Verdict::Fail { Verdict::Pass } else { verdict }
    }

    fn judge_command(&self, trace: &Trace) -> Verdict {
        if trace.shows_failure {
            Verdict::Fail
        } else if CANNOT_RUN.contains(&trace.status) {
            Verdict::NotRun
        } else if let Some(finding) = trace.finding {
            self.judge_other_finding(finding, trace)
        } else if trace.is_crash() {
            Verdict::OtherCrash
        } else if self.invalid_matches.is_none() && trace.status != Status::Exit(0) {
            Verdict::Invalid
        } else {
            Verdict::Pass
        }
    }

    /// For a difference or a rejection that is not the one that is looked for.
    fn judge_other_finding(&self, finding: Finding, trace: &Trace) -> Verdict {
        let kept = self.conditions.as_ref().and_then(|conditions| conditions.finding);
        let is_crash = trace.status.is_crash() || trace.signature.as_ref().is_some_and(Signature::is_crash);
        match (finding, kept) {
            (Finding::Refusal, _) | (Finding::RejectedBoth, Some(Finding::RejectedOutput)) => Verdict::Invalid,
            // The subject does not support what the reference does.
            (Finding::OtherStatus | Finding::ErrorMessage, Some(_)) if !is_crash => Verdict::Invalid,
            _ => Verdict::OtherCrash,
        }
    }
}

fn has_wanted_finding(ending: &Ending, wanted: &Conditions) -> bool {
    match ending.finding {
        None => !wanted.compares(),
        Some(Finding::Refusal) => false,
        Some(finding) => wanted.finding.is_none_or(|kept| finding.is_like(kept)),
    }
}

fn judge_script(status: Status) -> Verdict {
    match status {
        Status::Exit(0) => Verdict::Fail,
        Status::Exit(INVALID) => Verdict::Invalid,
        Status::Signal(_) => Verdict::NotRun,
        _ if CANNOT_RUN.contains(&status) => Verdict::NotRun,
        // The script's last command died of a signal.
        _ if status.is_crash() => Verdict::OtherCrash,
        _ => Verdict::Pass,
    }
}
