//! The result of a triage, as the library returns it and as `bugs.json` has it.

use std::path::{Path, PathBuf};

use ddset_oracle::Build;
use indexmap::IndexMap;
use serde::Serialize;

use super::findings::Findings;
use super::ledger::{Ledger, Owner, Stage, Standing};
use super::likeness::most_distinct_first;
use crate::pattern::Pattern;

/// Findings, sorted into bugs. Each file is in one list, and a failing one also under its signature.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Triage {
    /// The bugs that no known pattern describes. Each is the one least like those before it.
    pub bugs: Vec<Bug>,
    /// The names of the bugs of an earlier run that the present subject does not show.
    pub gone: Vec<String>,
    /// The ways in which findings crash, as their first runs have shown. One of them may have several bugs.
    pub signatures: Vec<Crash>,
    /// For each known pattern, by the name of its file, the findings that it has claimed.
    pub known: IndexMap<String, Vec<PathBuf>>,
    /// The files on which the test does not fail.
    pub passing: Vec<PathBuf>,
    /// The files that it calls invalid.
    pub invalid: Vec<PathBuf>,
    /// The files that have not been run, or that fail and have no evidence for a bug yet. A later run goes on with them.
    pub pending: Vec<PathBuf>,
    /// The files that gave no verdict, each with the reason.
    pub skipped: IndexMap<String, String>,
}

/// The findings that crash in one way.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Crash {
    /// How the subject crashes. A test that only says "fails" has none.
    pub signature: Option<String>,
    /// The findings, whatever their bugs.
    pub members: Vec<PathBuf>,
    /// The smallest of those that were given to this run.
    pub smallest: Option<PathBuf>,
}

/// The findings that fail for one cause.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Bug {
    /// It stays the same in later runs on the same folder.
    pub name: String,
    /// The findings.
    pub members: Vec<PathBuf>,
    /// Whether its input has been reduced. Until then that is its smallest finding.
    pub is_reduced: bool,
    /// The file with the reduced input.
    #[serde(rename = "reduced")]
    pub reduced_file: PathBuf,
    /// The pattern's file.
    #[serde(rename = "pattern")]
    pub pattern_file: PathBuf,
    /// The pattern, which has the reduced input too. It is partial if a run was stopped before it was made.
    #[serde(skip)]
    pub pattern: Pattern,
    /// How the subject crashes, if the test is a command that shows that.
    pub signature: Option<String>,
    /// Whether this run has found it.
    #[serde(rename = "new")]
    pub is_new: bool,
}

/// The pattern of each owner. Those of the ledger's bugs are in their order.
pub(crate) type Patterns = IndexMap<Owner, Pattern>;

/// Whether a pattern that was made elsewhere may be that of findings of this kind.
pub(crate) fn may_own(pattern: &Pattern, ledger: &Ledger, kind: usize) -> bool {
    let kept = pattern.findings.failure.as_ref().and_then(|failure| failure.signature.as_ref());
    kept.zip(ledger.signature(kind)).is_none_or(|(kept, seen)| kept.recognizes(seen, Build::Other))
}

fn signature(ledger: &Ledger, kind: usize) -> Option<String> {
    ledger.kinds[kind]
        .as_ref()
        .map(|trace| trace.signature.as_ref().map_or_else(|| trace.to_string(), ToString::to_string))
}

fn shown(path: &Path) -> PathBuf {
    path.to_string_lossy().into_owned().into()
}

impl Triage {
    /// The bugs from `first_new` on were found by this run.
    pub(crate) fn of(
        ledger: &Ledger,
        patterns: &Patterns,
        findings: &Findings,
        out_dir: &Path,
        first_new: usize,
    ) -> Self {
        let (mut all, mut members) = (Self::default(), vec![Vec::new(); ledger.bugs.len()]);
        let (mut crashes, mut open_kinds): (IndexMap<usize, Crash>, Vec<usize>) = Default::default();
        for record in ledger.records.values() {
            let paths = record.paths.iter().map(PathBuf::from);
            match &record.standing {
                Standing::Passing => all.passing.extend(paths),
                Standing::Invalid => all.invalid.extend(paths),
                Standing::Failing { kind, owner } => {
                    let new = || Crash { signature: signature(ledger, *kind), members: Vec::new(), smallest: None };
                    crashes.entry(*kind).or_insert_with(new).members.extend(paths.clone());
                    match owner {
                        Some(Owner::Known(name)) => all.known.entry(name.clone()).or_default().extend(paths),
                        Some(Owner::Bug(bug)) => members[*bug].extend(paths),
                        None => {
                            all.pending.extend(paths);
                            open_kinds.extend((!open_kinds.contains(kind)).then_some(*kind));
                        }
                    }
                }
                other => all
                    .skipped
                    .extend(record.paths.iter().filter_map(|path| Some((path.clone(), other.why_skipped()?)))),
            }
        }
        let mut is_sorted = true;
        for (hash, finding) in &findings.all {
            match ledger.records.get(hash).map(|record| &record.standing) {
                Some(Standing::Failing { kind, .. }) => {
                    _ = crashes[kind].smallest.get_or_insert_with(|| shown(&finding.paths[0]))
                }
                Some(_) => {}
                None => {
                    all.pending.extend(finding.paths.iter().map(|path| shown(path)));
                    is_sorted = false;
                }
            }
        }
        all.signatures = crashes.into_values().collect();
        all.skipped.extend(
            findings.unreadable.iter().map(|error| (error.path.to_string_lossy().into_owned(), error.message.clone())),
        );
        for ((index, record), members) in ledger.bugs.iter().enumerate().zip(members) {
            let pattern = &patterns[&Owner::Bug(index)];
            let is_it = |(owner, known): (&Owner, &Pattern)| {
                matches!(owner, Owner::Known(_))
                    && may_own(known, ledger, record.kind)
                    && known.matches(&pattern.reduced_input())
            };
            if record.is_stale {
                let may_return = !is_sorted
                    || !record.has_been_tried
                    || open_kinds.iter().any(|&kind| ledger.may_have(record, kind));
                all.gone.extend((!may_return).then(|| record.name.clone()));
            } else if !members.is_empty() || !patterns.iter().any(is_it) {
                all.bugs.push(Bug {
                    name: record.name.clone(),
                    members,
                    is_reduced: record.stage > Stage::Found,
                    reduced_file: record.reduced_path(out_dir),
                    pattern_file: record.pattern_path(out_dir),
                    pattern: pattern.clone(),
                    signature: signature(ledger, record.kind),
                    is_new: index >= first_new,
                });
            }
        }
        all.bugs.sort_by_key(|bug| std::cmp::Reverse(bug.members.len()));
        let looks = |bug: &Bug| {
            [bug.signature.as_deref().unwrap_or_default().as_bytes(), &bug.pattern.reduced_input()].concat()
        };
        Self { bugs: most_distinct_first(std::mem::take(&mut all.bugs), looks), ..all }
    }
}
