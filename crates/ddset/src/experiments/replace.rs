//! Puts another alternative, keyword or operator in the place of one: `a + 1` gives `a * 1`, `b[c] + 1` and `a + "s"`.

use ddset_grammar::NodeId;
use ddset_pattern::syntax::frames::Root;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::Scene;

/// A form that is only another rule has that one's forms too, down to so many rules.
const MAX_DESCENT: usize = 3;
const BRACKETS: [[&[u8]; 2]; 3] = [[b"(", b")"], [b"[", b"]"], [b"{", b"}"]];

pub(super) fn form(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (node, _) = scene.construct(rng)?;
    let grammar = &scene.syntax().grammar;
    let mut root = Root::at(scene.syntax(), scene.parsed, node)?;
    for _ in 0..rng.random_range(0..=MAX_DESCENT) {
        let inner = grammar.alternatives(root.place).choose(rng).and_then(|&alternative| grammar.referent(alternative));
        if let Some(inner) = inner.filter(|&inner| !grammar.is_token(inner)) {
            root = Root::of_rule(scene.syntax(), inner);
        }
    }
    let forms = scene.kit.forms(root);
    Some(scene.with_one_or_all(node, forms.choose(rng)?.text(scene.filling), rng))
}

/// The other words of the construct stay, so only a keyword that fits among them gives a text of the language.
pub(super) fn keyword(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (parsed, grammar) = (scene.parsed, &scene.syntax().grammar);
    let is_keyword =
        |node| parsed.tree.size(node) == 1 && !parsed.words_of(node).is_empty() && scene.rule(node).is_none();
    let leaf = scene.pick(rng, is_keyword)?;
    let (tree, word) = (&parsed.tree, parsed.tree.text_of(leaf));
    if let Some([_, close]) = BRACKETS.iter().find(|[open, _]| *open == word) {
        let closing = tree.children(tree.parent(leaf)?).find(|&later| later > leaf && tree.text_of(later) == *close)?;
        let [open, close] = BRACKETS.choose(rng)?;
        return Some(scene.with_each(vec![(leaf, open.to_vec()), (closing, close.to_vec())]));
    }
    // The others for its place are in its own rule, or in a short one beside that.
    let mut others: Vec<String> = Vec::new();
    for rule in tree.ancestors(leaf).filter_map(|above| tree.rule(above)).take(2) {
        for place in grammar.places_in(grammar.body(rule)) {
            others.extend(grammar.is_constant_at(place).then(|| grammar.minimal_at(rule, place)).flatten());
            others.extend(
                grammar
                    .referent(place)
                    .and_then(|inner| scene.syntax().finite_texts(inner))
                    .into_iter()
                    .flatten()
                    .cloned(),
            );
        }
    }
    let other = others.choose(rng)?.trim().as_bytes();
    let changes_all = rng.random_bool(0.4);
    let is_changed = |&twin: &NodeId| twin == leaf || changes_all && tree.text_of(twin) == word;
    Some(scene.with_each(tree.leaves().iter().copied().filter(is_changed).map(|twin| (twin, other.to_vec())).collect()))
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn a_part_takes_its_other_forms() {
        check(super::form, "json", "[1]", &["[true]", "[[]]", "null"]);
    }

    #[test]
    fn an_operator_changes_between_its_operands() {
        check(super::keyword, "javascript", "f(1) + 2", &["f(1) * 2", "f(1) ?? 2", "f[1] + 2"]);
        check(super::keyword, "javascript", "a || b || c", &["a && b && c"]);
    }
}
