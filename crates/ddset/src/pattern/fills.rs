//! Random fills, and the instances made of them.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::hole::{Hole, Site};
use super::shape::{Fills, Shape};

/// The most bytes by which a fill exceeds the shortest one, tokens aside.
const MAX_SLACK: usize = 24;
const TRIES: usize = 30;

impl Shape {
    pub(crate) fn derive(
        &self,
        site: &Site,
        slack: usize,
        rng: &mut ChaCha8Rng,
        steer: &dyn ddset_grammar::Steer,
    ) -> Option<String> {
        match site.list {
            Some(_) => self.grammar.random_at(site.rule, site.body(&self.grammar).0, slack, rng, steer),
            None => self.grammar.random(site.rule, slack, rng, steer),
        }
    }

    pub(crate) fn random_fill(&self, hole: &Hole, rng: &mut ChaCha8Rng) -> Option<String> {
        if hole.is_optional() && rng.random_bool(0.5) {
            return None;
        }
        let slack = rng.random_range(0..=MAX_SLACK);
        self.derive(hole.site(), slack, rng, &())
    }

    /// An instance with every hole filled at random. A fill that does not fit is drawn again.
    pub(crate) fn random_instance(&self, rng: &mut ChaCha8Rng) -> Option<(Fills, Vec<u8>)> {
        let mut fills: Fills = self.holes.iter().map(|hole| self.random_fill(hole, rng)).collect();
        if let Some(text) = self.instance(&fills) {
            return Some((fills, text));
        }
        fills.fill(None);
        for (index, hole) in self.holes.iter().enumerate() {
            let fits = (0..TRIES).any(|_| {
                fills[index] = self.random_fill(hole, rng);
                self.instance(&fills).is_some()
            });
            fills[index].take_if(|_| !fits);
        }
        self.instance(&fills).map(|text| (fills, text))
    }

    /// The instance with the shortest text in each hole that takes it.
    pub(crate) fn minimal_instance(&self, rng: &mut ChaCha8Rng) -> Vec<u8> {
        let mut fills: Fills = vec![None; self.holes.len()];
        for (index, hole) in self.holes.iter().enumerate().filter(|(_, hole)| !hole.is_optional()) {
            let others = (0..TRIES).filter_map(|_| self.derive(hole.site(), 0, rng, &()));
            let mut texts: Vec<String> =
                self.grammar.minimal(hole.site().rule).map(str::to_owned).into_iter().chain(others).collect();
            texts.retain(|text| text.len() <= hole.site().range.len());
            texts.sort_by_key(String::len);
            let fits = texts.into_iter().any(|text| {
                fills[index] = Some(text);
                self.instance(&fills).is_some()
            });
            fills[index].take_if(|_| !fits);
        }
        self.instance(&fills).unwrap_or_else(|| self.tree.text().to_vec())
    }
}
