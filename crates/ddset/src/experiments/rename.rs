//! Changes one mention of a name or all, to a new name, to one in use, or to one that the language knows.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::Scene;
use ddset_pattern::syntax::frames::Filling;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (parsed, grammar) = (scene.parsed, &scene.syntax().grammar);
    let leaf = scene.pick(rng, |node| scene.is_word(node))?;
    let rule = scene.rule(leaf)?;
    let name = match rng.random_range(0..4) {
        0 => parsed.lifted(scene.pick(rng, |other| scene.rule(other) == Some(rule))?),
        1 => {
            let chain: Vec<_> = parsed.chain(parsed.outermost(leaf)).flat_map(|(_, rule)| grammar.words(rule)).collect();
            chain.choose(rng)?.as_bytes().to_vec()
        }
        _ => scene.kit.frames.filler(rule, Filling::Names, rng.random_range(0..2))?.into_bytes(),
    };
    Some(scene.with_one_or_all(leaf, &name, rng))
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn mentions_change_alone_and_together() {
        check(super::propose, "javascript", "x = x + y", &["b = x + y", "b = b + y", "x = x + x"]);
    }
}
