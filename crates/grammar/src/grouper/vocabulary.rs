//! The lists of `keywords.yaml`, which explains them.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

/// The closer that needs no list, alone or as the start of a word.
pub(super) const END: &str = "end";
/// The opener that continues a declaration.
pub(super) const BEGIN: &str = "begin";

pub(super) static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| serde_yaml::from_str(include_str!("keywords.yaml")).expect("keywords.yaml is well-formed"));

pub(super) fn is_closer(word: &str) -> bool {
    static LISTED: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| VOCABULARY.all_closers().flat_map(|table| table.0.keys().map(String::as_str)).collect());
    word.starts_with(END) || LISTED.contains(word)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Vocabulary {
    pub(super) closers: Table,
    pub(super) styles: Vec<Style>,
    pub(super) leading: List,
    pub(super) before_body: List,
    pub(super) head_ends: List,
    pub(super) branches: List,
    pub(super) branches_under: Table,
    pub(super) labels_under: Table,
    pub(super) comments: List,
    pub(super) trailing_comments: List,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Style {
    pub(super) closers: Table,
    pub(super) declarations: List,
    pub(super) end_names: bool,
    pub(super) not_after: List,
    pub(super) line_ends: Table,
}

#[derive(Default, Deserialize)]
pub(super) struct List(Vec<String>);

#[derive(Default, Deserialize)]
pub(super) struct Table(FxHashMap<String, List>);

impl Vocabulary {
    /// The closers of all styles, and the common ones.
    pub(super) fn all_closers(&self) -> impl Iterator<Item = &Table> {
        self.styles.iter().map(|style| &style.closers).chain([&self.closers])
    }

    pub(super) fn is_branch(&self, word: &str) -> bool {
        self.branches.has(word) || self.branches_under.has(word)
    }
}

impl List {
    pub(super) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(String::as_str)
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.iter().any(|known| known == word)
    }
}

impl Table {
    pub(super) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub(super) fn under(&self, key: &str) -> impl Iterator<Item = &str> + Clone + use<'_> {
        self.0.get(key).into_iter().flat_map(List::iter)
    }

    pub(super) fn lists(&self, key: &str, word: &str) -> bool {
        self.0.get(key).is_some_and(|list| list.has(word))
    }
}
