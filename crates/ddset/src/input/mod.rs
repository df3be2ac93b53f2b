//! What is reduced: a file or a folder.

pub(crate) mod folders;
pub(crate) mod languages;

use std::path::{Path, PathBuf};

use ddset_grammar::MAX_INPUT_BYTES;
use ddset_io::files::{self, FileError};
use ddset_oracle::{Candidate, Entry};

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

impl Input {
    /// Bytes that a test finds in a file called `name`.
    pub fn new(name: impl AsRef<Path>, bytes: &[u8]) -> Self {
        let content = Candidate::new(vec![Entry::file(name_of(name.as_ref()), bytes)]);
        Self { path: name.as_ref().to_owned(), is_on_disk: false, content }
    }

    /// Reads a file or a folder, which is never written.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut path: PathBuf = path.as_ref().components().collect();
        if path.file_name().is_none() {
            path = path.canonicalize().map_err(FileError::while_trying("read", &path))?;
        }
        let entries = match path.is_dir() {
            true => folders::read(&path, name_of(&path))?,
            false => vec![Entry::file(name_of(&path), files::read(&path, MAX_INPUT_BYTES)?)],
        };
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
        let files = self.content.entries().iter().filter(|entry| self.is_folder() && entry.is_file());
        files.map(|file| (file.path.strip_prefix(self.name()).unwrap_or(&file.path), &file.bytes[..]))
    }

    /// The name under which a test finds it.
    pub(crate) fn name(&self) -> &Path {
        name_of(&self.path)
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
