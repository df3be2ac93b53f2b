//! The names of one tree.

use std::ops::Range;
use std::sync::Arc;

use crate::tree::{NodeId, Tree};

/// What an occurrence does with its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It brings the name into a scope.
    Definition,
    /// It refers to a definition.
    Use,
    /// It says that in its scope the name is that of a scope further out.
    Outer,
}

/// A name where it stands in the text.
#[derive(Clone, Debug)]
pub struct Occurrence {
    /// Its first leaf, which is mostly the only one.
    pub leaf: NodeId,
    /// Without quotes and other marks.
    pub range: Range<usize>,
    /// The same for occurrences that stand in the same kind of place.
    pub context: u64,
    /// The same for the same spelling: an index into [`Bindings::by_name`].
    pub name: usize,
    /// An index into [`Bindings::bindings`].
    pub binding: usize,
    /// What the language file says of it. Without that, its binding is a guess.
    pub declared: Option<Declared>,
}

/// What a language file says of an occurrence.
#[derive(Clone, Debug)]
pub struct Declared {
    /// What it does.
    pub role: Role,
    /// The construct that makes a definition, and that can go if the name is not used. For a use, the construct that
    /// goes with the definition.
    pub owner: Option<NodeId>,
    /// What a definition gives its name to.
    pub value: Option<NodeId>,
    /// It is found by its spelling alone, so its uses do not show that what is around it is needed.
    pub is_member: bool,
    /// It is used from outside the text.
    pub is_root: bool,
    /// What edits must do for a definition.
    pub upkeep: Arc<Upkeep>,
    /// The entry of the language file.
    pub(crate) entry: usize,
    /// The scope in which it stands. Occurrences in one scope have the same number.
    pub scope: usize,
}

/// What keeps a text valid when a definition or its uses go.
#[derive(Debug, Default)]
pub struct Upkeep {
    /// Texts that may stand for the uses once the definition is gone.
    pub if_deleted: Vec<String>,
    /// The language refuses the definition if nothing uses it.
    pub must_be_used: bool,
    /// A name that needs no use.
    pub blank: Option<String>,
    /// Names that are numbers must follow each other without a gap.
    pub is_numbered: bool,
    /// It only groups other definitions, none of which needs the others.
    pub is_module: bool,
}

/// A definition with its uses, as indices of occurrences.
#[derive(Clone, Debug, Default)]
pub struct Binding {
    /// The first definition or, if there is none, the first use.
    pub definition: usize,
    /// Later definitions of the same thing, as a function is of its prototype.
    pub redefinitions: Vec<usize>,
    /// In the order of the text.
    pub uses: Vec<usize>,
    /// The first occurrence may be no definition at all.
    pub is_weak: bool,
    /// The language file shows that the text does not define it.
    pub is_foreign: bool,
    /// Where it is known, if the language file says that.
    pub(crate) home: Option<Home>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Home {
    pub(crate) scope: usize,
    pub(crate) visible_from: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    pub(crate) node: NodeId,
    pub(crate) parent: Option<usize>,
    /// What opened it. The file's own scope has none.
    pub(crate) opener: Option<usize>,
}

/// The names of a tree. They only propose and order edits, so they may be wrong.
#[derive(Debug, Default)]
pub struct Bindings {
    /// In the order of the text.
    pub occurrences: Vec<Occurrence>,
    /// The occurrences of each spelling.
    pub by_name: Vec<Vec<usize>>,
    /// Those of one spelling stand together, in the order of their definitions.
    pub bindings: Vec<Binding>,
    pub(crate) scopes: Vec<Scope>,
}

impl Occurrence {
    /// The construct that goes with its definition, if the language file names one.
    pub fn owner(&self) -> Option<NodeId> {
        self.declared.as_ref()?.owner
    }
}

impl Binding {
    /// The indices of its definitions. A foreign name has none.
    pub fn definitions(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        (!self.is_foreign).then_some(self.definition).into_iter().chain(self.redefinitions.iter().copied())
    }

    /// Whether the language file shows that the text defines it.
    pub fn is_certain(&self) -> bool {
        self.home.is_some()
    }

    /// The node that opens its scope, if that is known.
    pub fn scope(&self, names: &Bindings) -> Option<NodeId> {
        self.home.map(|home| names.scopes[home.scope].node)
    }
}

impl Bindings {
    /// The indices of the occurrences in a range of the text.
    pub fn within(&self, range: Range<usize>) -> Range<usize> {
        let before = |offset: usize| self.occurrences.partition_point(|occurrence| occurrence.range.start < offset);
        before(range.start)..before(range.end)
    }

    /// Whether the occurrence with this index is a definition.
    pub fn defines(&self, index: usize) -> bool {
        let occurrence = &self.occurrences[index];
        match &occurrence.declared {
            Some(declared) => declared.role == Role::Definition,
            None => self.bindings[occurrence.binding].definition == index,
        }
    }

    /// The bindings whose first definition is in a range of the text.
    pub fn defined_in(&self, range: Range<usize>) -> impl Iterator<Item = &Binding> {
        self.within(range).filter_map(|index| {
            let binding = &self.bindings[self.occurrences[index].binding];
            (binding.definition == index && !binding.is_foreign).then_some(binding)
        })
    }

    /// The first definition or, if there is none, the first use.
    pub fn definition(&self, binding: &Binding) -> &Occurrence {
        &self.occurrences[binding.definition]
    }

    /// The uses, in the order of the text.
    pub fn uses<'a>(&'a self, binding: &'a Binding) -> impl DoubleEndedIterator<Item = &'a Occurrence> + Clone {
        binding.uses.iter().map(|&index| &self.occurrences[index])
    }

    /// The definitions, and then the uses.
    pub fn mentions<'a>(&'a self, binding: &'a Binding) -> impl Iterator<Item = &'a Occurrence> + Clone {
        let later = binding.redefinitions.iter().chain(&binding.uses);
        std::iter::once(&binding.definition).chain(later).map(|&index| &self.occurrences[index])
    }

    /// The occurrences of a spelling.
    pub fn of_name(&self, name: usize) -> impl Iterator<Item = &Occurrence> + Clone {
        self.by_name[name].iter().map(|&index| &self.occurrences[index])
    }

    /// The occurrence that starts in a leaf.
    pub fn of_leaf(&self, tree: &Tree, leaf: NodeId) -> Option<&Occurrence> {
        self.occurrences[self.within(tree.span(leaf))].first().filter(|occurrence| occurrence.leaf == leaf)
    }

    /// Whether a use in the place of `at` could mean `binding`, were it not hidden by another of its spelling.
    pub fn is_visible(&self, binding: &Binding, at: &Occurrence) -> bool {
        let Some((home, at_scope)) = binding.home.zip(at.declared.as_ref().map(|declared| declared.scope)) else {
            return false;
        };
        let mut around = std::iter::successors(Some(at_scope), |&scope| self.scopes[scope].parent);
        home.visible_from <= at.range.start && around.any(|scope| scope == home.scope)
    }
}
