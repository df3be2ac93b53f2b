//! The test, as the search and validation see it.

use ddset_oracle::{Candidate, Oracle, Status, Stop, Verdict};
use ddset_reducer::{Observer, Progress};
use indexmap::IndexMap;

/// Runs texts.
pub(crate) struct Lab<'a> {
    /// Gives the verdicts.
    pub(crate) oracle: &'a mut Oracle,
    /// An input whose first file each text replaces.
    pub(crate) base: Candidate,
    /// Hears of each verdict.
    pub(crate) observer: Observer<'a>,
}

impl Lab<'_> {
    pub(crate) fn candidate(&self, bytes: &[u8]) -> Candidate {
        self.base.with_bytes(0, bytes)
    }

    pub(crate) fn report(&mut self, phase: &'static str) -> Result<(), Stop> {
        (self.observer)(Progress { pass: phase, counts: self.oracle.counts(), best: None })
    }

    /// The code with which a command has passed on an input. A script's code says no more than its verdict.
    pub(crate) fn passing_exit_code(&self, bytes: &[u8]) -> Option<i32> {
        self.oracle.conditions()?;
        match self.oracle.trace(&self.candidate(bytes), Verdict::Pass)?.status {
            Status::Exit(code) => Some(code),
            _ => None,
        }
    }

    /// The verdict on each different input, in order.
    pub(crate) fn verdicts(
        &mut self,
        phase: &'static str,
        inputs: impl Iterator<Item = Vec<u8>>,
    ) -> Result<IndexMap<Vec<u8>, Verdict>, Stop> {
        let mut verdicts = IndexMap::new();
        self.run_all(phase, inputs, |text, verdict| _ = verdicts.insert(text.to_vec(), verdict))?;
        Ok(verdicts)
    }

    /// Hands the verdicts on `inputs` to `take`, in order.
    pub(crate) fn run_all(
        &mut self,
        phase: &'static str,
        inputs: impl Iterator<Item = Vec<u8>>,
        mut take: impl FnMut(&[u8], Verdict),
    ) -> Result<(), Stop> {
        self.oracle.answer_each(inputs.map(|input| self.base.with_bytes(0, &input)), |oracle, candidate, verdict| {
            take(candidate.bytes(), verdict);
            (self.observer)(Progress { pass: phase, counts: oracle.counts(), best: None })
        })
    }
}
