//! What a corpus shows about a language: the edges that nodes must have, and the contexts in which they may stand.

use std::collections::{BTreeMap, BTreeSet};

use ddset_grammar::{Grammar, NodeId, Tree, yaml};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::labelled::Labelled;

const FORMAT: u32 = 1;

/// Filters the candidates of `gtr`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    format: u32,
    language: String,
    files: usize,
    /// For each form of node, the edges that all such nodes had.
    mandatory: BTreeMap<String, BTreeSet<String>>,
    /// For each label, the places where such nodes stood.
    contexts: BTreeMap<String, BTreeSet<String>>,
}

impl Model {
    /// A model that has seen no file yet.
    pub fn new(grammar: &Grammar) -> Self {
        let language = grammar.definition().name().to_owned();
        Self { format: FORMAT, language, files: 0, mandatory: BTreeMap::new(), contexts: BTreeMap::new() }
    }

    /// The name of the language that it was learnt for.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// Takes in one file of the corpus.
    pub fn learn(&mut self, grammar: &Grammar, tree: &Tree) {
        let (view, mut pending, mut seen) = (Labelled { grammar, tree }, vec![Tree::ROOT], FxHashSet::default());
        self.files += 1;
        while let Some(node) = pending.pop() {
            let children = view.children(node);
            let Some(&first) = children.first() else { continue };
            if seen.insert((children.iter().map(|&child| tree.slot(child)).collect::<Vec<_>>(), String::new())) {
                let edges: BTreeSet<String> = children.iter().map(|&child| view.edge(child)).collect();
                self.mandatory
                    .entry(view.parent_form(first))
                    .or_insert_with(|| edges.clone())
                    .retain(|edge| edges.contains(edge));
            }
            for &child in children.iter().filter(|&&child| seen.insert((vec![tree.slot(child)], view.label(child)))) {
                self.contexts.entry(view.label(child)).or_default().insert(view.context(child));
            }
            pending.extend(children);
        }
    }

    /// The items of a repetition share an edge, so each of them may go.
    pub(crate) fn allows_deleting(&self, view: Labelled, node: NodeId) -> bool {
        view.tree.kind(node) == ddset_grammar::Kind::Item
            || self.mandatory.get(&view.parent_form(node)).is_none_or(|edges| !edges.contains(&view.edge(node)))
    }

    pub(crate) fn allows_in_place_of(&self, view: Labelled, node: NodeId, place: NodeId) -> bool {
        let is_root = view.tree.parent(place).is_none();
        is_root || self.contexts.get(&view.label(node)).is_some_and(|contexts| contexts.contains(&view.context(place)))
    }

    /// The text of a model file.
    pub fn to_yaml(&self) -> String {
        // Strings, numbers, lists and maps with string keys always serialize.
        serde_yaml::to_string(self).unwrap_or_default()
    }

    /// Reads the text of a model file, or says what is wrong with it.
    pub fn from_yaml(text: &str) -> Result<Self, String> {
        yaml::check_format(text, FORMAT).map_err(|why| format!("the model file {why}"))?;
        yaml::from_str(text)
            .map_err(|(_, why)| format!("the model file is damaged: {why}\nMake it again with `ddset learn`."))
    }
}
