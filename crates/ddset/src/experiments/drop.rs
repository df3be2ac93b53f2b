//! Leaves out a part, or puts the plainest text in its place: `f(a, -b)` gives `f(-b)`, `f(a, b)` and `f(a, c)`.

use ddset_grammar::{Kind, NodeId};
use ddset_pattern::syntax::lists;
use ddset_pattern::syntax::writing::replaced;
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts};

/// So many of the parts inside a part are tried in its place, the outer ones first.
const MAX_HEIRS: usize = 6;

pub(super) fn propose(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let (parsed, tree) = (scene.parsed, &scene.parsed.tree);
    let is_own = |&inner: &NodeId| parsed.words_of(inner) == parsed.words_of(scene.node);
    // An item may have a separator beside the part.
    let own = tree.subtree(scene.node).take_while(|&inner| is_own(&inner) || parsed.words_of(inner).is_empty());
    let items = own.chain(tree.parent(scene.node)).filter(|&node| tree.kind(node) == Kind::Item);
    let mut texts: Texts = items.map(|item| scene.with(item, b"")).collect();
    texts.extend(without_first_element(scene));
    let constructs = scene.constructs();
    let mut heirs: Vec<NodeId> =
        tree.subtree(scene.node).filter(|inner| !is_own(inner) && scene.rule(*inner).is_some()).collect();
    heirs.dedup_by_key(|inner| parsed.words_of(*inner));
    heirs.sort_by_key(|&inner| std::cmp::Reverse(parsed.words_of(inner).len()));
    if let Some(&(node, _)) = constructs.last() {
        texts.extend(heirs.iter().take(MAX_HEIRS).map(|&heir| scene.with(node, &parsed.lifted(heir))));
    }
    for (node, rule) in constructs {
        texts.extend(
            scene.with_one_and_all(node, scene.kit.frames.filler(rule, scene.filling, 0).map(String::into_bytes)),
        );
    }
    texts
}

/// In `x (',' x)*`, the first element goes with the separator after it.
fn without_first_element(scene: &Scene) -> Option<Vec<u8>> {
    let (parsed, tree, head) = (scene.parsed, &scene.parsed.tree, scene.node);
    let list = tree.next_sibling(head)?;
    lists::separator(scene.syntax(), parsed, head, list)?;
    let second = tree.children(tree.children(list).next()?).last()?;
    Some(replaced(scene.syntax(), parsed.text(), [(tree.span(head).start..tree.span(second).start, &b""[..])]).0)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn each_part_goes() {
        check(super::propose, "javascript", "f(a, -x)", &["f(-x)", "f(a)", "f(a, x)", "f(a, b)"]);
    }
}
