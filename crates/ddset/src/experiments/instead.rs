//! Puts an optional neighbour in the place of a needed part: `{a: b a}` gives `{a(c: d) a}`. Neither step fails alone.

use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, in_turns};
use super::sites::difference;
use super::{drop, grow};

/// So many ways to do without the part are tried, and in each so many of the constructs around its place grow.
const BASES: usize = 2;
const LEVELS: usize = 4;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let mut bases = drop::propose(scene, rng);
    bases.retain(|text| text.len() < scene.parsed.text().len() && scene.examples.verdict_on(text) != Some(true));
    bases.sort_by_key(|text| scene.examples.verdict_on(text).is_none());
    let mut lists = Vec::new();
    for base in bases.iter().filter_map(|text| scene.syntax().parse_like(text, scene.parsed)).take(BASES) {
        let (tree, changed) = (&base.tree, difference(scene.parsed.text(), base.text()));
        let is_around = |&node: &_| tree.span(node).start <= changed.end && changed.start <= tree.span(node).end;
        let mut around: Vec<_> = tree.nodes().filter(is_around).map(|node| base.outermost(node)).collect();
        around.sort_by_key(|&node| (base.words_of(node).len(), node));
        around.dedup();
        let grown = around.into_iter().map(|node| grow::propose(&Scene { parsed: &base, node, ..*scene }, rng));
        lists.extend(grown.filter(|texts| !texts.is_empty()).take(LEVELS));
    }
    in_turns(lists)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn a_neighbour_takes_the_place_of_a_part() {
        check(super::propose, "javascript", "class x extends y {}", &["class x {} debugger;"]);
    }
}
