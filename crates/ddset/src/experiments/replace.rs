//! Puts another alternative, keyword or operator in the place of one: `a + 1` gives `a * 1`, `b[c] + 1` and `a + "s"`.

use ddset_grammar::RuleId;
use ddset_pattern::syntax::frames::Root;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::Scene;

/// A form that is only another rule has that one's forms too, down to so many rules.
const MAX_DESCENT: usize = 3;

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
    let is_keyword = |node| parsed.tree.size(node) == 1 && !parsed.words_of(node).is_empty() && scene.rule(node).is_none();
    let leaf = scene.pick(rng, is_keyword)?;
    // Its siblings are in its own rule, or in one beside that.
    let owners: Vec<RuleId> = parsed.tree.ancestors(leaf).filter_map(|above| parsed.tree.rule(above)).take(2).collect();
    let mut rule = *owners.choose(rng)?;
    for _ in 0..MAX_DESCENT {
        let named: Vec<RuleId> = grammar.places_in(grammar.body(rule)).filter_map(|place| grammar.referent(place)).collect();
        let places: Vec<_> = grammar.places_in(grammar.body(rule)).filter(|&place| grammar.is_constant_at(place)).collect();
        if named.is_empty() || !places.is_empty() && rng.random_bool(0.7) {
            return Some(scene.with(leaf, grammar.minimal_at(rule, *places.choose(rng)?)?.trim().as_bytes()));
        }
        rule = *named.choose(rng)?;
    }
    None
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
        check(super::keyword, "javascript", "f(1) + 2", &["f(1) * 2", "f(1) ?? 2"]);
    }
}
