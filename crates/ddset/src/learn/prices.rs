//! The one score of a pattern: its length, plus what it takes to tell the verdicts of the examples with its help.
//!
//! The pattern splits the examples in two, and each half costs the entropy of its verdicts. So the first exceptions on a
//! side are dear, and further ones cheap. Where a bug is beyond the notation, that favours what all failing inputs have
//! over lines which fit some of them by chance.

use fixedbitset::FixedBitSet;

use super::matching::Matcher;

/// The length that one bit is worth. The first failing example that is missed then pays for a short form, and not for a
/// whole text.
const BIT: f64 = 7.0;
/// On each side, the verdict that the pattern expects is taken to have at least this chance.
const LEAST_TRUST: f64 = 0.6;
/// A pattern claims that its instances fail, so a passing one costs at least this, however many there are.
const WRONG_CLAIM: f64 = 10.0;
/// A pattern must describe the inputs that it is made from, at nearly any length.
const UNEXPLAINED_INPUT: f64 = 3000.0;

#[derive(Clone, Copy)]
pub(super) struct Prices {
    /// How many times its weight a passing example counts.
    caution: f64,
    /// A pattern of this length costs twice its length, and a longer one soon far more. Nobody reads a long pattern, and
    /// it says more about the examples than about the bug.
    long: f64,
}

pub(super) const FINAL: Prices = Prices { caution: 1.0, long: 560.0 };
/// While alternatives are being added, several may be needed before they pay together. And the first clause must not grow
/// until it has all failing examples.
pub(super) const AT_FIRST: Prices = Prices { caution: 2.0, long: 1500.0 };

/// The weights of some failing and passing examples.
#[derive(Clone, Copy)]
struct Side {
    failing: f64,
    passing: f64,
}

/// How a pattern splits the examples.
#[derive(Clone, Copy)]
pub(super) struct Split {
    prices: Prices,
    matched: Side,
    others: Side,
    missed_inputs: usize,
}

impl Side {
    /// The bits for one verdict, on the side where the pattern expects a failure or on the other. Each verdict counts as
    /// seen once already, so that none costs infinitely much. A pattern gains nothing by being wrong most of the time.
    fn bits_for(self, fails: bool, expects_failure: bool) -> f64 {
        let expected = if expects_failure { self.failing } else { self.passing };
        let chance = ((expected + 1.0) / (self.failing + self.passing + 2.0)).max(LEAST_TRUST);
        -(if fails == expects_failure { chance } else { 1.0 - chance }).log2()
    }

    fn bits(self, expects_failure: bool) -> f64 {
        self.failing * self.bits_for(true, expects_failure) + self.passing * self.bits_for(false, expects_failure)
    }
}

impl Split {
    pub(super) fn new(matcher: &Matcher, covered: &FixedBitSet, prices: Prices) -> Self {
        let (examples, weight) = (matcher.examples, |id: usize| matcher.weights[id]);
        let matched = Side {
            failing: examples.failing.intersection(covered).map(weight).sum(),
            passing: prices.caution * examples.passing.intersection(covered).map(weight).sum::<f64>(),
        };
        let (failing, passing) = matcher.total_weights;
        let others = Side {
            failing: (failing - matched.failing).max(0.0),
            passing: (prices.caution * passing - matched.passing).max(0.0),
        };
        Self { prices, matched, others, missed_inputs: examples.inputs.difference_count(covered) }
    }

    /// Less is better.
    pub(super) fn score(&self, length: usize) -> f64 {
        let length = length as f64;
        length * (1.0 + (length / self.prices.long).powi(3))
            + BIT * (self.matched.bits(true) + self.others.bits(false))
            + WRONG_CLAIM * self.matched.passing
            + UNEXPLAINED_INPUT * self.missed_inputs as f64
    }

    pub(super) fn match_passing(&mut self, weight: f64) {
        self.matched.passing += self.prices.caution * weight;
        self.others.passing = (self.others.passing - self.prices.caution * weight).max(0.0);
    }

    /// About what the score grows by if an example of weight 1 is no longer matched.
    pub(super) fn loss(&self, fails: bool) -> f64 {
        let bits = BIT * (self.others.bits_for(fails, false) - self.matched.bits_for(fails, true));
        if fails { bits.max(0.0) } else { self.prices.caution * (bits.min(0.0) - WRONG_CLAIM) }
    }
}
