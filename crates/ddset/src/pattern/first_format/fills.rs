//! Fills all holes at once.
//!
//! An instance risks a new fill in one hole, and in the others takes fills that are known to work. That keeps most
//! instances valid however many holes there are, and tells which fill is to blame for one that is not.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::guide::FULL_DARING;
use super::hole::{Hole, Role};
use super::shape::{Fills, Shape};

/// The most bytes by which a fill exceeds the shortest one, tokens aside.
const MAX_SLACK: usize = 24;
/// How often fills are drawn before an instance that parses is given up on. Drawing costs no run.
const TRIES: usize = 20;
/// After this attempt ever fewer holes vary, since the fills seem not to fit together.
const LAST_FULL_TRY: usize = TRIES / 4;
/// How often a list gets no further item. Neither case is the likelier to matter.
const UNEXTENDED_SHARE: f64 = 0.5;

impl Shape {
    fn draw_any(&self, hole: &Hole, rng: &mut ChaCha8Rng) -> Option<String> {
        self.draw(hole, rng.random_range(0..=MAX_SLACK), rng)
    }

    /// Fills that are known to work, and new ones for tokens whose spelling has never mattered.
    pub(crate) fn safe_fills(&self, rng: &mut ChaCha8Rng) -> Fills {
        let mut fills = Fills::new();
        for hole in &self.holes {
            let is_token = hole.site().token(&self.grammar).is_some();
            let fill = match hole.role() {
                Role::Extends(_) if rng.random_bool(UNEXTENDED_SHARE) => None,
                _ if is_token && hole.guide.daring == FULL_DARING => self.draw_any(hole, rng),
                _ => hole.guide.failing.choose(rng).cloned(),
            };
            let is_repeat = is_token && fills.contains(&fill);
            fills.push(if is_repeat { None } else { fill });
        }
        fills
    }

    /// An instance with a new fill in the hole `risked`, if that is given.
    pub(crate) fn random_instance(&self, risked: Option<usize>, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
        (0..TRIES).find_map(|attempt| {
            let mut fills = self.safe_fills(rng);
            for fill in &mut fills {
                if fill.is_some() && rng.random_range(LAST_FULL_TRY..TRIES) < attempt {
                    *fill = None;
                }
            }
            let risked = risked.and_then(|hole| Some((hole, self.draw_any(&self.holes[hole], rng)?)));
            if let Some((hole, draw)) = &risked {
                let is_repeat =
                    self.holes[*hole].site().token(&self.grammar).is_some() && fills.contains(&Some(draw.clone()));
                if !is_repeat {
                    fills[*hole] = Some(draw.clone());
                }
            }
            self.instance(&fills)
        })
    }

    /// An instance as the guides advise.
    pub(crate) fn guided_instance(&self, rng: &mut ChaCha8Rng) -> Vec<u8> {
        let hole = (!self.holes.is_empty()).then(|| rng.random_range(0..self.holes.len()));
        let risked = hole.filter(|&hole| rng.random_range(0..FULL_DARING) < self.holes[hole].guide.daring);
        self.random_instance(risked, rng).unwrap_or_else(|| self.tree.text().to_vec())
    }

    /// The instance with the shortest text in each hole that is known to work or has no reason not to.
    pub(crate) fn minimal_instance(&self) -> Vec<u8> {
        let mut fills: Fills = vec![None; self.holes.len()];
        for (index, hole) in self.holes.iter().enumerate().filter(|(_, hole)| hole.role() == Role::Replaces) {
            let is_free = hole.guide.avoided.is_empty() && hole.guide.daring == FULL_DARING;
            let minimal = self.grammar.minimal(hole.site().rule).filter(|_| is_free);
            let mut texts: Vec<&str> =
                minimal.into_iter().chain(hole.guide.failing.iter().map(String::as_str)).collect();
            texts.retain(|text| text.len() <= hole.site().range.len());
            texts.sort_by_key(|text| text.len());
            let fits = texts.into_iter().any(|text| {
                fills[index] = Some(text.to_owned());
                self.instance(&fills).is_some()
            });
            if !fits {
                fills[index] = None;
            }
        }
        self.instance(&fills).unwrap_or_else(|| self.tree.text().to_vec())
    }
}
