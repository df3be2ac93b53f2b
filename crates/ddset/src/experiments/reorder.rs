//! Exchanges two parts or two operators, or copies one part over another: `(a || 1) ?? c` gives `(a ?? 1) || c`.

use ddset_grammar::NodeId;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts};

/// So many other parts are listed at a time.
const MAX_PARTNERS: usize = 8;
/// So many pairs of neighbours are exchanged, the outermost first.
const MAX_NEIGHBOURS: usize = 4;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (parsed, tree, words) = (scene.parsed, &scene.parsed.tree, scene.parsed.words_of(scene.node));
    let keyword = parsed.leaf(words.start).filter(|&leaf| words.len() == 1 && scene.rule(leaf).is_none());
    let mut pairs = Vec::new();
    for one in scene.constructs().into_iter().map(|(node, _)| node).chain(keyword) {
        let is_alike = |&other: &_| {
            let is_apart =
                !tree.contains(one, other) && !tree.contains(other, one) && !parsed.words_of(other).is_empty();
            is_apart && scene.rule(other) == scene.rule(one) && (scene.rule(one).is_some() || tree.size(other) == 1)
        };
        pairs.extend(tree.nodes().filter(is_alike).sample(rng, MAX_PARTNERS).into_iter().map(|other| (one, other)));
    }
    let exchange = |&(one, other): &_| scene.with_each(vec![(one, parsed.lifted(other)), (other, parsed.lifted(one))]);
    pairs.iter().map(exchange).chain(pairs.iter().map(|&(one, other)| scene.with(one, &parsed.lifted(other)))).collect()
}

/// Exchanges the items of a list in or around a fragment. A template has them in one order, which may only be the input's.
pub(super) fn neighbours(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let (parsed, tree) = (scene.parsed, &scene.parsed.tree);
    let is_near = |item: NodeId| tree.contains(item, scene.node) || tree.contains(scene.node, item);
    let mut texts = Vec::new();
    for list in tree.nodes().filter(|&list| parsed.is_list(list)) {
        // An item may start with a separator, which stays where it is.
        let elements = tree.children(list).filter_map(|item| tree.children(item).last());
        let elements: Vec<NodeId> = elements.filter(|&element| scene.rule(element).is_some()).collect();
        for (&one, &other) in elements.iter().zip(elements.iter().skip(1)) {
            if texts.len() < MAX_NEIGHBOURS && (is_near(one) || is_near(other)) {
                texts.push(scene.with_each(vec![(one, parsed.lifted(other)), (other, parsed.lifted(one))]));
            }
        }
    }
    texts
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn parts_and_operators_change_places() {
        check(super::propose, "javascript", "(a || 1) ?? c", &["(a ?? 1) || c", "c ?? (a || 1)", "(a || a) ?? c"]);
    }

    #[test]
    fn neighbours_change_places() {
        check(super::neighbours, "javascript", "a();{b();c();}", &["{b();c();}a();", "a();{c();b();}"]);
    }
}
