//! How many runs it takes to believe a verdict.

use std::ops::RangeInclusive;

use crate::candidate::Verdict;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Repetition {
    /// A candidate is given up after this many runs without a failure.
    pub(crate) patience: usize,
    /// It is accepted after this many failures,
    needed: usize,
    /// which must come within this many runs.
    most: usize,
    /// Whether an input that fails is sometimes called invalid.
    doubts_invalid: bool,
}

/// The chance of overlooking a candidate that fails as often as the best input does.
const RISK: f64 = 0.002;
/// An input that fails in at most one of this many runs was a false alarm, or is too rare to be worth keeping.
const RAREST_FAILURE: usize = 6;
/// Smaller inputs often fail less reliably than the one that was sampled.
const RATE_MARGIN: f64 = 0.85;
/// Two misses in a row are too likely, and beyond thirty runs for a candidate a reduction would hardly end.
const PATIENCE: RangeInclusive<usize> = 3..=30;

impl Repetition {
    pub(crate) fn any_of(runs: usize) -> Self {
        Self { patience: runs, needed: 1, most: runs, doubts_invalid: true }
    }

    /// For a test that gave these verdicts on an input that it had failed on.
    pub(crate) fn after(verdicts: &[Verdict], is_original: bool) -> Self {
        let failing = verdicts.iter().filter(|&&verdict| verdict == Verdict::Fail).count();
        let doubts_invalid = verdicts.contains(&Verdict::Invalid);
        if !is_original && failing * RAREST_FAILURE <= verdicts.len() {
            // False alarms are rare, so they will not make a majority of eight runs.
            return Self { patience: 3, needed: 5, most: 8, doubts_invalid };
        }
        let cautious_rate = RATE_MARGIN * failing.max(1) as f64 / (verdicts.len() + 2) as f64;
        let patience =
            ((RISK.ln() / (1.0 - cautious_rate).ln()).ceil() as usize).clamp(*PATIENCE.start(), *PATIENCE.end());
        // Asking for a second failure keeps the reduction from drifting to inputs that hardly ever fail.
        Self { patience, needed: 2, most: 2 * patience, doubts_invalid }
    }

    /// The verdict that follows from these runs of one candidate, unless it takes another.
    pub(crate) fn decide(&self, verdicts: impl Iterator<Item = Verdict>) -> Option<Verdict> {
        let (mut failing, mut timeouts, mut miss) = (0, 0, Verdict::Pass);
        for (verdict, runs) in verdicts.zip(1..) {
            failing += usize::from(verdict == Verdict::Fail);
            timeouts += usize::from(verdict == Verdict::Timeout);
            miss = if verdict == Verdict::Fail { miss } else { verdict };
            let is_hopeless =
                runs >= self.patience || timeouts > 1 || verdict == Verdict::Invalid && !self.doubts_invalid;
            if failing >= self.needed {
                return Some(Verdict::Fail);
            } else if runs >= self.most || failing == 0 && is_hopeless {
                return Some(miss);
            }
        }
        None
    }
}
