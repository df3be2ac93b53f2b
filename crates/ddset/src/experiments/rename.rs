//! Changes one mention of a name or all: to a new name, to one in use, or to one that the language knows.

use ddset_pattern::syntax::frames::Filling;
use indexmap::IndexSet;
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts};

/// The words of so many rules above a word are tried in its place.
const RULES_ABOVE: usize = 3;

pub(super) fn propose(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let Some((leaf, rule)) = scene.word() else { return Vec::new() };
    let mut names = IndexSet::new();
    names.extend(scene.kit.frames.filler(rule, Filling::Names, 0).map(String::into_bytes));
    let in_use = scene.parsed.tree.nodes().filter(|&other| scene.rule(other) == Some(rule));
    names.extend(in_use.map(|other| scene.parsed.lifted(other)));
    scene.with_one_and_all(leaf, names)
}

/// A word that the pattern needs as it is may be one of several that the subject knows, as `max` is beside `min`.
pub(super) fn to_known_word(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let (tree, grammar) = (&scene.parsed.tree, &scene.syntax().grammar);
    let Some((leaf, _)) = scene.word() else { return Vec::new() };
    let rules = std::iter::once(leaf).chain(tree.ancestors(leaf)).filter_map(|node| tree.rule(node)).take(RULES_ABOVE);
    let mut words: Vec<&[u8]> = rules.flat_map(|rule| grammar.words(rule)).map(String::as_bytes).collect();
    // A language file lists related words together.
    let own = words.iter().position(|word| word.eq_ignore_ascii_case(tree.text_of(leaf))).unwrap_or(0);
    let mut numbered: Vec<(usize, &[u8])> = words.drain(..).enumerate().collect();
    numbered.sort_by_key(|(number, _)| number.abs_diff(own));
    numbered.into_iter().map(|(_, word)| scene.with_all(leaf, word)).collect()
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
