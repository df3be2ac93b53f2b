//! Changes the inside of a word: `"{a"` gives `"{"`, `"x{a"`, `'{a'` and `"{A"`.

use ddset_grammar::is_word_byte;
use ddset_pattern::syntax::lists::At;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, drawn, in_turns};

/// A long word is changed at so many of its characters at a time.
const MAX_PLACES: usize = 6;

/// Characters that programs treat specially, and one of each ordinary class.
const PIECES: [&str; 25] = [
    "x", "Z", "0", "1", "7", "_", " ", "\\n", "\\\\", "\n", "'", "\"", "\\", "é", ".", "-", "+", "%", "{", "}", "$",
    "/", ":", ",", "e",
];

/// The text between the quotes of a word, and what stands before and after it.
fn opened(word: &[u8]) -> [&[u8]; 3] {
    let quote = word.last().filter(|last| !is_word_byte(**last) && !last.is_ascii_whitespace());
    match quote.and_then(|quote| word.iter().position(|byte| byte == quote)).filter(|&first| first + 1 < word.len()) {
        Some(first) => [&word[..=first], &word[first + 1..word.len() - 1], &word[word.len() - 1..]],
        None => [b"", word, b""],
    }
}

/// The plainest changes: a letter at each end or at both, and each character left out, doubled or in the other case.
fn plain_changes(inner: &str, places: &[(usize, char)]) -> Vec<String> {
    let mut changed = vec![format!("x{inner}"), format!("{inner}x"), format!("x{inner}x")];
    for &(at, c) in places {
        let (before, after) = (&inner[..at], &inner[at + c.len_utf8()..]);
        let other_case = if c.is_lowercase() { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() };
        changed.extend([
            format!("{before}{after}"),
            format!("{before}{other_case}{after}"),
            format!("x{before}{c}{c}{after}x"),
        ]);
        changed.push(format!("{before}x{c}{after}"));
    }
    changed
}

fn with_pieces(inner: &str, places: &[(usize, char)], rng: &mut ChaCha8Rng) -> Vec<String> {
    let mut changed = Vec::new();
    for piece in PIECES {
        let &(at, c) = places.choose(rng).unwrap_or(&(0, ' '));
        let (before, rest) = inner.split_at(at);
        changed.push(format!("{before}{piece}{}", rest.strip_prefix(c).unwrap_or(rest)));
        changed.push(if rng.random_bool(0.5) { format!("{before}{piece}{rest}") } else { format!("{inner}{piece}") });
    }
    changed.shuffle(rng);
    changed
}

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (Some((leaf, _)), constructs) = (scene.spelt_word(), scene.constructs()) else { return Vec::new() };
    let [open, inner, close] = opened(scene.parsed.tree.text_of(leaf));
    let Ok(inner) = str::from_utf8(inner) else { return Vec::new() };
    let mut places: Vec<(usize, char)> = inner.char_indices().collect();
    places.shuffle(rng);
    places.truncate(MAX_PLACES);
    let closed = |changed: Vec<String>| changed.iter().map(|inner| [open, inner.as_bytes(), close].concat()).collect();
    // Another word for the same place may be of another token, and have other quotes.
    let others = drawn(|| {
        let &(node, rule) = constructs[constructs.len().saturating_sub(2)..].choose(rng)?;
        Some(
            scene
                .syntax()
                .grammar
                .random(rule, rng.random_range(0..8), rng, &At(&scene.parsed.tree, node))?
                .into_bytes(),
        )
    });
    let requoted =
        others.iter().map(|other| opened(other)).map(|[open, _, close]| [open, inner.as_bytes(), close].concat());
    let words = in_turns([
        requoted.collect(),
        closed(plain_changes(inner, &places)),
        closed(with_pieces(inner, &places, rng)),
        others,
    ]);
    scene.with_one_and_all(leaf, words)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn a_string_changes_between_its_quotes() {
        check(super::propose, "python", "\"{a\"", &["\"{\"", "\"x{a\"", "'{a'", "\"{A\""]);
    }
}
