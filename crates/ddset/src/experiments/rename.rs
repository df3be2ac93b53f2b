//! Changes one mention of a name or all: to a new name, to one in use, or to one that the language knows.

use ddset_pattern::syntax::frames::Filling;
use indexmap::{IndexMap, IndexSet};
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts};

/// The words of so many rules above a word are tried in its place.
const RULES_ABOVE: usize = 3;
const MAX_KEPT: usize = 4;

pub(super) fn propose(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let Some((leaf, rule)) = scene.word() else { return Vec::new() };
    let mut names = IndexSet::new();
    names.extend(scene.kit.frames.filler(rule, Filling::Names, 0).map(String::into_bytes));
    let in_use = scene.parsed.tree.nodes().filter(|&other| scene.rule(other) == Some(rule));
    names.extend(in_use.map(|other| scene.parsed.lifted(other)));
    scene.with_one_and_all(leaf, names)
}

/// Gives each mention of a word a name of its own. Where any two of three must be equal, no single change shows that.
pub(super) fn apart(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let (tree, mut mentions) = (&scene.parsed.tree, IndexMap::<_, Vec<_>>::new());
    for leaf in tree.nodes().filter(|&node| scene.is_word(node)) {
        mentions.entry((scene.rule(leaf), tree.text_of(leaf))).or_default().push(leaf);
    }
    let mut texts = Vec::new();
    for ((rule, word), leaves) in mentions.into_iter().filter(|(_, leaves)| leaves.len() > 2) {
        let name = |number| Some(scene.kit.frames.filler(rule?, Filling::Names, number)?.into_bytes());
        let names = || (0..2 * leaves.len()).filter_map(name).filter(|name| name != word);
        // Then the same with each of the first few mentions as it was, beside the very first.
        for kept in 0..leaves.len().min(MAX_KEPT) {
            let others = leaves.iter().enumerate().filter(|&(index, _)| index != 0 && index != kept);
            texts.push(scene.with_each(others.map(|(_, &leaf)| leaf).zip(names()).collect()));
        }
    }
    texts
}

/// A word that the pattern needs as it is may be one of several that the subject knows, as `max` is beside `min`.
pub(super) fn to_known_word(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let (tree, grammar) = (&scene.parsed.tree, &scene.syntax().grammar);
    let Some((leaf, _)) = scene.spelt_word() else { return Vec::new() };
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
    fn all_mentions_get_names_of_their_own() {
        check(super::apart, "javascript", "x = x + x", &["x = b + c", "x = x + b"]);
    }

    #[test]
    fn a_word_becomes_one_that_the_language_knows() {
        check(super::to_known_word, "css", "a { b: max(1px) }", &["a { b: min(1px) }"]);
    }
}
