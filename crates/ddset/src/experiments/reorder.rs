//! Exchanges two parts or two operators, or copies one part over another: `(a || 1) ?? c` gives `(a ?? 1) || c`.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::Scene;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (parsed, tree) = (scene.parsed, &scene.parsed.tree);
    let one = scene
        .pick(rng, |node| !parsed.words_of(node).is_empty() && (tree.rule(node).is_some() || tree.size(node) == 1))?;
    let is_alike = |other| {
        let is_apart = !tree.contains(one, other) && !tree.contains(other, one) && !parsed.words_of(other).is_empty();
        is_apart && scene.rule(other) == scene.rule(one) && (scene.rule(one).is_some() || tree.size(other) == 1)
    };
    let other = scene.pick(rng, is_alike)?;
    let mut changes = vec![(one, parsed.lifted(other))];
    if rng.random_bool(0.7) {
        changes.push((other, parsed.lifted(one)));
    }
    Some(scene.with_each(changes))
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn parts_and_operators_change_places() {
        check(super::propose, "javascript", "(a || 1) ?? c", &["(a ?? 1) || c", "c ?? (a || 1)", "(a || a) ?? c"]);
    }
}
