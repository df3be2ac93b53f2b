//! What the user can choose about a reduction.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use regex::bytes::Regex;

use crate::ddmin::DdminOptions;
use crate::model::Model;

/// A way to reduce.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// ddset's own, which gets the smallest results.
    #[default]
    Auto,
    /// Delta debugging on lines, tokens or characters.
    Ddmin,
    /// Hierarchical delta debugging, level by level.
    Hdd,
    /// Hierarchical delta debugging on the children of one node at a time.
    Hddr,
    /// Replaces nodes by descendants of the same rule.
    Hoist,
    /// `Hdd` and `Hoist` in turn on each level.
    Hddh,
    /// Perses.
    Perses,
    /// Generalized tree reduction.
    Gtr,
}

/// The pieces that `ddmin` deletes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// A line with its line break.
    #[default]
    Line,
    /// A token with the white space and comments after it.
    Token,
    /// A UTF-8 character, or a byte that is none.
    Char,
    /// A byte.
    Byte,
}

/// How many test runs the default algorithm spends on the last bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Effort {
    /// Only deletion, minimal strings and hoisting.
    Quick,
    /// Also coupled edits, and the insides of tokens.
    #[default]
    Normal,
    /// Also the searches that rarely gain.
    Thorough,
}

macro_rules! named {
    ($kind:ident { $($variant:ident = $name:literal),* }) => {
        impl FromStr for $kind {
            type Err = String;

            fn from_str(name: &str) -> Result<Self, String> {
                match name {
                    $($name => Ok(Self::$variant),)*
                    _ => Err(format!("expected one of {}", [$($name),*].join(", "))),
                }
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $name),* })
            }
        }
    };
}

named!(Algorithm { Auto = "auto", Ddmin = "ddmin", Hdd = "hdd", Hddr = "hddr", Hoist = "hoist", Hddh = "hddh", Perses = "perses", Gtr = "gtr" });
named!(Unit { Line = "line", Token = "token", Char = "char", Byte = "byte" });
named!(Effort { Quick = "quick", Normal = "normal", Thorough = "thorough" });

/// How to reduce.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// They run one after the other. None means the default.
    pub algorithms: Vec<Algorithm>,
    /// A published tree algorithm makes one pass, instead of repeating to a fixpoint.
    pub once: bool,
    /// What `ddmin` deletes.
    pub unit: Unit,
    /// The variant of delta debugging, in `ddmin` and in the tree algorithms.
    pub ddmin: DdminOptions,
    /// Filters the candidates of `gtr`.
    pub model: Option<Arc<Model>>,
    /// For the default algorithm.
    pub effort: Effort,
    /// The default algorithm neither renames nor merges names.
    pub keeps_names: bool,
    /// The result is to become a pattern.
    pub is_for_pattern: bool,
    /// What these match in the input stays as it is.
    pub keep: Vec<Regex>,
}

impl Plan {
    /// The plan for an input that is to become a pattern. Its instances would have
    /// to share each needless line break and each unusual spelling that saves a token.
    pub fn for_pattern(self) -> Self {
        Self { is_for_pattern: true, ..self }
    }

    /// Whether a name may come to stand where another stood. In a pattern, that would invent a link.
    pub(crate) fn merges_names(&self) -> bool {
        !self.keeps_names && !self.is_for_pattern
    }
}
