//! The parts of a pattern that may vary.

use std::ops::Range;

use ddset_grammar::{ExprId, Grammar, Kind, NodeId, RuleId, Tree};

use super::guide::Guide;
use super::restriction::Restriction;

/// The most rules that are followed in search of a token. Rules that only name each other would never end.
const MAX_CHAIN: usize = 8;

/// What a fill does at its site.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// It takes the node's place.
    Replaces,
    /// It is a further item of this optional part or repetition.
    Extends(ExprId),
    /// It is a whole input, with a mark where the node goes.
    Surrounds,
}

/// A place in the reduced input where a hole is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Site {
    pub(crate) node: NodeId,
    pub(crate) range: Range<usize>,
    /// The node's rule, or the rule that has the list.
    pub(crate) rule: RuleId,
    pub(crate) role: Role,
}

/// One site, or several that are linked and get the same text.
#[derive(Clone, Debug)]
pub(crate) struct Hole {
    pub(crate) sites: Vec<Site>,
    pub(crate) restriction: Restriction,
    pub(crate) guide: Guide,
}

impl Site {
    /// The site that replaces or surrounds a node of a rule or a token.
    pub(crate) fn at(tree: &Tree, node: NodeId, role: Role) -> Option<Self> {
        Some(Self { node, range: tree.span(node), rule: tree.rule(node)?, role })
    }

    /// The sites that add items after a list and before it, if it has room.
    pub(crate) fn extending(grammar: &Grammar, tree: &Tree, node: NodeId) -> Vec<Self> {
        let has_room =
            |list: &ExprId| grammar.repetition(*list).is_some_and(|(.., most)| tree.children(node).count() < most);
        let list = tree.slot(node).filter(|_| tree.kind(node) == Kind::List).filter(has_room);
        let Some((list, rule)) =
            list.and_then(|list| Some((list, tree.ancestors(node).find_map(|above| tree.rule(above))?)))
        else {
            return Vec::new();
        };
        let span = tree.span(node);
        let ends = if span.is_empty() { vec![span.end] } else { vec![span.end, span.start] };
        ends.into_iter().map(|at| Self { node, range: at..at, rule, role: Role::Extends(list) }).collect()
    }

    pub(crate) fn list(&self) -> Option<ExprId> {
        match self.role {
            Role::Extends(list) => Some(list),
            _ => None,
        }
    }

    /// Sorts sites as the text does, those at the same offset included.
    pub(crate) fn order(&self, tree: &Tree) -> impl Ord + use<> {
        let is_after_node = self.list().is_some() && self.range.start > tree.span(self.node).start;
        let index = self.node.index() + if is_after_node { tree.size(self.node) } else { 0 };
        (index, !is_after_node, std::cmp::Reverse(self.node))
    }

    /// What a fill derives from, unless it surrounds.
    pub(crate) fn body(&self, grammar: &Grammar) -> ExprId {
        self.list().and_then(|list| grammar.repetition(list)).map_or(grammar.body(self.rule), |(body, ..)| body)
    }

    /// The alternatives that fills are drawn from, if there is a choice.
    pub(crate) fn alternatives(&self, grammar: &Grammar) -> Vec<ExprId> {
        let is_choice = self.role == Role::Replaces && !grammar.is_token(self.rule);
        let mut alternatives = grammar.alternatives(self.body(grammar));
        alternatives.retain(|&one| is_choice && one != self.body(grammar) && !grammar.is_guarded(one));
        alternatives
    }

    /// The token that every fill is, if there is only one.
    pub(crate) fn token(&self, grammar: &Grammar) -> Option<RuleId> {
        let only = |&rule: &RuleId| {
            let mut open = grammar.alternatives(grammar.body(rule)).into_iter().filter(|&one| !grammar.is_guarded(one));
            open.next().filter(|_| open.next().is_none()).and_then(|one| grammar.referent(one))
        };
        let chain = std::iter::successors(Some(self.rule).filter(|_| self.role == Role::Replaces), only);
        chain.take(MAX_CHAIN).find(|&rule| grammar.is_token(rule))
    }
}

impl Hole {
    pub(crate) fn site(&self) -> &Site {
        &self.sites[0]
    }

    pub(crate) fn role(&self) -> Role {
        self.site().role
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.sites.len() > 1
    }
}
