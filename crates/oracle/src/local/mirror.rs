//! Without a view, lets a test change the files that it names, such as a database, and keeps the originals as they are.
//!
//! It gets copies of them instead. Around each copy, links to all that lies beside and above the original keep relative
//! paths working, such as that from a script to its modules.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use indexmap::{IndexMap, IndexSet};

use super::scratch::{Folder, remove_folder};
use super::site::Site;
use crate::error::Stop;
use crate::naming;
use crate::sandbox::Mechanism;
use crate::subject::{Stamp, stamp};

/// A folder with more entries is a dump, such as `/tmp`, rather than a part of the subject.
const MAX_LINKS: usize = 5000;
/// SQLite keeps recent changes in files with these endings beside the database.
const SIDE_FILES: [&str; 3] = ["-wal", "-shm", "-journal"];

pub(super) struct Mirror {
    root: Folder,
    /// For each argument that names a file, the same with the path of the copy.
    arguments: IndexMap<OsString, OsString>,
    /// Each original, and the stamp of its copy when that was made.
    copies: IndexMap<PathBuf, Stamp>,
    /// The folders of the mirror, each with its stamp when it was last in order.
    folders: IndexMap<PathBuf, Stamp>,
}

/// Whether a file starts as a program or a script does. Its mode says little, since on some mounts all files are executable.
fn is_program(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_read = fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    let is_executable = fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o111 != 0);
    is_read && is_executable && (start == *b"\x7fELF" || start.starts_with(b"#!"))
}

/// The real path of a file that an argument names. Programs stay where they are, since many look for their own place.
fn changeable_file(argument: &OsString) -> Option<PathBuf> {
    let path = fs::canonicalize(naming::file_in(argument)?).ok()?;
    let is_virtual =
        ["/proc", "/sys", "/dev"].iter().any(|system| path.starts_with(system)) && !path.starts_with("/dev/shm");
    (!is_virtual && !is_program(&path)).then_some(path)
}

impl Mirror {
    /// For the files that the test's arguments name. In a view it needs none.
    pub(super) fn new(site: &Site) -> Result<Self, Stop> {
        let root = site.scratch.folder("mirror")?;
        let mut mirror = Self { root, arguments: IndexMap::new(), copies: IndexMap::new(), folders: IndexMap::new() };
        if site.mechanism == Mechanism::View {
            return Ok(mirror);
        }
        let program = &site.test.program;
        let further = site.test.checks.commands().flat_map(|words| words.iter().skip(1));
        for word in program.own_words().iter().skip(program.script_index().unwrap_or(0) + 1).chain(further) {
            let Some(original) = changeable_file(word).filter(|path| !site.test.sandbox.is_writable(path)) else {
                continue;
            };
            let redirected = [naming::split(word).0, mirror.place_of(&original).as_os_str()].into_iter().collect();
            mirror.arguments.insert(word.clone(), redirected);
            let side_files = SIDE_FILES.map(|ending| ddset_io::files::with_suffix(&original, ending));
            mirror.copies.extend(side_files.into_iter().filter(|path| path.is_file()).map(|path| (path, None)));
            mirror.copies.insert(original, None);
        }
        let folders: IndexSet<&Path> = mirror.copies.keys().flat_map(|path| path.ancestors().skip(1)).collect();
        mirror.folders = folders.into_iter().map(|folder| (folder.to_owned(), None)).collect();
        mirror.folders.sort_keys();
        Ok(mirror)
    }

    /// The folder that holds the copies, if there are any.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        (!self.copies.is_empty()).then(|| self.root.0.clone())
    }

    /// Points the arguments among `words` at the copies.
    pub(super) fn redirected(&self, mut words: Vec<OsString>) -> Vec<OsString> {
        for word in words.iter_mut().skip(1) {
            self.arguments.get(word).into_iter().for_each(|redirected| word.clone_from(redirected));
        }
        words
    }

    fn place_of(&self, original: &Path) -> PathBuf {
        self.root.0.iter().chain(original.iter().skip(1)).collect()
    }

    /// Undoes what the last run has done to the mirror.
    pub(super) fn refresh(&mut self) -> Result<(), Stop> {
        self.restore().map_err(Stop::while_trying("copy the files that the test names"))
    }

    fn restore(&mut self) -> io::Result<()> {
        let is_as_left =
            |(original, known): (&PathBuf, &Stamp)| known.is_some() && *known == stamp(&self.place_of(original));
        if self.folders.iter().chain(&self.copies).all(is_as_left) {
            return Ok(());
        }
        // With an old time, a change shows even if it comes within one tick of the clock.
        let long_ago = SystemTime::now() - Duration::from_secs(3600);
        let changed: Vec<PathBuf> =
            self.copies.iter().filter(|&copy| !is_as_left(copy)).map(|(original, _)| original.clone()).collect();
        for folder in self.folders.iter().filter(|&folder| !is_as_left(folder)) {
            self.arrange(folder.0)?;
        }
        for original in changed {
            let copy = self.place_of(&original);
            _ = fs::remove_file(&copy);
            fs::copy(&original, &copy)?;
            fs::File::open(&copy)?.set_modified(long_ago)?;
            self.copies[&original] = stamp(&copy);
        }
        for index in 0..self.folders.len() {
            let place = self.folders.get_index(index).map(|(folder, _)| self.place_of(folder)).unwrap_or_default();
            fs::File::open(&place)?.set_modified(long_ago)?;
            self.folders[index] = stamp(&place);
        }
        Ok(())
    }

    /// Makes the mirror of a folder, anew if a run has changed it.
    fn arrange(&self, folder: &Path) -> io::Result<()> {
        let place = self.place_of(folder);
        let is_ours = |original: &PathBuf| self.copies.contains_key(original) || self.folders.contains_key(original);
        fs::create_dir_all(&place)?;
        for entry in fs::read_dir(&place)?.flatten().filter(|entry| !is_ours(&folder.join(entry.file_name()))) {
            match entry.file_type()? {
                kind if kind.is_dir() => remove_folder(&entry.path()),
                _ => fs::remove_file(entry.path())?,
            }
        }
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_LINKS) {
            if !is_ours(&entry.path()) {
                symlink(entry.path(), place.join(entry.file_name()))?;
            }
        }
        Ok(())
    }
}
