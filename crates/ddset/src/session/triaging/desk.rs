//! What the stages of a triage share: the findings, the ledger, the patterns, and one budget for all their oracles.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ddset_io::files::FileError;
use ddset_io::keeper::{Keeper, Lock};
use ddset_oracle::{Counts, Oracle, Stop};
use ddset_reducer::{Plan, Progress};

use crate::error::Error;
use crate::events::{Audience, Event};
use crate::input::Input;
use crate::report::triage_page;
use crate::session::setup::{Expectation, Setup};
use crate::triage::findings::Findings;
use crate::triage::ledger::{Ledger, Standing};
use crate::triage::listing::{Patterns, Triage};
use ddset_pattern::syntax::Syntax;

const LIST: &str = "bugs.json";

/// Why a stage has ended early.
pub(super) enum Halt {
    Stop(Stop),
    Error(Error),
}

pub(super) struct Desk<'a> {
    pub(super) setup: &'a Setup,
    pub(super) syntax: Arc<Syntax>,
    pub(super) plan: Plan,
    pub(super) out_dir: &'a Path,
    pub(super) keeper: Keeper,
    pub(super) _locks: Vec<Lock>,
    /// The name under which the test finds each finding.
    pub(super) name: PathBuf,
    pub(super) findings: Findings,
    pub(super) ledger: Ledger,
    pub(super) patterns: Patterns,
    /// How many bugs the ledger had at the start.
    pub(super) earlier_bugs: usize,
    /// The runs of the oracles that are gone.
    pub(super) counts: Counts,
    pub(super) started: Instant,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<FileError> for Halt {
    fn from(error: FileError) -> Self {
        Self::Error(error.into())
    }
}

fn sum(one: &Counts, other: &Counts) -> Counts {
    let mut both = one.clone();
    both.tests += other.tests;
    both.failing += other.failing;
    both.invalid += other.invalid;
    both.timeouts += other.timeouts;
    both.rechecks += other.rechecks;
    both.cache_hits += other.cache_hits;
    both.executed += other.executed;
    both
}

impl Desk<'_> {
    /// A finding as the test gets it.
    pub(super) fn input(&self, bytes: &[u8]) -> Result<Input, Error> {
        self.setup.with_companions(&Input::new(&self.name, bytes))
    }

    /// Does `work` with a new oracle, which gets what is left of the budgets. `timeout` holds unless the test has one.
    pub(super) fn with_oracle(
        &mut self,
        (input, expectation): (&Input, Expectation),
        timeout: Option<Duration>,
        work: impl FnOnce(&mut Self, &mut Oracle) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut setup = self.setup.clone();
        setup.test.timeout = setup.test.timeout.or(timeout);
        setup.options.max_tests = setup.options.max_tests.map(|most| most.saturating_sub(self.counts.tests));
        setup.options.max_time = setup.options.max_time.map(|most| most.saturating_sub(self.started.elapsed()));
        let mut oracle = setup.oracle(input, expectation)?;
        let result = work(self, &mut oracle);
        self.counts = sum(&self.counts, oracle.counts());
        result
    }

    /// Tells of each verdict of the present oracle.
    pub(super) fn observer(&self) -> impl FnMut(Progress) -> Result<(), Stop> + use<> {
        let (audience, earlier): (Audience, _) = (self.setup.audience.clone(), self.counts.clone());
        move |Progress { pass, counts, .. }| {
            audience.tell(Event::Progress { step: pass, counts: &sum(&earlier, counts), best: None });
            Ok(())
        }
    }

    pub(super) fn skip(&mut self, hash: &str, why: &str) {
        if let Some(path) = self.ledger.records.get(hash).and_then(|record| record.paths.first()) {
            self.setup.audience.warn(format_args!("skipped {path}: {why}"));
        }
        self.ledger.set(hash, Standing::Skipped(why.to_owned()));
    }

    /// Writes the ledger, the list and the report.
    pub(super) fn save(&self) -> Result<Triage, FileError> {
        let mut triage =
            Triage::of(&self.ledger, &self.patterns, self.out_dir, self.earlier_bugs, &self.findings.unreadable);
        let unrun = self.findings.all.iter().filter(|(hash, _)| !self.ledger.records.contains_key(*hash));
        triage.pending.extend(
            unrun.flat_map(|(_, finding)| &finding.paths).map(|path| path.to_string_lossy().into_owned().into()),
        );
        self.ledger.save(&self.keeper, self.out_dir)?;
        let list = self.out_dir.join(LIST);
        self.keeper
            .write(&list, &serde_json::to_vec_pretty(&triage).map_err(FileError::while_trying("write", &list))?)?;
        if let Some(path) = &self.setup.options.files.report {
            self.keeper
                .write(path, triage_page(&triage).map_err(FileError::while_trying("write", path))?.as_bytes())?;
        }
        Ok(triage)
    }
}
