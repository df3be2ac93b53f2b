//! Picks characters from a class, with a liking for readable ones.

use rand::RngExt;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use crate::charset::CharSet;

/// How often a plain character is preferred. Texts stay readable, and the others still occur.
const PLAIN_SHARE: f64 = 0.9;

fn by_preference() -> impl Iterator<Item = char> {
    ('a'..='z').chain('0'..='9').chain('A'..='Z').chain(['_', ' ', '\n']).chain('!'..='~').chain(['\t'])
}

pub(super) fn plainest(class: &CharSet) -> Option<char> {
    let unusual = || class.ranges().find(|&(_, high)| high > '\u{a0}').or(class.ranges().next());
    by_preference().find(|&c| class.contains(c)).or_else(|| unusual().map(|(low, high)| low.max('\u{a1}').min(high)))
}

pub(super) fn random(class: &CharSet, rng: &mut ChaCha8Rng) -> Option<char> {
    let mostly = rng.random_bool(PLAIN_SHARE);
    let printable = || (' '..='~').filter(|&c| class.contains(c));
    let plain = printable().filter(|c| mostly && c.is_ascii_alphanumeric()).choose(rng);
    plain.or_else(|| printable().choose(rng)).or_else(|| plainest(class))
}
