//! A node's relatives as `ddset parse` shows them: without lists and their items, and without nodes that have no text.

use crate::tree::{Kind, NodeId, Tree};

fn is_shown(tree: &Tree, node: NodeId) -> bool {
    !matches!(tree.kind(node), Kind::List | Kind::Item)
}

pub(crate) fn parent(tree: &Tree, node: NodeId) -> Option<NodeId> {
    tree.ancestors(node).find(|&above| is_shown(tree, above))
}

/// The first child of `parent` at or after this place in pre-order.
fn child_from(tree: &Tree, parent: NodeId, mut index: usize) -> Option<NodeId> {
    loop {
        let node = tree.node(index).filter(|&node| tree.contains(parent, node))?;
        if tree.span(node).is_empty() {
            index += tree.size(node);
        } else if is_shown(tree, node) {
            return Some(node);
        } else {
            index += 1;
        }
    }
}

pub(crate) fn children(tree: &Tree, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
    let after = move |&child: &NodeId| child_from(tree, node, child.index() + tree.size(child));
    std::iter::successors(child_from(tree, node, node.index() + 1), after)
}

pub(crate) fn next(tree: &Tree, node: NodeId) -> Option<NodeId> {
    child_from(tree, parent(tree, node)?, node.index() + tree.size(node))
}

pub(crate) fn previous(tree: &Tree, node: NodeId) -> Option<NodeId> {
    let parent = parent(tree, node)?;
    let leaf = tree.last_leaf_in(tree.span(parent).start..tree.span(node).start)?;
    let below = std::iter::once(leaf).chain(tree.ancestors(leaf)).take_while(|&above| above > parent);
    below.filter(|&above| is_shown(tree, above)).last()
}
