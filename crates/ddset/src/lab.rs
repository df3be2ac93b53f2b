//! The test, as abstraction and validation see it.

use ddset_oracle::{Candidate, Oracle, Stop, Verdict};
use ddset_reducer::{Observer, Progress};

/// Runs texts.
pub struct Lab<'a> {
    /// Gives the verdicts.
    pub oracle: &'a mut Oracle,
    /// An input whose first file each text replaces.
    pub base: Candidate,
    /// Hears of each verdict.
    pub observer: Observer<'a>,
}

impl Lab<'_> {
    pub(crate) fn candidate(&self, bytes: &[u8]) -> Candidate {
        self.base.with_bytes(0, bytes)
    }

    pub(crate) fn report(&mut self, phase: &'static str) -> Result<(), Stop> {
        (self.observer)(Progress { pass: phase, counts: self.oracle.counts(), best: None })
    }

    /// Hands the verdicts on `inputs` to `take`, in order.
    pub(crate) fn run_all(
        &mut self,
        phase: &'static str,
        inputs: impl Iterator<Item = Vec<u8>>,
        mut take: impl FnMut(&[u8], Verdict),
    ) -> Result<(), Stop> {
        let (mut inputs, mut waiting) = (inputs.fuse(), Vec::<Candidate>::new());
        loop {
            waiting.extend(
                inputs
                    .by_ref()
                    .take((4 * self.oracle.jobs()).saturating_sub(waiting.len()))
                    .map(|input| self.candidate(&input)),
            );
            let Some(first) = waiting.first() else { return Ok(()) };
            let Some(verdict) = self.oracle.try_commit(first)? else {
                self.oracle.pursue(&waiting)?;
                continue;
            };
            take(first.bytes(), verdict);
            waiting.remove(0);
            self.report(phase)?;
        }
    }
}
