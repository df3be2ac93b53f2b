//! The library's front door: a test and options, and the jobs that can be done with them.

pub(crate) mod check;
mod confinement;
mod diagnosis;
mod failure;
mod generalizing;
mod job;
mod opening;
pub(crate) mod options;
pub(crate) mod outcome;
mod outputs;
mod pacing;
mod reducing;
mod refusals;
mod setup;
mod sharing;
mod soundness;
pub(crate) mod test;
mod triaging;
mod trust;
mod validating;

use std::path::Path;
use std::sync::Arc;

use ddset_oracle::{Oracle, Verdict};

use self::check::Check;
use self::job::Job;
use self::opening::Opened;
use self::options::Options;
use self::outcome::Outcome;
use self::outputs::Product;
use self::setup::{Expectation, Setup};
use self::test::{Kind, Test};
use crate::error::Error;
use crate::events::{Audience, Canceller, Event};
use crate::input::Input;
use crate::input::languages::Languages;
use crate::language::Language;
use crate::pattern::Pattern;
use crate::triage::listing::Triage;
use crate::validation::Validation;

/// A test with options, which does jobs one after the other.
///
/// With a closure, all jobs share one cache of verdicts and one budget. With any other test, each job has its own.
pub struct Session {
    setup: Setup,
    /// That of a closure.
    oracle: Option<Oracle>,
    /// The runs of oracles that are gone.
    earlier_tests: usize,
    diagnosis: Option<String>,
}

/// The name of an input that has none.
const NAMELESS: &str = "input";

impl Session {
    /// A session that calls `test` with the bytes of each candidate.
    pub fn new(test: impl Fn(&[u8]) -> Verdict + Send + Sync + 'static, options: Options) -> Self {
        Self::with_test(Test::closure(test), options)
    }

    /// A session with a test of any kind.
    pub fn with_test(test: Test, options: Options) -> Self {
        let (audience, canceller) = (Audience(Arc::new(|_| {})), Canceller::default());
        let setup =
            Setup { test, options, audience, canceller, place: None, has_told: Arc::default(), is_reducing: false };
        Self { setup, oracle: None, earlier_tests: 0, diagnosis: None }
    }

    /// Has `listener` told of what happens in later jobs. It may be called from any thread.
    pub fn on_event(&mut self, listener: impl Fn(Event) + Send + Sync + 'static) {
        self.setup.audience = Audience(Arc::new(listener));
    }

    /// A handle with which another thread, or the listener, ends the work.
    pub fn canceller(&self) -> Canceller {
        self.setup.canceller.clone()
    }

    /// How many calls of the test were needed so far.
    pub fn tests(&self) -> usize {
        self.earlier_tests + self.oracle.as_ref().map_or(0, |oracle| oracle.counts().tests)
    }

    /// After [`Error::DoesNotFail`] from a script or a command: how it ended, the likely cause, and how to run it by hand.
    pub fn diagnosis(&self) -> Option<&str> {
        self.diagnosis.as_deref()
    }

    /// The smallest input found that still fails.
    pub fn reduce(&mut self, language: &Language, input: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(self.reduce_input(language, &Input::new(NAMELESS, input))?.unless_broken()?.bytes().to_vec())
    }

    /// Reduces `input`, and finds the parts of the result that the failure does not depend on.
    pub fn generalize(&mut self, language: &Language, input: &[u8]) -> Result<Pattern, Error> {
        self.generalize_input(language, &Input::new(NAMELESS, input))?.unless_broken()
    }

    /// Runs `count` instances of `pattern`, to see whether the test still fails on any.
    pub fn validate(&mut self, pattern: &Pattern, count: usize) -> Result<Validation, Error> {
        self.check_fix(pattern, count)?.unless_broken()
    }

    /// As [`Self::reduce`], for a file or a folder, and with all that is known about how the job went.
    ///
    /// In a folder, `language` serves the files with its extensions, and the others get their built-in languages.
    pub fn reduce_input(&mut self, language: &Language, input: &Input) -> Result<Outcome<Input>, Error> {
        let plan = self.setup.options.plan()?;
        if self.setup.options.reduce_arguments && !matches!(self.setup.test.kind, Kind::Command(_)) {
            return Err(Error::Options(
                "--reduce-arguments is for a command after --, and not for a script".to_owned(),
            ));
        }
        self.setup.is_reducing = true;
        let outcome = self.do_job(language, input, |job| reducing::run(job, plan));
        self.setup.is_reducing = false;
        outcome
    }

    /// As [`Self::generalize`], with all that is known about how the job went.
    pub fn generalize_input(&mut self, language: &Language, input: &Input) -> Result<Outcome<Pattern>, Error> {
        self.generalize_inputs(language, std::slice::from_ref(input))
    }

    /// One pattern for several failing inputs of one bug. It matches each of them. A test finds each under the name of
    /// the first.
    pub fn generalize_inputs(&mut self, language: &Language, inputs: &[Input]) -> Result<Outcome<Pattern>, Error> {
        let Some((first, others)) = inputs.split_first() else {
            return Err(Error::Options("there is no input".to_owned()));
        };
        if inputs.iter().any(Input::is_folder) {
            let why = "a pattern describes one file; name that, and give the others with --with";
            return Err(Error::Options(why.to_owned()));
        }
        outputs::check(&self.setup, inputs, Product::LikeInput)?;
        let (plan, languages) = (self.setup.options.plan()?.for_pattern(), Languages::of(first, language)?);
        inputs.iter().try_for_each(|input| languages.expect_mostly_parsed(input))?;
        let language = &languages.given;
        self.do_job(language, first, |job| generalizing::run(job, others, &plan))
    }

    /// Checks whether the bug of `pattern` is fixed, and whether the fix has broken inputs near it.
    pub fn check(&mut self, pattern: &Pattern, check: &Check) -> Result<Outcome<Validation>, Error> {
        pattern.expect_instances()?;
        if let Some(before) = &check.before {
            trust::admit(before, pattern, check.trusts_commands)?;
        }
        if let Some(sentence) = trust::admit(&self.setup.test, pattern, check.trusts_commands)? {
            self.setup.audience.note(sentence);
        }
        let Some(before) = &check.before else {
            return self.with_pattern(pattern, |setup, oracle, input| {
                validating::run(setup, oracle, (pattern, input), None, check)
            });
        };
        let setup = Setup { test: before.clone(), ..self.setup.clone() };
        let mut old = Self { setup, oracle: None, earlier_tests: 0, diagnosis: None };
        let outcome = old.with_pattern(pattern, |_, old_oracle, old_input| {
            self.with_pattern(pattern, |setup, oracle, input| {
                validating::run(setup, oracle, (pattern, input), Some((old_oracle, old_input)), check)
            })
        });
        self.earlier_tests += old.tests();
        outcome
    }

    /// [`Self::check`] with a [`Check::count`].
    pub fn check_fix(&mut self, pattern: &Pattern, count: usize) -> Result<Outcome<Validation>, Error> {
        self.check(pattern, &Check { count: Some(count), ..Check::default() })
    }

    /// [`Self::check`] with a [`Check::count`] and a [`Check::before`].
    pub fn compare_fix(
        &mut self,
        pattern: &Pattern,
        count: usize,
        before: &Test,
    ) -> Result<Outcome<Validation>, Error> {
        self.check(pattern, &Check { count: Some(count), before: Some(before.clone()), ..Check::default() })
    }

    /// Sorts the findings in files and folders into bugs, and sets aside those of the `known` patterns.
    ///
    /// [`Files::result`](crate::Files::result) names the folder for the bugs. What an earlier run has left there is
    /// not run again. Without a `language`, the extension of most findings tells it.
    pub fn triage(
        &mut self,
        language: Option<&Language>,
        paths: &[impl AsRef<Path>],
        known: &[Pattern],
    ) -> Result<Outcome<Triage>, Error> {
        triaging::run(&self.setup, language, paths, known).inspect(|outcome| self.earlier_tests += outcome.counts.tests)
    }

    /// `work` gets the pattern's input, with its companions.
    fn with_pattern<T>(
        &mut self,
        pattern: &Pattern,
        work: impl FnOnce(&Setup, &mut Oracle, &Input) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let input = self.setup.with_companions(&validating::input_of(pattern, &self.setup.test)?)?;
        outputs::check(&self.setup, std::slice::from_ref(&input), Product::Collection)?;
        self.with_oracle(&input, Expectation::Failed(&pattern.findings), |setup, oracle| {
            validating::expect_conditions(setup, oracle, pattern)?;
            work(setup, oracle, &input)
        })
    }

    /// Checks all that can be checked, and that the input fails, before `work` begins.
    fn do_job<T>(
        &mut self,
        language: &Language,
        input: &Input,
        work: impl FnOnce(Job) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let languages = Languages::of(input, language)?;
        outputs::check(&self.setup, std::slice::from_ref(input), Product::LikeInput)?;
        if let Some(format) = input.compression() {
            self.setup.audience.warn(format_args!(
                "the input is compressed with {format}, so hardly any edit leaves it readable; \
                 reduce the unpacked content instead, with a test that packs each candidate again"
            ));
        }
        if self.setup.options.strict {
            languages.insist_on_syntax(input)?;
        } else if let Some(warning) = languages.syntax_warning(input) {
            self.setup.audience.warn(warning);
        }
        let input = self.setup.as_in_journal(self.setup.with_companions(input)?)?;
        self.diagnosis = None;
        let wanted = &self.setup.options.files;
        let _locks = outputs::lock(&self.setup)?;
        let keeper =
            self.setup.audience.keeper(input.source().into_iter().chain(wanted.protected.iter().map(AsRef::as_ref)));
        if let Some(journal) = &wanted.journal {
            keeper.keep_receipt(journal, wanted.resume && journal.exists());
        }
        if self.setup.test.is_closure() {
            return self.with_oracle(&input, Expectation::Fails, |setup, oracle| {
                let stop = opening::open(setup, oracle, &input, &keeper)?;
                work(Job::new(setup, oracle, input.clone(), languages, keeper, stop))
            });
        }
        let Opened { setup, mut oracle, stop, earlier_tests } =
            opening::open_somewhere(&self.setup, &input, &keeper, &mut self.diagnosis)?;
        let mut job = Job::new(&setup, &mut oracle, input, languages, keeper, stop);
        job.earlier_tests = earlier_tests;
        let result = work(job);
        self.earlier_tests += earlier_tests + oracle.counts().tests;
        result
    }

    /// The processes and scratch files of a test go when its job ends.
    fn with_oracle<T>(
        &mut self,
        input: &Input,
        expectation: Expectation,
        work: impl FnOnce(&Setup, &mut Oracle) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut oracle = match self.oracle.take() {
            Some(kept) => kept,
            None => self.setup.oracle(input, expectation)?,
        };
        let result = work(&self.setup, &mut oracle);
        if self.setup.test.is_closure() {
            self.oracle = Some(oracle);
        } else {
            self.earlier_tests += oracle.counts().tests;
        }
        result
    }
}

/// Runs tests for a session on another machine, which has started this program through [`Test::launcher`].
pub fn serve_as_worker() -> Result<(), Error> {
    Ok(ddset_oracle::serve()?)
}
