//! Puts another alternative, keyword or operator in the place of one: `a + 1` gives `a * 1`, `b[c] + 1` and `a + "s"`.

use bstr::ByteSlice;
use ddset_grammar::{Grammar, NodeId, RuleId};
use ddset_pattern::syntax::RuleKind;
use ddset_pattern::syntax::frames::Root;
use indexmap::{IndexMap, IndexSet};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, varied};

/// Of a rule below, which may be a long list of keywords, so many forms come before those of the next rule.
const FIRST_FORMS: usize = 4;
/// A rule with more alternatives is a list of words, and not of operators.
const MAX_OPERATORS: usize = 24;
const BRACKETS: [[&[u8]; 2]; 3] = [[b"(", b")"], [b"[", b"]"], [b"{", b"}"]];

pub(super) fn form(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (syntax, grammar) = (scene.syntax(), &scene.syntax().grammar);
    let constructs = scene.constructs().into_iter().rev();
    let own: Vec<(NodeId, Root)> =
        constructs.filter_map(|(node, _)| Some((node, Root::at(syntax, scene.parsed, node)?))).collect();
    let mut roots: IndexMap<_, _> = own.iter().map(|&(node, root)| (root.place, (node, root))).collect();
    let own_count = roots.len();
    // A form that is only another rule has that one's forms too.
    for &(node, root) in &own {
        for &inner in grammar.stand_ins(root.place).iter().filter(|&&inner| syntax.kind(inner) == RuleKind::Other) {
            roots.entry(grammar.body(inner)).or_insert((node, Root::of_rule(syntax, inner)));
        }
    }
    let (tree, mut ranked) = (&scene.parsed.tree, Vec::new());
    let keywords: Vec<NodeId> =
        tree.leaves_in(tree.span(scene.node)).iter().copied().filter(|&leaf| grammar.is_fixed(tree, leaf)).collect();
    // What has the same keywords and marks, as `class {}` has those of `{}`, is the likeliest to be treated alike.
    let is_unlike = |form: &Vec<u8>| keywords.iter().any(|&leaf| !form.contains_str(tree.text_of(leaf).trim_ascii()));
    for (index, (node, root)) in roots.into_values().enumerate() {
        let forms: Texts = scene.kit.forms(root).iter().map(|form| form.text(scene.filling).to_vec()).collect();
        let mut forms = varied(forms, Vec::clone, rng);
        forms.sort_by_cached_key(is_unlike);
        for (number, form) in forms.into_iter().enumerate() {
            let is_below = index >= own_count;
            ranked.push(((is_below && number >= FIRST_FORMS, is_below, number), node, form));
        }
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    ranked.into_iter().flat_map(|(_, node, form)| scene.with_one_and_all(node, [form])).collect()
}

/// The shortest text of each alternative of a short rule that is mostly single keywords, as one for operators is.
fn operators(grammar: &Grammar, rule: RuleId) -> Vec<String> {
    let alternatives = grammar.alternatives(grammar.body(rule));
    let constants = alternatives.iter().filter(|&&alternative| grammar.is_constant_at(alternative)).count();
    if alternatives.len() > MAX_OPERATORS || 2 * constants < alternatives.len() {
        return Vec::new();
    }
    alternatives.into_iter().filter_map(|alternative| grammar.minimal_at(rule, alternative)).collect()
}

/// The other words of the construct stay, so only a keyword that fits among them gives a text of the language.
pub(super) fn keyword(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (parsed, tree, grammar) = (scene.parsed, &scene.parsed.tree, &scene.syntax().grammar);
    let words = parsed.words_of(scene.node);
    let Some(leaf) = parsed.leaf(words.start).filter(|&leaf| words.len() == 1 && scene.rule(leaf).is_none()) else {
        return Vec::new();
    };
    let word = tree.text_of(leaf);
    if let Some([_, close]) = BRACKETS.iter().find(|[open, _]| *open == word) {
        let mut later = std::iter::successors(tree.next_sibling(leaf), |&node| tree.next_sibling(node));
        let Some(closing) = later.find(|&node| tree.text_of(node) == *close) else { return Vec::new() };
        return BRACKETS
            .map(|[open, close]| scene.with_each(vec![(leaf, open.to_vec()), (closing, close.to_vec())]))
            .into();
    }
    // The others for its place are in its own rule, or in a short one beside that.
    let mut others: IndexSet<String> = IndexSet::new();
    for rule in tree.ancestors(leaf).filter_map(|above| tree.rule(above)).take(2) {
        for place in grammar.places_in(grammar.body(rule)) {
            others.extend(grammar.is_constant_at(place).then(|| grammar.minimal_at(rule, place)).flatten());
            let texts = grammar.referent(place).and_then(|inner| scene.syntax().finite_texts(inner));
            others.extend(texts.into_iter().flatten().cloned());
            others.extend(grammar.referent(place).into_iter().flat_map(|inner| operators(grammar, inner)));
        }
    }
    let mut others = Vec::from_iter(others);
    others.shuffle(rng);
    let twins: Vec<NodeId> = tree.leaves().iter().copied().filter(|&twin| tree.text_of(twin) == word).collect();
    let mut texts = Vec::new();
    for other in others.iter().map(|other| other.trim().as_bytes()) {
        texts.push(scene.with(leaf, other));
        texts.push(scene.with_each(twins.iter().map(|&twin| (twin, other.to_vec())).collect()));
    }
    texts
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
        check(super::keyword, "sql", "SELECT x < 2", &["SELECT x = 2", "SELECT x IS 2"]);
        check(super::keyword, "javascript", "a || b || c", &["a && b && c"]);
    }
}
