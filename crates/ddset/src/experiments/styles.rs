//! What stands in the places that an experiment is not about. Subjects differ in what they accept there.

use ddset_pattern::syntax::frames::Filling;

/// A second style that has made fewer of the rejected texts valid is given up.
const LEAST_RESCUED: f64 = 0.15;
/// The first style counts as having had so many valid texts, and the others as many invalid ones.
const PRIOR_RUNS: f64 = 6.0;

pub(super) struct Style {
    pub(super) filling: Filling,
    /// New names are declared, or exchanged for ones in scope.
    pub(super) repairs_names: bool,
}

pub(super) const STYLES: [Style; 3] = [
    Style { filling: Filling::Names, repairs_names: false },
    Style { filling: Filling::Names, repairs_names: true },
    Style { filling: Filling::Minimal, repairs_names: false },
];

/// For each style, its runs and how many of them were valid.
#[derive(Default)]
pub(super) struct Styles([(f64, f64); STYLES.len()]);

impl Styles {
    pub(super) fn note(&mut self, style: usize, is_valid: bool) {
        self.0[style].0 += 1.0;
        self.0[style].1 += f64::from(is_valid);
    }

    /// The style in which a text is tried first.
    pub(super) fn best(&self) -> usize {
        let rate = |&style: &usize| {
            let (runs, valid) = self.0[style];
            (valid + if style == 0 { PRIOR_RUNS } else { 0.0 }) / (runs + PRIOR_RUNS)
        };
        (0..STYLES.len()).max_by(|one, other| rate(one).total_cmp(&rate(other))).unwrap_or(0)
    }

    /// The styles that are worth a run after `rejected`, the likeliest first.
    pub(super) fn after(&self, rejected: usize) -> Vec<usize> {
        let rate = |&style: &usize| (self.0[style].1 + 1.0) / (self.0[style].0 + 1.0);
        let mut others: Vec<usize> = (0..STYLES.len()).filter(|&style| style != rejected).collect();
        others.retain(|style| rate(style) >= LEAST_RESCUED);
        others.sort_by(|one, other| rate(other).total_cmp(&rate(one)));
        others
    }
}
