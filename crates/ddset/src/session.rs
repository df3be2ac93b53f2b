//! The library's front door: a test and options, and what can be done with them.

use std::sync::Arc;

use ddset_grammar::MAX_INPUT_BYTES;
use ddset_oracle::{Candidate, Entry, Oracle, Settings, Stop, Verdict};
use ddset_reducer::{Algorithm, DdminOptions, Effort, Model, Plan, Unit};

use crate::abstraction;
use crate::error::Error;
use crate::lab::Lab;
use crate::language::Language;
use crate::pattern::Pattern;
use crate::validation::{self, Validation};

/// How a [`Session`] works. Start from the default, and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many calls of the test run at once. It changes the time and nothing else.
    pub jobs: usize,
    /// The seed of all random choices.
    pub seed: u64,
    /// On how many instances a pattern is checked.
    pub checks: usize,
    /// After this many calls of the test, the result is the best so far.
    pub max_tests: Option<usize>,
    /// The algorithms that reduce, one after the other.
    pub algorithms: Vec<Algorithm>,
    /// How many calls the default algorithm spends on the last bytes.
    pub effort: Effort,
    /// Whether the default algorithm may shorten and merge names. It never does so for a pattern.
    pub rename: bool,
    /// Whether a published tree algorithm makes one pass, instead of repeating to a fixpoint.
    pub once: bool,
    /// What [`Algorithm::Ddmin`] deletes.
    pub unit: Unit,
    /// The variant of delta debugging in the published algorithms.
    pub ddmin: DdminOptions,
    /// The text of a file from `ddset learn`, which filters the candidates of [`Algorithm::Gtr`].
    pub model: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        let Plan { effort, once, unit, ddmin, .. } = Plan::default();
        let algorithms = vec![Algorithm::default()];
        Self {
            jobs: 1,
            seed: 0,
            checks: 100,
            max_tests: None,
            algorithms,
            effort,
            rename: true,
            once,
            unit,
            ddmin,
            model: None,
        }
    }
}

/// A test with its cache of verdicts.
pub struct Session {
    oracle: Oracle,
    options: Options,
}

fn candidate(bytes: &[u8]) -> Candidate {
    Candidate::new(vec![Entry::file("input", bytes)])
}

/// A spent budget is no error, since there is a result.
fn unless_broken<T>(result: T, stop: Option<Stop>) -> Result<T, Error> {
    match stop {
        Some(broken @ Stop::Broken(_)) => Err(broken.into()),
        _ => Ok(result),
    }
}

impl Session {
    /// A session that calls `test` with the bytes of each candidate.
    pub fn new(test: impl Fn(&[u8]) -> Verdict + Send + Sync + 'static, options: Options) -> Self {
        let settings =
            Settings { jobs: options.jobs, repeat: Some(1), max_tests: options.max_tests, ..Settings::default() };
        Self { oracle: Oracle::from_fn(test, settings), options }
    }

    /// How many calls of the test were needed so far.
    pub fn tests(&self) -> usize {
        self.oracle.counts().tests
    }

    fn reduced(&mut self, language: &Language, input: &[u8], adapt: fn(Plan) -> Plan) -> Result<Candidate, Error> {
        if input.len() > MAX_INPUT_BYTES {
            return Err(Error::Language(format!(
                "the input is larger than the limit of {} MiB",
                MAX_INPUT_BYTES >> 20
            )));
        }
        let Options { algorithms, effort, once, unit, ddmin, model, rename, .. } = self.options.clone();
        let model = model.map(|text| Model::from_yaml(&text).map(Arc::new)).transpose().map_err(Error::Language)?;
        let plan =
            adapt(Plan { algorithms, once, unit, ddmin, model, effort, keeps_names: !rename, ..Plan::default() });
        let input = candidate(input);
        if self.oracle.verdict(&input)? != Verdict::Fail {
            return Err(Error::DoesNotFail);
        }
        let reduction = ddset_reducer::reduce(&input, &|_| &language.grammar, &plan, &mut self.oracle, &mut |_| Ok(()));
        unless_broken(reduction.best, reduction.stop)
    }

    /// The smallest input found that still fails.
    pub fn reduce(&mut self, language: &Language, input: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(self.reduced(language, input, |plan| plan)?.bytes().to_vec())
    }

    /// Reduces `input`, and finds the parts of the result that the failure does not depend on.
    pub fn generalize(&mut self, language: &Language, input: &[u8]) -> Result<Pattern, Error> {
        let base = self.reduced(language, input, Plan::for_pattern)?;
        let mut lab = Lab { oracle: &mut self.oracle, base, observer: &mut |_| Ok(()) };
        let (pattern, stop) =
            abstraction::generalize(language, &mut lab, self.options.seed, self.options.checks, &mut |_| Ok(()));
        unless_broken(pattern, stop)
    }

    /// Runs `count` instances of `pattern`, to see whether the test still fails on any.
    pub fn validate(&mut self, pattern: &Pattern, count: usize) -> Result<Validation, Error> {
        let mut lab = Lab { oracle: &mut self.oracle, base: candidate(b""), observer: &mut |_| Ok(()) };
        let (validation, stop) = validation::validate(pattern, &mut lab, count, self.options.seed);
        unless_broken(validation, stop)
    }
}
