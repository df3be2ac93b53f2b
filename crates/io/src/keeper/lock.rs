//! Keeps two jobs from writing one output.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{FlockOperation, Mode, OFlags, flock, open};
use rustix::io::Errno;

use crate::files::{FileError, hidden_beside, is_special};

/// A job's hold on an output, until it is dropped or the process dies.
///
/// What is locked is a hidden file beside the output, since that itself is replaced with each write.
pub struct Lock(Option<(PathBuf, File)>);

impl Lock {
    /// Fails if another job has the output. Where no lock can be had, the job goes on without.
    pub fn on(output: &Path) -> Result<Self, FileError> {
        if is_special(output) {
            return Ok(Self(None));
        }
        let path = hidden_beside(output, ".ddset-lock");
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        loop {
            let Ok(file) = open(&path, flags, Mode::from_raw_mode(0o666)).map(File::from) else {
                return Ok(Self(None));
            };
            if flock(&file, FlockOperation::NonBlockingLockExclusive) == Err(Errno::WOULDBLOCK) {
                let why = format!("another ddset is writing {}; wait for it, or choose another name", output.display());
                return Err(FileError::new(output, why));
            }
            // The last holder may have removed the file since it was opened.
            if !file.metadata().is_ok_and(|file| file.nlink() == 0) {
                return Ok(Self(Some((path, file))));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((path, _)) = &self.0 {
            _ = fs::remove_file(path);
        }
    }
}
