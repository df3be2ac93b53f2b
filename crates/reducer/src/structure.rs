//! Questions about a tree that several algorithms ask.

use std::ops::Range;

use ddset_grammar::{ExprId, Grammar, Kind, NodeId, RuleId, Tree};

use crate::draft::{Draft, Edit};

/// The number of tokens in a node.
pub(crate) fn weight(tree: &Tree, node: NodeId) -> usize {
    tree.leaves_in(tree.span(node)).len()
}

/// The rule in whose body the node has its slot.
pub(crate) fn owner_rule(tree: &Tree, node: NodeId) -> Option<RuleId> {
    tree.ancestors(node).find_map(|above| tree.rule(above))
}

/// The place in the grammar that a replacement of the node must match.
pub(crate) fn place(grammar: &Grammar, tree: &Tree, node: NodeId) -> Option<ExprId> {
    match (tree.kind(node), tree.slot(node)) {
        (Kind::Item, Some(list)) => grammar.repetition(list).map(|(body, ..)| body),
        (Kind::Rule(rule), None) => Some(grammar.body(rule)),
        (_, slot) => slot,
    }
}

/// Whether the grammar lets `inner` take the place of `outer`.
pub(crate) fn fits(grammar: &Grammar, tree: &Tree, outer: NodeId, inner: NodeId) -> bool {
    tree.rule(inner).is_some_and(|rule| {
        tree.rule(outer) == Some(rule)
            || place(grammar, tree, outer).is_some_and(|place| grammar.stand_ins(place).contains(&rule))
    })
}

/// Whether the items of the list `inner` can take the place of the item `outer`, as a block's statements can.
pub(crate) fn fits_as_list(grammar: &Grammar, tree: &Tree, outer: NodeId, inner: NodeId) -> bool {
    let repeats = || tree.slot(outer).and_then(|list| grammar.repetition(list)).is_some_and(|(.., most)| most > 1);
    let fills_item = |item: NodeId| {
        let only = tree.children(item).next();
        only.is_some_and(|only| tree.span(only) == tree.span(item) && fits(grammar, tree, outer, only))
    };
    (tree.kind(outer), tree.kind(inner)) == (Kind::Item, Kind::List)
        && repeats()
        && tree.children(inner).all(fills_item)
}

/// The nodes below `node` that have less text and satisfy `is_wanted`, without those inside them.
pub(crate) fn nearest_below(tree: &Tree, node: NodeId, is_wanted: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
    let (mut found, length) = (Vec::new(), tree.span(node).len());
    tree.walk(node, |inner| {
        let is_found = (1..length).contains(&tree.span(inner).len()) && is_wanted(inner);
        found.extend(is_found.then_some(inner));
        !is_found
    });
    found
}

/// The shortest text that can take the node's place.
pub(crate) fn minimal_text(grammar: &Grammar, tree: &Tree, node: NodeId) -> Option<String> {
    match tree.kind(node) {
        Kind::Rule(rule) | Kind::Token(rule) => grammar.minimal(rule).map(str::to_owned),
        _ => grammar.minimal_at(owner_rule(tree, node)?, place(grammar, tree, node)?),
    }
}

/// Whether a node is so much longer than its minimal text that measuring it would be wasted.
pub(crate) fn is_far_longer(node_bytes: usize, minimal_bytes: usize) -> bool {
    /// Both are generous, since the node may be mostly white space, which does not count.
    const FACTOR: usize = 8;
    const MARGIN: usize = 64;
    node_bytes > FACTOR * minimal_bytes + MARGIN
}

/// A left- or right-recursive run of one rule, seen as a repetition around its innermost node.
pub(crate) struct Chain {
    /// In the order of the text.
    pub(crate) links: Vec<Link>,
    pub(crate) core: NodeId,
}

/// What a node adds to its child of the same rule.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub(crate) node: NodeId,
    pub(crate) inner: NodeId,
    pub(crate) range: Range<usize>,
}

impl Chain {
    pub(crate) fn of(tree: &Tree, top: NodeId) -> Option<Self> {
        let link = |node: NodeId, is_left: bool| {
            let inner = if is_left { tree.children(node).next()? } else { tree.children(node).last()? };
            let (outer, span) = (tree.span(node), tree.span(inner));
            let added = tree.leaves_in(if is_left { span.end..outer.end } else { outer.start..span.start });
            let range = tree.span(*added.first()?).start..tree.span(*added.last()?).end;
            (tree.rule(node).is_some() && tree.rule(inner) == tree.rule(node)).then_some(Link { node, inner, range })
        };
        let is_left = link(top, true).is_some();
        let mut links: Vec<Link> =
            std::iter::successors(link(top, is_left), |last| link(last.inner, is_left)).collect();
        let core = links.last()?.inner;
        links.sort_by_key(|link| link.range.start);
        Some(Self { links, core })
    }
}

/// Elements that can be deleted one by one: the items of a list, and the head of one such as `x (',' x)*`.
#[derive(Clone, Debug)]
pub(crate) struct Sequence {
    pub(crate) elements: Vec<NodeId>,
    /// How many elements must stay.
    pub(crate) least: usize,
    /// The first element has no separator, and each other starts with one.
    has_head: bool,
}

impl Sequence {
    pub(crate) fn of(grammar: &Grammar, tree: &Tree, list: NodeId) -> Self {
        let least = tree.slot(list).and_then(|slot| grammar.repetition(slot)).map_or(0, |(_, least, _)| least);
        let head = head_of(grammar, tree, list);
        let elements =
            head.into_iter().chain(tree.children(list).filter(|&item| !tree.span(item).is_empty())).collect();
        Self { elements, least: least + usize::from(head.is_some()), has_head: head.is_some() }
    }

    pub(crate) fn is_separated(&self) -> bool {
        self.has_head
    }

    /// The edits that delete the elements at the sorted `indices`, unless too few would stay in `draft`.
    pub(crate) fn delete(&self, draft: &Draft, indices: &[usize]) -> Option<Vec<Edit>> {
        let tree = &*draft.tree;
        let stays = |index: &usize| indices.binary_search(index).is_err() && !draft.is_gone(self.elements[*index]);
        let staying: Vec<usize> = (0..self.elements.len()).filter(stays).take(self.least.max(1)).collect();
        if staying.len() < self.least {
            return None;
        }
        let runs = indices.chunk_by(|left, right| left + 1 == *right);
        let span =
            |run: &[usize]| tree.span(self.elements[run[0]]).start..tree.span(self.elements[run[run.len() - 1]]).end;
        let mut ranges: Vec<Range<usize>> = runs.map(span).collect();
        if let Some(&first) = staying.first().filter(|&&first| self.has_head && first > 0) {
            let item = self.elements[first];
            ranges.extend(tree.children(item).last().map(|content| tree.span(item).start..tree.span(content).start));
        }
        Some(ranges.into_iter().map(Edit::delete).collect())
    }
}

/// The node before `list`, if each item is a separator followed by a node that could take its place.
fn head_of(grammar: &Grammar, tree: &Tree, list: NodeId) -> Option<NodeId> {
    let head = tree.children(tree.parent(list)?).take_while(|&sibling| sibling != list).last()?;
    let is_separated = |item: NodeId| {
        let content = tree.children(item).last();
        content.is_some_and(|content| {
            tree.span(content).start > tree.span(item).start && fits(grammar, tree, head, content)
        })
    };
    (tree.rule(head).is_some() && !tree.span(head).is_empty() && tree.children(list).all(is_separated)).then_some(head)
}
