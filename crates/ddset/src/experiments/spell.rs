//! Takes each other choice that the rule of a word has: `-1.5` gives `1.5`, `-1`, `-1.9` and `-1.5e0`.

use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, in_turns};

pub(super) fn propose(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let Some((node, rule)) = scene.spelt_word() else { return Vec::new() };
    let Ok(word) = str::from_utf8(scene.parsed.tree.text_of(node)) else { return Vec::new() };
    let lists = scene.syntax().grammar.respellings(rule, word).into_iter();
    scene.with_one_and_all(node, in_turns(lists.map(|list| list.into_iter().map(String::into_bytes).collect())))
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn each_part_of_a_number_changes() {
        check(super::propose, "json", "-1.5", &["1.5", "-1", "-1.9", "-1.5e0"]);
    }
}
