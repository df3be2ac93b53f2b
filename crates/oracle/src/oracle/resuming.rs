//! Resuming is replaying: the same search asks again, and the journal answers.

use std::path::Path;
use std::time::Duration;

use super::Oracle;
use crate::candidate::Candidate;
use crate::error::Stop;
use crate::journal::{self, Header, Journal};

impl Oracle {
    /// Takes over the runs of an earlier journal, and returns their number.
    pub fn resume(&mut self, path: &Path, original: &Candidate) -> Result<usize, Stop> {
        let (header, runs) = journal::read(path, &Header::new(original.key, &self.identity))?;
        let timeout = header.timeout_seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        self.settings.timeout = self.settings.timeout.or(timeout);
        self.goal.conditions = self.goal.conditions.take().and(header.conditions);
        self.finished.extend(runs);
        Ok(self.finished.len())
    }

    /// Writes all runs so far to a new journal, and each further one as it finishes.
    pub fn keep_journal(&mut self, path: &Path, original: &Candidate) -> Result<(), Stop> {
        let mut header = Header::new(original.key, &self.identity);
        header.timeout_seconds = self.settings.timeout.map(|timeout| timeout.as_secs_f64());
        header.conditions = self.goal.conditions.clone();
        self.journal = Some(Journal::create(path, &header, self.finished.iter().map(|(&id, seen)| (id, seen)))?);
        Ok(())
    }
}
