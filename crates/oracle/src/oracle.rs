//! Hands out verdicts in the order in which they are asked for, whatever order the runs finish in.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::candidate::{Candidate, Key, Verdict};
use crate::error::Stop;
use crate::pool::{Pool, RunId};
use crate::runner::Factory;
use crate::script::{self, Script};

/// How tests are run.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// How many tests run at once.
    pub jobs: usize,
    /// The time for one run. Without one, it follows from the first run.
    pub timeout: Option<Duration>,
}

/// What the tests have cost so far.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Counts {
    /// Runs whose verdicts were used. They do not depend on the number of jobs.
    pub tests: usize,
    /// Of those, the ones that failed.
    pub failing: usize,
    /// Of those, the ones that the test called invalid.
    pub invalid: usize,
    /// Of those, the ones that ran out of time.
    pub timeouts: usize,
    /// Candidates answered from the cache.
    pub cache_hits: usize,
    /// Runs that finished, speculative ones included.
    pub executed: usize,
}

/// Answers whether candidates still fail.
pub struct Oracle {
    pool: Pool,
    settings: Settings,
    counts: Counts,
    committed: FxHashMap<Key, Verdict>,
    /// Finished runs that have not been asked for yet.
    ahead: FxHashMap<RunId, Verdict>,
    /// Runs that timed out while others competed with them.
    suspects: FxHashSet<RunId>,
}

impl Oracle {
    fn new(factory: Factory, mut settings: Settings) -> Self {
        settings.jobs = settings.jobs.max(1);
        let (counts, committed, ahead, suspects) = Default::default();
        Self { pool: Pool::new(factory, settings.jobs), settings, counts, committed, ahead, suspects }
    }

    /// An oracle that calls `test` with the bytes of each candidate.
    pub fn from_fn(test: impl Fn(&[u8]) -> Verdict + Send + Sync + 'static, settings: Settings) -> Self {
        let test = Arc::new(test);
        Self::new(Arc::new(move |_| Ok(Box::new(test.clone()))), settings)
    }

    /// An oracle that runs a script on each candidate.
    pub fn from_script(script: &Path, settings: Settings) -> Result<Self, Stop> {
        let path = script::locate(script)?;
        Ok(Self::new(Arc::new(move |_| Ok(Box::new(Script { path: path.clone() }))), settings))
    }

    /// How many tests run at once.
    pub fn jobs(&self) -> usize {
        self.settings.jobs
    }

    /// What the tests have cost so far.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// The verdict, if its runs have finished. Only speculation may look, since that depends on timing.
    pub fn peek(&self, candidate: &Candidate) -> Option<Verdict> {
        self.committed.get(&candidate.key).or(self.ahead.get(&(candidate.key, 0))).copied()
    }

    /// Uses the verdict, if its runs have finished.
    pub fn try_commit(&mut self, candidate: &Candidate) -> Result<Option<Verdict>, Stop> {
        if let Some(&verdict) = self.committed.get(&candidate.key) {
            self.counts.cache_hits += 1;
            return Ok(Some(verdict));
        }
        let Some(verdict) = self.ahead.remove(&(candidate.key, 0)) else { return Ok(None) };
        self.committed.insert(candidate.key, verdict);
        self.counts.tests += 1;
        self.counts.failing += usize::from(verdict == Verdict::Fail);
        self.counts.invalid += usize::from(verdict == Verdict::Invalid);
        self.counts.timeouts += usize::from(verdict == Verdict::Timeout);
        Ok(Some(verdict))
    }

    /// Works on `wanted`, most urgent first, and on nothing else, until one run has finished.
    pub fn pursue<'a>(&mut self, wanted: impl IntoIterator<Item = &'a Candidate>) -> Result<(), Stop> {
        let open = wanted.into_iter().filter(|candidate| self.peek(candidate).is_none());
        let mut runs: Vec<(RunId, &Candidate)> =
            open.map(|candidate| ((candidate.key, 0), candidate)).take(self.jobs()).collect();
        let must_run_alone = runs.first().is_some_and(|(id, _)| self.suspects.contains(id));
        if must_run_alone {
            runs.truncate(1);
        } else {
            runs.retain(|(id, _)| !self.suspects.contains(id));
        }
        self.pool.cancel_unless(|id| runs.iter().any(|(wanted, _)| wanted == id));
        if !must_run_alone || self.pool.is_idle() {
            runs.iter().for_each(|&(id, candidate)| self.pool.start(id, candidate));
        }
        let Some(run) = self.pool.wait(self.settings.timeout.unwrap_or(Duration::MAX))? else { return Ok(()) };
        self.counts.executed += 1;
        self.settings.timeout.get_or_insert((run.took * 10).clamp(Duration::from_secs(1), Duration::from_secs(300)));
        if run.verdict == Verdict::Timeout && run.competed {
            self.suspects.insert(run.id);
        } else {
            self.ahead.insert(run.id, run.verdict);
        }
        Ok(())
    }

    /// The verdict on `candidate`. Idle jobs work on `next`, which will probably be asked for after it.
    pub fn verdict(&mut self, candidate: &Candidate, next: &[Candidate]) -> Result<Verdict, Stop> {
        loop {
            if let Some(verdict) = self.try_commit(candidate)? {
                return Ok(verdict);
            }
            self.pursue(std::iter::once(candidate).chain(next))?;
        }
    }
}
