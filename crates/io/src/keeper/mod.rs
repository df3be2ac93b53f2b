//! Writes the outputs of a job, and loses nothing that was in their place.
//!
//! A keeper knows the fingerprint of all that it has written. Anything else that stands in the way is renamed to a
//! numbered backup, as `cp --backup=numbered` does, and the user is told.

mod fingerprint;
mod lock;
mod privacy;
mod receipt;

use std::collections::HashMap;
use std::error::Error;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use walkdir::WalkDir;

use self::fingerprint::{Fingerprint, fingerprint};
pub use self::lock::Lock;
use self::privacy::Privacy;
use self::receipt::Receipt;
use crate::files::{FileError, folder_of, hidden_beside, is_special, real_place, with_suffix};

/// How the names of unfinished files and folders start.
const STAGE_PREFIX: &str = ".ddset-";

/// Writes the outputs of one job. Clones share what they know.
#[derive(Clone)]
pub struct Keeper {
    state: Arc<Mutex<State>>,
    tell: Arc<dyn Fn(&str) + Send + Sync>,
}

#[derive(Default)]
struct State {
    receipt: Receipt,
    privacy: Privacy,
    /// The files that grow, each with the hash of what it has been given so far.
    logs: HashMap<PathBuf, (File, blake3::Hasher)>,
    /// Each output for which a backup was made, with that.
    backups: Vec<(PathBuf, PathBuf)>,
}

impl State {
    fn has_written(&self, content: Fingerprint) -> bool {
        self.receipt.has(content) || self.logs.values().any(|(_, hasher)| hasher.finalize() == content)
    }
}

impl Keeper {
    /// `tell` gets a sentence for the user on each backup.
    pub fn new(tell: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { state: Arc::default(), tell: Arc::new(tell) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// From now on, no output is more readable than any of `sources`.
    pub fn derive_from(&self, sources: impl IntoIterator<Item = impl AsRef<Path>>) {
        let mut state = self.state();
        for source in sources {
            state.privacy.add(source.as_ref());
        }
    }

    /// Lists what is written in a hidden file beside `output`, for a later job that continues this one. With
    /// `continues`, this is such a job, and what the file lists counts as its own.
    pub fn keep_receipt(&self, output: &Path, continues: bool) {
        self.state().receipt = Receipt::at(hidden_beside(output, ".ddset"), continues);
    }

    /// Says that no job will continue this one.
    pub fn discard_receipt(&self) {
        self.state().receipt.discard();
    }

    /// Counts a file as this job's own, since all that it says will be written again.
    pub fn adopt(&self, path: &Path) {
        if let Some(content) = fingerprint(&real_place(path)) {
            self.state().receipt.remember(content);
        }
    }

    /// Replaces the file in one step. A link, or a device such as /dev/null, is written through.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), FileError> {
        self.write_file(path, bytes).map(drop).map_err(FileError::while_trying("write", path))
    }

    /// As [`Self::write`], for a file that [`Self::append`] adds to.
    pub fn start_log(&self, path: &Path, bytes: &[u8]) -> Result<(), FileError> {
        let file = self.write_file(path, bytes).map_err(FileError::while_trying("write", path))?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(bytes);
        self.state().logs.insert(path.to_owned(), (file, hasher));
        Ok(())
    }

    /// Adds to a log, unless that has been removed.
    pub fn append(&self, path: &Path, bytes: &[u8]) -> Result<(), FileError> {
        if let Some((file, hasher)) = self.state().logs.get_mut(path) {
            file.write_all(bytes).map_err(FileError::while_trying("write", path))?;
            hasher.update(bytes);
        }
        Ok(())
    }

    /// Removes a file, if it is as this job has left it.
    pub fn remove(&self, path: &Path) {
        let (mut state, place) = (self.state(), real_place(path));
        if fingerprint(&place).is_some_and(|content| state.has_written(content)) {
            _ = fs::remove_file(place);
        }
        state.logs.remove(path);
    }

    /// Replaces the folder in one step. `fill` makes the new one inside an empty folder, and returns its path.
    pub fn write_folder(
        &self,
        path: &Path,
        fill: impl FnOnce(&Path) -> Result<PathBuf, Box<dyn Error>>,
    ) -> Result<(), FileError> {
        let place = real_place(path);
        let replace = |stage: &Path| -> Result<(), Box<dyn Error>> {
            let new = fill(stage)?;
            self.state().privacy.restrict_folder(&new, &place)?;
            self.make_way(path, &place, fingerprint(&new).ok_or("it cannot be read back")?)?;
            if renameat_with(CWD, &new, CWD, &place, RenameFlags::EXCHANGE).is_err() {
                _ = fs::rename(&place, stage.join(".old"));
                fs::rename(&new, &place)?;
            }
            Ok(())
        };
        let stage = tempfile::Builder::new()
            .prefix(STAGE_PREFIX)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(folder_of(&place))
            .map_err(FileError::while_trying("write", path))?;
        let replaced = replace(stage.path());
        _ = remove_all(&stage.keep());
        replaced.map_err(FileError::while_trying("write", path))
    }

    /// Removes this job's backups of outputs that have ended up with the same content again.
    pub fn remove_needless_backups(&self) {
        let backups = std::mem::take(&mut self.state().backups);
        for (path, backup) in backups {
            let is_same = fingerprint(&backup).is_some_and(|old| Some(old) == fingerprint(&real_place(&path)));
            if is_same && remove_all(&backup).is_ok() {
                (self.tell)(&format!("{} came out as it was before, so its backup is removed", path.display()));
            }
        }
    }

    fn write_file(&self, path: &Path, bytes: &[u8]) -> io::Result<File> {
        if is_special(path) {
            let mut device = File::create(path)?;
            device.write_all(bytes)?;
            return Ok(device);
        }
        let place = real_place(path);
        let old_mode = fs::metadata(&place).ok().filter(|old| old.is_file()).map(|old| old.mode() & 0o777);
        // It is made with its final mode, since a reader that has once opened it could not be shut out.
        let mode = old_mode.unwrap_or(0o666) & self.state().privacy.allowed_at(&place);
        let mut file = tempfile::Builder::new()
            .prefix(STAGE_PREFIX)
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(folder_of(&place))?;
        file.write_all(bytes)?;
        self.make_way(path, &place, blake3::hash(bytes))?;
        Ok(file.persist(place)?)
    }

    /// Sees to it that nothing is lost when `new` is put at `place`, which the user knows as `path`.
    fn make_way(&self, path: &Path, place: &Path, new: Fingerprint) -> io::Result<()> {
        let old = fingerprint(place);
        let is_ours = old.is_some_and(|old| old == new || self.state().has_written(old));
        // An empty folder holds nothing to lose.
        let is_empty = || fs::read_dir(place).is_ok_and(|mut entries| entries.next().is_none());
        if place.symlink_metadata().is_ok() && !is_ours && !(is_empty() && fs::remove_dir(place).is_ok()) {
            let backup = self.back_up(path, place, old)?;
            let shown =
                if path.is_symlink() { backup } else { path.with_file_name(backup.file_name().unwrap_or_default()) };
            (self.tell)(&format!(
                "{} is not from this job, or has changed since; it is kept as {}",
                path.display(),
                shown.display()
            ));
        }
        // Whichever of the two contents a crash leaves, the receipt has it.
        self.state().receipt.record(new)
    }

    /// Returns the backup of `place`. An earlier one will do if it has the same `content`.
    fn back_up(&self, path: &Path, place: &Path, content: Option<Fingerprint>) -> io::Result<PathBuf> {
        let mut number = 1;
        loop {
            let backup = with_suffix(place, &format!(".~{number}~"));
            if backup.symlink_metadata().is_err() {
                fs::rename(place, &backup)?;
                self.state().backups.push((path.to_owned(), backup.clone()));
                return Ok(backup);
            }
            if content.is_some() && fingerprint(&backup) == content {
                remove_all(place)?;
                return Ok(backup);
            }
            number += 1;
        }
    }
}

/// Removes a file, or a folder even if parts of it are read-only.
fn remove_all(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata()?.is_dir() {
        return fs::remove_file(path);
    }
    for entry in WalkDir::new(path).into_iter().flatten() {
        if entry.file_type().is_dir() {
            _ = fs::set_permissions(entry.path(), Permissions::from_mode(0o700));
        }
    }
    fs::remove_dir_all(path)
}
