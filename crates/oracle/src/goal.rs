//! The failure that is looked for, and how a run is judged by it.

use std::fmt;

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use signal_hook::low_level::signal_name;

use crate::candidate::Verdict;
use crate::error::Stop;
use crate::observation::{Observation, Trace};
use crate::runner::{Ending, MAX_SIGNAL, Report, Status};
use crate::signature;

/// A script's exit code for an invalid input, as in `git bisect`.
const INVALID: i32 = 125;

/// What makes a command's run a failure. All that are given must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Conditions {
    /// The exit code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// The name of the signal that ends it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    /// The line that names the crash, less addresses and positions.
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
        self.exit_code.is_some() || self.signal.is_some() || self.line.is_some() || self.output_matches.is_some()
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
            self.line.as_ref().map(|line| format!("\"{line}\"")),
            self.output_matches.as_ref().map(|regex| format!("output that matches {regex}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" with "))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Goal {
    /// Only a command has them.
    pub(crate) conditions: Option<Conditions>,
    output_matches: Option<Regex>,
    invalid_matches: Option<Regex>,
    timeout_is_failure: bool,
}

impl Goal {
    pub(crate) fn new(conditions: Option<Conditions>, timeout_is_failure: bool) -> Result<Self, Stop> {
        let compile = |pattern: &String| {
            let regex = RegexBuilder::new(pattern).multi_line(true).build();
            regex.map_err(|error| Stop::Broken(format!("cannot use the regular expression: {error}")))
        };
        let given = conditions.clone().unwrap_or_default();
        let output_matches = given.output_matches.as_ref().map(compile).transpose()?;
        let invalid_matches = given.invalid_matches.as_ref().map(compile).transpose()?;
        Ok(Self { conditions, output_matches, invalid_matches, timeout_is_failure })
    }

    /// With no conditions yet, takes them from a run that ended badly.
    pub(crate) fn learn(&mut self, ending: &Ending) {
        let is_open = |conditions: &&mut Conditions| !conditions.is_given() && !self.timeout_is_failure;
        let Some(conditions) = self.conditions.as_mut().filter(is_open) else { return };
        match ending.status {
            Status::Exit(0) | Status::Cut => return,
            Status::Exit(code) => conditions.exit_code = Some(code),
            Status::Signal(number) => {
                conditions.signal = Some(signal_name(number).map_or_else(|| number.to_string(), str::to_owned))
            }
        }
        conditions.line = signature::of(&ending.output, !ending.status.is_crash());
    }

    /// Keeps of a run all that its verdict depends on.
    pub(crate) fn observe(&self, report: &Report) -> Observation {
        let Ending { status, output } = match report {
            Report::Ended(ending) => ending,
            Report::Answered(verdict) => return Observation::Answered(*verdict),
            Report::NoAnswer | Report::Lost => return Observation::NoAnswer,
        };
        let mut trace = Trace { status: *status, signature: None, shows_failure: false, shows_rejection: false };
        if let Some(conditions) = &self.conditions {
            trace.signature = if status.is_crash() { signature::of(output, false) } else { None };
            trace.shows_failure = conditions.allow(*status)
                && self.output_matches.as_ref().is_none_or(|regex| regex.is_match(output))
                && conditions.line.as_ref().is_none_or(|line| signature::is_in(output, line));
            trace.shows_rejection = self.invalid_matches.as_ref().is_some_and(|regex| regex.is_match(output));
        }
        Observation::Ended(trace)
    }

    pub(crate) fn judge(&self, observation: &Observation) -> Verdict {
        let verdict = match observation {
            Observation::Judged(verdict) => return *verdict,
            Observation::Ended(Trace { status: Status::Cut, .. }) if self.timeout_is_failure => return Verdict::Fail,
            Observation::Ended(Trace { status: Status::Cut, .. }) | Observation::NoAnswer => Verdict::Timeout,
            Observation::Answered(verdict) => *verdict,
            Observation::Ended(trace) => match &self.conditions {
                Some(conditions) => self.judge_command(trace, conditions),
                None => judge_script(trace.status),
            },
        };
        if self.timeout_is_failure && verdict == Verdict::Fail { Verdict::Pass } else { verdict }
    }

    fn judge_command(&self, trace: &Trace, conditions: &Conditions) -> Verdict {
        if conditions.is_given() && trace.shows_failure {
            Verdict::Fail
        } else if trace.shows_rejection || self.invalid_matches.is_none() && trace.status != Status::Exit(0) {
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
        _ => Verdict::Pass,
    }
}
