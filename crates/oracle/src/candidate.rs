//! What a test is run on, and what it answers.

use std::path::PathBuf;
use std::sync::Arc;

/// A test's answer for one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The failure is there.
    Fail,
    /// The failure is gone.
    Pass,
    /// The input was rejected before it could show the failure.
    Invalid,
    /// The test ran out of time. That counts as not failing, and never as a fix.
    Timeout,
}

impl Verdict {
    /// The verdict as the persistent protocol and the journal spell it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fail => "fail",
            Self::Pass => "pass",
            Self::Invalid => "invalid",
            Self::Timeout => "timeout",
        }
    }
}

/// A file, a folder or a link of a candidate.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Relative, and without `..`.
    pub path: PathBuf,
    /// The Unix mode, with the type's bits.
    pub mode: u32,
    /// The content of a file, or the target of a link.
    pub bytes: Arc<[u8]>,
}

impl Entry {
    /// A file that all can read.
    pub fn file(path: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { path: path.into(), mode: 0o100_644, bytes: bytes.into() }
    }
}

/// The hash that identifies a candidate.
pub(crate) type Key = [u8; 16];

/// An input to test: a list of files, usually one.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub(crate) entries: Arc<[Entry]>,
    pub(crate) key: Key,
}

impl Candidate {
    /// A candidate of these entries.
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for entry in &entries {
            hasher.update(&entry.mode.to_le_bytes());
            for field in [entry.path.as_os_str().as_encoded_bytes(), &entry.bytes] {
                hasher.update(&(field.len() as u64).to_le_bytes()).update(field);
            }
        }
        let mut key = Key::default();
        hasher.finalize_xof().fill(&mut key);
        Self { entries: entries.into(), key }
    }

    /// The bytes of the first file.
    pub fn bytes(&self) -> &[u8] {
        self.entries.first().map_or(&[], |entry| &entry.bytes)
    }
}
