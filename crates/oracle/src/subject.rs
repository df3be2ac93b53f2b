//! Notices when the test or the program under test changes in the middle of a job.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::candidate::Candidate;
use crate::error::Stop;
use crate::naming;
use crate::rebuilds;
use crate::test::Test;

/// Up to this size, a file that was only touched is told from one that was changed.
const MAX_HASHED_BYTES: u64 = 1 << 20;

/// Differs, at the cost of one system call, after a file was written or replaced.
pub(crate) type Stamp = Option<[i64; 5]>;

pub(crate) fn stamp(path: &Path) -> Stamp {
    let file = fs::metadata(path).ok()?;
    Some([file.ino() as i64, file.size() as i64, file.mtime(), file.ctime(), file.ctime_nsec()])
}

fn hash(path: &Path) -> Option<blake3::Hash> {
    fs::metadata(path).ok().filter(|file| file.size() <= MAX_HASHED_BYTES)?;
    Some(blake3::hash(&fs::read(path).ok()?))
}

#[derive(Default)]
pub(crate) struct Subject {
    words: Vec<OsString>,
    files: Vec<(PathBuf, Stamp, Option<blake3::Hash>)>,
}

impl Subject {
    pub(crate) fn new(test: &Test) -> Self {
        let files = test.unchanging_files().into_iter().map(|path| (path.clone(), stamp(&path), hash(&path))).collect();
        Self { words: test.program.own_words().to_vec(), files }
    }

    /// A hash that differs after a rebuild. A closure has none.
    pub(crate) fn build(&self, original: &Candidate) -> Option<String> {
        let named = naming::files(&self.words);
        (!self.words.is_empty()).then(|| rebuilds::hash(&self.words, named, original))
    }

    pub(crate) fn check(&mut self) -> Result<(), Stop> {
        for (path, known, content) in &mut self.files {
            let now = stamp(path);
            if now != *known && (content.is_none() || hash(path) != *content) {
                let what = if now.is_some() { "changed" } else { "gone" };
                let why = "so its verdicts before and after could not be mixed";
                return Err(Stop::Broken(format!("{} has {what} in the middle of the job, {why}", path.display())));
            }
            *known = now;
        }
        Ok(())
    }
}
