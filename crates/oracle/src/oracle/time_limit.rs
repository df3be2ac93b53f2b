//! How long a run may take, unless the user has said so.

use std::time::Duration;

use crate::settings::MAX_TIMEOUT;

/// Below this, a busy machine alone could cause a time-out.
const MIN_TIMEOUT: Duration = Duration::from_secs(1);
/// A run may take this many times as long as the first, which leaves room for candidates that are harder.
const FIRST_RUN_FACTOR: u32 = 10;
/// A project's first run may have found all built already, so later ones are waited for this many times as long again.
const PATIENCE: u32 = 30;
/// The limit stays this many times as long as a run that has been waited for.
const SLOW_RUN_FACTOR: u32 = 3;

pub(super) struct TimeLimit {
    /// Known from the first run on.
    pub(super) limit: Option<Duration>,
    is_given: bool,
    /// Until a run reaches even the longer limit, and so shows that candidates can hang.
    is_patient: bool,
}

impl TimeLimit {
    pub(super) fn new(given: Option<Duration>) -> Self {
        Self { limit: given, is_given: given.is_some(), is_patient: false }
    }

    pub(super) fn be_patient(&mut self) {
        self.is_patient = !self.is_given;
    }

    pub(super) fn current(&self) -> Duration {
        let stretched = |limit: Duration| limit.saturating_mul(PATIENCE).min(MAX_TIMEOUT).max(limit);
        self.limit.map_or(MAX_TIMEOUT, |limit| if self.is_patient { stretched(limit) } else { limit })
    }

    pub(super) fn learn(&mut self, took: Duration, was_cut: bool) {
        let limit = self.limit.get_or_insert((took * FIRST_RUN_FACTOR).clamp(MIN_TIMEOUT, MAX_TIMEOUT).max(took * 2));
        self.is_patient &= !was_cut;
        if self.is_patient {
            *limit = (took * SLOW_RUN_FACTOR).min(MAX_TIMEOUT).max(*limit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patience_raises_the_limit_for_slow_runs_and_ends_with_a_hang() {
        let (mut time, seconds) = (TimeLimit::new(None), Duration::from_secs);
        time.be_patient();
        time.learn(Duration::from_millis(200), false);
        assert_eq!(time.current(), seconds(60));
        time.learn(seconds(5), false);
        time.learn(seconds(300), true);
        assert_eq!(time.current(), seconds(15));
    }

    #[test]
    fn a_given_limit_stays() {
        let mut time = TimeLimit::new(Some(Duration::from_secs(2)));
        time.be_patient();
        time.learn(Duration::from_secs(1), false);
        assert_eq!(time.current(), Duration::from_secs(2));
    }
}
