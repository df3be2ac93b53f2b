//! Texts that are made with no regard to any example: each form of each rule in its plainest place, and random sentences.

use ddset_pattern::syntax::frames::Root;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, drawn};

/// A sentence is at most about so many bytes longer than the shortest.
const MAX_SLACK: usize = 60;

pub(super) fn form(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let ways = scene.kit.ways_from_start();
    drawn(|| {
        let (&rule, frame) = ways.get_index(rng.random_range(0..ways.len().max(1)))?;
        let forms = scene.kit.forms(Root::of_rule(scene.syntax(), rule));
        Some(frame.put(scene.syntax(), b"", 0..0, forms.choose(rng)?.text(scene.filling), scene.filling).text)
    })
}

pub(super) fn sentence(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    drawn(|| Some(scene.syntax().grammar.sentence(rng.random_range(0..=MAX_SLACK), rng)?.into_bytes()))
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn the_grammar_is_surveyed() {
        check(super::form, "json", "1", &["null", "{}", "[]"]);
        check(super::sentence, "json", "1", &["true"]);
    }
}
