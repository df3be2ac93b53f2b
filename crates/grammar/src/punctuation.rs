//! The marks by which the reducer finds brackets, their parts and literals, where the grammar's rules do not tell.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

static USUAL: LazyLock<PunctuationSource> =
    LazyLock::new(|| serde_yaml::from_str(include_str!("punctuation.yaml")).expect("the built-in file is well-formed"));

/// The radixes whose digits can be read.
const RADIXES: std::ops::RangeInclusive<u32> = 2..=36;

type Pairs = Vec<(String, String)>;

/// The key `punctuation` of a language file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PunctuationSource {
    #[serde(skip_serializing_if = "Option::is_none")]
    calls: Option<Pairs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    indices: Option<Pairs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bodies: Option<Pairs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    angles: Option<Pairs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    separator: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    terminator: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    qualifiers: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quotes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sigils: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    radixes: Option<IndexMap<String, u32>>,
}

impl PunctuationSource {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// This, with the keys that it lacks from `base`.
    pub(crate) fn over(self, base: Self) -> Self {
        Self {
            calls: self.calls.or(base.calls),
            indices: self.indices.or(base.indices),
            bodies: self.bodies.or(base.bodies),
            angles: self.angles.or(base.angles),
            separator: self.separator.or(base.separator),
            terminator: self.terminator.or(base.terminator),
            qualifiers: self.qualifiers.or(base.qualifiers),
            quotes: self.quotes.or(base.quotes),
            sigils: self.sigils.or(base.sigils),
            radixes: self.radixes.or(base.radixes),
        }
    }
}

/// What a pair of brackets holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    /// Parameters or arguments, or an expression that is to stay together.
    Call,
    /// An index or a dimension.
    Index,
    /// Statements or members.
    Body,
    /// Anything, between marks that may also be operators.
    Angle,
}

/// The punctuation of a language.
#[derive(Debug)]
pub struct Punctuation {
    brackets: Vec<(Bracket, String, String)>,
    /// What stands between the parts of a bracket.
    pub separator: String,
    /// What ends a statement.
    pub terminator: String,
    qualifiers: Vec<String>,
    quotes: String,
    sigils: String,
    radixes: IndexMap<String, u32>,
}

impl Punctuation {
    pub(crate) fn new(own: &PunctuationSource) -> Result<Self, String> {
        let source = own.clone().over(USUAL.clone());
        let radixes = source.radixes.unwrap_or_default();
        if !radixes.values().all(|radix| RADIXES.contains(radix)) {
            return Err(format!("a radix lies between {} and {}", RADIXES.start(), RADIXES.end()));
        }
        let kinds = [
            (Bracket::Call, source.calls),
            (Bracket::Index, source.indices),
            (Bracket::Body, source.bodies),
            (Bracket::Angle, source.angles),
        ];
        let pairs = kinds
            .into_iter()
            .flat_map(|(kind, pairs)| pairs.into_iter().flatten().map(move |(opener, closer)| (kind, opener, closer)));
        Ok(Self {
            brackets: pairs.collect(),
            separator: source.separator.unwrap_or_default(),
            terminator: source.terminator.unwrap_or_default(),
            qualifiers: source.qualifiers.unwrap_or_default(),
            quotes: source.quotes.unwrap_or_default(),
            sigils: source.sigils.unwrap_or_default(),
            radixes,
        })
    }

    /// Each pair of brackets: its kind, what opens it and what closes it.
    pub fn brackets(&self) -> impl Iterator<Item = (Bracket, &[u8], &[u8])> {
        self.brackets.iter().map(|(kind, opener, closer)| (*kind, opener.as_bytes(), closer.as_bytes()))
    }

    /// The kind of bracket that `word` opens, and what closes it.
    pub fn opened_by(&self, word: &[u8]) -> Option<(Bracket, &[u8])> {
        self.brackets().find(|&(_, opener, _)| opener == word).map(|(kind, _, closer)| (kind, closer))
    }

    /// The kind of bracket that `word` closes.
    pub fn closed_by(&self, word: &[u8]) -> Option<Bracket> {
        self.brackets().find(|&(.., closer)| closer == word).map(|(kind, ..)| kind)
    }

    /// Whether a text starts with a separator or a terminator.
    pub fn starts_with_stop(&self, text: &[u8]) -> bool {
        [&self.separator, &self.terminator].iter().any(|mark| !mark.is_empty() && text.starts_with(mark.as_bytes()))
    }

    /// Whether a word joins a qualifier to a name.
    pub fn qualifies(&self, word: &[u8]) -> bool {
        self.qualifiers.iter().any(|mark| mark.as_bytes() == word)
    }

    /// Whether a byte may open and close a string.
    pub fn is_quote(&self, byte: u8) -> bool {
        self.quotes.as_bytes().contains(&byte)
    }

    /// Whether a text starts and ends with the same quote.
    pub fn is_quoted(&self, text: &[u8]) -> bool {
        matches!(text, [first, .., last] if first == last && self.is_quote(*first))
    }

    /// Whether a name may start with this byte, although it is no letter.
    pub fn is_sigil(&self, byte: u8) -> bool {
        self.sigils.as_bytes().contains(&byte)
    }

    /// The radix and the digits of a number that has a prefix.
    pub fn radix_of<'a>(&self, number: &'a [u8]) -> Option<(u32, &'a [u8])> {
        self.radixes.iter().find_map(|(prefix, &radix)| Some((radix, number.strip_prefix(prefix.as_bytes())?)))
    }
}
