//! Leaves out a part, or puts the plainest text in its place: `f(a, -b)` gives `f(-b)`, `f(a, b)` and `f(a, c)`.

use ddset_grammar::Kind;
use ddset_pattern::syntax::lists;
use ddset_pattern::syntax::writing::replaced;
use rand::RngExt;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::Scene;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (parsed, tree) = (scene.parsed, &scene.parsed.tree);
    match rng.random_range(0..4) {
        0 => Some(scene.with(scene.pick(rng, |node| tree.kind(node) == Kind::Item)?, b"")),
        1 => without_first_element(scene, rng),
        2 => {
            let (node, _) = scene.construct(rng)?;
            let inner = tree.subtree(node).filter(|&inner| scene.rule(inner).is_some()).choose(rng)?;
            Some(scene.with(node, &parsed.lifted(inner)))
        }
        _ => {
            let (node, rule) = scene.construct(rng)?;
            Some(scene.with_one_or_all(node, scene.kit.frames.filler(rule, scene.filling, 0)?.as_bytes(), rng))
        }
    }
}

/// In `x (',' x)*`, the first element goes with the separator after it.
fn without_first_element(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (parsed, tree) = (scene.parsed, &scene.parsed.tree);
    let second = |head| {
        let list = tree.next_sibling(head)?;
        lists::separator(scene.syntax(), parsed, head, list)?;
        tree.children(tree.children(list).next()?).last()
    };
    let head = scene.pick(rng, |node| second(node).is_some())?;
    Some(replaced(scene.syntax(), parsed.text(), [(tree.span(head).start..tree.span(second(head)?).start, &b""[..])]).0)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn each_part_goes() {
        check(super::propose, "javascript", "f(a, -x)", &["f(-x)", "f(a)", "f(a, x)", "f(a, b)"]);
    }
}
