//! Breeds an instance from the examples of a family.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::stock::{Example, Maker, Stock};

/// For a kind of change, in how many of 100 cases it is risked. Without an entry, in all.
pub type Daring = BTreeMap<String, u32>;

/// The daring with which a change is always made.
pub const CERTAIN: u32 = 100;
/// The kind of change that takes a text from another example.
pub const EXCHANGES: &str = "exchanges";
/// An instance has up to so many texts from other examples, and so many chances of a new one.
const MAX_CHANGES: usize = 3;
/// Changes often do not parse or match, and trying costs no run.
const TRIES: usize = 4;
/// After so many repeats, each change gets one more chance to be risked.
const REPEATS_PER_CHANCE: usize = 4;

impl Maker<'_> {
    /// An example of a random feature, with parts of others in it, and with new texts. `repeats` came before it.
    pub fn breed(self, stock: &Stock, daring: &Daring, repeats: usize, rng: &mut ChaCha8Rng) -> Option<Example> {
        let mut example = stock.any_example(rng)?.clone();
        let dares = |kind: &str, rng: &mut ChaCha8Rng| {
            let mut chances = 0..=repeats / REPEATS_PER_CHANCE;
            daring.get(kind).is_none_or(|&daring| chances.any(|_| rng.random_range(0..CERTAIN) < daring))
        };
        for _ in 0..rng.random_range(0..=MAX_CHANGES) {
            let (spots, tries) = (example.spots(self.family), if dares(EXCHANGES, rng) { TRIES } else { 0 });
            example = (0..tries)
                .find_map(|_| self.with_known_text(stock, &example, spots.choose(rng)?, rng))
                .unwrap_or(example);
        }
        let mut has_risked = false;
        for _ in 0..MAX_CHANGES {
            let spots: Vec<_> =
                example.spots(self.family).into_iter().filter_map(|spot| Some((self.kind(&spot)?, spot))).collect();
            let Some((kind, spot)) = spots.choose(rng) else { break };
            let is_risky = daring.contains_key(*kind);
            if !(is_risky && has_risked) && dares(kind, rng) {
                has_risked |= is_risky;
                example = (0..TRIES).find_map(|_| self.with_new_text(&example, spot, rng)).unwrap_or(example);
            }
        }
        Some(example)
    }
}
