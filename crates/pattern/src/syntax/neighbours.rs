//! Texts near a given one, made with no regard to any pattern, so that they can show what a pattern misses.

use std::ops::Range;

use ddset_grammar::{NodeId, is_word_byte};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::Syntax;
use super::frames::{FILLINGS, Frames, Root};
use super::parsed::Parsed;
use super::writing::replaced;

/// Deeper frames are mostly shallow ones inside each other.
const MAX_FRAME_DEPTH: usize = 2;
/// Each exchange is parsed, so a long text gets only as many as have so many bytes together.
const MAX_EXCHANGED_BYTES: usize = 256 << 10;

/// The texts with two operators or keywords inside `node` exchanged, as from `(a || b) ?? c` to `(a ?? b) || c`.
pub fn exchanges(syntax: &Syntax, parsed: &Parsed, node: NodeId) -> impl Iterator<Item = Parsed> {
    let is_operator = |&leaf: &NodeId| {
        let is_fixed = parsed.tree.rule(leaf).is_none_or(|rule| syntax.grammar.constant(rule).is_some());
        is_fixed && !b"()[]{},;".contains(&parsed.tree.text_of(leaf)[0])
    };
    let operators: Vec<NodeId> = parsed.words_of(node).filter_map(|at| parsed.leaf(at)).filter(is_operator).collect();
    // An operator and the next one are a parent and its child, or siblings.
    (1..operators.len()).take(MAX_EXCHANGED_BYTES / parsed.text().len().max(1)).flat_map(move |later| {
        let pair = &operators[later - 1..=later];
        exchanged(syntax, parsed, pair[0], pair[1]).into_iter().chain(renamed(syntax, parsed, pair))
    })
}

/// The texts in which two equal operators are both another, as from `- -a` to `+ +a`.
fn renamed(syntax: &Syntax, parsed: &Parsed, pair: &[NodeId]) -> Vec<Parsed> {
    let (own, other) = (parsed.tree.text_of(pair[0]), parsed.tree.text_of(pair[1]));
    let texts = parsed.owner(pair[0]).and_then(|(_, rule)| syntax.finite_texts(rule)).filter(|_| own == other);
    let with = |text: &String| {
        replaced(syntax, parsed.text(), pair.iter().map(|&node| (parsed.extent(node), text.as_bytes()))).0
    };
    let others = texts.into_iter().flatten().filter(|text| text.as_bytes() != own);
    others.filter_map(|text| syntax.parse_like(&with(text), parsed)).collect()
}

fn exchanged(syntax: &Syntax, parsed: &Parsed, one: NodeId, other: NodeId) -> Option<Parsed> {
    let (first, second) = (one.min(other), one.max(other));
    let texts = [parsed.lifted(second), parsed.lifted(first)];
    if texts[0] == texts[1] || parsed.tree.contains(first, second) {
        return None;
    }
    let changes = [(parsed.extent(first), &texts[0][..]), (parsed.extent(second), &texts[1][..])];
    syntax.parse_like(&replaced(syntax, parsed.text(), changes).0, parsed)
}

/// `word` with one of its inner characters moved, repeated or dropped, or with a letter added.
fn respelt(word: &[u8], rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let quotes = usize::from(!is_word_byte(*word.first()?) && word.len() > 1);
    let (mut text, inner) = (word.to_vec(), quotes..word.len() - quotes);
    let byte = if inner.is_empty() || rng.random_bool(0.3) { b'x' } else { word[rng.random_range(inner.clone())] };
    if let Some(old) = text[inner.clone()].iter().position(|&old| old == byte).filter(|_| rng.random_bool(0.5)) {
        text.remove(quotes + old);
    }
    text.insert(rng.random_range(quotes..=text.len() - quotes), byte);
    Some(text)
}

/// A text with one change.
pub struct Neighbour {
    pub parsed: Parsed,
    /// What has taken the place of a node, unless that was all that could change.
    pub part: Option<Vec<u8>>,
}

/// The text with `part` in place of the whole `core`. Should that not pass, the part has a fault of its own.
pub fn alone(syntax: &Syntax, parsed: &Parsed, core: NodeId, part: &[u8]) -> Option<Parsed> {
    syntax.parse_like(&replaced(syntax, parsed.text(), [(parsed.extent(core), part)]).0, parsed)
}

/// The text with one random change inside `within`. Not every try gives one.
pub fn neighbour(
    syntax: &Syntax,
    frames: &Frames,
    parsed: &Parsed,
    within: NodeId,
    rng: &mut ChaCha8Rng,
) -> Option<Neighbour> {
    let tree = &parsed.tree;
    let can_vary = |&node: &NodeId| {
        tree.rule(node).is_some_and(|rule| syntax.grammar.constant(rule).is_none()) && !parsed.words_of(node).is_empty()
    };
    let nodes: Vec<NodeId> = tree.subtree(within).filter(can_vary).collect();
    let (node, filling) = (*nodes.choose(rng)?, *FILLINGS.choose(rng)?);
    let root = Root::at(syntax, parsed, node)?;
    let located = |text: &[u8], outer: Range<usize>, inner: Range<usize>| {
        let new = syntax.parse_like(text, parsed).filter(|new| new.node_in(inner).is_some())?;
        let part = Some(new.lifted(new.node_in(outer)?)).filter(|_| parsed.words_of(node) != parsed.words_of(within));
        Some(Neighbour { parsed: new, part })
    };
    let put = |text: &[u8]| {
        let (text, places) = replaced(syntax, parsed.text(), [(parsed.extent(node), text)]);
        located(&text, places[0].clone(), places[0].clone())
    };
    let frame = |kept: NodeId, rng: &mut ChaCha8Rng| {
        let mut around = frames.between(root, &[tree.rule(kept)?]);
        around.retain(|frame| (1..=MAX_FRAME_DEPTH).contains(&frame.depth()));
        let framed = around.choose(rng)?.put(syntax, parsed.text(), parsed.extent(node), &parsed.lifted(kept), filling);
        located(&framed.text, framed.outer, framed.inner)
    };
    let inner: Vec<NodeId> =
        nodes.iter().copied().filter(|&other| other != node && tree.contains(node, other)).collect();
    let whole = |parsed: Parsed| Neighbour { parsed, part: None };
    let new = match rng.random_range(0..6) {
        _ if tree.size(node) == 1 && rng.random_bool(0.5) => put(&respelt(tree.text_of(node), rng)?),
        0 => put(frames.forms(root).choose(rng)?.text(filling)),
        1 => frame(node, rng),
        2 | 3 => frame(*inner.choose(rng)?, rng),
        4 => exchanged(syntax, parsed, node, *nodes.choose(rng)?).map(whole),
        _ => exchanges(syntax, parsed, within).collect::<Vec<_>>().choose(rng).cloned().map(whole),
    };
    new.filter(|new| new.parsed.text() != parsed.text())
}
