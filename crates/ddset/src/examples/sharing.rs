//! Adds the tree of an example to the subtrees that all examples share.

use std::hash::BuildHasher;

use ddset_grammar::{ExprId, Kind, NodeId, Tree};
use ddset_pattern::syntax::parsed::Parsed;
use ddset_pattern::syntax::{RuleKind, lists};
use rustc_hash::FxBuildHasher;

use super::{ExampleId, Examples, Label, Node, Subtree, SubtreeId};

/// The stack grows on demand, since an input may nest deeply.
const STACK_MARGIN: usize = 64 << 10;
const STACK_SEGMENT: usize = 4 << 20;

/// All that tells one subtree from another.
pub(super) type Content = (Label, Option<ExprId>, Vec<SubtreeId>, Vec<u8>);

struct Adder<'a> {
    examples: &'a mut Examples,
    parsed: &'a Parsed,
    example: ExampleId,
    nodes: Vec<Node>,
}

pub(super) fn add_tree(examples: &mut Examples, parsed: &Parsed, example: ExampleId) -> Vec<Node> {
    let mut adder = Adder { examples, parsed, example, nodes: Vec::new() };
    adder.add(Tree::ROOT, None, None);
    adder.nodes
}

impl Adder<'_> {
    fn add(&mut self, id: NodeId, slot: Option<ExprId>, owner: Option<usize>) -> Option<SubtreeId> {
        let (syntax, tree) = (self.examples.syntax.clone(), &self.parsed.tree);
        let words = self.parsed.words_of(id);
        let rule = tree.rule(id).map(|rule| syntax.canonical(rule));
        let is_blank_list =
            tree.kind(id) == Kind::List && tree.slot(id).is_some_and(|slot| syntax.grammar.is_blank(slot));
        let label = match (tree.kind(id), rule) {
            _ if id != Tree::ROOT
                && words.is_empty()
                && (is_blank_list || rule.is_some_and(|rule| syntax.kind(rule) == RuleKind::Blank)) =>
            {
                return None;
            }
            _ if syntax.is_word(self.parsed, id) => Label::Word { rule, is_fixed: false },
            _ if tree.size(id) == 1 && !words.is_empty() => {
                let is_fixed = rule.is_none_or(|rule| syntax.grammar.constant(rule).is_some());
                Label::Word { rule, is_fixed }
            }
            (Kind::List, _) => Label::List { slot: tree.slot(id)?, separator: None },
            (Kind::Rule(_), Some(rule)) => Label::Rule(rule),
            _ if words.is_empty() && id != Tree::ROOT => return None,
            (_, Some(rule)) => Label::Rule(rule),
            _ => Label::Group,
        };
        let index = self.open(id, owner);
        let owner = if matches!(label, Label::Rule(_)) { Some(index) } else { owner };
        let children = match label {
            Label::Word { .. } => Vec::new(),
            _ => stacker::maybe_grow(STACK_MARGIN, STACK_SEGMENT, || self.add_children(id, owner)),
        };
        let word = match label {
            Label::Word { rule: Some(_), is_fixed: true } => self.parsed.word(words.start).to_ascii_lowercase(),
            Label::Word { is_fixed: true, .. } => self.parsed.word(words.start).to_vec(),
            Label::Word { .. } => self.parsed.spelling(id).to_vec(),
            _ => Vec::new(),
        };
        Some(self.close(index, (label, slot, children, word)))
    }

    fn add_children(&mut self, id: NodeId, owner: Option<usize>) -> Vec<SubtreeId> {
        let (syntax, parsed) = (self.examples.syntax.clone(), self.parsed);
        let mut ids: Vec<NodeId> = parsed.tree.children(id).collect();
        // A statement is the same with its semicolon and without it.
        if let Some(mark) = syntax.optional_ending(parsed, id) {
            ids.pop_if(|last| parsed.tree.text_of(*last) == mark.as_bytes());
        }
        let mut children = Vec::new();
        let mut rest = ids.into_iter().peekable();
        while let Some(child) = rest.next() {
            let separator = rest.peek().and_then(|&list| lists::plain_separator(&syntax, parsed, child, list));
            match separator.and_then(|separator| Some((rest.next()?, separator))) {
                Some((list, separator)) => children.extend(self.add_separated(child, list, separator, owner)),
                None => children.extend(self.add(child, parsed.tree.slot(child), owner)),
            }
        }
        children
    }

    /// Makes one list of `x (',' x)*`, so that the first element is like the others.
    fn add_separated(
        &mut self,
        head: NodeId,
        list: NodeId,
        separator: ExprId,
        owner: Option<usize>,
    ) -> Option<SubtreeId> {
        let tree = &self.parsed.tree;
        let slot = tree.slot(list)?;
        let index = self.open(list, owner);
        let later = tree.children(list).filter_map(|item| tree.children(item).last());
        let elements: Vec<NodeId> = std::iter::once(head).chain(later).collect();
        let children = elements.into_iter().filter_map(|element| self.add(element, Some(slot), owner)).collect();
        Some(self.close(index, (Label::List { slot, separator: Some(separator) }, Some(slot), children, Vec::new())))
    }

    fn open(&mut self, id: NodeId, owner: Option<usize>) -> usize {
        self.nodes.push(Node { subtree: 0, id, end: 0, owner });
        self.nodes.len() - 1
    }

    fn close(&mut self, index: usize, content: Content) -> SubtreeId {
        let id = match self.examples.by_content.get(&content) {
            Some(&known) => known,
            None => self.new_subtree(index, content),
        };
        let holders = &mut self.examples.subtrees[id].examples;
        if holders.last() != Some(&self.example) {
            holders.push(self.example);
        }
        self.nodes[index].subtree = id;
        self.nodes[index].end = self.nodes.len();
        id
    }

    fn new_subtree(&mut self, first_node: usize, content: Content) -> SubtreeId {
        let is_operator =
            content.0.is_construct() && self.examples.syntax.is_operator(self.parsed, self.nodes[first_node].id);
        let Examples { subtrees, by_label, by_content, .. } = &mut *self.examples;
        let id = subtrees.len();
        by_content.insert(content.clone(), id);
        let (label, slot, children, word) = content;
        by_label.entry(label).or_default().push(id);
        if is_operator {
            by_label.entry(Label::Operator).or_default().push(id);
        }
        let is_infix = matches!(children[..], [left, middle, right]
            if subtrees[middle].is_operator && [left, right].iter().all(|&side| subtrees[side].label == label));
        let word_count = children
            .iter()
            .map(|&child| subtrees[child].word_count)
            .sum::<usize>()
            .max(usize::from(matches!(label, Label::Word { .. })));
        for &child in &children {
            if subtrees[child].parents.last() != Some(&id) {
                subtrees[child].parents.push(id);
            }
        }
        let mut owned = if matches!(label, Label::Rule(_)) { children.clone() } else { Vec::new() };
        while let Some(below) = owned.pop() {
            if !subtrees[below].label.is_construct() {
                owned.extend(&subtrees[below].children);
            } else if subtrees[below].owners.last() != Some(&id) {
                subtrees[below].owners.push(id);
            }
        }
        let build = FxBuildHasher.hash_one(children.iter().map(|&child| subtrees[child].slot).collect::<Vec<_>>());
        let (parents, owners, examples) = Default::default();
        subtrees.push(Subtree {
            label,
            slot,
            children,
            build,
            word,
            word_count,
            is_operator,
            is_infix,
            parents,
            owners,
            examples,
            first_node,
        });
        id
    }
}
