//! What the user can choose about a job, other than the test.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ddset_reducer::{Algorithm, DdminOptions, Effort, Model, Plan, Unit};
use regex::bytes::RegexBuilder;

use crate::error::Error;

/// How a [`Session`](crate::Session) works. Start from the default, and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many calls of the test run at once. It changes the time and nothing else.
    pub jobs: usize,
    /// How many moves the default algorithm tests against the same text, up to 1024. With as many jobs, that takes less
    /// time and more calls. The result depends on it. Without a number it is 1, or that of the journal being resumed.
    pub width: Option<usize>,
    /// The seed of all random choices.
    pub seed: u64,
    /// On how many instances a pattern is checked.
    pub checks: usize,
    /// Files of the language, and folders of them, from which the search for a pattern takes parts, places and words.
    pub corpus: Vec<PathBuf>,
    /// After this many calls of the test, the result is the best so far.
    pub max_tests: Option<usize>,
    /// The algorithms that reduce, one after the other.
    pub algorithms: Vec<Algorithm>,
    /// How many calls the default algorithm spends on the last bytes.
    pub effort: Effort,
    /// Whether the default algorithm may shorten and merge names. It merges none for a pattern.
    pub rename: bool,
    /// Whether a published tree algorithm makes one pass, instead of repeating to a fixpoint.
    pub once: bool,
    /// What [`Algorithm::Ddmin`] deletes.
    pub unit: Unit,
    /// The variant of delta debugging in the published algorithms.
    pub ddmin: DdminOptions,
    /// The text of a file from `ddset learn`, which filters the candidates of [`Algorithm::Gtr`].
    pub model: Option<String>,
    /// After this time, the result is the best so far.
    pub max_time: Option<Duration>,
    /// A candidate fails if one of this many runs does. Without a number, a closure is taken to be deterministic, and
    /// any other test is watched for flakiness.
    pub repeat: Option<usize>,
    /// Regular expressions. What they match in the input stays as it is.
    pub keep: Vec<String>,
    /// Whether an input that leaves its grammar is refused.
    pub strict: bool,
    /// Whether an input is reduced before it is generalized.
    pub reduce_first: bool,
    /// The exit code with which the test reports another bug. Its inputs go to `NAME.interesting` beside the input.
    pub also_interesting: Option<i32>,
    /// Whether a job goes on although an empty input fails too, and no crash shows.
    pub allow_empty: bool,
    /// Whether a reduction also drops the needless arguments of a command. The rest are in [`Outcome::command`](crate::Outcome::command).
    pub reduce_arguments: bool,
    /// What a job writes.
    pub files: Files,
}

/// The files of a job. By default it writes none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Files {
    /// Holds the best result at all times: the reduced input, or the pattern. For a validation, it is the folder for the
    /// instances that still fail, and for a triage that for the bugs.
    pub result: Option<PathBuf>,
    /// Records each test run, and is removed when the job has finished.
    pub journal: Option<PathBuf>,
    /// Whether the job goes on from the journal, if there is one.
    pub resume: bool,
    /// The counts of test runs and the gain of each pass, as JSON.
    pub stats: Option<PathBuf>,
    /// One offline HTML page about the job.
    pub report: Option<PathBuf>,
    /// Whether that page also shows the original, with all that the reduction has removed.
    pub report_original: bool,
    /// A folder for a bug report, with the reduced input and a script that shows the failure.
    pub bundle: Option<PathBuf>,
    /// Further files that no output may replace. The input and the test never are.
    pub protected: Vec<PathBuf>,
    /// Files that the caller will write. They are checked with the others, before the first run.
    pub reserved: Vec<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        let Plan { effort, once, unit, ddmin, .. } = Plan::default();
        let algorithms = vec![Algorithm::default()];
        Self {
            jobs: 1,
            width: None,
            seed: 0,
            checks: 100,
            corpus: Vec::new(),
            max_tests: None,
            algorithms,
            effort,
            rename: true,
            once,
            unit,
            ddmin,
            model: None,
            max_time: None,
            repeat: None,
            keep: Vec::new(),
            strict: false,
            reduce_first: true,
            also_interesting: None,
            allow_empty: true,
            reduce_arguments: false,
            files: Files::default(),
        }
    }
}

impl Options {
    pub(super) fn plan(&self) -> Result<Plan, Error> {
        let model =
            self.model.as_deref().map(Model::from_yaml).transpose().map_err(|why| Error::Language(why.into()))?;
        let keep: Result<_, _> =
            self.keep.iter().map(|text| RegexBuilder::new(text).multi_line(true).build()).collect();
        Ok(Plan {
            algorithms: self.algorithms.clone(),
            once: self.once,
            unit: self.unit,
            ddmin: self.ddmin,
            model: model.map(Arc::new),
            effort: self.effort,
            keeps_names: !self.rename,
            is_for_pattern: false,
            keep: keep.map_err(|error| Error::Options(format!("cannot use the regular expression: {error}")))?,
        })
    }
}
