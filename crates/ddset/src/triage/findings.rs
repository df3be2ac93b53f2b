//! Finds the findings in files and folders, as fuzzers leave them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use ddset_grammar::MAX_INPUT_BYTES;
use ddset_io::files::{self, FileError};
use ddset_oracle::{Candidate, Entry};
use indexmap::IndexMap;
use walkdir::{DirEntry, WalkDir};

/// AFL++ writes this file into the folder of each of its instances.
const AFL_STATISTICS: &str = "fuzzer_stats";
/// Of that folder, only these hold findings.
const AFL_FINDINGS: [&str; 2] = ["crashes", "hangs"];
/// AFL++ puts it beside its findings, whose names start with [`AFL_PREFIX`].
const AFL_NOTE: &str = "README.txt";
const AFL_PREFIX: &str = "id";

/// One content, and the files that have it. The content itself is read again when it is needed.
pub(crate) struct Finding {
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) size: usize,
}

#[derive(Default)]
pub(crate) struct Findings {
    /// By the hash of the content, the smallest first.
    pub(crate) all: IndexMap<String, Finding>,
    pub(crate) unreadable: Vec<FileError>,
}

fn hash(bytes: &[u8]) -> String {
    Candidate::new(vec![Entry::file("", bytes)]).id()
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
        || !AFL_FINDINGS.contains(&&*name) && folder.join(AFL_STATISTICS).exists()
}

impl Findings {
    /// Nothing in `out_dir` is a finding.
    pub(crate) fn gather(paths: &[impl AsRef<Path>], out_dir: &Path) -> Result<Self, FileError> {
        let mut findings = Self::default();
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
                    Ok(entry) if entry.file_type().is_file() => findings.add(entry.into_path()),
                    Ok(entry) => findings
                        .unreadable
                        .push(FileError::new(entry.path(), format!("{} is no regular file", entry.path().display()))),
                    Err(error) => {
                        findings.unreadable.push(FileError::new(error.path().unwrap_or(path), error.to_string()))
                    }
                }
            }
        }
        findings.all.sort_by_key(|_, finding| finding.size);
        Ok(findings)
    }

    fn add(&mut self, path: PathBuf) {
        match files::read(&path, MAX_INPUT_BYTES) {
            Ok(bytes) => {
                let finding = self.all.entry(hash(&bytes)).or_insert(Finding { paths: Vec::new(), size: bytes.len() });
                finding.paths.extend((!finding.paths.contains(&path)).then_some(path));
            }
            Err(error) => self.unreadable.push(error),
        }
    }

    /// The content with this hash, unless its files have changed or gone.
    pub(crate) fn read(&self, wanted: &str) -> Option<Vec<u8>> {
        let mut contents =
            self.all.get(wanted)?.paths.iter().filter_map(|path| files::read(path, MAX_INPUT_BYTES).ok());
        contents.find(|bytes| hash(bytes) == wanted)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.all.values().flat_map(|finding| &finding.paths).map(PathBuf::as_path)
    }

    /// The extension that most files have. It is empty if most have none.
    pub(crate) fn extension(&self) -> OsString {
        let mut counts: IndexMap<_, usize> = IndexMap::new();
        self.paths().for_each(|path| *counts.entry(path.extension().unwrap_or_default()).or_default() += 1);
        counts
            .into_iter()
            .rev()
            .max_by_key(|(_, count)| *count)
            .map(|(extension, _)| extension.to_owned())
            .unwrap_or_default()
    }
}
