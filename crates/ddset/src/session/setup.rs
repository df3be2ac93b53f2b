//! Makes the oracle for a test and an input.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ddset_io::files::{FileError, folder_of};
use ddset_oracle::{
    Candidate, Cluster, Entry, Listener, Notice, Oracle, Place, Program, Sandbox, Settings, is_journal_of,
};

use super::options::Options;
use super::test::{Kind, Test};
use super::{confinement, failure};
use crate::error::Error;
use crate::events::{Audience, Canceller, Event};
use crate::input::{Input, companions, folders};
use crate::pattern::findings::{Findings, Limits};

/// After this many candidates that meet another bug, only smaller ones are saved.
const MAX_INTERESTING: usize = 100;

/// All that the jobs of a session share.
#[derive(Clone)]
pub(super) struct Setup {
    pub(super) test: Test,
    pub(super) options: Options,
    pub(super) audience: Audience,
    pub(super) canceller: Canceller,
    /// Where runs start, once that is known.
    pub(super) place: Option<Place>,
    /// Whether the user has been told what the sandbox enforces.
    pub(super) has_told: Arc<AtomicBool>,
    /// The job only reduces, so it need not tell a passing input from an invalid one.
    pub(super) is_reducing: bool,
}

/// What is expected of the input that an oracle is made for.
#[derive(Clone, Copy)]
pub(super) enum Expectation<'a> {
    Fails,
    /// It may have been fixed. What was found with it then holds unless the test says otherwise.
    Failed(&'a Findings),
}

impl Setup {
    /// The input as a test finds it.
    pub(super) fn with_companions(&self, input: &Input) -> Result<Input, Error> {
        if input.is_folder() && self.test.is_closure() {
            return Err(Error::Options("a closure cannot test a folder; use a script or a command".to_owned()));
        }
        if self.test.with.is_empty() {
            return Ok(input.clone());
        }
        Ok(input.holding(&companions::with_companions(input, &self.test.with)?))
    }

    /// The same input with all its files in memory, if the journal that is to be resumed has it in that form.
    pub(super) fn as_in_journal(&self, input: Input) -> Result<Input, Error> {
        let wanted = &self.options.files;
        let has_loans = input.content.entries().iter().any(Entry::is_loan);
        let Some(journal) = wanted.journal.as_ref().filter(|path| wanted.resume && has_loans && path.exists()) else {
            return Ok(input);
        };
        if is_journal_of(journal, &input.content) {
            return Ok(input);
        }
        let held = input.content.with_loans_read()?.filter(|held| is_journal_of(journal, held));
        Ok(held.map(|held| input.holding(&held)).unwrap_or(input))
    }

    /// What is started, unless the test is a closure.
    pub(super) fn program(&self, input: &Input) -> Result<Option<Program>, Error> {
        let mut copies: Vec<(PathBuf, PathBuf)> = Vec::from_iter(input.source().map(|path| (path.into(), "{}".into())));
        for companion in &self.test.with {
            let place = companions::place_of(companion, folder_of(input.path()))?;
            copies.push((companion.clone(), input.beside(&place)));
        }
        match &self.test.kind {
            Kind::Closure(_) => Ok(None),
            Kind::Script { path, is_persistent } => {
                Ok(Some(Program::script(path, &self.test.arguments, &copies, *is_persistent)?))
            }
            Kind::Command(words) if words.is_empty() => Err(Error::Options("the command is empty".to_owned())),
            Kind::Command(words) => Ok(Some(Program::command(words, &copies))),
        }
    }

    pub(super) fn sandbox(&self, input: &Input) -> Result<Sandbox, Error> {
        confinement::sandbox(&self.test, &self.options.files, input, self.place.unwrap_or_default())
    }

    /// The folders in which runs could start, the likeliest first.
    pub(super) fn places(&self, input: &Input) -> Result<Vec<Place>, Error> {
        match self.program(input)? {
            Some(program) => confinement::places(&self.test, &program, input, &self.sandbox(input)?),
            None => Ok(vec![Place::Fresh]),
        }
    }

    /// The sandbox for the runs of an oracle. The first time, the user is told what it enforces.
    fn announced_sandbox(&self, input: &Input, expectation: Expectation) -> Result<Sandbox, Error> {
        let places = self.places(input)?;
        let known = if let Expectation::Failed(known) = expectation { known.limits.place } else { None };
        let place = self.place.or(known.filter(|place| places.contains(place))).unwrap_or(places[0]);
        let sandbox = confinement::sandbox(&self.test, &self.options.files, input, place)?;
        let summary = match self.test.launcher.is_empty() || sandbox.is_off {
            true => sandbox.summary()?,
            false => "Sandbox: each worker confines its runs as its machine allows, or refuses to work.".to_owned(),
        };
        if !self.has_told.swap(true, Ordering::Relaxed) {
            self.audience.note(summary);
        }
        Ok(sandbox)
    }

    /// `input` has its companions.
    pub(super) fn oracle(&self, input: &Input, expectation: Expectation) -> Result<Oracle, Error> {
        let (test, options) = (&self.test, &self.options);
        let mut settings = Settings {
            jobs: options.jobs,
            width: options.width,
            repeat: options.repeat,
            max_tests: options.max_tests,
            max_time: options.max_time,
            listener: listener(self.audience.clone(), input),
            ..Settings::default()
        };
        let known = if let Expectation::Failed(known) = expectation { known.failure.as_ref() } else { None };
        let conditions = failure::conditions(test, known)?;
        let mut oracle = match (self.program(input)?, test.kind.clone()) {
            (Some(program), _) => {
                let limits =
                    if let Expectation::Failed(known) = expectation { known.limits } else { Limits::default() };
                let hang = limits.hang_seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                settings.timeout = test.timeout.or(hang);
                settings.timeout_is_failure = test.timeout_is_failure || hang.is_some();
                settings.is_rebuilt = matches!(expectation, Expectation::Failed(_));
                settings.also_interesting = options.also_interesting;
                settings.cluster = (!test.launcher.is_empty()).then(|| Cluster {
                    launcher: test.launcher.clone(),
                    original: input.content.clone(),
                    must_fail: matches!(expectation, Expectation::Fails),
                });
                let mut checks = failure::checks(&conditions, input.source())?;
                (checks.go_first, checks.only_for_failures) = (settings.timeout_is_failure, self.is_reducing);
                let test = ddset_oracle::Test {
                    program,
                    checks,
                    memory_limit: test.memory_limit.or(limits.memory_bytes),
                    is_verbose: test.verbose,
                    conditions,
                    sandbox: self.announced_sandbox(input, expectation)?,
                };
                Oracle::new(test, settings)?
            }
            (None, Kind::Closure(closure)) => {
                settings.is_deterministic = *settings.repeat.get_or_insert(1) == 1;
                Oracle::from_fn(move |bytes| closure(bytes), settings)
            }
            (None, _) => return Err(Error::Options("the test has no program".to_owned())),
        };
        if input.is_folder() {
            oracle.expect_slow_runs();
        }
        self.canceller.attach(oracle.interrupter());
        Ok(oracle)
    }
}

/// Turns the oracle's notices into events.
fn listener(audience: Audience, input: &Input) -> Listener {
    let (interesting, keeper) = (input.path().with_extension("interesting"), audience.keeper(input.source()));
    let (saved, least_bytes) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let save = move |candidate: &Candidate, folder: &Path| -> Result<bool, FileError> {
        let is_smallest = least_bytes.fetch_min(candidate.size(), Ordering::Relaxed) > candidate.size();
        let number = saved.fetch_add(1, Ordering::Relaxed);
        if is_smallest || number < MAX_INTERESTING {
            folders::save_by_content(&keeper, folder, candidate)?;
        }
        Ok(number == 0)
    };
    // The jobs on one node all have the same to say.
    let (said, warner) = (Mutex::new(HashSet::new()), audience.clone());
    let warn_once = move |message: String| {
        if said.lock().is_ok_and(|mut said| said.insert(message.clone())) {
            warner.warn(message);
        }
    };
    Listener(Arc::new(move |notice| match notice {
        Notice::WorkerLost(why) => warn_once(format!("{why}; its candidate is run again")),
        Notice::WorkerLeftOut(why) => warn_once(format!("a worker is left out: {why}")),
        Notice::Output(bytes) => audience.tell(Event::Output(bytes)),
        Notice::Flaky { failing, runs, patience } => audience.warn(format_args!(
            "the test is flaky: an input that had failed did so in {failing} of {runs} runs; \
             each candidate now gets up to {patience} runs to fail in, and must do so again (--repeat sets a number)"
        )),
        Notice::JobsInterfere => audience.warn(
            "a verdict changed when its run went on alone, so the test seems to share a file between runs; \
             ddset goes on with one job. Give --jobs 1, or have the test write only to its own folder",
        ),
        Notice::AlsoInteresting(candidate) => match save(candidate, &interesting) {
            Ok(true) => audience.note(format_args!("Met another bug; its inputs go to {}", interesting.display())),
            Ok(false) => {}
            Err(error) => audience.warn(error),
        },
    }))
}
