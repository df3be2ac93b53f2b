//! Turns the way in which a run ended into a verdict.

use std::fmt;

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use signal_hook::low_level::signal_name;

use crate::candidate::Verdict;
use crate::error::Stop;
use crate::runner::{Ending, Report, Status};
use crate::signature;

/// A script's exit code for an invalid input, as in `git bisect`.
const INVALID: i32 = 125;
/// A shell exits with this plus the number of the signal that ended its command.
const SHELL_SIGNALS: i32 = 128;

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
    name.parse().ok().filter(|number| (1..=64).contains(number)).or_else(|| (1..=64).find(is_it))
}

impl Conditions {
    /// Whether they say what a failure is.
    pub fn is_given(&self) -> bool {
        self.exit_code.is_some() || self.signal.is_some() || self.line.is_some() || self.output_matches.is_some()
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
pub(crate) struct Judge {
    /// Only a command has them.
    pub(crate) conditions: Option<Conditions>,
    output_matches: Option<Regex>,
    invalid_matches: Option<Regex>,
    timeout_is_failure: bool,
}

impl Judge {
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
        conditions.line = signature::of(&ending.output, conditions.exit_code.is_some_and(|code| code <= SHELL_SIGNALS));
    }

    pub(crate) fn verdict(&self, report: &Report) -> Verdict {
        let verdict = match (report, &self.conditions) {
            (Report::Ended(Ending { status: Status::Cut, .. }), _) if self.timeout_is_failure => return Verdict::Fail,
            (Report::Ended(Ending { status: Status::Cut, .. }) | Report::NoAnswer | Report::Lost, _) => {
                Verdict::Timeout
            }
            (Report::Answered(verdict), _) => *verdict,
            (Report::Ended(ending), Some(conditions)) => self.of_command(ending, conditions),
            (Report::Ended(ending), None) => match ending.status {
                Status::Exit(0) => Verdict::Fail,
                Status::Exit(INVALID) => Verdict::Invalid,
                _ => Verdict::Pass,
            },
        };
        if self.timeout_is_failure && verdict == Verdict::Fail { Verdict::Pass } else { verdict }
    }

    fn of_command(&self, Ending { status, output }: &Ending, conditions: &Conditions) -> Verdict {
        let died_of = |number: i32| [Status::Signal(number), Status::Exit(SHELL_SIGNALS + number)].contains(status);
        let fails = conditions.is_given()
            && conditions.exit_code.is_none_or(|code| *status == Status::Exit(code))
            && conditions.signal.as_deref().is_none_or(|name| signal_named(name).is_some_and(died_of))
            && self.output_matches.as_ref().is_none_or(|regex| regex.is_match(output))
            && conditions.line.as_ref().is_none_or(|line| signature::is_in(output, line));
        match &self.invalid_matches {
            _ if fails => Verdict::Fail,
            Some(regex) if regex.is_match(output) => Verdict::Invalid,
            None if *status != Status::Exit(0) => Verdict::Invalid,
            _ => Verdict::Pass,
        }
    }
}
