//! Changes one mention of a name or all: to a new name, to one in use, or to one that the language knows.

use ddset_pattern::syntax::frames::Filling;
use rand::RngExt;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::Scene;
use super::scene::early;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let leaf = scene.pick(rng, |node| scene.is_word(node))?;
    let rule = scene.rule(leaf)?;
    let name = if rng.random_bool(0.4) {
        scene.parsed.lifted(scene.pick(rng, |other| scene.rule(other) == Some(rule))?)
    } else {
        scene.kit.frames.filler(rule, Filling::Names, rng.random_range(0..2))?.into_bytes()
    };
    Some(scene.with_one_or_all(leaf, &name, rng))
}

/// A word that the pattern needs as it is may be one of several that the subject knows, as `max` is beside `min`.
pub(super) fn to_known_word(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (parsed, grammar) = (scene.parsed, &scene.syntax().grammar);
    let leaf = scene.roles.needed.iter().copied().filter(|&node| scene.is_word(node)).choose(rng)?;
    let mut words: Vec<&[u8]> = Vec::new();
    for rule in
        std::iter::once(leaf).chain(parsed.tree.ancestors(leaf)).filter_map(|node| parsed.tree.rule(node)).take(3)
    {
        words.extend(grammar.words(rule).iter().map(String::as_bytes));
    }
    // The likest come first.
    let own = parsed.tree.text_of(leaf);
    words.sort_by_key(|word| word.len().abs_diff(own.len()) + usize::from(word.first() != own.first()));
    Some(scene.with_all(leaf, words.get(early(words.len(), rng))?))
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn mentions_change_alone_and_together() {
        check(super::propose, "javascript", "x = x + y", &["b = x + y", "b = b + y", "x = x + x"]);
    }

    #[test]
    fn a_word_becomes_one_that_the_language_knows() {
        check(super::to_known_word, "css", "a { b: max(1px) }", &["a { b: min(1px) }"]);
    }
}
