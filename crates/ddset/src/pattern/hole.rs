//! The parts of a pattern that may vary.

use std::ops::Range;

use ddset_grammar::{ExprId, Grammar, Kind, NodeId, RuleId, Tree};

/// A place in the reduced input where a hole is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Site {
    pub(crate) node: NodeId,
    pub(crate) range: Range<usize>,
    /// The rule that fills it or, with `list`, the rule that has the list.
    pub(crate) rule: RuleId,
    /// The optional part or repetition that may get further items here.
    pub(crate) list: Option<ExprId>,
}

/// One site, or several that are linked and get the same text.
#[derive(Clone, Debug)]
pub(crate) struct Hole {
    pub(crate) sites: Vec<Site>,
    /// Fills with which the test was seen to fail.
    pub(crate) failing: Vec<String>,
}

impl Site {
    /// The site that replaces a node of a rule or a token.
    pub(crate) fn replacing(tree: &Tree, node: NodeId) -> Option<Self> {
        Some(Self { node, range: tree.span(node), rule: tree.rule(node)?, list: None })
    }

    /// The sites that add items after a list and before it, if it has room.
    pub(crate) fn extending(grammar: &Grammar, tree: &Tree, node: NodeId) -> Vec<Self> {
        let has_room =
            |list: &ExprId| grammar.repetition(*list).is_some_and(|(.., most)| tree.children(node).count() < most);
        let list = tree.slot(node).filter(|_| tree.kind(node) == Kind::List).filter(has_room);
        let Some(rule) = list.and_then(|_| tree.ancestors(node).find_map(|above| tree.rule(above))) else {
            return Vec::new();
        };
        let span = tree.span(node);
        let ends = if span.is_empty() { vec![span.end] } else { vec![span.end, span.start] };
        ends.into_iter().map(|at| Self { node, range: at..at, rule, list }).collect()
    }

    /// Sorts sites as the text does, those at the same offset included.
    pub(crate) fn order(&self, tree: &Tree) -> impl Ord + use<> {
        let is_after_node = self.list.is_some() && self.range.start > tree.span(self.node).start;
        let index = self.node.index() + if is_after_node { tree.size(self.node) } else { 0 };
        (index, !is_after_node, std::cmp::Reverse(self.node))
    }

    /// What one fill derives from, and the most rounds that it may have.
    pub(crate) fn body(&self, grammar: &Grammar) -> (ExprId, usize) {
        let repetition = self.list.and_then(|list| grammar.repetition(list));
        repetition.map_or((grammar.body(self.rule), 1), |(body, _, most)| (body, most))
    }
}

impl Hole {
    pub(crate) fn new(sites: Vec<Site>) -> Self {
        Self { sites, failing: Vec::new() }
    }

    pub(crate) fn site(&self) -> &Site {
        &self.sites[0]
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.sites.len() > 1
    }

    /// Whether it stands for a part that the reduced input does not have.
    pub(crate) fn is_optional(&self) -> bool {
        self.site().list.is_some()
    }
}
