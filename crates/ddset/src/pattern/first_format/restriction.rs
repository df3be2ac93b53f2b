//! Narrows a hole to the part of its rule for which the failure holds.

use ddset_grammar::{ExprId, Grammar, NodeId, Tree};

use crate::template::bounds::Bounds;

#[derive(Clone, Debug, Default)]
pub(crate) struct Restriction {
    /// Alternatives that the fill may not be or, for surroundings, that the fragment may not lie in.
    pub(crate) except: Vec<ExprId>,
    pub(crate) bounds: Option<Bounds>,
}

/// The alternative of its rule that a node matched.
pub(crate) fn alternative_of(grammar: &Grammar, tree: &Tree, node: NodeId) -> Option<ExprId> {
    let body = grammar.body(tree.rule(node)?);
    let slot = tree.children(node).find_map(|child| tree.slot(child))?;
    let alternative = grammar.places_around(slot).take_while(|&place| place != body).last();
    alternative.filter(|one| grammar.alternatives(body).contains(one))
}

/// The alternatives that the nodes above `node` matched, innermost first.
pub(crate) fn alternatives_around<'a>(
    grammar: &'a Grammar,
    tree: &'a Tree,
    node: NodeId,
) -> impl Iterator<Item = ExprId> + 'a {
    tree.ancestors(node).filter_map(|above| alternative_of(grammar, tree, above))
}

impl Restriction {
    pub(crate) fn is_none(&self) -> bool {
        self.except.is_empty() && self.bounds.is_none()
    }

    /// Whether a node may fill the hole.
    pub(crate) fn admits(&self, grammar: &Grammar, tree: &Tree, node: NodeId) -> bool {
        self.bounds.is_none_or(|bounds| bounds.admit(tree.text_of(node)))
            && (self.except.is_empty()
                || alternative_of(grammar, tree, node).is_none_or(|one| !self.except.contains(&one)))
    }
}
