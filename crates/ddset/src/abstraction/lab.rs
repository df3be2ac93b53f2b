//! Runs instances through the oracle.

use ddset_oracle::{Candidate, Oracle, Stop, Verdict};
use ddset_reducer::{Observer, Progress};

/// The test, as abstraction and validation see it.
pub struct Lab<'a> {
    /// Gives the verdicts.
    pub oracle: &'a mut Oracle,
    /// Makes the candidate that holds a text.
    pub wrap: &'a dyn Fn(&[u8]) -> Candidate,
    /// Hears of each verdict.
    pub observer: Observer<'a>,
}

impl Lab<'_> {
    /// Hands the verdicts on `texts` to `go_on`, in order, until it returns false.
    pub(crate) fn run_while<T: AsRef<[u8]>>(
        &mut self,
        phase: &'static str,
        texts: impl IntoIterator<Item = T>,
        mut go_on: impl FnMut(T, Verdict) -> bool,
    ) -> Result<(), Stop> {
        let (mut texts, ahead) = (texts.into_iter(), 2 * self.oracle.jobs());
        let (mut waiting, mut candidates) = (std::collections::VecDeque::new(), Vec::<Candidate>::new());
        loop {
            for text in texts.by_ref().take(ahead - waiting.len()) {
                candidates.push((self.wrap)(text.as_ref()));
                waiting.push_back(text);
            }
            let Some(text) = waiting.pop_front() else { return Ok(()) };
            let verdict = self.oracle.verdict(&candidates.remove(0), &candidates)?;
            (self.observer)(Progress { pass: phase, counts: self.oracle.counts(), best: None })?;
            if !go_on(text, verdict) {
                return Ok(());
            }
        }
    }

    pub(crate) fn run(&mut self, phase: &'static str, text: &[u8]) -> Result<Verdict, Stop> {
        let mut found = Verdict::Invalid;
        self.run_while(phase, [text], |_, verdict| {
            found = verdict;
            false
        })?;
        Ok(found)
    }
}

/// An instance, with what it was made from.
pub(crate) struct Trial<T> {
    pub(crate) made_of: T,
    pub(crate) text: Vec<u8>,
}

impl<T> AsRef<[u8]> for Trial<T> {
    fn as_ref(&self) -> &[u8] {
        &self.text
    }
}
