//! A folder that one job keeps from run to run, for candidates of many files.
//!
//! Each run finds just what a fresh copy would have. But only what the candidate or the last run has changed is written.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::scratch::{Folder, Scratch, remove_folder};
use crate::candidate::Candidate;
use crate::disk::{Found, Source};
use crate::entry::Entry;
use crate::error::Stop;

/// Every time is set by hand, to the nanosecond, so any write shows however soon it comes.
type Stamp = [i64; 7];

/// What has been put at a path.
struct Placed {
    entry: Entry,
    stamp: Stamp,
    /// The last filling that has wanted it.
    filling: u64,
}

pub(super) struct Workspace {
    scratch: Arc<Scratch>,
    /// The folder that holds the original, if that is a project.
    home: Option<PathBuf>,
    root: Option<Folder>,
    placed: FxHashMap<OsString, Placed>,
    /// What each loan holds, by its path.
    loans: FxHashMap<PathBuf, Arc<Vec<Found>>>,
    filling: u64,
}

/// An entry, and for a lent file where its bytes are.
type Wanted<'a> = (&'a Entry, Option<&'a Path>);

fn stamp(file: &Metadata) -> Stamp {
    let (identity, mode) = (file.ino() as i64, i64::from(file.mode()));
    [identity, mode, file.size() as i64, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()]
}

fn is_alike(old: &Entry, new: &Entry) -> bool {
    (old.mode, old.modified) == (new.mode, new.modified)
        && (Arc::ptr_eq(&old.bytes, &new.bytes) || old.bytes == new.bytes)
}

/// The full path for a relative link that leads out of the project in `home`. In a copy it would lead nowhere.
fn outward_target(entry: &Entry, home: &Path) -> Option<PathBuf> {
    let target = Path::new(OsStr::from_bytes(&entry.bytes));
    let steps_up = entry.is_link().then(|| target.iter().take_while(|&part| part == "..").count())?;
    let depth = entry.path.iter().count().checked_sub(2)?;
    let start = home.join(&entry.path).ancestors().nth(steps_up + 1)?.to_owned();
    (steps_up > depth).then(|| start.iter().chain(target.iter().skip(steps_up)).collect())
}

impl Placed {
    /// Of a folder only the identity and the mode count, since what is in it is checked by itself.
    fn is_as_left(&self, now: &Metadata) -> bool {
        if self.entry.is_folder() { self.stamp[..2] == stamp(now)[..2] } else { self.stamp == stamp(now) }
    }
}

impl Workspace {
    pub(super) fn new(scratch: Arc<Scratch>, project: Option<&Path>) -> Self {
        let home = project.and_then(Path::parent).map(Path::to_owned);
        Self { scratch, home, root: None, placed: FxHashMap::default(), loans: FxHashMap::default(), filling: 0 }
    }

    /// Makes the folder hold `candidate` and nothing else, and returns its path.
    pub(super) fn fill(&mut self, candidate: &Candidate) -> Result<PathBuf, Stop> {
        let loans = self.loans_of(candidate)?;
        let own = candidate.entries().iter().filter(|entry| !entry.is_loan() && !entry.is_command());
        let lent = loans.iter().flat_map(|found| found.iter()).map(|found| (&found.entry, Some(&*found.source)));
        let wanted: Vec<Wanted> = own.map(|entry| (entry, None)).chain(lent).collect();
        // A new path for each run keeps caches elsewhere, which go by paths and times, from mixing candidates up.
        let place = self.scratch.fresh("run");
        let moved = self.root.as_mut().and_then(|root| root.move_to(&place).ok());
        // What cannot be mended, such as a read-only folder, is made anew.
        if moved.is_none() || self.update(&place, &wanted).is_err() {
            (self.root, self.placed) = Default::default();
            self.root = Some(Folder::new(place.clone())?);
            let failure = format!("copy the input to {}; TMPDIR chooses another place", place.display());
            self.update(&place, &wanted).map_err(Stop::while_trying(failure))?;
        }
        Ok(place)
    }

    fn loans_of(&mut self, candidate: &Candidate) -> Result<Vec<Arc<Vec<Found>>>, Stop> {
        let mut loans = Vec::new();
        for source in candidate.entries().iter().filter_map(Source::of_loan) {
            if !self.loans.contains_key(source.name) {
                let mut all = Vec::new();
                source.walk(&mut |_, _| false, &mut |found| {
                    all.push(found);
                    Ok(())
                })?;
                self.loans.insert(source.name.to_owned(), Arc::new(all));
            }
            loans.extend(self.loans.get(source.name).cloned());
        }
        Ok(loans)
    }

    fn update(&mut self, root: &Path, wanted: &[Wanted]) -> io::Result<()> {
        self.filling += 1;
        for (entry, _) in wanted {
            if let Some(placed) = self.placed.get_mut(entry.path.as_os_str()).filter(|old| is_alike(&old.entry, entry))
            {
                placed.filling = self.filling;
            }
        }
        self.sweep(root)?;
        let mut touched_folders = Vec::new();
        for &(entry, source) in wanted {
            if !self.placed.contains_key(entry.path.as_os_str()) {
                self.place(root, entry, source)?;
                touched_folders.extend(entry.is_folder().then_some(entry));
            }
        }
        // A folder may be read-only, so it gets its mode once it is full.
        for folder in touched_folders.into_iter().rev() {
            folder.finish(&fs::File::open(root.join(&folder.path))?)?;
            self.note(root, folder)?;
        }
        Ok(())
    }

    /// Removes all that is not wanted as it is, from the disk and from `placed`.
    fn sweep(&mut self, root: &Path) -> io::Result<()> {
        let (wanted, intact) = (self.filling, self.filling + 1);
        let mut folders = vec![PathBuf::new()];
        while let Some(mut path) = folders.pop() {
            for found in fs::read_dir(root.join(&path))? {
                let found = found?;
                path.push(found.file_name());
                let metadata = found.metadata()?;
                match self.placed.get_mut(path.as_os_str()) {
                    Some(old) if old.filling == wanted && old.is_as_left(&metadata) => {
                        old.filling = intact;
                        folders.extend(metadata.is_dir().then(|| path.clone()));
                    }
                    _ if metadata.is_dir() => {
                        remove_folder(&found.path());
                        found.path().symlink_metadata().map_or(Ok(()), |_| fs::remove_dir(found.path()))?;
                    }
                    _ => fs::remove_file(found.path())?,
                }
                path.pop();
            }
        }
        self.filling = intact;
        self.placed.retain(|_, old| old.filling == intact);
        Ok(())
    }

    fn place(&mut self, root: &Path, entry: &Entry, source: Option<&Path>) -> io::Result<()> {
        let path = root.join(&entry.path);
        let created = match source.filter(|_| entry.is_file()) {
            Some(source) => fs::copy(source, &path).and_then(|_| entry.finish(&fs::File::open(&path)?)),
            None => match self.home.as_deref().and_then(|home| outward_target(entry, home)) {
                Some(target) => std::os::unix::fs::symlink(target, &path),
                None => entry.create(&path),
            },
        };
        created.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", entry.path.display())))?;
        self.note(root, entry)
    }

    fn note(&mut self, root: &Path, entry: &Entry) -> io::Result<()> {
        let stamp = stamp(&root.join(&entry.path).symlink_metadata()?);
        self.placed.insert(entry.path.clone().into(), Placed { entry: entry.clone(), stamp, filling: self.filling });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    const FILES: [&str; 4] = ["p/a", "p/b", "p/sub/c", "p/lent/d"];

    fn read(root: &Path) -> Vec<(PathBuf, u32, Arc<[u8]>)> {
        let entries = Source::whole(root, "".as_ref()).read(usize::MAX - 1, &mut |_, _| false).unwrap().unwrap();
        entries.into_iter().skip(1).map(|entry| (entry.path, entry.mode, entry.bytes)).collect()
    }

    #[test]
    fn whatever_a_run_does_the_next_finds_a_fresh_copy() {
        let (home, mut random) = (tempfile::tempdir().unwrap(), rand_chacha::ChaCha8Rng::seed_from_u64(1));
        fs::create_dir(home.path().join("lent")).unwrap();
        fs::write(home.path().join("lent/d"), "d").unwrap();
        let scratch = Arc::new(Scratch::new().unwrap());
        let mut workspace = Workspace::new(scratch.clone(), None);
        for _ in 0..300 {
            let mut entries = vec![Entry::folder("p"), Entry::folder("p/sub")];
            for name in &FILES[..3] {
                entries.extend(random.random_bool(0.8).then(|| Entry::file(name, [random.random_range(0..2u8)])));
            }
            entries.extend(random.random_bool(0.8).then(|| Entry::loan("p/lent", home.path(), "lent".as_ref())));
            let (candidate, mut fresh) = (Candidate::new(entries), Workspace::new(scratch.clone(), None));
            let root = workspace.fill(&candidate).unwrap();
            assert_eq!(read(&root), read(&fresh.fill(&candidate).unwrap()));
            let file = root.join(FILES.choose(&mut random).unwrap());
            _ = match random.random_range(0..6) {
                0 => fs::write(&file, "x"),
                1 => fs::remove_file(&file),
                2 => fs::remove_dir_all(file.parent().unwrap()),
                3 => fs::create_dir_all(file.with_extension("new").join("deep")),
                4 => fs::remove_file(&file).and_then(|()| std::os::unix::fs::symlink(home.path(), &file)),
                _ => fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o400)),
            };
        }
        assert_eq!(fs::read(home.path().join("lent/d")).unwrap(), b"d");
    }
}
