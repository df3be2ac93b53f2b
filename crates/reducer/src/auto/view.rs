//! The current text as passes see it: its tree, its names, and what can be removed.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use ddset_grammar::{
    Binding, Bindings, Bracket, Grammar, Kind, NodeId, Occurrence, Punctuation, RuleId, Tree, is_word_byte,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::forms::Forms;
use super::origins::{Origin, Origins};
use crate::draft::{Draft, Edit};
use crate::plan::Plan;
use crate::structure::Sequence;

pub(super) struct View<'g> {
    pub(super) grammar: &'g Grammar,
    pub(super) plan: &'g Plan,
    pub(super) tree: Arc<Tree>,
    pub(super) names: Bindings,
    pub(super) origins: Origins,
    pub(super) forms: Rc<Forms<'g>>,
    /// The tree with no edits.
    pub(super) blank: Draft<'g>,
    /// The tokens that names are.
    name_tokens: Vec<RuleId>,
    sequences: RefCell<FxHashMap<NodeId, Rc<Sequence>>>,
    /// The spellings that the language file shows to be defined wherever they are used.
    always_defined: OnceCell<FxHashSet<Vec<u8>>>,
}

impl<'g> View<'g> {
    pub(super) fn new(plan: &'g Plan, forms: Rc<Forms<'g>>, text: &[u8], origins: Origins) -> Self {
        let (grammar, mut name_tokens) = (forms.grammar, Vec::new());
        let tree = Arc::new(grammar.parse(text));
        let names = grammar.bindings(&tree);
        for token in names.by_name.iter().filter_map(|all| tree.rule(names.occurrences[all[0]].leaf)) {
            name_tokens.extend((!name_tokens.contains(&token)).then_some(token));
        }
        let blank = Draft::new(grammar, tree.clone());
        let (sequences, always_defined) = Default::default();
        Self { grammar, plan, tree, names, origins, forms, blank, name_tokens, sequences, always_defined }
    }

    /// The view of the text of `draft`, whose edits lie over this view's tree.
    pub(super) fn after(&self, draft: &Draft) -> Self {
        let mut pieces = Vec::new();
        let text = draft.render(|piece| pieces.push(piece));
        Self::new(self.plan, self.forms.clone(), &text, self.origins.after(&pieces))
    }

    pub(super) fn span(&self, node: NodeId) -> Range<usize> {
        self.tree.span(node)
    }

    pub(super) fn text(&self, range: Range<usize>) -> &[u8] {
        &self.tree.text()[range]
    }

    pub(super) fn marks(&self) -> &'g Punctuation {
        self.grammar.punctuation()
    }

    /// The text of the leaf with this index, which is empty past the end.
    pub(super) fn word(&self, leaf: usize) -> &[u8] {
        self.tree.leaves().get(leaf).map_or(&[], |&leaf| self.tree.text_of(leaf))
    }

    /// The kind of bracket that the leaf with this index opens.
    pub(super) fn opens(&self, leaf: usize) -> Option<Bracket> {
        self.marks().opened_by(self.word(leaf)).map(|(kind, _)| kind)
    }

    pub(super) fn origin(&self, leaf: NodeId) -> Origin {
        self.origins.at(self.span(leaf).start)
    }

    /// The number of leaves that end at or before `offset`, which is the index of the next one.
    pub(super) fn leaves_before(&self, offset: usize) -> usize {
        self.tree.leaves_before(offset)
    }

    /// Whether a text that is put in would bring a name with it.
    pub(super) fn has_name(&self, text: &str) -> bool {
        let mut words = text.as_bytes().split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty());
        words.any(|word| {
            !word[0].is_ascii_digit() && self.name_tokens.iter().any(|&token| self.grammar.accepts(token, word))
        })
    }

    /// The nodes with at least `min_bytes` bytes, in pre-order.
    pub(super) fn nodes(&self, min_bytes: usize) -> Vec<NodeId> {
        let mut found = Vec::new();
        self.tree.walk(Tree::ROOT, |node| {
            let is_large = self.span(node).len() >= min_bytes.max(1);
            found.extend(is_large.then_some(node));
            is_large
        });
        found
    }

    /// Of the nodes that have the same text, the highest that is no list. All that fits below it fits there too.
    pub(super) fn tops(&self, min_bytes: usize) -> impl Iterator<Item = NodeId> + '_ {
        let stands_for =
            |node: NodeId, parent: NodeId| self.span(parent) == self.span(node) && self.tree.kind(parent) != Kind::List;
        self.nodes(min_bytes).into_iter().filter(move |&node| {
            self.tree.kind(node) != Kind::List && !self.tree.parent(node).is_some_and(|parent| stands_for(node, parent))
        })
    }

    /// A node and those below it that have the same text, down to the next list.
    pub(super) fn chain(&self, top: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(top), move |&node| {
            let below = self.tree.children(node).find(|&child| !self.span(child).is_empty());
            below.filter(|&child| self.span(child) == self.span(top) && self.tree.kind(child) != Kind::List)
        })
    }

    pub(super) fn sequence(&self, list: NodeId) -> Rc<Sequence> {
        let mut known = self.sequences.borrow_mut();
        known.entry(list).or_insert_with(|| Rc::new(Sequence::of(self.grammar, &self.tree, list))).clone()
    }

    /// The list from which a node can be deleted.
    pub(super) fn list_of(&self, node: NodeId) -> Option<NodeId> {
        if self.tree.kind(node) == Kind::Item {
            return self.tree.parent(node);
        }
        let next = self.tree.next_sibling(node).filter(|&next| self.tree.kind(next) == Kind::List);
        next.filter(|&list| self.sequence(list).elements.first() == Some(&node))
    }

    pub(super) fn is_one_word(&self, item: NodeId) -> bool {
        const ITEM_AND_LEAF: usize = 2;
        self.tree.size(item) == ITEM_AND_LEAF
    }

    /// The elements of lists around a node, the smallest first. A word in a row of words is too little.
    pub(super) fn elements_around(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let is_in_row = |element: NodeId| {
            let repeats = self
                .tree
                .slot(element)
                .and_then(|list| self.grammar.repetition(list))
                .is_some_and(|(.., most)| most > 1);
            repeats && self.is_one_word(element)
        };
        std::iter::once(node)
            .chain(self.tree.ancestors(node))
            .filter(move |&above| self.list_of(above).is_some() && !is_in_row(above))
    }

    /// The element that goes with a definition.
    pub(super) fn owner(&self, definition: &Occurrence) -> Option<NodeId> {
        let stated = definition.owner();
        self.elements_around(stated.unwrap_or(definition.leaf)).next()
    }

    /// The elements that go with all definitions of a binding, in the order of the text.
    pub(super) fn owners(&self, binding: &Binding) -> Option<Vec<NodeId>> {
        binding.definitions().map(|index| self.owner(&self.names.occurrences[index])).collect()
    }

    /// Whether an occurrence is in one of these elements, which are in the order of the text.
    pub(super) fn is_inside(&self, elements: &[NodeId], occurrence: &Occurrence) -> bool {
        let before = &elements[..elements.partition_point(|&element| element <= occurrence.leaf)];
        before.last().is_some_and(|&element| self.tree.contains(element, occurrence.leaf))
    }

    /// The bindings that the text defines, or may, and that have uses.
    pub(super) fn used_bindings(&self) -> impl Iterator<Item = &Binding> {
        self.names.bindings.iter().filter(|binding| !binding.uses.is_empty() && !binding.is_foreign)
    }

    /// Whether `text` uses a name without a definition, which this view's text defines.
    pub(super) fn is_undefined_in(&self, text: &[u8]) -> bool {
        let names = self.grammar.stated_bindings(&self.grammar.parse(text));
        let mut foreign = names.bindings.iter().filter(|binding| binding.is_foreign);
        foreign.any(|binding| self.always_defined().contains(&text[names.definition(binding).range.clone()]))
    }

    fn always_defined(&self) -> &FxHashSet<Vec<u8>> {
        self.always_defined.get_or_init(|| {
            let spelling = |binding: &Binding| self.text(self.names.definition(binding).range.clone()).to_vec();
            let all = self.names.bindings.iter();
            let mut defined: FxHashSet<_> = all.clone().filter(|one| one.is_certain()).map(spelling).collect();
            all.filter(|one| one.is_foreign).for_each(|foreign| _ = defined.remove(&spelling(foreign)));
            defined
        })
    }

    /// The edits that delete these elements. Where a list may not get that short, the element around it goes.
    pub(super) fn deleting(&self, elements: impl IntoIterator<Item = NodeId>) -> Option<Vec<Edit>> {
        self.deleting_from(&self.blank, elements)
    }

    /// The same, where `draft` has deleted others already.
    pub(super) fn deleting_from(&self, draft: &Draft, elements: impl IntoIterator<Item = NodeId>) -> Option<Vec<Edit>> {
        let mut by_list: BTreeMap<NodeId, Vec<NodeId>> = BTreeMap::new();
        for element in elements {
            by_list.entry(self.list_of(element)?).or_default().push(element);
        }
        let mut edits = Vec::new();
        while let Some((list, elements)) = by_list.pop_last() {
            let sequence = self.sequence(list);
            let mut indices: Vec<usize> =
                elements.iter().filter_map(|element| sequence.elements.binary_search(element).ok()).collect();
            indices.sort_unstable();
            indices.dedup();
            match sequence.delete(draft, &indices) {
                Some(deletions) => edits.extend(deletions),
                None => {
                    let around = self.elements_around(self.tree.parent(list)?).next()?;
                    by_list.entry(self.list_of(around)?).or_default().push(around);
                }
            }
        }
        Some(edits)
    }

    /// The end of the bracket that opens with the leaf of this index, as the index of the leaf that closes it.
    pub(super) fn closing(&self, open: usize) -> Option<usize> {
        let leaves = self.tree.leaves();
        let (opener, (_, closer)) = (self.word(open), self.marks().opened_by(self.word(open))?);
        let (mut depth, parent) = (0, self.tree.parent(leaves[open])?);
        // Among siblings, an operator in between is not taken for a bracket, and a long body is one step.
        let mut siblings = std::iter::successors(Some(leaves[open]), |&node| self.tree.next_sibling(node));
        let is_partner = |&node: &NodeId| {
            let text = self.tree.text_of(node);
            depth += i32::from(text == opener) - i32::from(text == closer);
            depth == 0
        };
        if let Some(partner) = siblings.find(is_partner) {
            return Some(self.leaves_before(self.span(partner).start));
        }
        depth = 0;
        let inside = leaves[open..].iter().take_while(|&&leaf| self.tree.contains(parent, leaf));
        let length = inside.map(|&leaf| self.tree.text_of(leaf)).position(|text| {
            depth += i32::from(text == opener) - i32::from(text == closer);
            depth == 0
        });
        length.map(|length| open + length)
    }

    /// The index of the leaf that opens the bracket which the leaf of this index closes.
    pub(super) fn opening(&self, close: usize) -> Option<usize> {
        let (leaf, kind) = (*self.tree.leaves().get(close)?, self.marks().closed_by(self.word(close))?);
        let siblings = self.tree.children(self.tree.parent(leaf)?).take_while(|&sibling| sibling < leaf);
        let mut starts = siblings.map(|sibling| self.leaves_before(self.span(sibling).start));
        starts.find(|&open| self.opens(open) == Some(kind) && self.closing(open) == Some(close))
    }

    /// The text from the first to the last of these leaves.
    pub(super) fn span_of_leaves(&self, indices: Range<usize>) -> Range<usize> {
        self.span(self.tree.leaves()[indices.start]).start..self.span(self.tree.leaves()[indices.end - 1]).end
    }

    /// The parts of a bracket, as ranges of leaves. In a language without separators, each word or bracket is one.
    pub(super) fn arguments(&self, open: usize) -> Option<Vec<Range<usize>>> {
        let (close, mut parts, mut at, mut start) = (self.closing(open)?, Vec::new(), open + 1, open + 1);
        while at < close {
            let next = self.closing(at).unwrap_or(at) + 1;
            if self.marks().separator.is_empty() {
                parts.push(std::mem::replace(&mut start, next)..next);
            } else if self.word(at) == self.marks().separator.as_bytes() {
                parts.push(std::mem::replace(&mut start, next)..at);
            }
            at = next;
        }
        parts.push(start..close);
        parts.retain(|part| !part.is_empty());
        Some(parts)
    }
}
