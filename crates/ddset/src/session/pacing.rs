//! Spaces out the writing of interim results, and notices jobs that stand idle.

use std::time::{Duration, Instant};

use ddset_oracle::Counts;

/// A write that is quicker is made for every result.
const CHEAP: Duration = Duration::from_millis(2);
/// A slower one takes at most one part in so many of the time.
const PARTS: u32 = 50;
/// Fewer jobs are kept busy by speculation.
const MANY_JOBS: usize = 8;
/// After so long, the share of useful work is known, and the run is long enough for it to matter.
const JUDGED_AFTER: Duration = Duration::from_secs(5);
/// A width is suggested if less than this share of the jobs' time goes to runs that are used.
const POOR_SHARE: f64 = 0.4;

/// The time from which the next interim result may be written. The journal has all that is left out.
pub(super) struct Pace(Instant);

impl Pace {
    pub(super) fn new() -> Self {
        Self(Instant::now())
    }

    /// Calls `write` if it is due, and returns whether it did.
    pub(super) fn write<E>(&mut self, write: impl FnOnce() -> Result<(), E>) -> Result<bool, E> {
        let started = Instant::now();
        if started < self.0 {
            return Ok(false);
        }
        write()?;
        self.0 = started + Some(started.elapsed()).filter(|&took| took > CHEAP).unwrap_or_default() * PARTS;
        Ok(true)
    }
}

/// A sentence on `--width`, if most of many jobs have done nothing of use in a reduction that has none.
pub(super) fn width_advice(jobs: usize, counts: &Counts, elapsed: Duration) -> Option<String> {
    let useful = counts.test_seconds * counts.tests.min(counts.executed) as f64 / counts.executed as f64;
    let busy_jobs = useful / elapsed.as_secs_f64();
    (jobs >= MANY_JOBS && elapsed >= JUDGED_AFTER && busy_jobs < jobs as f64 * POOR_SHARE)
        .then(|| format!("Only about {busy_jobs:.0} of {jobs} jobs do useful work; --width {jobs} would use them all."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_width_is_suggested_only_if_many_jobs_are_idle() {
        let mut counts = Counts::default();
        (counts.tests, counts.executed, counts.test_seconds) = (100, 400, 200.0);
        let advice = |jobs| width_advice(jobs, &counts, Duration::from_secs(10));
        assert_eq!(advice(32).unwrap(), "Only about 5 of 32 jobs do useful work; --width 32 would use them all.");
        assert_eq!((advice(4), advice(8)), (None, None));
    }
}
