//! Puts a random text of its rule in the place of a part: `f(a)` gives `f([1, "x"])`.

use ddset_pattern::syntax::lists::At;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, drawn};

/// A fill is at most about so many bytes longer than the shortest. A longer one is less often valid, and says less.
const MAX_SLACK: usize = 14;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let Some(&(node, rule)) = scene.constructs().choose(rng) else { return Vec::new() };
    let (grammar, at) = (&scene.syntax().grammar, At(&scene.parsed.tree, node));
    let fills = drawn(|| Some(grammar.random(rule, rng.random_range(0..=MAX_SLACK), rng, &at)?.into_bytes()));
    scene.with_one_and_all(node, fills)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn equal_parts_change_alone_and_together() {
        check(super::propose, "json", "[1, 1]", &["[true, 1]", "[true, true]"]);
    }
}
