//! The key `names` of a language file, as people write it.

use std::fmt;
use std::ops::Deref;

use indexmap::IndexMap;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct NamesSource {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) fold_case: bool,
    /// Characters at either end of a name that are no part of it.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) marks: String,
    /// From a kind of scope to the nodes that open one.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) scopes: IndexMap<String, OneOrMore>,
    /// The kinds of scope whose names the scopes inside them do not see.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) private: OneOrMore,
    /// Nodes that belong to the scope around the one in which they stand.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) outside: OneOrMore,
    /// Definitions that are used from outside the text.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) roots: OneOrMore,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) occurrences: Vec<EntrySource>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) kinds: IndexMap<String, KindSource>,
    /// From a rule to a text of it that holds declarations and another text of it.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) wrappers: IndexMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct EntrySource {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) define: OneOrMore,
    #[serde(rename = "use", skip_serializing_if = "is_default")]
    pub(super) uses: OneOrMore,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) outer: OneOrMore,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) ignore: OneOrMore,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) namespace: OneOrMore,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) kind: OneOrMore,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) owner: OneOrMore,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) value: OneOrMore,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) into: OneOrMore,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) visible: Visible,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) again: Again,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) if_deleted: OneOrMore,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) must_be_used: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) blank: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) numbered: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) module: bool,
}

/// What generated text needs to know of a kind of name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct KindSource {
    /// A declaration of `<$name>`.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) declare: OneOrMore,
    /// Nodes that must be of this kind.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) wanted: OneOrMore,
    /// Nodes other than names that are of this kind.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) also: OneOrMore,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Visible {
    #[default]
    InScope,
    AfterName,
    AfterOwner,
    /// By its spelling alone, as a member is.
    Anywhere,
}

/// What a second definition of a name in one scope does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Again {
    #[default]
    Merges,
    Shadows,
}

/// A list of texts, for which a single text may stand.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct OneOrMore(Vec<String>);

impl NamesSource {
    pub(crate) fn is_empty(&self) -> bool {
        is_default(self)
    }

    pub(crate) fn folds_case(&self) -> bool {
        self.fold_case
    }

    /// Adds what a language file says to what the language that it extends says. Its own entries are tried first.
    pub(crate) fn extend(&mut self, own: Self) {
        self.fold_case |= own.fold_case;
        self.marks += &own.marks;
        for (kind, selectors) in own.scopes {
            self.scopes.entry(kind).or_default().0.extend(selectors.0);
        }
        self.private.0.extend(own.private.0);
        self.outside.0.extend(own.outside.0);
        self.roots.0.extend(own.roots.0);
        self.occurrences.splice(..0, own.occurrences);
        self.kinds.extend(own.kinds);
        self.wrappers.extend(own.wrappers);
    }

    /// How many selectors and templates it has.
    pub(crate) fn size(&self) -> usize {
        let of_entries = (self.occurrences.iter())
            .flat_map(|entry| [&entry.define, &entry.uses, &entry.outer, &entry.ignore, &entry.owner, &entry.value]);
        let of_kinds = self.kinds.values().flat_map(|kind| [&kind.declare, &kind.wanted, &kind.also]);
        let all = of_entries.chain(of_kinds).chain(self.scopes.values()).chain([&self.outside, &self.roots]);
        all.map(|list| list.len()).sum::<usize>() + self.wrappers.len()
    }
}

impl OneOrMore {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Deref for OneOrMore {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

// An untagged enum would not say what is expected.
impl<'de> Deserialize<'de> for OneOrMore {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrMoreVisitor).map(Self)
    }
}

struct OneOrMoreVisitor;

impl<'de> Visitor<'de> for OneOrMoreVisitor {
    type Value = Vec<String>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a text, or a list of texts")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<String>, E> {
        Ok(vec![text.to_owned()])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<String>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list))
    }
}
