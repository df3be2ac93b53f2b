//! Finds the findings in files and folders, as fuzzers leave them.

use std::path::{Path, PathBuf};

use ddset_grammar::MAX_INPUT_BYTES;
use ddset_grammars::definition_for_file;
use ddset_io::files::{self, FileError};
use ddset_oracle::{Candidate, Entry};
use indexmap::{IndexMap, IndexSet};
use walkdir::{DirEntry, WalkDir};

use crate::language::Language;

/// AFL++ writes this file into the folder of each of its instances.
const AFL_STATISTICS: &str = "fuzzer_stats";
/// Of that folder, only these hold findings. A resumed run renames them, with a dot and the date after the name.
const AFL_FINDINGS: [&str; 2] = ["crashes", "hangs"];
/// AFL++ puts it beside its findings, whose names start with [`AFL_PREFIX`].
const AFL_NOTE: &str = "README.txt";
const AFL_PREFIX: &str = "id";
/// What honggfuzz writes beside its findings: its report, and the logs of sanitizers.
const HONGGFUZZ_FILES: [&str; 2] = ["HONGGFUZZ.REPORT.TXT", "HF.sanitizer.log"];
/// What follows a dot in the name that a fuzzer has given is no extension if it is longer.
const MAX_EXTENSION_BYTES: usize = 10;

/// One content under one name, and the files that have it. The content itself is read again when it is needed.
pub(crate) struct Finding {
    pub(crate) paths: IndexSet<PathBuf>,
    pub(crate) size: usize,
    /// The name under which the test finds it.
    pub(crate) name: PathBuf,
}

/// A finding, or what is left of one.
#[derive(Clone)]
pub(crate) struct Text {
    pub(crate) name: PathBuf,
    pub(crate) bytes: Vec<u8>,
}

impl Text {
    pub(crate) fn with(&self, bytes: Vec<u8>) -> Self {
        Self { name: self.name.clone(), bytes }
    }
}

#[derive(Default)]
pub(crate) struct Findings {
    /// By a hash of the content and the name, the smallest first.
    pub(crate) all: IndexMap<String, Finding>,
    pub(crate) unreadable: Vec<FileError>,
}

fn hash(name: &Path, bytes: &[u8]) -> String {
    Candidate::new(vec![Entry::file(name, bytes)]).id()
}

fn own_extension(path: &Path) -> Option<&str> {
    let is_plain = |own: &&str| {
        own.len() <= MAX_EXTENSION_BYTES && own.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'+')
    };
    path.extension()?.to_str().filter(is_plain).filter(|own| !own.bytes().all(|byte| byte.is_ascii_digit()))
}

/// For each extension, the name under which the test finds such files. Those without one take the commonest, and a given
/// language's own replaces one that tells no language.
fn names(paths: &[PathBuf], language: Option<&Language>) -> IndexMap<Option<String>, PathBuf> {
    let mut counts: IndexMap<Option<&str>, usize> = IndexMap::new();
    for path in paths {
        *counts.entry(own_extension(path)).or_default() += 1;
    }
    let commonest = counts.iter().rev().max_by_key(|(_, count)| **count).and_then(|(extension, _)| *extension);
    let given = language.map_or(&[][..], Language::extensions);
    let name = |extension: Option<&str>| {
        let own = Path::new("input").with_extension(extension.or(commonest).unwrap_or_default());
        let is_telling = given.iter().any(|one| own.extension() == Some(one.as_ref()))
            || definition_for_file(&own).is_ok_and(|usual| !usual.is_generic());
        given.first().filter(|_| !is_telling).map_or(own.clone(), |first| own.with_extension(first))
    };
    counts.into_keys().map(|extension| (extension.map(str::to_owned), name(extension))).collect()
}

/// Whether something in a folder is the fuzzer's own, or hidden.
fn is_clutter(entry: &DirEntry) -> bool {
    let (name, folder) = (entry.file_name().to_string_lossy(), files::folder_of(entry.path()));
    let has_afl_findings = || {
        std::fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .any(|other| other.file_name().to_string_lossy().starts_with(AFL_PREFIX))
    };
    name.starts_with('.')
        || name == AFL_NOTE && has_afl_findings()
        || HONGGFUZZ_FILES.iter().any(|own| name.starts_with(own))
        || !AFL_FINDINGS.contains(&name.split('.').next().unwrap_or_default()) && folder.join(AFL_STATISTICS).exists()
}

impl Findings {
    /// Nothing in `out_dir` is a finding.
    pub(crate) fn gather(
        paths: &[impl AsRef<Path>],
        out_dir: &Path,
        language: Option<&Language>,
    ) -> Result<Self, FileError> {
        let (mut findings, mut found) = (Self::default(), Vec::new());
        for path in paths.iter().map(AsRef::as_ref) {
            let place = path.canonicalize().map_err(FileError::while_trying("read", path))?;
            if out_dir.canonicalize().is_ok_and(|out_dir| place.starts_with(out_dir)) {
                return Err(FileError::new(
                    out_dir,
                    format!("cannot write to {}: it holds findings", out_dir.display()),
                ));
            }
            let is_wanted = |entry: &DirEntry| {
                entry.depth() == 0 || !is_clutter(entry) && !files::is_same_file(entry.path(), out_dir)
            };
            for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted) {
                match entry {
                    Ok(entry) if entry.file_type().is_dir() => {}
                    Ok(entry) if entry.file_type().is_file() => found.push(entry.into_path()),
                    Ok(entry) => findings
                        .unreadable
                        .push(FileError::new(entry.path(), format!("{} is no regular file", entry.path().display()))),
                    Err(error) => {
                        findings.unreadable.push(FileError::new(error.path().unwrap_or(path), error.to_string()))
                    }
                }
            }
        }
        let names = names(&found, language);
        for path in found {
            findings.add(&names[&own_extension(&path).map(str::to_owned)], path);
        }
        findings.all.sort_by_key(|_, finding| finding.size);
        Ok(findings)
    }

    fn add(&mut self, name: &Path, path: PathBuf) {
        match files::read(&path, MAX_INPUT_BYTES) {
            Ok(bytes) => {
                let new = || Finding { paths: IndexSet::new(), size: bytes.len(), name: name.to_owned() };
                self.all.entry(hash(name, &bytes)).or_insert_with(new).paths.insert(path);
            }
            Err(error) => self.unreadable.push(error),
        }
    }

    /// The finding with this hash, unless its files have changed or gone.
    pub(crate) fn read(&self, wanted: &str) -> Option<Text> {
        let Finding { paths, name, .. } = self.all.get(wanted)?;
        let mut contents = paths.iter().filter_map(|path| files::read(path, MAX_INPUT_BYTES).ok());
        contents.find(|bytes| hash(name, bytes) == wanted).map(|bytes| Text { name: name.clone(), bytes })
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.all.values().flat_map(|finding| &finding.paths).map(PathBuf::as_path)
    }
}
