//! What makes a command's run a failure, as the user gives it and as a pattern remembers it.

use std::fmt;

use serde::{Deserialize, Serialize};
use signal_hook::low_level::signal_name;

use crate::checks::Finding;
use crate::runner::{MAX_SIGNAL, Status};
use crate::signature::Signature;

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
    /// Commands as they were typed, which must all accept an input.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub valid_if: Vec<String>,
    /// The reference, as it was typed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub differs_from: Option<String>,
    /// The reader of the output, as it was typed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_rejected_by: Option<String>,
    /// The kind of difference or rejection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding: Option<Finding>,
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

    /// Whether a second command judges the output.
    pub fn compares(&self) -> bool {
        self.differs_from.is_some() || self.output_rejected_by.is_some()
    }

    /// The further commands.
    pub fn commands(&self) -> impl Iterator<Item = &String> {
        self.valid_if.iter().chain(&self.differs_from).chain(&self.output_rejected_by)
    }

    /// The same, to be changed.
    pub fn commands_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.valid_if.iter_mut().chain(&mut self.differs_from).chain(&mut self.output_rejected_by)
    }

    /// The same, each with its option.
    pub fn command_options(&self) -> Vec<(&'static str, String)> {
        let mut options: Vec<_> = self.valid_if.iter().map(|line| ("--valid-if", line.clone())).collect();
        options.extend(self.differs_from.clone().map(|line| ("--differs-from", line)));
        options.extend(self.output_rejected_by.clone().map(|line| ("--output-rejected-by", line)));
        options
    }

    /// The options that give them. What has been learnt from a run would be learnt again.
    pub fn as_options(&self) -> Vec<String> {
        let is_learnt = self.signature.is_some() || self.line.is_some() || self.finding.is_some();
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
            .chain(self.command_options().into_iter().map(|(option, line)| (option, Some(line))))
            .filter_map(|(option, value)| Some([option.to_owned(), value?]))
            .flatten()
            .collect()
    }

    /// Whether a failure can end with this status.
    pub(crate) fn allow(&self, status: Status) -> bool {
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
            self.differs_from.as_ref().map(|line| format!("{} `{line}`", self.finding.unwrap_or(Finding::OtherOutput))),
            self.output_rejected_by.as_ref().map(|line| format!("output that `{line}` rejects")),
            self.exit_code.filter(|&code| code != 0 || !self.compares()).map(|code| Status::Exit(code).to_string()),
            self.signal.as_ref().map(|name| format!("signal {name}")),
            self.signature.as_ref().map(|signature| format!("\"{signature}\"")),
            self.line.as_ref().map(|line| format!("\"{line}\"")),
            self.output_matches.as_ref().map(|regex| format!("output that matches {regex}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" with "))
    }
}
