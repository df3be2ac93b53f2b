//! What is known of each finding. It is kept in the output folder, so that a later run starts from there.

use std::path::{Path, PathBuf};

use ddset_io::files::{self, FileError};
use ddset_io::keeper::Keeper;
use ddset_oracle::{Build, Signature, Trace};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::findings::Findings;

const FORMAT: u32 = 2;
const FILE: &str = "ledger.json";
/// That is over a million findings.
const MAX_BYTES: usize = 256 << 20;

/// Whose a failing finding is.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Owner {
    /// An index into [`Ledger::bugs`].
    Bug(usize),
    /// The name of a pattern that was given.
    Known(String),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Standing {
    Passing,
    Invalid,
    Skipped(String),
    /// After so many seconds.
    TimedOut(f64),
    /// `kind` is an index into [`Ledger::kinds`]. Without an owner, it is pending.
    Failing {
        kind: usize,
        owner: Option<Owner>,
    },
}

/// How far the work on a bug has come.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Stage {
    /// Its input is a finding as it was given.
    Found,
    Reduced,
    #[default]
    Generalized,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) paths: Vec<String>,
    pub(crate) standing: Standing,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BugRecord {
    /// Also that of its folder.
    pub(crate) name: String,
    pub(crate) kind: usize,
    /// The name of the file with its reduced input.
    pub(crate) reduced: String,
    #[serde(default)]
    pub(crate) stage: Stage,
    /// It has not been seen since the subject or the test changed.
    #[serde(default)]
    pub(crate) is_stale: bool,
    /// Its reduced input has been run since then.
    #[serde(default)]
    pub(crate) has_been_tried: bool,
    /// Its pattern has matched a finding that has another cause, and speaks only for reduced texts.
    #[serde(default)]
    pub(crate) is_loose: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    format: u32,
    /// A hash of the test and the build that gave the verdicts.
    #[serde(default)]
    subject: Option<String>,
    /// For each known pattern of the last run, a hash of its text.
    #[serde(default)]
    pub(crate) known: IndexMap<String, String>,
    /// The ways in which findings crash. A test that only says "fails" has one, with no trace.
    pub(crate) kinds: Vec<Option<Trace>>,
    pub(crate) bugs: Vec<BugRecord>,
    /// By the hash of the content and its name.
    pub(crate) records: IndexMap<String, Record>,
}

fn is_same_crash(one: Option<&Trace>, other: Option<&Trace>, build: Build) -> bool {
    let (Some(one), Some(other)) = (one, other) else { return one == other };
    let both = one.signature.as_ref().zip(other.signature.as_ref());
    (one.status, one.finding) == (other.status, other.finding)
        && both.map_or(one.signature == other.signature, |(one, other)| one.recognizes(other, build))
}

impl Standing {
    pub(crate) fn why_skipped(&self) -> Option<String> {
        match self {
            Self::Skipped(why) => Some(why.clone()),
            Self::TimedOut(seconds) => {
                Some(format!("it timed out after {seconds} s; a larger --timeout tries it again"))
            }
            _ => None,
        }
    }
}

impl BugRecord {
    pub(crate) fn reduced_path(&self, out_dir: &Path) -> PathBuf {
        out_dir.join(&self.name).join(&self.reduced)
    }

    pub(crate) fn pattern_path(&self, out_dir: &Path) -> PathBuf {
        out_dir.join(&self.name).join("pattern.yaml")
    }
}

impl Ledger {
    pub(crate) fn path(out_dir: &Path) -> PathBuf {
        out_dir.join(FILE)
    }

    /// The ledger of a folder, which is empty if there is none.
    pub(crate) fn open(out_dir: &Path) -> Result<Self, FileError> {
        let path = Self::path(out_dir);
        if !path.exists() {
            return Ok(Self { format: FORMAT, ..Self::default() });
        }
        let refusal = |why: String| {
            FileError::new(&path, format!("{} {why}; give another --out-dir to start again", path.display()))
        };
        Self::read(&files::read(&path, MAX_BYTES)?).map_err(refusal)
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, String> {
        let damage = |error: serde_json::Error| format!("is damaged: {error}");
        let text = ddset_grammar::to_text(bytes);
        let value: serde_json::Value = serde_json::from_str(&text).map_err(damage)?;
        if let Some(format) = value["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(format!("has format {format}, which only a later ddset reads"));
        }
        let ledger: Self = serde_json::from_str(&text).map_err(damage)?;
        let is_name = |name: &String| Path::new(name).file_name().is_some_and(|own| own == name.as_str());
        let is_sound = |record: &Record| match &record.standing {
            Standing::Failing { kind, owner } => {
                *kind < ledger.kinds.len() && !matches!(owner, Some(Owner::Bug(bug)) if *bug >= ledger.bugs.len())
            }
            _ => true,
        };
        let has_sound_bugs =
            ledger.bugs.iter().all(|bug| is_name(&bug.name) && is_name(&bug.reduced) && bug.kind < ledger.kinds.len());
        (has_sound_bugs && ledger.records.values().all(is_sound))
            .then_some(ledger)
            .ok_or("is damaged: its parts do not fit".to_owned())
    }

    pub(crate) fn save(&self, keeper: &Keeper, out_dir: &Path) -> Result<(), FileError> {
        let path = Self::path(out_dir);
        keeper.write(&path, &serde_json::to_vec(self).map_err(FileError::while_trying("write", &path))?)
    }

    /// Gives each path to the content that it has now. Paths that were not looked at stay.
    pub(crate) fn follow(&mut self, findings: &Findings) {
        let present: FxHashSet<_> = findings.paths().map(Path::to_string_lossy).collect();
        for (hash, record) in &mut self.records {
            record.paths.retain(|path| !present.contains(path.as_str()));
            let paths = findings.all.get(hash).into_iter().flat_map(|finding| &finding.paths);
            record.paths.extend(paths.map(|path| path.to_string_lossy().into_owned()));
        }
        self.records.retain(|_, record| !record.paths.is_empty());
    }

    /// Takes note of the subject. If that is another one, or the ledger does not say, no verdict holds any longer.
    /// Returns whether any has gone.
    pub(crate) fn meet(&mut self, subject: Option<String>) -> bool {
        let is_stale = (self.subject != subject || self.format < FORMAT) && !self.records.is_empty();
        (self.subject, self.format) = (subject, FORMAT);
        if is_stale {
            for record in self.records.values_mut() {
                record.standing =
                    Standing::Skipped("it was run on an earlier build, and has not been given again".to_owned());
            }
            for bug in &mut self.bugs {
                (bug.is_stale, bug.has_been_tried) = (true, false);
            }
        }
        is_stale
    }

    /// Whether findings of this kind may be those of a bug. A new build moves the lines in a signature.
    pub(crate) fn may_have(&self, bug: &BugRecord, kind: usize) -> bool {
        bug.kind == kind
            || bug.is_stale && is_same_crash(self.kinds[bug.kind].as_ref(), self.kinds[kind].as_ref(), Build::Other)
    }

    /// Gives a finding to its owner, which has then been seen on this build.
    pub(crate) fn assign(&mut self, hash: &str, kind: usize, owner: Owner) {
        if let Owner::Bug(bug) = owner {
            (self.bugs[bug].kind, self.bugs[bug].is_stale) = (kind, false);
        }
        self.set(hash, Standing::Failing { kind, owner: Some(owner) });
    }

    /// Makes the findings of the owners for which `is_void` holds pending again.
    pub(crate) fn release(&mut self, is_void: impl Fn(&Owner) -> bool) {
        for record in self.records.values_mut() {
            if let Standing::Failing { owner, .. } = &mut record.standing {
                owner.take_if(|owner| is_void(owner));
            }
        }
    }

    /// The index of a way to fail, which is added if it is new.
    pub(crate) fn kind_of(&mut self, trace: Option<&Trace>) -> usize {
        let is_it = |known: &Option<Trace>| is_same_crash(known.as_ref(), trace, Build::Same);
        self.kinds.iter().position(is_it).unwrap_or_else(|| {
            self.kinds.push(trace.cloned());
            self.kinds.len() - 1
        })
    }

    pub(crate) fn signature(&self, kind: usize) -> Option<&Signature> {
        self.kinds[kind].as_ref()?.signature.as_ref()
    }

    pub(crate) fn has_members(&self, bug: usize) -> bool {
        let is_member = |record: &Record| matches!(record.standing, Standing::Failing { owner: Some(Owner::Bug(own)), .. } if own == bug);
        self.records.values().any(is_member)
    }

    /// The hashes of the findings of one kind that have no owner yet.
    pub(crate) fn pending(&self, wanted: usize) -> Vec<String> {
        let is_pending =
            |record: &Record| matches!(record.standing, Standing::Failing { kind, owner: None } if kind == wanted);
        self.records.iter().filter(|(_, record)| is_pending(record)).map(|(hash, _)| hash.clone()).collect()
    }

    pub(crate) fn set(&mut self, hash: &str, standing: Standing) {
        self.records.get_mut(hash).into_iter().for_each(|record| record.standing = standing.clone());
    }
}
