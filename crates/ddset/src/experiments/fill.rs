//! Puts a random text of its rule in the place of a part: `f(a)` gives `f([1, "x"])`.

use ddset_pattern::syntax::lists::At;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::Scene;

/// A fill is at most about so many bytes longer than the shortest. A longer one is less often valid, and says less.
const MAX_SLACK: usize = 14;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let hole = scene.roles.free.choose(rng).filter(|_| rng.random_bool(0.6));
    let (node, rule) = hole.and_then(|&hole| Some((hole, scene.rule(hole)?))).or_else(|| scene.construct(rng))?;
    let slack = rng.random_range(0..=MAX_SLACK);
    let text = scene.syntax().grammar.random(rule, slack, rng, &At(&scene.parsed.tree, node))?;
    Some(scene.with_one_or_all(node, text.as_bytes(), rng))
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn equal_parts_change_alone_and_together() {
        check(super::propose, "json", "[1, 1]", &["[true, 1]", "[true, true]"]);
    }
}
