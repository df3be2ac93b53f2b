//! What the language files of a language and its islands say about names, checked against their grammars.

use std::sync::Arc;

use indexmap::IndexSet;

use super::bindings::{Occurrence, Role, Upkeep};
use super::source::{Again, EntrySource, NamesSource, Visible};
use crate::rule_set::{RuleId, RuleSet};
use crate::selector::{Index, Reader, Selector};
use crate::slip::Slip;
use crate::tree::{NodeId, Tree};

/// The kind of the scope around all others.
pub(super) const FILE: &str = "file";
/// The namespace of an entry that names none.
const USUAL_NAMESPACE: &str = "value";
/// What stands for the name in a declaration.
pub(crate) const NAME_HOLE: &str = "<$name>";
/// What stands for the declarations in a wrapper, and for the text that needs them.
pub(crate) const WRAPPER_HOLES: [&str; 2] = ["<$declarations>", "<$text>"];

#[derive(Default)]
pub(crate) struct Vocabulary {
    pub(super) entries: Vec<Entry>,
    pub(super) entry_index: Index,
    pub(super) openers: Vec<Opener>,
    pub(super) opener_index: Index,
    pub(super) roots: Selector,
    /// Each with its part, since an island's names are not its host's.
    pub(super) namespaces: IndexSet<(usize, String)>,
    pub(super) kind_names: IndexSet<(usize, String)>,
    kinds: Vec<NameKind>,
    pub(crate) wrappers: Vec<(RuleId, String)>,
}

/// One way in which a name occurs.
pub(super) struct Entry {
    pub(super) selector: Selector,
    /// Without one, the node is no name.
    pub(super) role: Option<Role>,
    pub(super) namespaces: Vec<usize>,
    pub(super) kinds: Vec<usize>,
    pub(super) owner: Selector,
    pub(super) value: Selector,
    /// Kinds of scope.
    pub(super) into: Vec<String>,
    pub(super) visible: Visible,
    pub(super) again: Again,
    pub(super) upkeep: Arc<Upkeep>,
    pub(super) folds_case: bool,
    pub(super) marks: String,
}

/// Nodes that change the scope.
pub(super) struct Opener {
    pub(super) selector: Selector,
    /// Without one, the node goes back to the scope around the current one.
    pub(super) kind: Option<String>,
    pub(super) is_private: bool,
}

/// What generated text needs to know of a kind of name.
pub(crate) struct NameKind {
    pub(crate) number: usize,
    declarations: Vec<String>,
    wanted: Selector,
    pub(crate) also: Selector,
}

impl Vocabulary {
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The first namespace of an entry, and its kinds.
    pub(crate) fn describe(&self, entry: usize) -> (&str, Vec<&str>) {
        let Entry { namespaces, kinds, .. } = &self.entries[entry];
        (&self.namespaces[namespaces[0]].1, kinds.iter().map(|&kind| self.kind_names[kind].1.as_str()).collect())
    }

    /// Whether any use says what kind of name it wants.
    pub(crate) fn wants_kinds(&self) -> bool {
        self.entries.iter().any(|entry| entry.role == Some(Role::Use) && !entry.kinds.is_empty())
    }

    pub(crate) fn kinds_of(&self, occurrence: &Occurrence) -> &[usize] {
        occurrence.declared.as_ref().map_or(&[], |declared| &self.entries[declared.entry].kinds)
    }

    pub(crate) fn wanted_at<'a>(&'a self, tree: &'a Tree, node: NodeId) -> impl Iterator<Item = &'a NameKind> {
        self.kinds.iter().filter(move |kind| kind.wanted.matches(tree, node))
    }

    pub(crate) fn declarations<'a>(&'a self, kinds: &'a [usize]) -> impl Iterator<Item = &'a String> {
        self.kinds.iter().filter(|kind| kinds.contains(&kind.number)).flat_map(|kind| &kind.declarations)
    }

    pub(crate) fn add(&mut self, rule_set: &RuleSet, part: usize, source: &NamesSource) -> Result<(), Slip> {
        let (reader, rules) =
            (Reader { rule_set, part, any_case: source.fold_case }, || rule_set.parts[part].rule_ids());
        let into = source.occurrences.iter().flat_map(|entry| entry.into.iter());
        let mut scope_kinds = into.chain(source.private.iter());
        if let Some(unknown) = scope_kinds.find(|&kind| kind != FILE && !source.scopes.contains_key(kind)) {
            return Err(Slip::new(unknown, 0, format!("`scopes` has no kind `{unknown}`")));
        }
        let scopes = source.scopes.iter().map(|(kind, selectors)| (Some(kind), selectors));
        for (kind, selectors) in [(None, &source.outside)].into_iter().chain(scopes) {
            let (selector, is_private) =
                (reader.read(selectors)?, kind.is_some_and(|kind| source.private.contains(kind)));
            self.opener_index.add(self.openers.len(), &selector, rules());
            self.openers.push(Opener { selector, kind: kind.cloned(), is_private });
        }
        self.roots = Selector::any_of([std::mem::take(&mut self.roots), reader.read(&source.roots)?]);
        for entry in &source.occurrences {
            let entry = self.entry(&reader, source, entry)?;
            self.entry_index.add(self.entries.len(), &entry.selector, rules());
            self.entries.push(entry);
        }
        for (name, kind) in &source.kinds {
            let no_entry = || Slip::new(name, 0, format!("no entry of `occurrences` has the kind `{name}`"));
            let number = self.kind_names.get_index_of(&(part, name.clone())).ok_or_else(no_entry)?;
            kind.declare.iter().try_for_each(|declaration| check_holes(declaration, &[NAME_HOLE]))?;
            let (wanted, also) = (reader.read(&kind.wanted)?, reader.read(&kind.also)?);
            self.kinds.push(NameKind { number, declarations: kind.declare.to_vec(), wanted, also });
        }
        for (name, wrapper) in &source.wrappers {
            check_holes(wrapper, &WRAPPER_HOLES)?;
            self.wrappers.push((reader.rule(name).map_err(|why| Slip::new(name, 0, why))?, wrapper.clone()));
        }
        Ok(())
    }

    fn entry(&mut self, reader: &Reader, names: &NamesSource, source: &EntrySource) -> Result<Entry, Slip> {
        let roles = [
            (&source.define, Some(Role::Definition)),
            (&source.uses, Some(Role::Use)),
            (&source.outer, Some(Role::Outer)),
            (&source.ignore, None),
        ];
        let given: Vec<_> = roles.into_iter().filter(|(selectors, _)| !selectors.is_empty()).collect();
        let [(selectors, role)] = given[..] else {
            let at = given.last().map_or("occurrences", |(selectors, _)| &selectors[0]);
            return Err(Slip::new(at, 0, "an entry has exactly one of `define`, `use`, `outer` and `ignore`"));
        };
        if source.owner.is_empty() && (source.visible == Visible::AfterOwner || !source.value.is_empty()) {
            return Err(Slip::new(&selectors[0], 0, "`value` and `visible: after-owner` need an `owner`"));
        }
        let numbers = |known: &mut IndexSet<(usize, String)>, names: &[String]| -> Vec<usize> {
            names.iter().map(|name| known.insert_full((reader.part, name.clone())).0).collect()
        };
        let usual = [USUAL_NAMESPACE.to_owned()];
        Ok(Entry {
            selector: reader.read(selectors)?,
            role,
            namespaces: numbers(
                &mut self.namespaces,
                if source.namespace.is_empty() { &usual } else { &source.namespace },
            ),
            kinds: numbers(&mut self.kind_names, &source.kind),
            owner: reader.read(&source.owner)?,
            value: reader.read(&source.value)?,
            into: source.into.to_vec(),
            visible: source.visible,
            again: source.again,
            upkeep: Arc::new(Upkeep {
                if_deleted: source.if_deleted.to_vec(),
                must_be_used: source.must_be_used,
                blank: source.blank.clone(),
                is_numbered: source.numbered,
                is_module: source.module,
            }),
            folds_case: names.fold_case,
            marks: names.marks.clone(),
        })
    }
}

fn check_holes(text: &str, holes: &[&str]) -> Result<(), Slip> {
    match holes.iter().find(|hole| !text.contains(**hole)) {
        Some(hole) => Err(Slip::new(text, 0, format!("this text needs a `{hole}`"))),
        None => Ok(()),
    }
}
