//! One part of a candidate: a file, a folder, a link, a loan, or the command that it is run with.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;

const TYPE_BITS: u32 = 0o170_000;
const FILE: u32 = 0o100_000;
const FOLDER: u32 = 0o040_000;
const LINK: u32 = 0o120_000;
// No file system has these two types.
const LOAN: u32 = 0o160_000;
const COMMAND: u32 = 0o150_000;
/// The kernel's clock for files lags by up to this much. What a test builds must not seem older than its sources.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// Held while a process is started. One that inherits a program which is still being written makes that "busy".
pub(crate) static STARTING: RwLock<()> = RwLock::new(());

/// A part of a candidate.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Relative, and without `..`.
    pub path: PathBuf,
    /// The Unix mode, with the type's bits.
    pub mode: u32,
    /// The content of a file, or the target of a link.
    pub bytes: Arc<[u8]>,
    /// When the original was last changed, as long as this has its content. It does not tell candidates apart.
    pub modified: Option<SystemTime>,
}

fn joined<'a>(parts: impl IntoIterator<Item = &'a OsStr>) -> Arc<[u8]> {
    bstr::join("\0", parts.into_iter().map(OsStr::as_bytes)).into()
}

impl Entry {
    fn new(path: impl Into<PathBuf>, mode: u32, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { path: path.into(), mode, bytes: bytes.into(), modified: None }
    }

    /// A file that all can read.
    pub fn file(path: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::new(path, FILE | 0o644, bytes)
    }

    /// A file that all can run.
    pub fn program(path: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::new(path, FILE | 0o755, bytes)
    }

    /// A folder that all can read.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self::new(path, FOLDER | 0o755, [])
    }

    /// A symbolic link.
    pub fn link(path: impl Into<PathBuf>, target: &Path) -> Self {
        Self::new(path, LINK | 0o777, target.as_os_str().as_bytes())
    }

    /// A *loan*: the file or folder `below` the real path `root`, which stays on disk. A test gets a copy of it.
    pub fn loan(path: impl Into<PathBuf>, root: &Path, below: &Path) -> Self {
        Self::new(path, LOAN, joined([root.as_os_str(), below.as_os_str()]))
    }

    pub(crate) fn command(words: &[OsString]) -> Self {
        Self::new(".ddset-command", COMMAND, joined(words.iter().map(OsString::as_os_str)))
    }

    /// Gives it other bytes, and so makes it a new file.
    pub fn set_bytes(&mut self, bytes: &[u8]) {
        if *self.bytes != *bytes {
            (self.bytes, self.modified) = (bytes.into(), None);
        }
    }

    /// Whether it is a plain file.
    pub fn is_file(&self) -> bool {
        self.mode & TYPE_BITS == FILE
    }

    /// Whether it is a file that its owner can run.
    pub fn is_program(&self) -> bool {
        self.is_file() && self.mode & 0o100 != 0
    }

    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        self.mode & TYPE_BITS == FOLDER
    }

    /// Whether it is a symbolic link.
    pub(crate) fn is_link(&self) -> bool {
        self.mode & TYPE_BITS == LINK
    }

    /// Whether it is a loan.
    pub fn is_loan(&self) -> bool {
        self.mode & TYPE_BITS == LOAN
    }

    /// Whether it is the command, and so nothing on disk.
    pub fn is_command(&self) -> bool {
        self.mode & TYPE_BITS == COMMAND
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &OsStr> {
        self.bytes.split_str("\0").map(OsStr::from_bytes)
    }

    /// For a loan, its `root` and the path `below` that.
    pub fn lender(&self) -> Option<(&Path, &Path)> {
        let mut parts = self.is_loan().then(|| self.parts().map(Path::new))?;
        parts.next().zip(parts.next())
    }

    /// Makes a folder, a link or a file. A folder is still to be [finished](Self::finish).
    pub(crate) fn create(&self, path: &Path) -> io::Result<()> {
        if self.is_folder() {
            fs::create_dir(path)
        } else if self.is_link() {
            std::os::unix::fs::symlink(OsStr::from_bytes(&self.bytes), path)
        } else {
            let _no_start = self.is_program().then(|| STARTING.write());
            let mut file = fs::OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
            file.write_all(&self.bytes)?;
            self.finish(&file)
        }
    }

    /// Gives a file or a folder its mode and its time.
    pub(crate) fn finish(&self, file: &fs::File) -> io::Result<()> {
        file.set_permissions(fs::Permissions::from_mode(self.mode & 0o777))?;
        file.set_modified(self.time())
    }

    /// When a copy of it is to seem to have been changed.
    pub(crate) fn time(&self) -> SystemTime {
        self.modified.unwrap_or_else(|| SystemTime::now() - CLOCK_TICK)
    }
}
