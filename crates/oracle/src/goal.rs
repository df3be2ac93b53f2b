//! The failure that is looked for, and how a run is judged by it.

use std::fmt;

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use signal_hook::low_level::signal_name;

use crate::candidate::{Candidate, Verdict};
use crate::error::Stop;
use crate::observation::{Observation, Trace};
use crate::runner::{Ending, MAX_SIGNAL, Report, Status};
use crate::signature::{Build, Reader, Signature, legacy};

/// A script's exit code for an invalid input, as in `git bisect`.
const INVALID: i32 = 125;
/// What a shell, `env` or `timeout` exits with if it cannot run or cannot find its command.
const CANNOT_RUN: [Status; 2] = [Status::Exit(126), Status::Exit(127)];

/// What makes a command's run a failure. All that are given must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Conditions {
    /// The exit code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// The name of the signal that ends it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    /// The crash or the error that the output shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<Signature>,
    /// Regular expressions for functions and files that a signature leaves out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored_frames: Vec<String>,
    /// Files of format 1 have this in place of a signature: the line that names the crash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
    /// A regular expression that is found in the output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_matches: Option<String>,
    /// Tells which of the other runs had an invalid input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invalid_matches: Option<String>,
}

/// The number of the signal `SEGV`, `SIGSEGV` or `11`.
pub fn signal_named(name: &str) -> Option<i32> {
    let name = name.to_ascii_uppercase();
    let is_it = |number: &i32| signal_name(*number).is_some_and(|known| known == name || known[3..] == name);
    name.parse().ok().filter(|number| (1..=MAX_SIGNAL).contains(number)).or_else(|| (1..=MAX_SIGNAL).find(is_it))
}

impl Conditions {
    /// Whether they say what a failure is.
    pub fn is_given(&self) -> bool {
        let asks_for_output = self.signature.is_some() || self.line.is_some() || self.output_matches.is_some();
        self.exit_code.is_some() || self.signal.is_some() || asks_for_output
    }

    /// The options that give them. What has been learnt from a run would be learnt again.
    pub fn as_options(&self) -> Vec<String> {
        let is_learnt = self.signature.is_some() || self.line.is_some();
        let values = [
            ("--exit-code", self.exit_code.filter(|_| !is_learnt).map(|code| code.to_string())),
            ("--signal", self.signal.clone().filter(|_| !is_learnt)),
            ("--output-matches", self.output_matches.clone()),
            ("--invalid-matches", self.invalid_matches.clone()),
        ];
        let frames = self.ignored_frames.iter().map(|frame| ("--ignore-frame", Some(frame.clone())));
        values
            .into_iter()
            .chain(frames)
            .filter_map(|(option, value)| Some([option.to_owned(), value?]))
            .flatten()
            .collect()
    }

    /// Whether a failure can end with this status.
    fn allow(&self, status: Status) -> bool {
        self.exit_code.is_none_or(|code| status == Status::Exit(code))
            && self
                .signal
                .as_deref()
                .is_none_or(|name| status.signal().is_some() && signal_named(name) == status.signal())
    }
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.exit_code.map(|code| Status::Exit(code).to_string()),
            self.signal.as_ref().map(|name| format!("signal {name}")),
            self.signature.as_ref().map(|signature| format!("\"{signature}\"")),
            self.line.as_ref().map(|line| format!("\"{line}\"")),
            self.output_matches.as_ref().map(|regex| format!("output that matches {regex}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" with "))
    }
}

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

    /// Takes the conditions from a run on the original that ended badly, unless it has them.
    pub(crate) fn learn(&mut self, ending: &Ending, original: &Candidate) {
        let is_telling =
            !matches!(ending.status, Status::Exit(0) | Status::Cut) && !CANNOT_RUN.contains(&ending.status);
        if self.learning == Learning::Done || !is_telling {
            return;
        }
        let signature = self.read(&ending.output, original, !ending.status.is_crash()).map(Signature::kept);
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

    fn shows_failure(&self, Ending { status, output }: &Ending, candidate: &Candidate, wanted: &Conditions) -> bool {
        let shows = |kept: &Signature| {
            let (name, text) = candidate.name_and_text();
            self.reader.shows(output, &text, &name, kept, if self.is_rebuilt { Build::Other } else { Build::Same })
        };
        wanted.is_given()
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
        let mut trace = Trace { status: ending.status, signature: None, shows_failure: false, shows_rejection: false };
        if let Some(conditions) = &self.conditions {
            trace.shows_failure = self.shows_failure(ending, candidate, conditions);
            trace.shows_rejection = self.invalid_matches.as_ref().is_some_and(|regex| regex.is_match(&ending.output));
            if !trace.shows_failure && !ending.output.is_empty() {
                trace.signature = self.read(&ending.output, candidate, false);
            }
        }
        Observation::Ended(trace)
    }

    pub(crate) fn judge(&self, observation: &Observation) -> Verdict {
        let verdict = match observation {
            Observation::Judged(verdict) => return *verdict,
            Observation::Ended(trace) if trace.shows_rejection => Verdict::Invalid,
            Observation::Ended(Trace { status: Status::Cut, .. }) if self.timeout_is_failure => return Verdict::Fail,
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
        } else if trace.is_crash() {
            Verdict::OtherCrash
        } else if self.invalid_matches.is_none() && trace.status != Status::Exit(0) {
            Verdict::Invalid
        } else {
            Verdict::Pass
        }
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
