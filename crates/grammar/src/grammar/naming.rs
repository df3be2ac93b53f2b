//! Gives generated text names that are in scope and of the right kind, and declares those that it lacks.

use std::ops::Range;

use bstr::ByteSlice;
use rand::RngExt;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::Grammar;
use crate::names::{Binding, Bindings, NAME_HOLE, Occurrence, Role, WRAPPER_HOLES};
use crate::tree::{Kind, NodeId, Tree};

/// Each repair parses the text again. A generated text rarely has more names.
const MAX_REPAIRS: usize = 48;
/// A longer text is left as it is, since it is slow to parse for each name.
const MAX_TEXT_BYTES: usize = 16 << 10;
/// In how many lists around a use its declaration is tried.
const MAX_PLACES: usize = 8;
/// The chance that a node of the wrong kind gives way to a name. The others stay, so that no form is never generated.
const REPLACING_CHANCE: f64 = 0.9;
/// The chance of a name that is in scope, if there is one, over a new one.
const REUSE_CHANCE: f64 = 0.7;

type Allows<'a> = &'a dyn Fn(&[u8]) -> bool;

/// A text that parses, while its names are repaired.
struct Work<'g> {
    grammar: &'g Grammar,
    tree: Tree,
    names: Bindings,
    generated: Range<usize>,
    /// All before this offset is done.
    done: usize,
}

impl Grammar {
    /// `text` with the names in its `generated` part repaired. A declaration goes outside that part only if
    /// the caller `allows` the text that this gives.
    pub fn with_names(&self, text: &[u8], generated: Range<usize>, allows: Allows, rng: &mut ChaCha8Rng) -> Vec<u8> {
        let is_wanted = self.vocabulary.wants_kinds() && text.len() <= MAX_TEXT_BYTES;
        let Some(mut work) = is_wanted.then(|| Work::new(self, text, generated.clone(), generated.start)).flatten()
        else {
            return text.to_vec();
        };
        work = work.with_kinds(rng);
        for _ in 0..MAX_REPAIRS {
            let Some(index) = work.names.within(work.done..work.generated.end).next() else { break };
            work.done = work.names.occurrences[index].range.end;
            work = work.repaired(index, allows, rng).unwrap_or(work);
        }
        work.tree.text().to_vec()
    }
}

impl<'g> Work<'g> {
    fn new(grammar: &'g Grammar, text: &[u8], generated: Range<usize>, done: usize) -> Option<Self> {
        let tree = grammar.parse_strict("", text).ok()?;
        Some(Self { grammar, names: grammar.stated_bindings(&tree), tree, generated, done })
    }

    /// With `new` in the place of `range`. What is put in at either end of the generated part becomes a part of it.
    fn with(&self, range: Range<usize>, new: &[u8]) -> Option<Self> {
        let text = self.tree.text();
        let moved = |offset: usize| if offset >= range.end { offset + new.len() - range.len() } else { offset };
        let start =
            if self.generated.start <= range.start { self.generated.start } else { moved(self.generated.start) };
        let text = [&text[..range.start], new, &text[range.end..]].concat();
        let grammar = self.grammar;
        if grammar.has_fallbacks() && !grammar.is_understood(&text) && grammar.is_understood(self.tree.text()) {
            return None;
        }
        Self::new(grammar, &text, start..moved(self.generated.end), moved(self.done))
    }

    fn is_generated(&self, node: NodeId) -> bool {
        let span = self.tree.span(node);
        self.generated.start <= span.start && span.end <= self.generated.end
    }

    fn fresh_name(&self) -> Option<Vec<u8>> {
        let spellings = (0..=self.tree.text().len()).map(|number| format!("v{number}"));
        spellings.map(String::into_bytes).find(|name| !self.tree.text().contains_str(name))
    }

    /// Puts names in the place of nodes that must be of a kind and are not. They are given that kind later.
    fn with_kinds(mut self, rng: &mut ChaCha8Rng) -> Self {
        let mut next = 0;
        while let Some(node) = self.tree.node(next) {
            next += 1;
            let (span, vocabulary) = (self.tree.span(node), &self.grammar.vocabulary);
            let is_name = || self.names.within(span.clone()).len() == 1 && self.tree.leaves_in(span.clone()).len() == 1;
            let is_wrong = self.is_generated(node)
                && self.tree.rule(node).is_some()
                && vocabulary.wanted_at(&self.tree, node).any(|kind| !kind.also.matches(&self.tree, node));
            if is_wrong && !is_name() && rng.random_bool(REPLACING_CHANCE) {
                // The word before may have touched a bracket or a quote.
                let is_touched = self.tree.text()[..span.start].last().is_some_and(u8::is_ascii_alphanumeric);
                let name = self.fresh_name().map(|name| [&b" "[..usize::from(is_touched)], &name].concat());
                self = name.and_then(|name| self.with(span, &name)).unwrap_or(self);
            }
        }
        self
    }

    /// The kinds of which a use must have one.
    fn kinds_for(&self, used: &Occurrence) -> Vec<usize> {
        let vocabulary = &self.grammar.vocabulary;
        let around = std::iter::once(used.leaf).chain(self.tree.ancestors(used.leaf));
        let mut same = around.take_while(|&node| self.tree.span(node) == self.tree.span(used.leaf));
        let wanted = same.find_map(|node| vocabulary.wanted_at(&self.tree, node).next());
        wanted.map_or_else(|| vocabulary.kinds_of(used).to_vec(), |kind| vec![kind.number])
    }

    fn is_of(&self, binding: &Binding, kinds: &[usize]) -> bool {
        let own = self.grammar.vocabulary.kinds_of(self.names.definition(binding));
        binding.is_certain() && own.iter().any(|kind| kinds.contains(kind))
    }

    /// Whether the occurrence that was repaired last has a definition of one of `kinds`.
    fn is_settled(&self, kinds: &[usize]) -> bool {
        let last = self.names.within(0..self.done).last().map(|index| &self.names.occurrences[index]);
        last.is_some_and(|used| self.is_of(&self.names.bindings[used.binding], kinds))
    }

    fn repaired(&self, index: usize, allows: Allows, rng: &mut ChaCha8Rng) -> Option<Self> {
        let (names, occurrence) = (&self.names, &self.names.occurrences[index]);
        let (binding, kinds) = (&names.bindings[occurrence.binding], self.kinds_for(occurrence));
        let renamed = |name: &[u8]| self.with(occurrence.range.clone(), name);
        if occurrence.declared.as_ref()?.role != Role::Use {
            let clashes = !kinds.is_empty() && !binding.redefinitions.is_empty();
            return clashes.then(|| renamed(&self.fresh_name()?)).flatten();
        }
        let is_known_outside =
            binding.is_foreign && names.mentions(binding).any(|other| !self.generated.contains(&other.range.start));
        if kinds.is_empty() || is_known_outside || self.is_of(binding, &kinds) {
            return None;
        }
        let fitting =
            names.bindings.iter().filter(|other| self.is_of(other, &kinds) && names.is_visible(other, occurrence));
        let spelling = |other: &Binding| &self.tree.text()[names.definition(other).range.clone()];
        let reused =
            fitting.choose(rng).and_then(|other| renamed(spelling(other))).filter(|new| new.is_settled(&kinds));
        if reused.is_some() && rng.random_bool(REUSE_CHANCE) {
            return reused;
        }
        let declared = if binding.is_foreign {
            self.declared(&kinds, allows, rng)
        } else {
            renamed(&self.fresh_name()?)?.declared(&kinds, allows, rng)
        };
        declared.or(reused)
    }

    /// With a declaration for the last occurrence that is done: in the nearest list that takes it, or in a wrapper.
    fn declared(&self, kinds: &[usize], allows: Allows, rng: &mut ChaCha8Rng) -> Option<Self> {
        let (tree, used) = (&self.tree, &self.names.occurrences[self.names.within(0..self.done).last()?]);
        let template = self.grammar.vocabulary.declarations(kinds).choose(rng)?;
        let declaration = template.as_bytes().replace(NAME_HOLE, &tree.text()[used.range.clone()]);
        let repeats = |item: &NodeId| {
            let list = tree.slot(*item).filter(|_| tree.kind(*item) == Kind::Item);
            list.and_then(|list| self.grammar.repetition(list)).is_some_and(|(.., most)| most > 1)
        };
        let before = |item: NodeId| {
            let start = tree.span(item).start;
            let line = &tree.text()[tree.text()[..start].rfind_byte(b'\n').map_or(0, |newline| newline + 1)..start];
            let margin = if declaration.ends_with(b"\n") && line.trim_ascii().is_empty() { line } else { b" " };
            self.with(start..start, &[&declaration, margin].concat()).filter(|new| new.is_settled(kinds))
        };
        // What is put before the whole of a generated part would make two things of it.
        let is_inside = |item: NodeId| {
            self.is_generated(item) && (tree.span(item) != self.generated || self.is_generated(Tree::ROOT))
        };
        let items = || tree.ancestors(used.leaf).filter(repeats).take(MAX_PLACES);
        let outside = |item: NodeId| {
            let mut new = before(item).filter(|new| allows(new.tree.text()))?;
            new.generated.start = new.generated.end - self.generated.len();
            Some(new)
        };
        (items().filter(|&item| is_inside(item)).find_map(before))
            .or_else(|| self.wrapped(used.leaf, &declaration, kinds))
            .or_else(|| items().filter(|&item| !is_inside(item)).find_map(outside))
    }

    fn wrapped(&self, leaf: NodeId, declaration: &[u8], kinds: &[usize]) -> Option<Self> {
        let [declarations_hole, text_hole] = WRAPPER_HOLES;
        let mut around = self.tree.ancestors(leaf).take_while(|&node| self.is_generated(node));
        around.find_map(|node| {
            let (_, wrapper) =
                self.grammar.vocabulary.wrappers.iter().find(|(rule, _)| self.tree.rule(node) == Some(*rule))?;
            let (before, after) = wrapper.split_once(text_hole)?;
            let [before, after] = [before, after].map(|part| part.as_bytes().replace(declarations_hole, declaration));
            let mut new = self.with(self.tree.span(node), &[&before, self.tree.text_of(node), &after].concat())?;
            new.done = self.done + before.len();
            new.is_settled(kinds).then_some(new)
        })
    }
}
