//! The tree as hierarchical delta debugging sees it: chains squeezed, and recursion flattened.

use std::ops::Range;

use ddset_grammar::{Kind, NodeId, Tree};

use crate::draft::{Draft, Edit, size};
use crate::structure::{Chain, Link, is_far_longer, minimal_text};

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Node(NodeId),
    /// One round of a flattened recursion.
    Link(Link),
}

impl Part {
    pub(crate) fn span(&self, tree: &Tree) -> Range<usize> {
        match self {
            Self::Node(node) => tree.span(*node),
            Self::Link(link) => link.range.clone(),
        }
    }

    /// The empty string under a quantifier, and otherwise the minimal one.
    fn replacement(&self, draft: &Draft) -> Option<String> {
        let (grammar, tree) = (draft.grammar, &*draft.tree);
        let &Self::Node(node) = self else { return Some(String::new()) };
        let least = tree.slot(node).and_then(|list| grammar.repetition(list)).map_or(0, |(_, least, _)| least);
        let is_required =
            || tree.parent(node).is_some_and(|list| tree.children(list).take(least).any(|item| item == node));
        match tree.kind(node) {
            Kind::Item if !is_required() => Some(String::new()),
            Kind::Unparsed => Some(String::new()),
            _ => minimal_text(grammar, tree, node),
        }
    }

    /// The edit that prunes it. Without one it is unremovable.
    pub(crate) fn removal(&self, draft: &Draft) -> Option<Edit> {
        let span = self.span(&draft.tree);
        let is_smaller = |text: &String| {
            is_far_longer(span.len(), text.len()) || size(text.as_bytes()).0 < size(&draft.tree.text()[span.clone()]).0
        };
        self.replacement(draft).filter(is_smaller).map(|text| Edit::replace(span.clone(), text))
    }

    /// The nodes that are squeezed into it, from the top.
    pub(crate) fn squeezed(&self, draft: &Draft) -> Vec<NodeId> {
        let (tree, &Self::Node(top)) = (&*draft.tree, self) else { return Vec::new() };
        let only_child = |&node: &NodeId| match parts_of(tree, node, None)[..] {
            [Self::Node(only)] if Self::Node(only).replacement(draft) == self.replacement(draft) => Some(only),
            _ => None,
        };
        std::iter::successors(Some(top), only_child).collect()
    }

    pub(crate) fn children(&self, draft: &Draft) -> Vec<Self> {
        let tree = &*draft.tree;
        let node = match self {
            Self::Link(link) => return parts_of(tree, link.node, Some(link.inner)),
            Self::Node(top) => self.squeezed(draft).pop().unwrap_or(*top),
        };
        let Some(chain) = Chain::of(tree, node) else { return parts_of(tree, node, None) };
        let mut parts: Vec<Self> = chain.links.into_iter().map(Self::Link).chain([Self::Node(chain.core)]).collect();
        parts.sort_by_key(|part| part.span(tree).start);
        parts
    }
}

pub(crate) fn parts_of(tree: &Tree, node: NodeId, without: Option<NodeId>) -> Vec<Part> {
    let children = tree.children(node).filter(|&child| Some(child) != without);
    let parts = children
        .flat_map(|child| if tree.kind(child) == Kind::List { tree.children(child).collect() } else { vec![child] });
    parts.filter(|&part| !tree.span(part).is_empty()).map(Part::Node).collect()
}

pub(crate) fn next_level(draft: &Draft, level: &[Part]) -> Vec<Part> {
    level.iter().flat_map(|part| part.children(draft)).collect()
}
