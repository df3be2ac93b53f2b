//! What a language file says that a predicate means.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::rule_set::Guard;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Predicate {
    Condition(Guard),
    Context(Context),
}

impl Predicate {
    /// `index` is its place among the predicates of its definition.
    pub(crate) fn guard(&self, index: usize) -> Guard {
        match self {
            Self::Condition(guard) => *guard,
            Self::Context(_) => Guard::Context(index),
        }
    }
}

/// Where a form is generated. Each entry is a rule's name, followed by elements that the rule must have begun.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Context {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) parent: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) inside: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) not_inside: Vec<String>,
}

// An untagged enum would not say which key or condition is wrong.
impl<'de> Deserialize<'de> for Predicate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PredicateVisitor)
    }
}

struct PredicateVisitor;

impl<'de> Visitor<'de> for PredicateVisitor {
    type Value = Predicate;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a condition such as `never`, or a context such as `{inside: [rule]}`")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Predicate, E> {
        Guard::deserialize(StrDeserializer::new(name)).map(Predicate::Condition)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Predicate, A::Error> {
        Context::deserialize(MapAccessDeserializer::new(map)).map(Predicate::Context)
    }
}
