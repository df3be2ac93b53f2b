//! What speaks for a pattern: a sample of its instances, and a sample of the inputs near them.

use ddset_oracle::Verdict;
use serde::{Deserialize, Serialize};

/// The verdicts on a sample of instances that had no part in shaping the pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub struct Evidence {
    /// How many instances were run.
    pub tried: usize,
    /// How many of them the test did not call invalid. A time-out is valid, and does not fail.
    pub valid: usize,
    /// How many of them failed.
    pub failing: usize,
    /// How many random variations of failing inputs, made with no regard to the pattern, failed too.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub nearby_failing: usize,
    /// How many of those the pattern matches.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub nearby_matched: usize,
    /// How many inputs the pattern matches although they passed during the search. No short exception tells them apart.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub passing_matched: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// The quantile of the normal distribution for one-sided 95% confidence.
const Z: f64 = 1.645;

impl Evidence {
    pub(crate) fn add(&mut self, verdict: Verdict) {
        self.tried += 1;
        self.valid += usize::from(!matches!(verdict, Verdict::Invalid | Verdict::NotRun));
        self.failing += usize::from(verdict == Verdict::Fail);
    }

    /// The share of valid instances that fail is at least this, with 95% confidence (Wilson's bound).
    pub fn least_precision(&self) -> f64 {
        let (failing, valid) = (self.failing.min(self.valid) as f64, self.valid as f64);
        let spread = Z * (failing * (valid - failing) / valid.max(1.0) + Z * Z / 4.0).sqrt();
        ((failing + Z * Z / 2.0 - spread) / (valid + Z * Z)).max(0.0)
    }

    /// The share of nearby failing inputs that the pattern matches, if any were found. It says nothing of inputs that
    /// look quite different.
    pub fn recall(&self) -> Option<f64> {
        (self.nearby_failing > 0)
            .then(|| self.nearby_matched.min(self.nearby_failing) as f64 / self.nearby_failing as f64)
    }

    /// Whether fewer than half of the instances are valid, or the precision may be below 80%.
    pub fn is_weak(&self) -> bool {
        self.valid < self.tried.div_ceil(2) || self.least_precision() < 0.8
    }
}
