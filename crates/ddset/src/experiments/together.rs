//! Changes parts that belong together in the same way: `[a.b]` and `[a.c]` give `a.b = 0` and `a.c = 0`.

use std::ops::Range;

use ddset_grammar::{NodeId, is_word_byte};
use ddset_pattern::syntax::frames::Root;
use rand_chacha::ChaCha8Rng;

use super::grow;
use super::place::{around, frames_for};
use super::scene::{Scene, Texts, in_turns, varied};
use super::sites::difference;

/// A name is tried in so many of the places that a form has for names.
const PLACES: usize = 2;
/// The parts go into other constructs in the place of so many of those around them.
const LEVELS: usize = 3;

/// The places of the made-up names in a form.
pub(super) fn names_in(scene: &Scene, form: &[u8]) -> Vec<Range<usize>> {
    let (mut places, mut start) = (Vec::new(), 0);
    for word in form.split(|&byte| !is_word_byte(byte)) {
        places.extend(scene.examples.is_made_up(word).then_some(start..start + word.len()));
        start += word.len() + 1;
    }
    places
}

/// A form with `name` in one of its places for names. Its other names end with `suffix`.
fn named(form: &[u8], places: &[Range<usize>], chosen: usize, name: &[u8], suffix: &[u8]) -> Vec<u8> {
    let mut text = form.to_vec();
    for (index, place) in places.iter().enumerate().rev() {
        let new = if index == chosen { name.to_vec() } else { [&form[place.clone()], suffix].concat() };
        text.splice(place.clone(), new);
    }
    text
}

/// Gives a construct another form that keeps a name which it shares, and the same form to the one that it shares it with.
pub(super) fn with_the_name(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (parsed, tree) = (scene.parsed, &scene.parsed.tree);
    let mentions = |leaf: NodeId| {
        let is_twin =
            move |&other: &NodeId| !tree.contains(scene.node, other) && tree.text_of(other) == tree.text_of(leaf);
        tree.leaves().iter().copied().filter(is_twin)
    };
    let is_shared = |&leaf: &NodeId| scene.is_word(leaf) && mentions(leaf).next().is_some();
    let Some(leaf) = tree.subtree(scene.node).find(is_shared) else { return Vec::new() };
    let mut lists = Vec::new();
    for (node, rule) in scene.constructs() {
        let Some(root) = Root::at(scene.syntax(), parsed, node) else { continue };
        let is_partner = |&above: &NodeId| tree.rule(above) == Some(rule) && !tree.contains(above, node);
        let partner = mentions(leaf).find_map(|mention| tree.ancestors(mention).find(is_partner));
        let forms: Texts = scene.kit.forms(root).iter().map(|form| form.text(scene.filling).to_vec()).collect();
        let (mut alone, mut both, mut forms) = (Vec::new(), Vec::new(), varied(forms, Vec::clone, rng));
        // A form with one name is about that name.
        forms.sort_by_cached_key(|form| names_in(scene, form).len());
        for form in forms {
            let places = names_in(scene, &form);
            for chosen in 0..places.len().min(PLACES) {
                let [own, other] =
                    [&b""[..], b"x"].map(|suffix| named(&form, &places, chosen, tree.text_of(leaf), suffix));
                alone.push(scene.with(node, &own));
                both.extend(partner.map(|partner| scene.with_each(vec![(node, own), (partner, other)])));
            }
        }
        lists.extend([alone, both]);
    }
    in_turns(lists)
}

/// Puts the site under another parent, and with it all that stand in such a place.
pub(super) fn in_step(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (parsed, tree) = (scene.parsed, &scene.parsed.tree);
    let Some(&(_, rule)) = scene.constructs().last() else { return Vec::new() };
    let is_alike =
        |&other: &NodeId| tree.slot(other) == tree.slot(scene.node) && tree.rule(other) == tree.rule(scene.node);
    let parts: Vec<NodeId> = tree.nodes().filter(is_alike).collect();
    let mut lists = Vec::new();
    for (level, outer) in around(scene).into_iter().enumerate().take(LEVELS) {
        let with_outer = |&node: &NodeId| Some((*around(&Scene { node, ..*scene }).get(level)?, node));
        let mut pairs: Vec<(NodeId, NodeId)> = parts.iter().filter_map(with_outer).collect();
        pairs.retain(|&(own, _)| tree.rule(own) == tree.rule(outer));
        pairs.sort();
        pairs.dedup_by(|later, earlier| tree.contains(earlier.0, later.0));
        let mut texts = Vec::new();
        for frame in frames_for(scene, outer, rule, rng).iter().filter(|_| pairs.len() > 1) {
            let mut text = parsed.text().to_vec();
            for &(own, part) in pairs.iter().rev() {
                text = frame.put(scene.syntax(), &text, parsed.extent(own), &parsed.lifted(part), scene.filling).text;
            }
            texts.push(text);
        }
        lists.push(texts);
    }
    in_turns(lists)
}

/// Adds an item to the site, and the same to those of its rule that start with the same words: `[a.b]` and `[a.c]` give
/// `[a.d.b]` and `[a.d.c]`.
pub(super) fn grown(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (tree, old, own) = (&scene.parsed.tree, scene.parsed.text(), scene.parsed.extent(scene.node));
    let is_alike = |&other: &NodeId| tree.rule(other).is_some() && tree.rule(other) == tree.rule(scene.node);
    let alike: Vec<usize> = tree.nodes().filter(is_alike).map(|other| scene.parsed.extent(other).start).collect();
    let mut texts = Vec::new();
    for new in grow::propose(scene, rng).into_iter().filter(|_| alike.len() > 1) {
        let added = difference(old, &new);
        let is_insertion = old.len() + added.len() == new.len();
        let Some(start) = old.get(own.start..added.start).filter(|start| is_insertion && !start.is_empty()) else {
            continue;
        };
        let mut text = old.to_vec();
        for &other in alike.iter().rev().filter(|&&other| old[other..].starts_with(start)) {
            text.splice(other + start.len()..other + start.len(), new[added.clone()].iter().copied());
        }
        texts.extend((text != new).then_some(text));
    }
    texts
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn parts_that_belong_together_change_together() {
        check(super::with_the_name, "python", "import x\nimport x\n", &["import b as x\nimport bx as x\n"]);
        check(super::in_step, "javascript", "x.y; x.z;", &["!x.y; !x.z;"]);
        check(super::grown, "javascript", "f(x, 1); f(x, 2);", &["f(x, b, 1); f(x, b, 2);"]);
    }
}
