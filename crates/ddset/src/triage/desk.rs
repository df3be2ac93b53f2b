//! What the stages of a triage share: the findings, the ledger, the patterns, and one budget for all their oracles.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ddset_grammar::Encoding;
use ddset_io::files::FileError;
use ddset_io::keeper::Keeper;
use ddset_oracle::{Candidate, Counts, Oracle, Stop};
use ddset_pattern::syntax::Syntax;
use ddset_reducer::{Plan, Progress};
use indexmap::IndexMap;

use super::findings::{Findings, Text};
use super::ledger::{Ledger, Owner, Standing};
use super::listing::{Patterns, Triage, may_own};
use crate::error::Error;
use crate::events::{Audience, Event};
use crate::input::Input;
use crate::language::Language;
use crate::pattern::original::hash_of;
use crate::pattern::{Pattern, findings};
use crate::search::Lessons;

const LIST: &str = "bugs.json";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    /// Any way to fail counts.
    Sorting,
    /// The first run tells the way to fail.
    OneKind,
}

/// What a triage needs of the session that it runs in.
pub(crate) trait Host {
    /// A text as the test gets it, with its companions.
    fn input(&self, name: &Path, bytes: &[u8]) -> Result<Input, Error>;
    /// A new oracle, with what is left of the budgets.
    fn oracle(&self, input: &Input, purpose: Use, spent: &Counts) -> Result<Oracle, Error>;
    fn sorting_timeout(&self) -> Duration;
    /// What a pattern remembers of its input and its test.
    fn findings(&self, oracle: &mut Oracle, reduced: &Candidate) -> findings::Findings;
    /// Writes the report, if one is wanted.
    fn publish(&self, triage: &Triage) -> Result<(), FileError>;
}

#[derive(Clone, Copy)]
pub(crate) struct Commission<'a> {
    pub(crate) host: &'a dyn Host,
    pub(crate) audience: &'a Audience,
    pub(crate) keeper: &'a Keeper,
    pub(crate) out_dir: &'a Path,
    /// Without one, a finding's extension tells it.
    pub(crate) language: Option<&'a Language>,
    pub(crate) plan: &'a Plan,
    pub(crate) seed: u64,
    pub(crate) checks: usize,
    pub(crate) resumes: bool,
}

/// Why a stage has ended early.
pub(super) enum Halt {
    Stop(Stop),
    Error(Error),
}

pub(super) struct Desk<'a> {
    pub(super) job: Commission<'a>,
    pub(super) findings: Findings,
    pub(super) ledger: Ledger,
    pub(super) patterns: Patterns,
    /// For each bug that this run has worked on, the runs that its pattern was learnt from.
    pub(super) lessons: IndexMap<usize, Lessons>,
    /// By the name of a finding and the start rule.
    syntaxes: IndexMap<(PathBuf, String), Arc<Syntax>>,
    /// How many bugs the ledger had at the start.
    earlier_bugs: usize,
    /// The runs of the oracles that are gone.
    pub(super) counts: Counts,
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

/// The known patterns, and then those of the bugs. Findings are pending again if their known pattern has changed or is no
/// longer given, or if a new one may claim them.
fn patterns(ledger: &mut Ledger, out_dir: &Path, known: &[Pattern]) -> Result<Patterns, Error> {
    let (mut patterns, mut hashes, mut new) = (Patterns::new(), IndexMap::new(), Vec::new());
    for (index, pattern) in known.iter().enumerate() {
        let source = pattern.findings.source.as_ref().map(|path| path.to_string_lossy().into_owned());
        let (name, hash) =
            (source.unwrap_or_else(|| format!("pattern {}", index + 1)), hash_of(pattern.to_string().as_bytes()));
        new.extend((ledger.known.get(&name) != Some(&hash)).then_some(pattern));
        patterns.insert(Owner::Known(name.clone()), pattern.clone());
        hashes.insert(name, hash);
    }
    let mut contested = Vec::new();
    for (index, bug) in ledger.bugs.iter().enumerate() {
        let own = Pattern::read(bug.pattern_path(out_dir))?;
        contested.extend(new.iter().any(|known| known.matches(&own.reduced_input())).then_some(index));
        patterns.insert(Owner::Bug(index), own);
    }
    let earlier = std::mem::replace(&mut ledger.known, hashes.clone());
    ledger.release(|owner| match owner {
        Owner::Known(name) => !hashes.contains_key(name) || hashes.get(name) != earlier.get(name),
        Owner::Bug(bug) => contested.contains(bug),
    });
    Ok(patterns)
}

impl<'a> Desk<'a> {
    pub(super) fn open(job: Commission<'a>, findings: Findings, known: &[Pattern]) -> Result<Self, Error> {
        job.keeper.keep_receipt(&Ledger::path(job.out_dir), true);
        let mut ledger = Ledger::open(job.out_dir)?;
        job.keeper.adopt(&Ledger::path(job.out_dir));
        ledger.follow(&findings);
        let patterns = patterns(&mut ledger, job.out_dir, known)?;
        job.keeper.derive_from(ledger.bugs.iter().map(|bug| bug.pattern_path(job.out_dir)));
        let (earlier_bugs, (lessons, syntaxes, counts)) = (ledger.bugs.len(), Default::default());
        Ok(Self { job, findings, ledger, patterns, lessons, syntaxes, earlier_bugs, counts })
    }

    /// The language of a text, from the start rule that suits it.
    pub(super) fn syntax(&mut self, text: &Text) -> Result<Arc<Syntax>, Error> {
        let decoded = Encoding::decode(&text.bytes).1;
        let mut own = self.syntaxes.iter().filter(|((name, _), _)| *name == text.name).map(|(_, syntax)| syntax);
        if let Some(known) = own.find(|syntax| self.job.language.is_none() || syntax.grammar.is_valid(&decoded)) {
            return Ok(known.clone());
        }
        let language = match self.job.language {
            Some(given) => given.suited_to(&text.bytes)?,
            None => Language::for_file(&text.name)?,
        };
        let key = (text.name.clone(), language.start().to_owned());
        Ok(self.syntaxes.entry(key).or_insert_with(|| Arc::new(Syntax::new(language.grammar))).clone())
    }

    /// The owners that a finding of this kind may have, the known ones first.
    pub(super) fn owners(&self, kind: usize) -> impl Iterator<Item = (&Owner, &Pattern)> {
        self.patterns.iter().filter(move |(owner, pattern)| match owner {
            Owner::Bug(bug) => self.ledger.may_have(&self.ledger.bugs[*bug], kind),
            Owner::Known(_) => may_own(pattern, &self.ledger, kind),
        })
    }

    /// The findings of a kind that have no owner and are at hand, the smallest first.
    pub(super) fn pending(&self, kind: usize) -> Vec<String> {
        let mut pending = self.ledger.pending(kind);
        pending.retain(|hash| self.findings.all.contains_key(hash));
        pending.sort_by_cached_key(|hash| self.findings.all.get_index_of(hash));
        pending
    }

    pub(super) fn with_oracle(
        &mut self,
        input: &Input,
        purpose: Use,
        work: impl FnOnce(&mut Self, &mut Oracle) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut oracle = self.job.host.oracle(input, purpose, &self.counts)?;
        let result = work(self, &mut oracle);
        self.counts = sum(&self.counts, oracle.counts());
        result
    }

    /// Tells of each verdict of the present oracle.
    pub(super) fn observer(&self) -> impl FnMut(Progress) -> Result<(), Stop> + use<> {
        let (audience, earlier): (Audience, _) = (self.job.audience.clone(), self.counts.clone());
        move |Progress { pass, counts, .. }| {
            audience.tell(Event::Progress { step: pass, counts: &sum(&earlier, counts), best: None });
            Ok(())
        }
    }

    pub(super) fn skip(&mut self, hash: &str, why: &str) {
        if let Some(path) = self.ledger.records.get(hash).and_then(|record| record.paths.first()) {
            self.job.audience.warn(format_args!("skipped {path}: {why}"));
        }
        self.ledger.set(hash, Standing::Skipped(why.to_owned()));
    }

    /// Writes the ledger, the list and the report.
    pub(super) fn save(&self) -> Result<Triage, FileError> {
        let Commission { keeper, out_dir, host, .. } = self.job;
        let triage = Triage::of(&self.ledger, &self.patterns, &self.findings, out_dir, self.earlier_bugs);
        self.ledger.save(keeper, out_dir)?;
        let list = out_dir.join(LIST);
        keeper.write(&list, &serde_json::to_vec_pretty(&triage).map_err(FileError::while_trying("write", &list))?)?;
        host.publish(&triage)?;
        Ok(triage)
    }
}

/// `base` with another first file. Its companions stay.
pub(super) fn candidate(base: &Candidate, text: &Text) -> Candidate {
    if base.entries()[0].path == text.name {
        return base.with_bytes(0, &text.bytes);
    }
    let own = ddset_oracle::Entry::file(&text.name, &text.bytes[..]);
    Candidate::new(std::iter::once(own).chain(base.entries()[1..].iter().cloned()).collect())
}
