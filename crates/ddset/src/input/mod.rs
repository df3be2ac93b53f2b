//! What is reduced: a file or a folder.

pub(crate) mod companions;
pub(crate) mod corpus;
pub(crate) mod folders;
mod ignoring;
pub(crate) mod languages;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ddset_grammar::MAX_INPUT_BYTES;
use ddset_io::files::{self, FileError};
use ddset_oracle::{Candidate, Entry, MAX_HELD_BYTES, Source};

use self::ignoring::Ignoring;
use crate::error::Error;

/// The bytes of a file with its name, or a folder with all that it holds. Clones share the content.
#[derive(Clone, Debug)]
pub struct Input {
    path: PathBuf,
    is_on_disk: bool,
    /// A file may be followed by its companions.
    pub(crate) content: Candidate,
}

fn name_of(path: &Path) -> &Path {
    Path::new(path.file_name().unwrap_or("input".as_ref()))
}

/// How the compressed files start that a reduction cannot open, and the program that unpacks each.
const COMPRESSIONS: [(&[u8], &str); 4] =
    [(b"\x28\xb5\x2f\xfd", "zstd"), (b"\xfd7zXZ\0", "xz"), (b"BZh91AY&SY", "bzip2"), (b"PK\x03\x04", "zip")];

fn read_file(path: &Path) -> Result<Entry, FileError> {
    let bytes = files::read(path, MAX_INPUT_BYTES)?;
    let metadata = path.metadata().map_err(FileError::while_trying("read", path))?;
    let is_program = metadata.is_file() && metadata.permissions().mode() & 0o100 != 0;
    let entry = if is_program { Entry::program(name_of(path), bytes) } else { Entry::file(name_of(path), bytes) };
    Ok(Entry { modified: metadata.modified().ok().filter(|time| *time >= std::time::UNIX_EPOCH), ..entry })
}

fn read_folder(path: &Path, globs: &[String]) -> Result<Vec<Entry>, Error> {
    let mut ignoring = Ignoring::new(&path.canonicalize().map_err(FileError::while_trying("read", path))?, globs)?;
    let source = Source::whole(path, name_of(path));
    let entries = source.read(MAX_HELD_BYTES, &mut |path, is_folder| ignoring.covers(path, is_folder))?;
    let cure = "name what need not be reduced with --exclude GLOB, and the test still finds it";
    let entries = entries.ok_or_else(|| source.too_large(cure))?;
    if let Some(large) = entries.iter().find(|entry| entry.bytes.len() > MAX_INPUT_BYTES) {
        let file = files::folder_of(path).join(&large.path);
        let why = format!("{} is larger than the limit of {} MiB; {cure}", file.display(), MAX_INPUT_BYTES >> 20);
        return Err(FileError::new(&file, why).into());
    }
    Ok(entries)
}

impl Input {
    /// Bytes that a test finds in a file called `name`.
    pub fn new(name: impl AsRef<Path>, bytes: &[u8]) -> Self {
        let content = Candidate::new(vec![Entry::file(name_of(name.as_ref()), bytes)]);
        Self { path: name.as_ref().to_owned(), is_on_disk: false, content }
    }

    /// Reads a file or a folder, which is never written.
    ///
    /// What a `.gitignore` or a `CACHEDIR.TAG` covers in a folder is not reduced, and does not count in its size or
    /// among its files. A test finds it all the same.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_excluding(path, &[])
    }

    /// As [`Self::read`], with further lines of a `.gitignore`, which win over the folder's own.
    pub fn read_excluding(path: impl AsRef<Path>, globs: &[String]) -> Result<Self, Error> {
        let mut path: PathBuf = path.as_ref().components().collect();
        if path.file_name().is_none() {
            path = path.canonicalize().map_err(FileError::while_trying("read", &path))?;
        }
        let entries = if path.is_dir() { read_folder(&path, globs)? } else { vec![read_file(&path)?] };
        Ok(Self { path, is_on_disk: true, content: Candidate::new(entries) })
    }

    /// Its name, or the path that it or its original was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        self.content.is_folder()
    }

    /// The bytes of a file. A folder has none of its own.
    pub fn bytes(&self) -> &[u8] {
        self.content.bytes()
    }

    /// The number of bytes, in all its files if it is a folder.
    pub fn size(&self) -> usize {
        self.content.size()
    }

    /// The files of a folder, each with its path inside that. A file has none.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        let files = self.content.own_entries().filter(|entry| self.is_folder() && entry.is_file());
        files.map(|file| (file.path.strip_prefix(self.name()).unwrap_or(&file.path), &file.bytes[..]))
    }

    /// The paths inside a folder of what is not reduced.
    pub(crate) fn loans(&self) -> Vec<&Path> {
        let loans = self.content.own_entries().filter(|entry| entry.is_loan());
        loans.map(|loan| loan.path.strip_prefix(self.name()).unwrap_or(&loan.path)).collect()
    }

    /// The format of a compressed file.
    pub(crate) fn compression(&self) -> Option<&'static str> {
        COMPRESSIONS.into_iter().find(|(start, _)| self.bytes().starts_with(start)).map(|(_, name)| name)
    }

    /// The name under which a test finds it.
    pub(crate) fn name(&self) -> &Path {
        name_of(&self.path)
    }

    /// The path by which a test finds what lies at `place` beside the input. It runs inside a folder.
    pub(crate) fn beside(&self, place: &Path) -> PathBuf {
        Path::new(if self.is_folder() { ".." } else { "." }).join(place)
    }

    /// Where the original is, if it is on disk.
    pub(crate) fn source(&self) -> Option<&Path> {
        self.is_on_disk.then_some(&self.path)
    }

    /// The same input with another content.
    pub(crate) fn holding(&self, content: &Candidate) -> Self {
        Self { path: self.path.clone(), is_on_disk: self.is_on_disk, content: content.clone() }
    }

    /// As if it had been read from `path`, so that a command which names that gets the candidate.
    pub(crate) fn standing_for(self, path: PathBuf) -> Self {
        Self { path, is_on_disk: true, ..self }
    }
}
