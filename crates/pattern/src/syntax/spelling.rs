//! Random texts for a regular expression.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;
use regex_syntax::hir::{Class, Hir, HirKind};

/// A repetition gets at most so many rounds beyond those that it needs.
const MAX_MORE_ROUNDS: u32 = 5;
/// Counted repetitions can ask for far more text than is of use.
const MAX_BYTES: usize = 1 << 16;

/// A text that is likely to match. It has letters and digits where it can, since those fit into most tokens.
pub fn sample(pattern: &str, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    write(&regex_syntax::parse(pattern).ok()?, &mut text, rng)?;
    Some(text)
}

/// The parser limits the nesting, and so this recursion.
fn write(part: &Hir, text: &mut Vec<u8>, rng: &mut ChaCha8Rng) -> Option<()> {
    match part.kind() {
        _ if text.len() > MAX_BYTES => return None,
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.extend(&literal.0),
        HirKind::Class(Class::Bytes(class)) => text.push(class.ranges().first()?.start()),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |c: &char| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(c));
            let plain = ('a'..='z').chain('0'..='9').filter(has).choose(rng);
            let chosen =
                plain.or_else(|| (' '..='~').filter(has).choose(rng)).or(Some(class.ranges().first()?.start()))?;
            text.extend(chosen.encode_utf8(&mut [0; 4]).as_bytes());
        }
        HirKind::Repetition(repetition) => {
            let most = repetition.max.unwrap_or(u32::MAX).min(repetition.min.saturating_add(MAX_MORE_ROUNDS));
            for _ in 0..rng.random_range(repetition.min..=most).min(MAX_BYTES as u32) {
                write(&repetition.sub, text, rng)?;
            }
        }
        HirKind::Capture(capture) => write(&capture.sub, text, rng)?,
        HirKind::Concat(parts) => parts.iter().try_for_each(|part| write(part, text, rng))?,
        HirKind::Alternation(parts) => write(parts.choose(rng)?, text, rng)?,
    }
    Some(())
}
