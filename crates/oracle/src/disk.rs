//! Reads the user's files and folders as entries.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ddset_io::files::{self, FileError};
use walkdir::WalkDir;

use crate::entry::Entry;

/// What is held in memory is also hashed for each candidate.
pub const MAX_HELD_BYTES: usize = 256 << 20;
pub(crate) const MAX_HELD_ENTRIES: usize = 100_000;
/// The type and the permissions.
const MODE_BITS: u32 = 0o170_777;

/// An entry whose bytes, if it is a file, are still on disk.
pub(crate) struct Found {
    pub(crate) entry: Entry,
    pub(crate) source: PathBuf,
    size: usize,
}

/// A file or a folder of the user's, and the path that its entry gets.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// Links with full paths that lead into this are made relative, or they would lead a test back to the original.
    pub root: &'a Path,
    /// Its place in `root`, which may be empty.
    pub below: &'a Path,
    /// The path of its entry.
    pub name: &'a Path,
}

fn joined(start: &Path, rest: &Path) -> PathBuf {
    start.iter().chain(rest).collect()
}

impl<'a> Source<'a> {
    /// All of `root`.
    pub fn whole(root: &'a Path, name: &'a Path) -> Self {
        Self { root, below: Path::new(""), name }
    }

    /// What a loan stands for.
    pub fn of_loan(entry: &'a Entry) -> Option<Self> {
        entry.lender().map(|(root, below)| Self { root, below, name: &entry.path })
    }

    /// Where it is.
    pub fn path(self) -> PathBuf {
        joined(self.root, self.below)
    }

    /// Hands each entry to `take`, a folder before what it holds. Links are never followed, and devices, pipes and
    /// sockets are left out.
    pub(crate) fn walk(
        self,
        lends: &mut dyn FnMut(&Path, bool) -> bool,
        take: &mut dyn FnMut(Found) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let root = fs::canonicalize(self.root).map_err(FileError::while_trying("read", self.root))?;
        let top = joined(&root, self.below);
        let mut walk = WalkDir::new(&top).follow_root_links(false).sort_by_file_name().into_iter();
        while let Some(found) = walk.next() {
            let found = found.map_err(FileError::while_trying("read", &self.path()))?;
            let (kind, source) = (found.file_type(), found.path());
            let below = source.strip_prefix(&root).unwrap_or(source);
            let path = joined(self.name, source.strip_prefix(&top).unwrap_or(source));
            let metadata = found.metadata().map_err(FileError::while_trying("read", source))?;
            let entry = if !(kind.is_dir() || kind.is_file() || kind.is_symlink()) {
                continue;
            } else if lends(source, kind.is_dir()) {
                kind.is_dir().then(|| walk.skip_current_dir());
                Entry::loan(path, &root, below)
            } else if kind.is_symlink() {
                let target = fs::read_link(source).map_err(FileError::while_trying("read", source))?;
                Entry::link(path, &self.relative(target, &root, below))
            } else {
                let modified = metadata.modified().ok().filter(|time| *time >= SystemTime::UNIX_EPOCH);
                Entry { path, mode: metadata.mode() & MODE_BITS, bytes: [].into(), modified }
            };
            let size = if entry.is_file() { metadata.len() as usize } else { 0 };
            take(Found { entry, source: found.into_path(), size })?;
        }
        Ok(())
    }

    /// The target of the link at `below`, as a relative path if it leads into the root.
    fn relative(self, target: PathBuf, real_root: &Path, below: &Path) -> PathBuf {
        let typed_root = std::path::absolute(self.root).unwrap_or_else(|_| real_root.to_owned());
        let inside = target.strip_prefix(real_root).or_else(|_| target.strip_prefix(&typed_root));
        let up = below.iter().skip(1).map(|_| "..".as_ref()).chain([".".as_ref()]);
        inside.map_or(target.clone(), |inside| up.chain(inside).collect())
    }

    fn list(
        self,
        max_bytes: usize,
        lends: &mut dyn FnMut(&Path, bool) -> bool,
    ) -> Result<Option<Vec<Found>>, FileError> {
        let (mut all, mut size, mut is_too_large) = (Vec::new(), 0, false);
        let walked = self.walk(lends, &mut |found| {
            size += found.size;
            is_too_large = size > max_bytes || all.len() >= MAX_HELD_ENTRIES;
            all.push(found);
            if is_too_large { Err(FileError::new(self.root, "")) } else { Ok(()) }
        });
        if is_too_large { Ok(None) } else { walked.map(|()| Some(all)) }
    }

    /// Its entries, unless they have more than `max_bytes`. What `lends` holds for, given its real path and whether it
    /// is a folder, is a loan.
    pub fn read(
        self,
        max_bytes: usize,
        lends: &mut dyn FnMut(&Path, bool) -> bool,
    ) -> Result<Option<Vec<Entry>>, FileError> {
        let load = |Found { entry, source, .. }: Found| match entry.is_file() {
            true => Ok(Entry { bytes: files::read(&source, max_bytes)?.into(), ..entry }),
            false => Ok(entry),
        };
        self.list(max_bytes, lends)?.map(|all| all.into_iter().map(load).collect()).transpose()
    }

    /// Whether it has at most `max_bytes`. No file is read.
    pub fn fits(self, max_bytes: usize) -> Result<bool, FileError> {
        Ok(self.list(max_bytes, &mut |_, _| false)?.is_some())
    }

    /// Says that [`Self::read`] has found more than [`MAX_HELD_BYTES`].
    pub fn too_large(self, cure: &str) -> FileError {
        let (path, limit) = (self.path(), format!("{} MiB and {MAX_HELD_ENTRIES} entries", MAX_HELD_BYTES >> 20));
        FileError::new(&path, format!("{} is larger than the limit of {limit}; {cure}", path.display()))
    }
}
