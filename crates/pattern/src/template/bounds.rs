//! A range of values or lengths.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

/// How often an amount is measured from the upper bound. The lower one is favoured, as its texts are shorter.
const UPPER_BOUND_SHARE: f64 = 0.3;

/// What is bounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    /// The value of decimal digits.
    Value,
    /// The bytes of the whole text, quotes included.
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bounds {
    pub of: Quantity,
    pub least: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most: Option<u64>,
}

/// The longest text that is made to have a length.
pub const MAX_LENGTH: u64 = 1 << 16;
/// Values are tried up to this power of two away, which is past the limits of 32-bit integers.
const VALUE_REACH: i32 = 34;
/// The same for lengths. It is small because each instance spells the length out.
const LENGTH_REACH: i32 = 7;

impl Quantity {
    /// How far from a known amount others are tried, as a power of two.
    pub fn reach(self) -> i32 {
        match self {
            Self::Value => VALUE_REACH,
            Self::Length => LENGTH_REACH,
        }
    }

    pub fn of(self, text: &[u8]) -> Option<u64> {
        match self {
            Self::Length => Some(text.len() as u64),
            Self::Value => text.iter().try_fold(0u64, |sum, &byte| {
                Some(sum.saturating_mul(10).saturating_add(char::from(byte).to_digit(10)?.into()))
            }),
        }
    }

    /// A text with this amount. For a length it has the ends of `model`, and between them characters of `filling`.
    pub fn spell(self, amount: u64, model: &str, mut filling: impl FnMut() -> char) -> Option<String> {
        if self == Self::Value {
            return Some(amount.to_string());
        }
        let first = model.chars().next()?;
        let last = model.chars().next_back().filter(|last| !last.is_alphanumeric() && *last != '_');
        let room = usize::try_from(amount.min(MAX_LENGTH))
            .ok()?
            .checked_sub(first.len_utf8() + last.map_or(0, char::len_utf8))?;
        Some(std::iter::once(first).chain((0..room).map(|_| filling())).chain(last).collect())
    }
}

impl Bounds {
    pub fn admit(self, text: &[u8]) -> bool {
        self.of.of(text).is_some_and(|amount| (self.least..=self.most.unwrap_or(u64::MAX)).contains(&amount))
    }

    /// A random text within the bounds, that is like `model`.
    pub fn draw(self, model: &str, rng: &mut ChaCha8Rng) -> Option<String> {
        self.of.spell(amount(self, rng), model, || filling_like(model, rng))
    }
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.of == Quantity::Length { "of length " } else { "" })?;
        match (self.least, self.most) {
            (least, None) => write!(f, "≥ {least}"),
            (0, Some(most)) => write!(f, "≤ {most}"),
            (least, Some(most)) if least == most => write!(f, "{least}"),
            (least, Some(most)) => write!(f, "{least} to {most}"),
        }
    }
}

/// An amount within the bounds: often at one, and otherwise at a distance of any magnitude.
fn amount(Bounds { of, least, most }: Bounds, rng: &mut ChaCha8Rng) -> u64 {
    let magnitude = rng.random_range(0..=of.reach());
    let distance = rng.random_range(0..1u64 << magnitude);
    match most.map(|most| most.max(least)) {
        Some(most) if rng.random_bool(UPPER_BOUND_SHARE) => most - distance % (most - least).saturating_add(1),
        Some(most) => least + distance % (most - least).saturating_add(1),
        None => least.saturating_add(distance),
    }
}

/// A character for the inside of a token that is like `model`.
pub fn filling_like(model: &str, rng: &mut ChaCha8Rng) -> char {
    let range =
        [b'a'..=b'z', b'A'..=b'Z'].into_iter().find(|letters| model.bytes().any(|byte| letters.contains(&byte)));
    char::from(rng.random_range(range.unwrap_or(b'1'..=b'9')))
}
