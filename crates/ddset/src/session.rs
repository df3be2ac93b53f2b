//! The library's front door: a language, a test and options, and what can be done with them.

use ddset_oracle::{Candidate, Entry, Oracle, Settings, Stop, Verdict};

use crate::abstraction::{self, lab::Lab};
use crate::error::Error;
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
}

impl Default for Options {
    fn default() -> Self {
        Self { jobs: 1, seed: 0, checks: 100 }
    }
}

/// A test with its cache of verdicts.
pub struct Session {
    oracle: Oracle,
    options: Options,
}

const INPUT_NAME: &str = "input";

fn wrap(text: &[u8]) -> Candidate {
    Candidate::new(vec![Entry::file(INPUT_NAME, text)])
}

impl Session {
    /// A session that calls `test` with the bytes of each candidate.
    pub fn new(test: impl Fn(&[u8]) -> Verdict + Send + Sync + 'static, options: Options) -> Self {
        Self {
            oracle: Oracle::from_fn(test, Settings { jobs: options.jobs, repeat: Some(1), ..Settings::default() }),
            options,
        }
    }

    /// How many calls of the test were needed so far.
    pub fn tests(&self) -> usize {
        self.oracle.counts().tests
    }

    fn expect_failure(&mut self, input: &[u8]) -> Result<(), Error> {
        if self.oracle.verdict(&wrap(input), &[])? == Verdict::Fail { Ok(()) } else { Err(Error::DoesNotFail) }
    }

    /// The smallest input found that still fails.
    pub fn reduce(&mut self, language: &Language, input: &[u8]) -> Result<Vec<u8>, Error> {
        self.expect_failure(input)?;
        let reduction = ddset_reducer::reduce(
            &wrap(input),
            &|_| &language.grammar,
            &Default::default(),
            &mut self.oracle,
            &mut |_| Ok(()),
        );
        match reduction.stop {
            Some(broken @ Stop::Broken(_)) => Err(broken.into()),
            _ => Ok(reduction.best.bytes().to_vec()),
        }
    }

    /// Reduces `input`, and finds the parts of the result that the failure does not depend on.
    pub fn generalize(&mut self, language: &Language, input: &[u8]) -> Result<Pattern, Error> {
        let reduced = self.reduce(language, input)?;
        let mut lab = Lab { oracle: &mut self.oracle, wrap: &wrap, observer: &mut |_| Ok(()) };
        abstraction::generalize(language, INPUT_NAME, &reduced, &mut lab, self.options.seed, self.options.checks)
    }

    /// Runs `count` instances of `pattern`, to see whether this session's test still fails on any.
    pub fn validate(&mut self, pattern: &Pattern, count: usize) -> Result<Validation, Error> {
        let mut lab = Lab { oracle: &mut self.oracle, wrap: &wrap, observer: &mut |_| Ok(()) };
        match validation::validate(pattern, &mut lab, count, self.options.seed) {
            (_, Some(broken @ Stop::Broken(_))) => Err(broken.into()),
            (validation, _) => Ok(validation),
        }
    }
}
