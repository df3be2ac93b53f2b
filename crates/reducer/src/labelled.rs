//! A parse tree as the labelled tree of "Automatically Reducing Tree-Structured Test Inputs".
//!
//! A chain of only children is one node, as in an abstract syntax tree, and the items of a repetition are children
//! of the node that has it. A node is named by the top of its chain.

use ddset_grammar::{ExprId, Grammar, Kind, NodeId, Tree};

use crate::structure::owner_rule;

#[derive(Clone, Copy)]
pub(crate) struct Labelled<'a> {
    pub(crate) grammar: &'a Grammar,
    pub(crate) tree: &'a Tree,
}

impl Labelled<'_> {
    fn parts(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let tree = self.tree;
        let parts = tree.children(node).flat_map(move |child| {
            let is_list = tree.kind(child) == Kind::List;
            (!is_list).then_some(child).into_iter().chain(tree.children(child).take_while(move |_| is_list))
        });
        parts.filter(move |&part| !tree.span(part).is_empty())
    }

    fn bottom(&self, mut node: NodeId) -> NodeId {
        while let Some(only) = self.parts(node).next().filter(|&first| self.tree.span(first) == self.tree.span(node)) {
            node = only;
        }
        node
    }

    pub(crate) fn children(&self, node: NodeId) -> Vec<NodeId> {
        self.parts(self.bottom(node)).collect()
    }

    /// The repetitions among the children that have several items.
    pub(crate) fn lists(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let is_long_list =
            |&child: &NodeId| self.tree.kind(child) == Kind::List && self.tree.children(child).nth(1).is_some();
        self.tree.children(self.bottom(node)).filter(is_long_list)
    }

    /// The rule or the token. An item of several parts is named after its repetition.
    pub(crate) fn label(&self, node: NodeId) -> String {
        let bottom = self.bottom(node);
        let own = self.tree.rule(bottom).map(|rule| self.grammar.name(rule).to_owned());
        own.or_else(|| Some(self.grammar.show(self.tree.slot(bottom)?))).unwrap_or_default()
    }

    /// The alternative of its rule in which a child has its place.
    fn alternative(&self, child: NodeId) -> Option<(&str, ExprId)> {
        let rule = owner_rule(self.tree, child)?;
        let alternatives = self.grammar.alternatives(self.grammar.body(rule));
        let found = self.grammar.places_around(self.tree.slot(child)?).find(|place| alternatives.contains(place));
        Some((self.grammar.name(rule), found?))
    }

    /// The label of a child's parent with its alternative, since each alternative has edges of its own.
    pub(crate) fn parent_form(&self, child: NodeId) -> String {
        let item = self.tree.parent(child).filter(|&parent| self.tree.kind(parent) == Kind::Item);
        let item = item.or_else(|| {
            self.tree
                .ancestors(child)
                .nth(1)
                .filter(|&above| self.tree.kind(child) == Kind::Item && self.tree.kind(above) == Kind::Item)
        });
        self.alternative(child).map_or_else(String::new, |(rule, alternative)| {
            format!("{rule}: {}", self.grammar.show(item.and_then(|item| self.tree.slot(item)).unwrap_or(alternative)))
        })
    }

    /// The place that a child matched, with a number if the alternative has several like it.
    pub(crate) fn edge(&self, child: NodeId) -> String {
        let (Some(slot), Some((_, alternative))) = (self.tree.slot(child), self.alternative(child)) else {
            return String::new();
        };
        let shown = self.grammar.show(slot);
        let earlier = self.grammar.places_in(alternative).take_while(|&place| place != slot);
        match earlier
            .filter(|&place| self.grammar.referent(place).is_some_and(|rule| Some(rule) == self.grammar.referent(slot)))
            .count()
        {
            0 => shown,
            count => format!("{shown} #{}", count + 1),
        }
    }

    /// The parent's label and the edge from it.
    pub(crate) fn context(&self, child: NodeId) -> String {
        format!("{} in {}", self.edge(child), owner_rule(self.tree, child).map_or("", |rule| self.grammar.name(rule)))
    }
}
