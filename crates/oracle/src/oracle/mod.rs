//! Hands out verdicts in the order in which they are asked for, whatever order the runs finish in.

mod confirming;
mod opening;
mod rechecks;
mod resuming;
mod stream;
mod time_limit;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

pub use self::rechecks::Attempts;
use self::rechecks::Watch;
pub use self::stream::Forecast;
use self::time_limit::TimeLimit;
use crate::candidate::{Candidate, Key, Verdict};
use crate::conditions::Conditions;
use crate::error::Stop;
use crate::goal::{Goal, Learning};
use crate::journal::{Header, Journal};
use crate::observation::{Observation, Trace};
use crate::pool::{Finished, Interrupter, Pool, RunId};
use crate::repetition::Repetition;
use crate::runner::{Ending, Factory, Report, Status};
use crate::sandbox::Place;
use crate::settings::{MAX_WIDTH, Notice, Settings};
use crate::signature::Build;
use crate::subject::Subject;
use crate::test::{Program, Test};
use crate::{local, remote};

/// What the tests have cost so far.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Runs whose verdicts were used. They do not depend on the number of jobs.
    pub tests: usize,
    /// Of those, the ones that failed.
    pub failing: usize,
    /// Of those, the ones that the test called invalid.
    pub invalid: usize,
    /// Of those, the ones that ran out of time.
    pub timeouts: usize,
    /// Of those, the ones that ran a failing input again, to see whether the test is steady.
    pub rechecks: usize,
    /// Candidates answered from the cache.
    pub cache_hits: usize,
    /// Runs that this process finished, speculative ones included.
    pub executed: usize,
    /// The time that those have taken, all added up.
    pub test_seconds: f64,
    /// The sizes of the candidates in all of `tests`, added up. A test's work mostly grows with them.
    pub tested_bytes: u64,
}

/// Answers whether candidates still fail.
pub struct Oracle {
    pool: Pool,
    settings: Settings,
    time: TimeLimit,
    goal: Goal,
    repetition: Repetition,
    watch: Watch,
    counts: Counts,
    /// How each finished run ended.
    finished: FxHashMap<RunId, Observation>,
    /// How many runs of each candidate have been used.
    used: FxHashMap<Key, usize>,
    /// Runs that timed out while others competed with them.
    suspects: FxHashSet<RunId>,
    /// Runs that finished while others went on.
    overlapped: FxHashSet<RunId>,
    /// The runs that have finished since the last failure. If the test has broken, they are void.
    since_failure: Vec<RunId>,
    /// How many runs of the budget are set aside for confirming the result.
    reserve: usize,
    subject: Subject,
    /// Until the input is seen to fail, output is kept to explain why it does not.
    is_opening: bool,
    opening_ending: Option<Ending>,
    /// A candidate that cannot have the bug, whose output tells which lines identify nothing.
    foil: Option<Key>,
    /// Output is kept because the user is to see it.
    is_showing: bool,
    shown_ending: Option<Ending>,
    /// Bytes that tell this test from another.
    identity: Vec<u8>,
    journal: Option<(Journal, Header)>,
    /// The latest answers, while someone wants to learn from them.
    answers: Option<std::collections::VecDeque<(Candidate, Verdict)>>,
}

impl Oracle {
    fn with(factory: Factory, goal: Goal, mut settings: Settings) -> Self {
        settings.jobs = settings.jobs.max(1);
        Self {
            pool: Pool::new(factory, &settings),
            watch: Watch::new(goal.learning == Learning::Open),
            repetition: Repetition::any_of(settings.repeat.unwrap_or(1).max(1)),
            time: TimeLimit::new(settings.timeout),
            settings,
            goal,
            counts: Counts::default(),
            finished: FxHashMap::default(),
            used: FxHashMap::default(),
            suspects: FxHashSet::default(),
            overlapped: FxHashSet::default(),
            since_failure: Vec::new(),
            reserve: 0,
            subject: Subject::default(),
            is_opening: false,
            opening_ending: None,
            foil: None,
            is_showing: false,
            shown_ending: None,
            identity: Vec::new(),
            journal: None,
            answers: None,
        }
    }

    /// An oracle that calls `test` with the bytes of each candidate.
    pub fn from_fn(test: impl Fn(&[u8]) -> Verdict + Send + Sync + 'static, settings: Settings) -> Self {
        let test = Arc::new(test);
        Self::with(Arc::new(move |_| Ok(Box::new(test.clone()))), Goal::default(), settings)
    }

    /// An oracle that runs `test` on each candidate.
    pub fn new(test: Test, settings: Settings) -> Result<Self, Stop> {
        let conditions = matches!(test.program, Program::Command(_)).then(|| test.conditions.clone());
        let judged_by = serde_json::to_vec(&(&conditions, settings.timeout_is_failure)).unwrap_or_default();
        // Journals from before there were other places know the fresh folder by nothing.
        let place =
            if test.sandbox.place == Place::Fresh { String::new() } else { format!("{:?}", test.sandbox.place) };
        let identity = [test.program.identity(), judged_by, place.into_bytes()].concat();
        let build = if settings.is_rebuilt { Build::Other } else { Build::Same };
        let goal = Goal::new(conditions, settings.timeout_is_failure, build)?;
        let subject = Subject::new(&test);
        let factory = match settings.cluster.clone() {
            Some(cluster) => remote::factory(test, cluster, goal.clone(), &settings)?,
            None => local::factory(test, settings.listener.clone())?,
        };
        Ok(Self { identity, subject, ..Self::with(factory, goal, settings) })
    }

    /// How many tests run at once.
    pub fn jobs(&self) -> usize {
        self.pool.capacity()
    }

    /// How many moves a reduction tests against the same text.
    pub fn width(&self) -> usize {
        self.settings.width.unwrap_or(1).clamp(1, MAX_WIDTH)
    }

    /// What the tests have cost so far.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// What makes a run of the command a failure, if the test is a command.
    pub fn conditions(&self) -> Option<&Conditions> {
        self.goal.conditions.as_ref()
    }

    /// Says that the next runs may take far longer than the first, as when they must build what that found built.
    pub fn expect_slow_runs(&mut self) {
        self.time.be_patient();
    }

    /// A handle for a signal handler.
    pub fn interrupter(&self) -> Interrupter {
        self.pool.interrupter.clone()
    }

    /// How the process ended that gave a candidate its verdict.
    pub fn trace(&self, candidate: &Candidate, verdict: Verdict) -> Option<&Trace> {
        let runs = (0..self.used(candidate.key)).filter_map(|run| self.finished.get(&(candidate.key, run)));
        match runs.rev().find(|seen| self.goal.judge(seen) == verdict)? {
            Observation::Ended(trace) => Some(trace),
            _ => None,
        }
    }

    fn verdict_of(&self, run: RunId) -> Option<Verdict> {
        self.finished.get(&run).map(|seen| self.goal.judge(seen))
    }

    fn finished_runs(&self, key: Key) -> impl Iterator<Item = Verdict> + '_ {
        (0..).map_while(move |run| self.verdict_of((key, run)))
    }

    fn used(&self, key: Key) -> usize {
        self.used.get(&key).copied().unwrap_or(0)
    }

    fn tests_left(&self) -> Result<usize, Stop> {
        let left =
            self.settings.max_tests.map_or(usize::MAX, |most| most.saturating_sub(self.counts.tests + self.reserve));
        if left == 0 { Err(Stop::OutOfTests) } else { Ok(left) }
    }

    /// Counts the next run of a candidate as used, if it has finished.
    fn use_next(&mut self, candidate: &Candidate) -> Result<Option<Verdict>, Stop> {
        self.tests_left()?;
        let key = candidate.key;
        let Some(verdict) = self.verdict_of((key, self.used(key))) else { return Ok(None) };
        let run = (key, self.used(key));
        if verdict == Verdict::Fail
            && !self.overlapped.contains(&run)
            && self.finished_runs(key).take(run.1).any(|earlier| earlier == verdict)
        {
            self.watch.confirmed.insert(key);
        }
        *self.used.entry(key).or_default() += 1;
        self.counts.tests += 1;
        self.counts.tested_bytes += candidate.size() as u64;
        self.counts.failing += usize::from(verdict == Verdict::Fail);
        self.counts.invalid += usize::from(verdict == Verdict::Invalid);
        self.counts.timeouts += usize::from(verdict == Verdict::Timeout);
        Ok(Some(verdict))
    }

    /// The verdict, if its runs have finished. Only speculation may look, since that depends on timing.
    pub fn peek(&self, candidate: &Candidate) -> Option<Verdict> {
        self.repetition.decide(self.finished_runs(candidate.key))
    }

    /// Uses the verdict, if its runs have finished.
    fn try_commit(&mut self, candidate: &Candidate) -> Result<Option<Verdict>, Stop> {
        self.pool.check()?;
        let (key, before) = (candidate.key, self.counts.tests);
        loop {
            if let Some(verdict) = self.repetition.decide(self.finished_runs(key).take(self.used(key))) {
                self.counts.cache_hits += usize::from(self.counts.tests == before);
                return Ok(Some(verdict));
            }
            if self.use_next(candidate)?.is_none() {
                return Ok(None);
            }
        }
    }

    /// Works on `wanted`, most urgent first, and on nothing else.
    fn start<'a>(&mut self, wanted: impl IntoIterator<Item = &'a Candidate>) -> Result<(), Stop> {
        let open = wanted.into_iter().filter(|candidate| self.peek(candidate).is_none());
        let runs = open.map(|candidate| ((candidate.key, self.finished_runs(candidate.key).count()), candidate));
        let (mut runs, recheck): (Vec<_>, _) = (runs.take(self.jobs()).collect(), self.coming_recheck());
        if let Some((id, candidate)) = recheck.as_ref().filter(|_| !runs.is_empty()) {
            runs.insert(1, (*id, candidate));
            runs.truncate(self.jobs());
        }
        self.start_runs(runs, true)
    }

    fn start_runs(&mut self, mut runs: Vec<(RunId, &Candidate)>, cancels_others: bool) -> Result<(), Stop> {
        let must_run_alone = runs.first().is_some_and(|(id, _)| self.suspects.contains(id));
        runs.truncate(if must_run_alone { 1 } else { self.tests_left()? });
        runs.retain(|(id, _)| must_run_alone || !self.suspects.contains(id));
        self.pool.cancel_unless(|id| !cancels_others && !must_run_alone || runs.iter().any(|(wanted, _)| wanted == id));
        if !must_run_alone || self.pool.is_idle() {
            let wants_output = self.is_opening || self.is_showing || self.goal.conditions.is_some();
            runs.iter().try_for_each(|&(id, candidate)| self.pool.start(id, candidate, wants_output))?;
        }
        Ok(())
    }

    /// Waits until one of the started runs has finished.
    fn wait(&mut self) -> Result<(), Stop> {
        let run = self.pool.wait(self.time.current())?;
        run.map_or(Ok(()), |run| self.take_in(run))
    }

    fn take_in(&mut self, run: Finished) -> Result<(), Stop> {
        self.counts.executed += 1;
        self.counts.test_seconds += run.took.as_secs_f64();
        self.subject.check()?;
        let was_cut = run.report.status() == Some(Status::Cut);
        self.time.learn(run.took, was_cut);
        if run.competed && was_cut {
            self.suspects.insert(run.id);
            return Ok(());
        }
        if let (true, Report::Ended(ending)) = (self.is_showing, &run.report) {
            self.shown_ending = Some(ending.clone());
        }
        if let (true, Report::Ended(ending)) = (self.is_opening, &run.report) {
            self.expect_steady_output(ending)?;
            self.goal.learn(ending, &run.candidate);
            self.opening_ending = Some(ending.clone());
        }
        if let (Report::Ended(ending), Some(original)) = (&run.report, &self.watch.original)
            && self.foil == Some(run.candidate.key)
        {
            self.goal.contrast(ending, &run.candidate, original);
        }
        let seen = self.goal.observe(&run.report, &run.candidate);
        let verdict = self.goal.judge(&seen);
        let is_other_bug = |code: i32| verdict != Verdict::Fail && run.report.status() == Some(Status::Exit(code));
        if self.settings.also_interesting.is_some_and(is_other_bug) {
            self.settings.listener.tell(Notice::AlsoInteresting(&run.candidate));
        }
        if let Some((journal, _)) = &mut self.journal {
            journal.record(run.id, &seen)?;
        }
        if run.competed {
            self.overlapped.insert(run.id);
        }
        if verdict == Verdict::Fail {
            self.since_failure.clear();
        } else {
            self.since_failure.push(run.id);
        }
        self.finished.insert(run.id, seen);
        Ok(())
    }
}
