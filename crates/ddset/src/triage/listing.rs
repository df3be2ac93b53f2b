//! The result of a triage, as the library returns it and as `bugs.json` has it.

use std::path::{Path, PathBuf};

use ddset_io::files::FileError;
use ddset_oracle::Build;
use indexmap::IndexMap;
use serde::Serialize;

use super::ledger::{BugRecord, Ledger, Owner, Standing};
use super::likeness::most_distinct_first;
use crate::pattern::Pattern;

/// Findings, sorted into bugs. Each file is in one list.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Triage {
    /// The bugs that no known pattern describes. Each is the one least like those before it.
    pub bugs: Vec<Bug>,
    /// For each known pattern, by the name of its file, the findings that it has claimed.
    pub known: IndexMap<String, Vec<PathBuf>>,
    /// The files on which the test does not fail.
    pub passing: Vec<PathBuf>,
    /// The files that it calls invalid.
    pub invalid: Vec<PathBuf>,
    /// The files that a run which was stopped early has not come to.
    pub pending: Vec<PathBuf>,
    /// The files that gave no verdict, each with the reason.
    pub skipped: IndexMap<String, String>,
}

/// The findings that fail for one cause.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Bug {
    /// It stays the same in later runs on the same folder.
    pub name: String,
    /// The findings.
    pub members: Vec<PathBuf>,
    /// Those members that were neither reduced nor matched, and are only likelier to be this bug than another.
    pub presumed: Vec<PathBuf>,
    /// The file with the reduced input.
    #[serde(rename = "reduced")]
    pub reduced_file: PathBuf,
    /// The pattern's file.
    #[serde(rename = "pattern")]
    pub pattern_file: PathBuf,
    /// The pattern, which has the reduced input too.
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

impl Triage {
    /// The bugs from `first_new` on were found by this run.
    pub(crate) fn of(
        ledger: &Ledger,
        patterns: &Patterns,
        out_dir: &Path,
        first_new: usize,
        unreadable: &[FileError],
    ) -> Self {
        let bug = |(index, record): (usize, &BugRecord)| {
            Some(Bug {
                name: record.name.clone(),
                members: Vec::new(),
                presumed: Vec::new(),
                reduced_file: record.reduced_path(out_dir),
                pattern_file: record.pattern_path(out_dir),
                pattern: patterns.get(&Owner::Bug(index))?.clone(),
                signature: ledger.kinds[record.kind]
                    .as_ref()
                    .map(|trace| trace.signature.as_ref().map_or_else(|| trace.to_string(), ToString::to_string)),
                is_new: index >= first_new,
            })
        };
        let (mut all, mut bugs): (Self, Vec<Option<Bug>>) =
            (Self::default(), ledger.bugs.iter().enumerate().map(bug).collect());
        for record in ledger.records.values() {
            let paths = record.paths.iter().map(PathBuf::from);
            match &record.standing {
                Standing::Passing => all.passing.extend(paths),
                Standing::Invalid => all.invalid.extend(paths),
                Standing::Skipped(why) => {
                    all.skipped.extend(record.paths.iter().map(|path| (path.clone(), why.clone())))
                }
                Standing::Failing { owner: None, .. } => all.pending.extend(paths),
                Standing::Failing { owner: Some(Owner::Known(name)), .. } => {
                    all.known.entry(name.clone()).or_default().extend(paths)
                }
                Standing::Failing { owner: Some(Owner::Bug(index)), is_presumed, .. } => {
                    let Some(bug) = &mut bugs[*index] else { continue };
                    bug.presumed.extend(paths.clone().filter(|_| *is_presumed));
                    bug.members.extend(paths);
                }
            }
        }
        all.skipped
            .extend(unreadable.iter().map(|error| (error.path.to_string_lossy().into_owned(), error.message.clone())));
        for (bug, record) in bugs.into_iter().zip(&ledger.bugs).filter_map(|(bug, record)| Some((bug?, record))) {
            let is_it = |(owner, known): &(&Owner, &Pattern)| {
                matches!(owner, Owner::Known(_))
                    && may_own(known, ledger, record.kind)
                    && known.matches(&bug.pattern.reduced_input())
            };
            match patterns.iter().find(is_it) {
                Some((Owner::Known(name), _)) => all.known.entry(name.clone()).or_default().extend(bug.members),
                _ => all.bugs.push(bug),
            }
        }
        all.bugs.sort_by_key(|bug| std::cmp::Reverse(bug.members.len()));
        let looks = |bug: &Bug| {
            [bug.signature.as_deref().unwrap_or_default().as_bytes(), &bug.pattern.reduced_input()].concat()
        };
        Self { bugs: most_distinct_first(std::mem::take(&mut all.bugs), looks), ..all }
    }
}
