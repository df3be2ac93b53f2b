//! What a test is run on, and what it answers.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ddset_io::files::FileError;
use serde::{Deserialize, Serialize};

use crate::disk::{MAX_HELD_BYTES, MAX_HELD_ENTRIES, Source};
use crate::entry::Entry;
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

/// The hash that identifies a candidate.
pub(crate) type Key = [u8; 16];

const PLAIN_FILE: u32 = 0o100_644;

/// An input to test: a list of files, usually one.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub(crate) entries: Arc<[Entry]>,
    pub(crate) key: Key,
}

impl Candidate {
    /// A candidate of these entries. The input comes first, and a folder comes before what it holds.
    pub fn new(entries: Vec<Entry>) -> Self {
        /// The hash is several times as fast on large pieces.
        const BUFFER_BYTES: usize = 64 << 10;
        let (mut hasher, mut pending) = (blake3::Hasher::new(), Vec::new());
        for (index, entry) in entries.iter().enumerate() {
            // Journals and patterns know a single file by its name and its bytes alone.
            let mode = if index == 0 && entry.is_file() { PLAIN_FILE } else { entry.mode };
            pending.extend(mode.to_le_bytes());
            for field in [entry.path.as_os_str().as_encoded_bytes(), &entry.bytes] {
                pending.extend((field.len() as u64).to_le_bytes());
                if pending.len() + field.len() < BUFFER_BYTES {
                    pending.extend(field);
                } else {
                    hasher.update(&pending).update(field);
                    pending.clear();
                }
            }
        }
        let mut key = Key::default();
        hasher.update(&pending).finalize_xof().fill(&mut key);
        Self { entries: entries.into(), key }
    }

    /// The same, with other bytes in the entry of this index.
    pub fn with_bytes(&self, index: usize, bytes: &[u8]) -> Self {
        let mut entries = self.entries.to_vec();
        entries[index].set_bytes(bytes);
        Self::new(entries)
    }

    /// The same, with only the entries that `stays` holds for.
    pub fn keeping(&self, stays: impl Fn(&Entry) -> bool) -> Self {
        Self::new(self.entries.iter().filter(|entry| stays(entry)).cloned().collect())
    }

    /// The same, to be run with these words in place of the test's own command.
    pub fn with_command(&self, words: &[OsString]) -> Self {
        let others = self.entries.iter().filter(|entry| !entry.is_command()).cloned();
        Self::new(others.chain([Entry::command(words)]).collect())
    }

    /// Its own command, if it has one.
    pub fn command(&self) -> Option<Vec<OsString>> {
        Some(self.entries.iter().rfind(|entry| entry.is_command())?.parts().map(OsString::from).collect())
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
        self.own_entries().filter(|entry| entry.is_file()).map(|file| file.bytes.len()).sum()
    }

    /// The entries of the input itself, without what lies beside it.
    pub fn own_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().take_while(|entry| self.owns(entry))
    }

    /// Whether an entry is the input, or lies in it.
    pub fn owns(&self, entry: &Entry) -> bool {
        let (input, path) = (self.entries[0].path.as_os_str(), entry.path.as_os_str());
        matches!(path.as_encoded_bytes().strip_prefix(input.as_encoded_bytes()), Some([] | [b'/', ..]))
    }

    /// The same with another name for an input that is a file.
    pub fn renamed(&self, name: &Path) -> Self {
        let mut entries = self.entries.to_vec();
        entries[0].path = name.into();
        Self::new(entries)
    }

    /// The same with the content of each loan in its place, unless that is too much to hold.
    pub fn with_loans_read(&self) -> Result<Option<Self>, FileError> {
        let bytes_of = |entries: &[Entry]| entries.iter().map(|entry| entry.bytes.len()).sum::<usize>();
        let (mut entries, mut room) = (Vec::new(), MAX_HELD_BYTES.saturating_sub(bytes_of(&self.entries)));
        for entry in self.entries.iter() {
            let Some(source) = Source::of_loan(entry) else {
                entries.push(entry.clone());
                continue;
            };
            let Some(lent) = source.read(room, &mut |_, _| false)? else { return Ok(None) };
            room = room.saturating_sub(bytes_of(&lent));
            entries.extend(lent);
        }
        Ok((entries.len() <= MAX_HELD_ENTRIES).then(|| Self::new(entries)))
    }

    /// The same with a link to the original in place of each loan.
    pub fn with_loans_linked(&self) -> Self {
        let link = |entry: &Entry| Some(Entry::link(&entry.path, &Source::of_loan(entry)?.path()));
        Self::new(self.entries.iter().map(|entry| link(entry).unwrap_or_else(|| entry.clone())).collect())
    }

    /// Whether the input is a folder.
    pub fn is_folder(&self) -> bool {
        self.entries.first().is_some_and(Entry::is_folder)
    }

    /// Whether a test finds nothing but one file.
    pub(crate) fn is_single_file(&self) -> bool {
        !self.is_folder() && self.entries.iter().skip(1).all(Entry::is_command)
    }

    /// The path of the input, once the entries are in `folder`.
    pub(crate) fn path_in(&self, folder: &Path) -> PathBuf {
        self.entries.first().map_or_else(|| folder.to_owned(), |input| folder.join(&input.path))
    }

    /// Creates the entries other than loans in an empty folder, and returns the path of the input.
    pub fn write_into(&self, folder: &Path) -> Result<PathBuf, Stop> {
        let failure = |path: &Path, error: io::Error| Stop::Broken(format!("cannot write {}: {error}", path.display()));
        for entry in self.entries.iter().filter(|entry| !entry.is_loan() && !entry.is_command()) {
            let path = folder.join(&entry.path);
            entry.create(&path).map_err(|error| failure(&path, error))?;
        }
        // A folder may be read-only, so it gets its mode once it is full.
        for entry in self.entries.iter().rev().filter(|entry| entry.is_folder()) {
            let path = folder.join(&entry.path);
            fs::File::open(&path).and_then(|folder| entry.finish(&folder)).map_err(|error| failure(&path, error))?;
        }
        Ok(self.path_in(folder))
    }

    /// The name and the text of the input. The text of a folder is that of all its files.
    pub(crate) fn name_and_text(&self) -> (Cow<'_, str>, Cow<'_, [u8]>) {
        let name = self.entries.first().map(|entry| entry.path.to_string_lossy()).unwrap_or_default();
        let texts = self.own_entries().filter(|entry| entry.is_file()).map(|entry| &entry.bytes);
        (name, if self.is_folder() { bstr::join("\n", texts).into() } else { self.bytes().into() })
    }

    /// The bytes of the first file.
    pub fn bytes(&self) -> &[u8] {
        self.entries.first().map_or(&[], |entry| &entry.bytes)
    }
}
