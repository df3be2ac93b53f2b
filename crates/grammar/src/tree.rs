//! The lossless parse tree.

use std::ops::Range;
use std::sync::OnceLock;

use crate::rule_set::{ExprId, RuleId};

/// A node of a [`Tree`]. Ids rise in pre-order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    /// The place in pre-order, for tables beside the tree.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A match of a rule.
    Rule(RuleId),
    /// A token. It has children only if it holds an island.
    Token(RuleId),
    /// A leaf that a scannerless rule matched itself.
    Text,
    /// A match of `?`, `*` or `+`. Its children are items.
    List,
    /// One round of a list.
    Item,
    /// Text that the grammar does not cover. Inside, it has the structure of the generic language.
    Unparsed,
}

impl Kind {
    const TOKEN: u32 = 1 << 30;
    const OTHER: u32 = 2 << 30;
    const OTHERS: [Self; 4] = [Self::Text, Self::List, Self::Item, Self::Unparsed];

    fn pack(self) -> u32 {
        match self {
            Self::Rule(rule) => rule.0,
            Self::Token(rule) => Self::TOKEN | rule.0,
            Self::Text => Self::OTHER,
            Self::List => Self::OTHER + 1,
            Self::Item => Self::OTHER + 2,
            Self::Unparsed => Self::OTHER + 3,
        }
    }

    fn unpack(bits: u32) -> Self {
        match bits {
            ..Self::TOKEN => Self::Rule(RuleId(bits)),
            Self::TOKEN..Self::OTHER => Self::Token(RuleId(bits - Self::TOKEN)),
            _ => Self::OTHERS[(bits - Self::OTHER) as usize],
        }
    }
}

/// 24 bytes, because a large input has tens of millions.
#[derive(Clone, Copy, Debug)]
struct Node {
    kind: u32,
    slot: ExprId,
    start: u32,
    end: u32,
    /// The number of nodes in the subtree.
    size: u32,
    parent: u32,
}

/// A text and its structure. The leaves, and the white space and comments between them, spell the text exactly.
#[derive(Debug)]
pub struct Tree {
    text: Vec<u8>,
    nodes: Vec<Node>,
    leaves: Vec<NodeId>,
    /// For each block of the text, the index of the first leaf that does not end before it.
    first_leaves: OnceLock<Vec<u32>>,
    comments: Vec<Range<usize>>,
    errors: Vec<Range<usize>>,
}

impl Tree {
    /// The node of the start rule.
    pub const ROOT: NodeId = NodeId(0);

    /// The whole input.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The node with this place in pre-order.
    pub fn node(&self, index: usize) -> Option<NodeId> {
        (index < self.nodes.len()).then_some(NodeId(index as u32))
    }

    /// What the node stands for.
    pub fn kind(&self, node: NodeId) -> Kind {
        Kind::unpack(self.nodes[node.index()].kind)
    }

    /// The node's rule or token.
    pub fn rule(&self, node: NodeId) -> Option<RuleId> {
        match self.kind(node) {
            Kind::Rule(rule) | Kind::Token(rule) => Some(rule),
            _ => None,
        }
    }

    /// The place in the parent's rule that the node matched. An item has that of its list.
    pub fn slot(&self, node: NodeId) -> Option<ExprId> {
        Some(self.nodes[node.index()].slot).filter(|&slot| slot != ExprId::NONE)
    }

    /// The bytes from the node's first leaf to its last.
    pub fn span(&self, node: NodeId) -> Range<usize> {
        let node = &self.nodes[node.index()];
        node.start as usize..node.end as usize
    }

    /// The text of the node's span.
    pub fn text_of(&self, node: NodeId) -> &[u8] {
        &self.text[self.span(node)]
    }

    /// The number of nodes in the subtree, its root included.
    pub fn size(&self, node: NodeId) -> usize {
        self.nodes[node.index()].size as usize
    }

    /// The node's parent. The root has none.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node != Self::ROOT).then(|| NodeId(self.nodes[node.index()].parent))
    }

    /// The nodes above `node`, nearest first.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.parent(node), |&above| self.parent(above))
    }

    /// The children, in order.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors((self.size(node) > 1).then_some(NodeId(node.0 + 1)), |&child| self.next_sibling(child))
    }

    /// The child of the same parent that follows.
    pub fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        let next = NodeId(node.0 + self.nodes[node.index()].size);
        self.contains(self.parent(node)?, next).then_some(next)
    }

    /// The node and all below it, in pre-order.
    pub fn subtree(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (node.0..node.0 + self.nodes[node.index()].size).map(NodeId)
    }

    /// Visits `node` and, in pre-order, the children of each node for which `visit` returns true.
    pub fn walk(&self, node: NodeId, mut visit: impl FnMut(NodeId) -> bool) {
        let (mut at, end) = (node.0, node.0 + self.nodes[node.index()].size);
        while at < end {
            at += if visit(NodeId(at)) { 1 } else { self.nodes[at as usize].size };
        }
    }

    /// All nodes, in pre-order.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        self.subtree(Self::ROOT)
    }

    /// Whether `inner` is `outer` or lies below it.
    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        (outer.0..outer.0 + self.nodes[outer.index()].size).contains(&inner.0)
    }

    /// The leaves that have text, in order.
    pub fn leaves(&self) -> &[NodeId] {
        &self.leaves
    }

    /// The leaves with text that overlap `range`.
    pub fn leaves_in(&self, range: Range<usize>) -> &[NodeId] {
        let from = self.leaves_before(range.start);
        &self.leaves[from..self.leaves_starting_before(range.end).max(from)]
    }

    /// The last of [`Self::leaves_in`], in one search.
    pub fn last_leaf_in(&self, range: Range<usize>) -> Option<NodeId> {
        let count = self.leaves_starting_before(range.end);
        self.leaves[..count].last().copied().filter(|&leaf| self.span(leaf).end > range.start)
    }

    /// The first of [`Self::leaves_in`], in one search.
    pub fn first_leaf_in(&self, range: Range<usize>) -> Option<NodeId> {
        self.leaves.get(self.leaves_before(range.start)).copied().filter(|&leaf| self.span(leaf).start < range.end)
    }

    /// The number of leaves that end at or before `offset`, which is the index of the next one.
    pub fn leaves_before(&self, offset: usize) -> usize {
        let (first, near) = self.leaves_near(offset);
        first + near.partition_point(|&leaf| self.span(leaf).end <= offset)
    }

    fn leaves_starting_before(&self, offset: usize) -> usize {
        let (first, near) = self.leaves_near(offset);
        first + near.partition_point(|&leaf| self.span(leaf).start < offset)
    }

    /// The leaves that reach into the block of an offset, with the index of the first. A search through all leaves of a
    /// large tree would miss the processor's cache at each step.
    fn leaves_near(&self, offset: usize) -> (usize, &[NodeId]) {
        const BLOCK_BYTES: usize = 32;
        let firsts = self.first_leaves.get_or_init(|| {
            let mut firsts = Vec::new();
            for (index, &leaf) in self.leaves.iter().enumerate() {
                firsts.resize(self.span(leaf).end / BLOCK_BYTES + 1, index as u32);
            }
            firsts
        });
        let first_of = |block: usize| firsts.get(block).map_or(self.leaves.len(), |&index| index as usize);
        let (first, last) = (first_of(offset / BLOCK_BYTES), first_of(offset / BLOCK_BYTES + 1));
        (first, &self.leaves[first..self.leaves.len().min(last + 1)])
    }

    /// What the grammar skips, other than white space.
    pub fn comments(&self) -> &[Range<usize>] {
        &self.comments
    }

    /// The places where the input leaves the grammar. A range is empty where something is missing.
    pub fn errors(&self) -> &[Range<usize>] {
        &self.errors
    }
}

/// Collects nodes in post-order, in which a finished node can still be wrapped in another.
#[derive(Default)]
pub(crate) struct Builder {
    nodes: Vec<Node>,
    open: Vec<Open>,
    /// How many of the open nodes have a leaf, and so a start.
    started: usize,
    end: u32,
    pub(crate) comments: Vec<Range<usize>>,
    pub(crate) errors: Vec<Range<usize>>,
}

struct Open {
    kind: Kind,
    slot: ExprId,
    first: usize,
    start: u32,
}

impl Builder {
    pub(crate) fn open(&mut self, kind: Kind, slot: ExprId) {
        self.open.push(Open { kind, slot, first: self.nodes.len(), start: self.end });
    }

    pub(crate) fn innermost(&self) -> Option<(Kind, ExprId)> {
        self.open.last().map(|open| (open.kind, open.slot))
    }

    pub(crate) fn depth(&self) -> usize {
        self.open.len()
    }

    /// Counts `span` as part of all open nodes.
    pub(crate) fn cover(&mut self, span: Range<usize>) {
        self.open[self.started..].iter_mut().for_each(|open| open.start = span.start as u32);
        (self.started, self.end) = (self.open.len(), span.end as u32);
    }

    pub(crate) fn leaf(&mut self, kind: Kind, slot: ExprId, span: Range<usize>) {
        self.cover(span.clone());
        self.nodes.push(Node { kind: kind.pack(), slot, start: span.start as u32, end: self.end, size: 1, parent: 0 });
    }

    /// Makes all that the innermost open node holds its first child, in `slot`.
    pub(crate) fn wrap(&mut self, slot: ExprId) {
        if let Some(open) = self.open.last() {
            let size = (self.nodes.len() - open.first + 1) as u32;
            self.nodes.push(Node { kind: open.kind.pack(), slot, start: open.start, end: self.end, size, parent: 0 });
        }
    }

    pub(crate) fn close(&mut self) {
        if let Some((_, slot)) = self.innermost() {
            self.wrap(slot);
            self.open.pop();
            self.started = self.started.min(self.open.len());
        }
    }

    /// Closes nodes until `depth` are open.
    pub(crate) fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            self.close();
        }
    }

    pub(crate) fn finish(mut self, text: Vec<u8>) -> Tree {
        let mut nodes = std::mem::take(&mut self.nodes);
        to_pre_order(&mut nodes);
        let has_text = |node: &Node| node.size == 1 && node.start < node.end;
        let leaves = (0..nodes.len() as u32).filter(|&id| has_text(&nodes[id as usize])).map(NodeId).collect();
        let mut tree =
            Tree { text, nodes, leaves, first_leaves: OnceLock::new(), comments: Vec::new(), errors: self.errors };
        // The lexer also reports comments on paths that the parser did not take.
        self.comments.sort_by_key(|comment| comment.start);
        for comment in self.comments {
            let is_new = tree.comments.last().is_none_or(|last| last.end <= comment.start);
            if is_new && tree.leaves_in(comment.clone()).is_empty() {
                tree.comments.push(comment);
            }
        }
        tree
    }
}

/// Reorders in place and sets the parents. A node's place in pre-order is that of its first leaf plus its depth.
fn to_pre_order(nodes: &mut [Node]) {
    let mut places = vec![0u32; nodes.len()];
    let mut above: Vec<(u32, u32)> = Vec::new();
    for index in (0..nodes.len()).rev() {
        while above.pop_if(|&mut (first, _)| first > index as u32).is_some() {}
        let first = index as u32 + 1 - nodes[index].size;
        let (parent_start, parent_end) =
            above.last().map_or((0, u32::MAX), |&(_, at)| (nodes[at as usize].start, nodes[at as usize].end));
        let node = &mut nodes[index];
        // An empty node lies where the leaf before it ends, which may be outside its parent.
        (node.start, node.end) = (node.start.clamp(parent_start, parent_end), node.end.clamp(parent_start, parent_end));
        node.parent = above.last().map_or(0, |&(_, at)| places[at as usize]);
        places[index] = first + above.len() as u32;
        above.push((first, index as u32));
    }
    for index in 0..nodes.len() {
        while places[index] as usize != index {
            let place = places[index] as usize;
            nodes.swap(index, place);
            places.swap(index, place);
        }
    }
}
