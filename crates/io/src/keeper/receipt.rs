//! What a job has written. On disk it has one fingerprint to a line.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use rustix::fs::{Mode, OFlags, open};

use super::fingerprint::Fingerprint;
use crate::files;

/// About a million writes.
const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Receipt {
    contents: HashSet<Fingerprint>,
    /// Without one, it lasts only as long as the job.
    path: Option<PathBuf>,
    /// It is opened at the first write, so that a job which cannot start leaves the old one.
    file: Option<File>,
    continues: bool,
}

impl Receipt {
    pub(super) fn at(path: PathBuf, continues: bool) -> Self {
        let text = if continues { files::read(&path, MAX_BYTES).unwrap_or_default() } else { Vec::new() };
        let contents = text.split(|&byte| byte == b'\n').filter_map(|line| Fingerprint::from_hex(line).ok()).collect();
        Self { contents, path: Some(path), file: None, continues }
    }

    pub(super) fn has(&self, content: Fingerprint) -> bool {
        self.contents.contains(&content)
    }

    /// Adds a content for this job only.
    pub(super) fn remember(&mut self, content: Fingerprint) {
        self.contents.insert(content);
    }

    /// Adds a content for later jobs too.
    pub(super) fn record(&mut self, content: Fingerprint) -> io::Result<()> {
        if !self.contents.insert(content) {
            return Ok(());
        }
        if let (Some(path), None) = (&self.path, &self.file) {
            let start = if self.continues { OFlags::APPEND } else { OFlags::TRUNC };
            let flags = start | OFlags::WRONLY | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::CLOEXEC;
            // A hash gives a short secret away. Without a receipt, the next job only makes needless backups.
            self.file = open(path, flags, Mode::from_raw_mode(0o600)).map(File::from).ok();
        }
        match &mut self.file {
            Some(file) => file.write_all(format!("{content}\n").as_bytes()),
            None => Ok(()),
        }
    }

    pub(super) fn discard(&mut self) {
        self.file = None;
        if let Some(path) = self.path.take() {
            _ = fs::remove_file(path);
        }
    }
}
