//! The commands that are suggested as the next step.

use std::ffi::OsString;
use std::path::Path;

use ddset_io::text::{command_line, quoted};

use crate::args::{JobArgs, TestArgs, Words};

struct Line(Vec<OsString>);

impl Line {
    fn new(command: &str, path: &Path) -> Self {
        Self(vec!["ddset".into(), command.into(), path.into()])
    }

    fn option(&mut self, flag: &str, values: impl IntoIterator<Item = impl Into<OsString>>) {
        for value in values {
            self.0.extend([flag.into(), value.into()]);
        }
    }

    fn number(&mut self, flag: &str, value: Option<impl ToString>) {
        self.option(flag, value.map(|value| value.to_string()));
    }

    fn switch(&mut self, flag: &str, is_set: bool) {
        self.0.extend(is_set.then(|| flag.into()));
    }

    /// Ends the line with the test, and all that its verdicts may depend on.
    fn with_test(mut self, test: &TestArgs) -> String {
        let runs = &test.runs;
        self.option("--with", &test.with);
        self.option("--writable", &runs.writable);
        self.switch("--no-sandbox", runs.no_sandbox);
        self.number("--jobs", runs.jobs);
        self.number("--width", runs.width);
        self.number("--repeat", runs.repeat);
        self.number("--timeout", runs.timeout.map(|timeout| timeout.as_secs_f64()));
        self.switch("--timeout-is-failure", runs.timeout_is_failure);
        self.option("--memory-limit", runs.memory_limit.map(size));
        let launcher = |Words(words): &Words| words.iter().map(quoted).collect::<Vec<_>>().join(" ");
        self.option("--launcher", runs.launcher.as_ref().map(launcher));
        self.option("--test", &test.test);
        self.switch("--persistent", test.persistent);
        self.switch("--", test.test.is_none());
        command_line(&[&self.0[..], &test.command].concat())
    }
}

fn size(bytes: u64) -> String {
    let units = [(30, "G"), (20, "M"), (10, "K")];
    let (shift, unit) = units.into_iter().find(|&(shift, _)| bytes.trailing_zeros() >= shift).unwrap_or((0, ""));
    format!("{}{unit}", bytes >> shift)
}

/// The options that say what a failure of the command is.
pub(crate) fn failure_options(test: &TestArgs) -> Vec<OsString> {
    let mut line = Line(Vec::new());
    line.number("--exit-code", test.exit_code);
    line.option("--signal", &test.signal);
    line.option("--output-matches", &test.output_matches);
    line.option("--invalid-matches", &test.invalid_matches);
    line.option("--ignore-frame", &test.ignore_frame);
    line.option("--valid-if", &test.valid_if);
    line.option("--differs-from", &test.differs_from);
    line.option("--output-rejected-by", &test.output_rejected_by);
    line.0
}

pub(crate) fn to_abstract(input: &Path, JobArgs { grammar, test, plan, allow_empty, .. }: &JobArgs) -> String {
    let mut line = Line::new("abstract", input);
    line.option("--grammar", &grammar.grammars);
    line.option("--start", &grammar.start);
    line.option("--replacements", &grammar.replacements);
    line.option("--keep", &plan.keep);
    line.switch("--allow-empty", *allow_empty);
    line.0.extend(failure_options(test));
    line.with_test(test)
}

/// A pattern file remembers the grammar, and what makes a command's run a failure.
pub(crate) fn to_validate(pattern: &Path, test: &TestArgs) -> String {
    Line::new("validate", pattern).with_test(test)
}
