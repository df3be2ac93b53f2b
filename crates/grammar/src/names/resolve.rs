//! Finds the names that a language file describes, and resolves each use through the scopes around it.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use bstr::ByteSlice;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bindings::{Binding, Bindings, Declared, Home, Occurrence, Role, Scope};
use super::source::{Again, Visible};
use super::vocabulary::{Entry, FILE, Vocabulary};
use crate::tree::{NodeId, Tree};

/// The furthest that a search climbs through nodes or scopes, so that deep nesting does not make it quadratic.
const MAX_CLIMB: usize = 256;
const FILE_SCOPE: usize = 0;

/// A scope, a namespace and a spelling.
type Key = (usize, usize, usize);

struct Resolver<'a> {
    vocabulary: &'a Vocabulary,
    tree: &'a Tree,
    names: Bindings,
    spellings: IndexSet<Cow<'a, [u8]>, FxBuildHasher>,
    /// The nodes around the current one that change the scope, each with the scope inside it.
    open: Vec<(NodeId, usize)>,
    /// For each occurrence, the scope that it goes into or where its search starts.
    targets: Vec<usize>,
    /// Names that mean those of a scope further out: of a given one, or else of the nearest that has them.
    outer: FxHashMap<Key, Option<usize>>,
    defined: FxHashMap<Key, Vec<usize>>,
}

pub(super) fn resolve(vocabulary: &Vocabulary, tree: &Tree) -> Bindings {
    let file = Scope { node: Tree::ROOT, parent: None, opener: None };
    let names = Bindings { scopes: vec![file], ..Bindings::default() };
    if vocabulary.is_empty() {
        return names;
    }
    let (spellings, open, targets, outer, defined) = Default::default();
    let mut resolver = Resolver { vocabulary, tree, names, spellings, open, targets, outer, defined };
    tree.walk(Tree::ROOT, |node| resolver.visit(node));
    let count = resolver.names.occurrences.len();
    let uses: Vec<usize> = (0..count).filter(|&index| !resolver.define(index)).collect();
    let mut foreign = FxHashMap::default();
    for index in uses {
        resolver.refer(index, &mut foreign);
    }
    resolver.names
}

impl<'a> Resolver<'a> {
    /// Returns whether there may be names below the node.
    fn visit(&mut self, node: NodeId) -> bool {
        let (vocabulary, tree) = (self.vocabulary, self.tree);
        let Some(rule) = tree.rule(node) else { return true };
        while self.open.pop_if(|(above, _)| !tree.contains(*above, node)).is_some() {}
        let opens = |&opener: &usize| vocabulary.openers[opener].selector.matches(tree, node);
        for opener in vocabulary.opener_index.of(rule).filter(opens) {
            let current = self.current();
            if vocabulary.openers[opener].kind.is_some() {
                self.open.push((node, self.names.scopes.len()));
                self.names.scopes.push(Scope { node, parent: Some(current), opener: Some(opener) });
                break;
            }
            self.open.push((node, self.names.scopes[current].parent.unwrap_or(FILE_SCOPE)));
        }
        let found =
            vocabulary.entry_index.of(rule).find(|&entry| vocabulary.entries[entry].selector.matches(tree, node));
        found.into_iter().for_each(|entry| self.note(node, entry));
        found.is_none()
    }

    fn current(&self) -> usize {
        self.open.last().map_or(FILE_SCOPE, |&(_, scope)| scope)
    }

    fn note(&mut self, node: NodeId, number: usize) {
        let (tree, entry) = (self.tree, &self.vocabulary.entries[number]);
        let range = without_marks(tree, node, entry);
        let Some((role, leaf)) = entry.role.zip(tree.first_leaf_in(range.clone())).filter(|_| !range.is_empty()) else {
            return;
        };
        let text = &tree.text()[range.clone()];
        let spelling = if entry.folds_case { Cow::Owned(text.to_ascii_lowercase()) } else { Cow::Borrowed(text) };
        let name = self.spellings.insert_full(spelling).0;
        let around = std::iter::once(node).chain(tree.ancestors(node));
        let mut around = around.take(if entry.owner.is_empty() { 0 } else { MAX_CLIMB });
        let owner = around.find(|&above| tree.rule(above).is_some() && entry.owner.matches(tree, above));
        let target = self.target(entry, owner.filter(|_| role != Role::Use));
        if role == Role::Outer {
            let named = (!entry.into.is_empty()).then_some(target).filter(|&target| target != self.current());
            let is_at_target = named.is_none() && !entry.into.is_empty();
            self.outer.extend((!is_at_target).then_some(((self.current(), entry.namespaces[0], name), named)));
        }
        let declared = Declared {
            role,
            owner,
            value: owner.and_then(|owner| entry.value.below(tree, owner)),
            is_member: entry.visible == Visible::Anywhere,
            is_root: role == Role::Definition && self.vocabulary.roots.matches(tree, node),
            upkeep: entry.upkeep.clone(),
            entry: number,
            scope: self.current(),
        };
        let context = FxBuildHasher.hash_one((number, tree.slot(node)));
        self.targets.push(target);
        self.names.occurrences.push(Occurrence { leaf, range, context, name, binding: 0, declared: Some(declared) });
    }

    /// The nearest scope of a wanted kind around the owner.
    fn target(&self, entry: &Entry, owner: Option<NodeId>) -> usize {
        if entry.visible == Visible::Anywhere {
            return FILE_SCOPE;
        }
        let is_own = |node: NodeId, scope: usize| {
            owner.is_some_and(|owner| node > owner || node == owner && self.names.scopes[scope].node == owner)
        };
        let around = self.open.iter().rev().find(|&&(node, scope)| !is_own(node, scope));
        let kind = |scope: usize| {
            self.names.scopes[scope].opener.and_then(|opener| self.vocabulary.openers[opener].kind.as_deref())
        };
        let is_wanted = |&scope: &usize| {
            entry.into.is_empty() || entry.into.iter().any(|wanted| wanted == kind(scope).unwrap_or(FILE))
        };
        let scopes = std::iter::successors(around.map(|&(_, scope)| scope), |&scope| self.names.scopes[scope].parent);
        scopes.take(MAX_CLIMB).find(is_wanted).unwrap_or(FILE_SCOPE)
    }

    fn entry_of(&self, index: usize) -> &'a Entry {
        let declared = self.names.occurrences[index].declared.as_ref();
        &self.vocabulary.entries[declared.map_or(0, |declared| declared.entry)]
    }

    /// Returns whether the occurrence is a definition.
    fn define(&mut self, index: usize) -> bool {
        let (entry, occurrence) = (self.entry_of(index), &mut self.names.occurrences[index]);
        let Some(declared) = occurrence.declared.as_mut().filter(|one| one.role == Role::Definition) else {
            return false;
        };
        let (mut scope, namespace) = (self.targets[index], entry.namespaces[0]);
        match self.outer.get(&(scope, namespace, occurrence.name)) {
            Some(&Some(named)) => scope = named,
            Some(None) => {
                declared.role = Role::Use;
                return false;
            }
            None => {}
        }
        let visible_from = match (entry.visible, declared.owner) {
            (Visible::AfterName, _) => occurrence.range.end,
            (Visible::AfterOwner, Some(owner)) => self.tree.span(owner).end,
            _ => 0,
        };
        let known = self.defined.entry((scope, namespace, occurrence.name)).or_default();
        match known.last().filter(|_| entry.again == Again::Merges) {
            Some(&binding) => {
                occurrence.binding = binding;
                let binding = &mut self.names.bindings[binding];
                binding.redefinitions.push(index);
                binding.home.iter_mut().for_each(|home| home.visible_from = home.visible_from.min(visible_from));
            }
            None => {
                occurrence.binding = self.names.bindings.len();
                known.push(occurrence.binding);
                let home = Some(Home { scope, visible_from });
                self.names.bindings.push(Binding { definition: index, home, ..Binding::default() });
            }
        }
        true
    }

    /// `foreign` has the bindings without a definition, by their namespace and spelling.
    fn refer(&mut self, index: usize, foreign: &mut FxHashMap<(usize, usize), usize>) {
        let key = (self.entry_of(index).namespaces[0], self.names.occurrences[index].name);
        let binding = self.look_up(index).unwrap_or_else(|| *foreign.entry(key).or_insert(self.names.bindings.len()));
        self.names.occurrences[index].binding = binding;
        match self.names.bindings.get_mut(binding) {
            Some(binding) => binding.uses.push(index),
            None => {
                let binding = Binding { definition: index, is_weak: true, is_foreign: true, ..Binding::default() };
                self.names.bindings.push(binding);
            }
        }
    }

    fn look_up(&self, index: usize) -> Option<usize> {
        let (entry, used, first) = (self.entry_of(index), &self.names.occurrences[index], self.targets[index]);
        let is_visible = |binding: &usize| {
            self.names.bindings[*binding].home.is_some_and(|home| home.visible_from <= used.range.start)
        };
        let find_in = |scope: usize| {
            let mut known = entry.namespaces.iter().filter_map(|&space| self.defined.get(&(scope, space, used.name)));
            known.find_map(|known| known[..known.partition_point(is_visible)].last().copied())
        };
        let mut scope = first;
        for _ in 0..MAX_CLIMB {
            let Scope { parent, opener, .. } = self.names.scopes[scope];
            if scope == first || opener.is_none_or(|opener| !self.vocabulary.openers[opener].is_private) {
                if let Some(&Some(named)) = self.outer.get(&(scope, entry.namespaces[0], used.name)) {
                    return find_in(named);
                } else if let Some(found) = find_in(scope) {
                    return Some(found);
                }
            }
            scope = parent?;
        }
        find_in(FILE_SCOPE)
    }
}

fn without_marks(tree: &Tree, node: NodeId, entry: &Entry) -> Range<usize> {
    let (span, is_mark) = (tree.span(node), |c: char| c.is_ascii_whitespace() || entry.marks.contains(c));
    let rest = tree.text_of(node).trim_start_with(is_mark);
    let start = span.end - rest.len();
    start..start + rest.trim_end_with(is_mark).len()
}
