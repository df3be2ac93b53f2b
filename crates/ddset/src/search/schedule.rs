//! Chooses the next kind of experiment: the more often one has surprised the pattern, the more runs it gets.

use ddset_pattern::syntax::frames::Filling;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::experiments::{KINDS, Source};

/// A kind counts as having had one surprise in so many runs before its first.
const PRIOR_RUNS: f64 = 8.0;
/// What a round's runs still count in the next, since the pattern has learnt from them.
const MEMORY: f64 = 0.7;

/// What stands in the places that an experiment is not about. Subjects differ in what they accept there.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) filling: Filling,
    /// New names are declared, or exchanged for ones in scope.
    pub(super) repairs_names: bool,
}

pub(super) const STYLES: [Style; 3] = [
    Style { filling: Filling::Names, repairs_names: false },
    Style { filling: Filling::Minimal, repairs_names: false },
    Style { filling: Filling::Names, repairs_names: true },
];

#[derive(Clone, Copy, Default)]
struct Tally {
    runs: f64,
    hits: f64,
}

pub(super) struct Schedule {
    is_strict: bool,
    /// For each kind, its surprises.
    kinds: [Tally; KINDS.len()],
    /// For each style, its valid texts.
    styles: [Tally; STYLES.len()],
    /// How many texts the subject has rejected.
    pub(super) invalid: usize,
}

impl Schedule {
    pub(super) fn new(is_strict: bool) -> Self {
        Self { is_strict, kinds: [Tally::default(); KINDS.len()], styles: Default::default(), invalid: 0 }
    }

    /// The index of a kind for which `is_open` holds.
    pub(super) fn kind(&self, is_open: impl Fn(usize) -> bool, rng: &mut ChaCha8Rng) -> Option<usize> {
        let is_allowed = |&index: &usize| {
            is_open(index) && !(self.is_strict && matches!(KINDS[index].source, Source::Material | Source::Grammar))
        };
        let open: Vec<usize> = (0..KINDS.len()).filter(is_allowed).collect();
        let weight = |&index: &usize| {
            KINDS[index].share * (self.kinds[index].hits + 1.0) / (self.kinds[index].runs + PRIOR_RUNS)
        };
        open.choose_weighted(rng, weight).ok().copied()
    }

    pub(super) fn style(&self, rng: &mut ChaCha8Rng) -> usize {
        // The best is taken by far most often, since a second style of one experiment tells little.
        let weight = |&index: &usize| {
            let Tally { runs, hits } = self.styles[index];
            ((hits + 4.0) / (runs + 4.0)).powi(8) * if index == 0 { 4.0 } else { 1.0 }
        };
        [0, 1, 2].choose_weighted(rng, weight).copied().unwrap_or(0)
    }

    pub(super) fn note_run(&mut self, kind: usize, style: usize, is_valid: bool) {
        self.kinds[kind].runs += 1.0;
        self.styles[style].runs += 1.0;
        self.styles[style].hits += f64::from(is_valid);
        self.invalid += usize::from(!is_valid);
    }

    pub(super) fn note_surprise(&mut self, kind: usize) {
        self.kinds[kind].hits += 1.0;
    }

    pub(super) fn next_round(&mut self) {
        for tally in &mut self.kinds {
            *tally = Tally { runs: tally.runs * MEMORY, hits: tally.hits * MEMORY };
        }
    }
}
