//! A tree seen as a row of words: its leaves that are not blank.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;
use ddset_grammar::{Kind, NodeId, RuleId, Tree};

use super::writing::{dedented, margin};

/// Of the nodes that start with one word, only so many outer ones can fill a hole. That keeps matching linear in a long
/// chain such as `a + b + c`, and is still several times the levels of precedence that a grammar has.
const MAX_NODES_AT_A_WORD: usize = 128;

/// Clones share the tree.
#[derive(Clone)]
pub struct Parsed {
    pub tree: Arc<Tree>,
    words: Arc<[NodeId]>,
    /// For each node and for the end, how many words come before it.
    before: Arc<[u32]>,
}

impl Parsed {
    pub fn new(tree: Tree) -> Self {
        let (mut words, mut before) = (Vec::new(), Vec::with_capacity(tree.size(Tree::ROOT) + 1));
        for node in tree.nodes() {
            before.push(words.len() as u32);
            if tree.size(node) == 1 && !tree.text_of(node).trim_ascii().is_empty() {
                words.push(node);
            }
        }
        before.push(words.len() as u32);
        Self { tree: Arc::new(tree), words: words.into(), before: before.into() }
    }

    pub fn text(&self) -> &[u8] {
        self.tree.text()
    }

    /// The same for texts that differ only in the white space that the grammar skips.
    pub fn outline(&self) -> u64 {
        let (tree, mut hasher) = (&self.tree, std::hash::DefaultHasher::new());
        for node in tree.nodes() {
            (tree.size(node), (tree.size(node) == 1).then(|| tree.text_of(node))).hash(&mut hasher);
        }
        for comment in tree.comments() {
            (tree.leaves_before(comment.start), &self.text()[comment.clone()]).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The positions of a node's words.
    pub fn words_of(&self, node: NodeId) -> Range<usize> {
        self.before[node.index()] as usize..self.before[node.index() + self.tree.size(node)] as usize
    }

    pub fn leaf(&self, position: usize) -> Option<NodeId> {
        self.words.get(position).copied()
    }

    pub fn word(&self, position: usize) -> &[u8] {
        self.leaf(position).map_or(&[], |leaf| self.tree.text_of(leaf).trim_ascii())
    }

    pub fn word_before(&self, node: NodeId) -> &[u8] {
        self.words_of(node).start.checked_sub(1).map_or(&[], |position| self.word(position))
    }

    pub fn all_words(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.words.len()).map(|position| self.word(position))
    }

    /// The bytes from the first of these words to the last. No words lie where the word before them ends.
    pub fn bytes_of(&self, words: Range<usize>) -> Range<usize> {
        let last = words.end.checked_sub(1).and_then(|last| self.leaf(last));
        let end = last.map_or(0, |leaf| self.tree.span(leaf).start + self.tree.text_of(leaf).trim_ascii_end().len());
        let first = self.leaf(words.start).filter(|_| !words.is_empty());
        first.map_or(end, |leaf| self.tree.span(leaf).end - self.tree.text_of(leaf).trim_ascii_start().len())..end
    }

    /// The bytes of a node, without the indentation of the line after it.
    pub fn extent(&self, node: NodeId) -> Range<usize> {
        let (span, text) = (self.tree.span(node), self.tree.text_of(node));
        let indentation = text.iter().rev().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
        if text[..text.len() - indentation].ends_with(b"\n") { span.start..span.end - indentation } else { span }
    }

    /// The text of a node with the blanks at its ends, but without the line break that ends it.
    pub fn spelling(&self, node: NodeId) -> &[u8] {
        let text = self.tree.text_of(node);
        Some(text.trim_end_with(|c| c == '\n' || c == '\r')).filter(|line| !line.is_empty()).unwrap_or(text)
    }

    /// The nodes inside `within` that have no words, and stand before the word at a position.
    pub fn wordless_at(&self, position: usize, within: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let first = self.before.partition_point(|&count| (count as usize) < position).max(within.index());
        let end = self
            .before
            .partition_point(|&count| count as usize <= position)
            .min(within.index() + self.tree.size(within));
        let nodes = (first..end).take(MAX_NODES_AT_A_WORD).filter_map(|index| self.tree.node(index));
        nodes.filter(|&node| self.words_of(node).is_empty())
    }

    /// The text of a node, as if it stood at the start of a line.
    pub fn lifted(&self, node: NodeId) -> Vec<u8> {
        let extent = self.extent(node);
        dedented(&self.text()[extent.clone()], margin(&self.text()[..extent.start]))
    }

    /// The nodes inside `within` that start with a word, the outermost first.
    pub fn starting_at(&self, position: usize, within: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let first = self.before.partition_point(|&count| (count as usize) < position).max(within.index());
        let end = self.leaf(position).map_or(0, |leaf| leaf.index() + 1).min(within.index() + self.tree.size(within));
        let nodes = (first..end).filter_map(|index| self.tree.node(index));
        nodes.filter(|&node| !self.words_of(node).is_empty()).take(MAX_NODES_AT_A_WORD)
    }

    /// The highest node with the same words, if it has any.
    pub fn outermost(&self, node: NodeId) -> NodeId {
        let words = self.words_of(node);
        self.tree
            .ancestors(node)
            .take_while(|&above| !words.is_empty() && self.words_of(above) == words)
            .last()
            .unwrap_or(node)
    }

    /// `node` and the nodes below it that have the same words, as far as they are matches of rules or tokens.
    pub fn chain(&self, node: NodeId) -> impl Iterator<Item = (NodeId, RuleId)> + '_ {
        let words = self.words_of(node);
        let inner = self.starting_at(words.start, node).take_while(move |&inner| self.words_of(inner) == words);
        let itself = self.words_of(node).is_empty().then_some(node);
        itself.into_iter().chain(inner).filter_map(|inner| Some((inner, self.tree.rule(inner)?)))
    }

    /// The highest match of a rule that has just the words in these bytes.
    pub fn node_in(&self, bytes: Range<usize>) -> Option<NodeId> {
        let position = |offset: usize| {
            let after = self.words.partition_point(|&leaf| self.tree.span(leaf).end <= offset);
            after + usize::from(after < self.words.len() && self.bytes_of(after..after + 1).end <= offset)
        };
        let words = position(bytes.start)..position(bytes.end);
        let splits_a_word = |position: usize, offset: usize| {
            self.leaf(position).is_some() && self.bytes_of(position..position + 1).start < offset
        };
        let is_exact =
            !words.is_empty() && !splits_a_word(words.start, bytes.start) && !splits_a_word(words.end, bytes.end);
        let last = self.leaf(words.end.checked_sub(1)?).filter(|_| is_exact)?;
        let around = std::iter::once(last).chain(self.tree.ancestors(last));
        let around =
            around.take_while(|&node| self.words_of(node).start >= words.start && self.words_of(node).end == words.end);
        around.filter(|&node| self.words_of(node) == words && self.tree.rule(node).is_some()).last()
    }

    /// The comments between a word and the one before it.
    pub fn comments_before(&self, position: usize) -> impl Iterator<Item = &[u8]> {
        let from = self.bytes_of(position..position).start;
        let to = self.leaf(position).map_or(usize::MAX, |leaf| self.tree.span(leaf).start);
        let comments = self.tree.comments();
        let near = comments[comments.partition_point(|comment| comment.start < from)..].iter();
        near.take_while(move |comment| comment.end <= to).map(|comment| self.text()[comment.clone()].trim_ascii())
    }

    /// The rule in whose body a node stands.
    pub fn owner(&self, node: NodeId) -> Option<(NodeId, RuleId)> {
        self.tree.ancestors(node).find_map(|above| Some((above, self.tree.rule(above)?)))
    }

    pub fn is_list(&self, node: NodeId) -> bool {
        self.tree.kind(node) == Kind::List
    }
}
