//! Changes the inside of a word: `"{a"` gives `"{"`, `"x{a"`, `'{a'` and `"{A"`.

use ddset_grammar::{NodeId, is_word_byte};
use ddset_pattern::syntax::lists::At;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::Scene;

/// Characters that programs treat specially, and one of each ordinary class.
const PIECES: [&str; 26] = [
    "x", "x", "Z", "0", "1", "7", "_", " ", "\\n", "\\\\", "\n", "'", "\"", "\\", "é", ".", "-", "+", "%", "{", "}",
    "$", "/", ":", ",", "e",
];

/// The text between the quotes of a word, and what stands before and after it.
fn opened(word: &[u8]) -> [&[u8]; 3] {
    let quote = word.last().filter(|last| !is_word_byte(**last));
    match quote.and_then(|quote| word.iter().position(|byte| byte == quote)).filter(|&first| first + 1 < word.len()) {
        Some(first) => [&word[..=first], &word[first + 1..word.len() - 1], &word[word.len() - 1..]],
        None => [b"", word, b""],
    }
}

/// Another word for the same place, which may be of another token.
fn other_word(scene: &Scene, leaf: NodeId, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (parsed, grammar) = (scene.parsed, &scene.syntax().grammar);
    let chain: Vec<_> = parsed.chain(parsed.outermost(leaf)).collect();
    let &(node, rule) = if rng.random_bool(0.7) { chain.last() } else { chain.choose(rng) }?;
    Some(grammar.random(rule, rng.random_range(0..8), rng, &At(&parsed.tree, node))?.into_bytes())
}

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let leaf = scene.pick(rng, |node| scene.is_word(node))?;
    let [open, inner, close] = opened(scene.parsed.tree.text_of(leaf));
    let from = rng.random_range(0..=inner.len());
    let (before, rest) = inner.split_at(from);
    let (chosen, after) =
        rest.split_at(if rng.random_bool(0.7) { rest.len().min(1) } else { rng.random_range(0..=rest.len()) });
    let piece = PIECES.choose(rng)?.as_bytes();
    let other = other_word(scene, leaf, rng).unwrap_or_default();
    let [other_open, other_inner, other_close] = opened(&other);
    let word = match rng.random_range(0..12) {
        0 | 1 => [open, before, after, close].concat(),
        2 => [open, before, piece, rest, close].concat(),
        3 => [open, before, piece, after, close].concat(),
        4 => [open, b"x", inner, close].concat(),
        5 => [open, inner, b"x", close].concat(),
        6 if chosen.iter().any(u8::is_ascii_lowercase) => {
            [open, before, &chosen.to_ascii_uppercase(), after, close].concat()
        }
        6 => [open, before, chosen, chosen, after, close].concat(),
        7 => [other_open, inner, other_close].concat(),
        8 => [open, before, other_inner, after, close].concat(),
        9 => {
            let (start, end) = other_inner.split_at(rng.random_range(0..=other_inner.len()));
            [other_open, start, inner, end, other_close].concat()
        }
        10 => [open, before, other_inner.get(rng.random_range(0..=other_inner.len())..)?, close].concat(),
        _ => other.clone(),
    };
    // A character that is cut in two would be another change.
    let is_whole = str::from_utf8(&word).is_ok() || str::from_utf8(inner).is_err();
    is_whole.then(|| scene.with_one_or_all(leaf, &word, rng))
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn a_string_changes_between_its_quotes() {
        check(super::propose, "python", "\"{a\"", &["\"{\"", "\"x{a\"", "'{a'", "\"{A\""]);
    }
}
