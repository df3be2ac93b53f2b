//! Tells one build of the subject from another, so that a journal is not replayed after a rebuild.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use ddset_io::files::{self, folder_of};
use indexmap::IndexSet;
use walkdir::WalkDir;

use crate::candidate::Candidate;
use crate::disk::Source;
use crate::naming::find_program;

/// A larger file is known by its size and its time, so that a job starts at once.
const MAX_HASHED_BYTES: u64 = 32 << 20;
/// A wrapper is short. Nearly every word of a long script is no program's name.
const MAX_SCRIPT_BYTES: usize = 64 << 10;
/// The test's own scripts are read, and the wrappers that they name. Beyond those lie scores of the system's tools.
const SCRIPT_DEPTH: usize = 2;

fn is_program(file: &Metadata) -> bool {
    file.is_file() && file.mode() & 0o111 != 0
}

/// The programs that the words of a script in `folder` may stand for.
fn programs_in(script: &[u8], folder: &Path) -> Vec<PathBuf> {
    let is_in_path = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"/._+-".contains(byte);
    let mut found = Vec::new();
    for word in script.split(|byte| !is_in_path(byte)).filter(|word| !word.is_empty()).collect::<IndexSet<_>>() {
        let path = Path::new(OsStr::from_bytes(word));
        // In `$HERE/tool` and `$(dirname "$0")/tool`, the first part is likely to be the script's folder.
        let rest: PathBuf = path.iter().skip(1).collect();
        found.extend([folder.join(path), folder.join(rest)]);
        found.extend(find_program(path.as_os_str()));
    }
    found.retain(|path| fs::metadata(path).is_ok_and(|file| is_program(&file)));
    found
}

fn add_size_and_time(hasher: &mut blake3::Hasher, file: &Metadata) {
    hasher.update(&file.size().to_le_bytes()).update(&file.mtime().to_le_bytes());
    hasher.update(&file.mtime_nsec().to_le_bytes());
}

/// A hash of the files that are `named` by a test's `words`, of the programs that its scripts name, and of those that
/// are lent to `original`.
pub(crate) fn hash(words: &[OsString], named: Vec<PathBuf>, original: &Candidate) -> String {
    // A word may be a script itself, as after `sh -c`.
    let inline = words.iter().flat_map(|word| programs_in(word.as_bytes(), ".".as_ref()));
    let real = |path: PathBuf| fs::canonicalize(path).ok();
    let mut parts: IndexSet<PathBuf> = named.into_iter().chain(inline).filter_map(real).collect();
    let mut visited = 0;
    for _ in 0..SCRIPT_DEPTH {
        let scripts: Vec<PathBuf> = parts.iter().skip(visited).filter(|path| path.is_file()).cloned().collect();
        visited = parts.len();
        for path in scripts {
            let text = files::read(&path, MAX_SCRIPT_BYTES).unwrap_or_default();
            if !text.contains(&0) {
                parts.extend(programs_in(&text, folder_of(&path)).into_iter().filter_map(real));
            }
        }
    }
    let mut hasher = blake3::Hasher::new();
    for path in parts {
        match fs::metadata(&path) {
            Ok(file) if file.size() > MAX_HASHED_BYTES => add_size_and_time(&mut hasher, &file),
            Ok(file) if file.is_file() => _ = File::open(path).and_then(|file| hasher.update_reader(file).map(drop)),
            _ => {}
        }
    }
    for loan in original.entries().iter().filter_map(Source::of_loan) {
        let lent = WalkDir::new(loan.path()).sort_by_file_name().into_iter().flatten();
        for program in lent.filter_map(|entry| entry.metadata().ok()).filter(is_program) {
            add_size_and_time(&mut hasher, &program);
        }
    }
    hasher.finalize().to_hex()[..32].to_owned()
}
