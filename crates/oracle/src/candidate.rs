//! What a test is run on, and what it answers.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::Stop;

/// A test's answer for one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The failure is there.
    Fail,
    /// The failure is gone.
    Pass,
    /// The input was rejected before it could show the failure.
    Invalid,
    /// The test ran out of time, or gave no answer. That counts as not failing, and never as a fix.
    Timeout,
    /// The subject crashed, but not with the failure that is looked for. That is neither a pass nor a rejection.
    #[serde(rename = "other-crash")]
    OtherCrash,
    /// The test could not do its work: it exited with 126 or 127, or a signal killed the script.
    #[serde(rename = "not-run")]
    NotRun,
}

impl Verdict {
    /// The verdict as the persistent protocol and the journal spell it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fail => "fail",
            Self::Pass => "pass",
            Self::Invalid => "invalid",
            Self::Timeout => "timeout",
            Self::OtherCrash => "other-crash",
            Self::NotRun => "not-run",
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

const TYPE_BITS: u32 = 0o170_000;

impl Entry {
    /// A file that all can read.
    pub fn file(path: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { path: path.into(), mode: 0o100_644, bytes: bytes.into() }
    }

    /// Whether it is a plain file.
    pub fn is_file(&self) -> bool {
        self.mode & TYPE_BITS == 0o100_000
    }

    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        self.mode & TYPE_BITS == 0o040_000
    }

    /// Whether it is a symbolic link.
    pub(crate) fn is_link(&self) -> bool {
        self.mode & TYPE_BITS == 0o120_000
    }

    fn create(&self, path: &Path) -> io::Result<()> {
        if self.is_folder() {
            fs::create_dir(path)
        } else if self.is_link() {
            std::os::unix::fs::symlink(OsStr::from_bytes(&self.bytes), path)
        } else {
            let mut file = fs::OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
            file.write_all(&self.bytes)?;
            file.set_permissions(self.permissions())
        }
    }

    fn permissions(&self) -> fs::Permissions {
        fs::Permissions::from_mode(self.mode & 0o777)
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
    /// A candidate of these entries. The first is the input itself, and a folder comes before what it holds.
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

    /// The same, with other bytes in the entry of this index.
    pub fn with_bytes(&self, index: usize, bytes: &[u8]) -> Self {
        let mut entries = self.entries.to_vec();
        entries[index].bytes = bytes.into();
        Self::new(entries)
    }

    /// Whether both have the same content.
    pub fn is(&self, other: &Self) -> bool {
        self.key == other.key
    }

    /// A short name that follows from its content.
    pub fn id(&self) -> String {
        self.key[..6].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// Its files, folders and links.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The bytes of the input, in all its files if it is a folder. Companions do not count.
    pub fn size(&self) -> usize {
        let files = self.entries.iter().filter(|entry| entry.is_file());
        if self.is_folder() { files.map(|file| file.bytes.len()).sum() } else { self.bytes().len() }
    }

    /// Whether the input is a folder.
    pub fn is_folder(&self) -> bool {
        self.entries.first().is_some_and(Entry::is_folder)
    }

    /// Creates the entries in an empty folder, and returns the path of the input.
    pub fn write_into(&self, folder: &Path) -> Result<PathBuf, Stop> {
        let failure = |path: &Path, error: io::Error| Stop::Broken(format!("cannot write {}: {error}", path.display()));
        for entry in self.entries.iter() {
            let path = folder.join(&entry.path);
            entry.create(&path).map_err(|error| failure(&path, error))?;
        }
        // A folder may be read-only, so it gets its mode once it is full.
        for entry in self.entries.iter().rev().filter(|entry| entry.is_folder()) {
            let path = folder.join(&entry.path);
            fs::set_permissions(&path, entry.permissions()).map_err(|error| failure(&path, error))?;
        }
        Ok(self.entries.first().map_or_else(|| folder.to_owned(), |input| folder.join(&input.path)))
    }

    /// The name and the text of the input. The text of a folder is that of all its files.
    pub(crate) fn name_and_text(&self) -> (Cow<'_, str>, Cow<'_, [u8]>) {
        let name = self.entries.first().map(|entry| entry.path.to_string_lossy()).unwrap_or_default();
        let texts = self.entries.iter().map(|entry| &entry.bytes);
        (name, if self.is_folder() { bstr::join("\n", texts).into() } else { self.bytes().into() })
    }

    /// The bytes of the first file.
    pub fn bytes(&self) -> &[u8] {
        self.entries.first().map_or(&[], |entry| &entry.bytes)
    }
}
