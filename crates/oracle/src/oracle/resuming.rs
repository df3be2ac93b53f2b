//! Resuming is replaying: the same search asks again, and the journal answers.

use std::path::Path;
use std::time::Duration;

use ddset_io::keeper::Keeper;
use rustc_hash::FxHashMap;

use super::Oracle;
use crate::candidate::{Candidate, Key};
use crate::error::Stop;
use crate::goal::Learning;
use crate::journal::{self, Header, Journal};
use crate::pool::RunId;

impl Oracle {
    /// A hash of the test and of the build that it runs, which differs if verdicts may. A closure has none.
    pub fn fingerprint(&self, original: &Candidate) -> Option<String> {
        let build = self.subject.build(original)?;
        Some(blake3::hash(&[&self.identity[..], build.as_bytes()].concat()).to_hex()[..32].to_owned())
    }

    /// Takes over the runs of an earlier journal, and returns their number.
    pub fn resume(&mut self, path: &Path, original: &Candidate) -> Result<usize, Stop> {
        let mut expected = Header::new(original.key, &self.identity);
        expected.build = self.subject.build(original);
        expected.width = self.settings.width;
        let (header, runs) = journal::read(path, &expected)?;
        self.settings.width = header.width;
        let timeout = header.timeout_seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        self.time.limit = self.time.limit.or(timeout);
        self.goal.conditions = self.goal.conditions.take().and(header.conditions);
        self.goal.learning = Learning::Done;
        self.finished.extend(runs);
        Ok(self.finished.len())
    }

    /// Writes all runs so far to a new journal, and each further one as it finishes.
    pub fn keep_journal(&mut self, path: &Path, original: &Candidate, keeper: &Keeper) -> Result<(), Stop> {
        let mut header = Header::new(original.key, &self.identity);
        header.build = self.subject.build(original);
        header.timeout_seconds = self.time.limit.map(|timeout| timeout.as_secs_f64());
        header.conditions = self.goal.conditions.clone();
        header.width = Some(self.width()).filter(|&width| width > 1);
        self.journal = Some((Journal::new(path, keeper), header));
        self.write_journal()
    }

    fn write_journal(&self) -> Result<(), Stop> {
        match &self.journal {
            Some((journal, header)) => journal.write(header, self.finished.iter().map(|(&id, seen)| (id, seen))),
            None => Ok(()),
        }
    }

    /// Drops runs that say nothing about their candidates, and the later runs of those, from the journal too.
    pub(super) fn forget(&mut self, void: impl IntoIterator<Item = RunId>) -> Result<(), Stop> {
        let mut first_void: FxHashMap<Key, usize> = FxHashMap::default();
        for (key, run) in void {
            let first = first_void.entry(key).or_insert(run);
            *first = run.min(*first);
        }
        let stays = |(key, run): &RunId| first_void.get(key).is_none_or(|first| run < first);
        self.finished.retain(|id, _| stays(id));
        self.overlapped.retain(stays);
        for (key, used) in &mut self.used {
            *used = first_void.get(key).map_or(*used, |&first| first.min(*used));
        }
        self.write_journal()
    }
}
