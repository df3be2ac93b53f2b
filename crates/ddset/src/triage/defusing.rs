//! Takes what a pattern matches out of a text, and as little else as it can, so that a second bug beside it stays.

use ddset_grammar::{Encoding, Kind, NodeId, Tree};
use ddset_pattern::occurrence::MAX_OCCURRENCES;
use ddset_pattern::syntax::frames::{Filling, Frames};
use ddset_pattern::syntax::parsed::Parsed;
use ddset_pattern::syntax::writing::replaced;
use ddset_pattern::template::Family;
use ddset_pattern::template::searching::Found;

use crate::pattern::Pattern;

/// Taking matches out may leave new ones, so it is repeated up to so many times.
const MAX_ROUNDS: usize = 8;
/// So many of the smallest changes of a match are tried, before those of all of it and of what is around it.
const SMALL_CHANGES: usize = 8;

type Change = (NodeId, Vec<u8>);

/// The ways to change a match, the smallest first.
fn changes(family: &Family, (parsed, frames): (&Parsed, &Frames), found: &Found) -> Vec<Change> {
    let (tree, free) = (&parsed.tree, found.free_words(family));
    let plain = |node: NodeId| match tree.rule(node) {
        Some(rule) => frames.filler(rule, Filling::Names, 0).map(String::into_bytes),
        None => (tree.kind(node) == Kind::Item).then(Vec::new),
    };
    // That another text passes says nothing about this one.
    let leaves_a_rest = |node: NodeId| parsed.words_of(node).len() < parsed.words_of(Tree::ROOT).len().max(2);
    let change = |node: NodeId| {
        plain(node)
            .filter(|_| leaves_a_rest(node))
            .filter(|text| text.trim_ascii() != tree.text_of(node).trim_ascii())
            .map(|text| (node, text))
    };
    let mut needed: Vec<NodeId> =
        found.cores.iter().flat_map(|&core| tree.subtree(core)).filter(|&node| !free.hold(parsed, node)).collect();
    needed.sort_by_key(|&node| (tree.span(node).len(), std::cmp::Reverse(node)));
    let small = needed.into_iter().filter_map(change).take(SMALL_CHANGES);
    let whole =
        std::iter::once(found.cores[0]).chain(tree.ancestors(found.cores[0])).filter_map(change).take(SMALL_CHANGES);
    small.chain(whole).collect()
}

/// The text in which the pattern matches nothing, if there is one. Each `attempt` starts with a larger change.
pub(super) fn defused(pattern: &Pattern, frames: &Frames, bytes: &[u8], attempt: usize) -> Option<Vec<u8>> {
    let (syntax, family, (encoding, text)) = (&pattern.body.syntax, &pattern.body.family, Encoding::decode(bytes));
    let mut parsed = syntax.parse(&text);
    let mut matches = family.find_all(syntax, &parsed, MAX_OCCURRENCES);
    for _ in 0..MAX_ROUNDS {
        if matches.is_empty() {
            return Some(encoding.encode(parsed.text()).into_owned());
        }
        let all: Vec<Vec<Change>> = matches.iter().map(|found| changes(family, (&parsed, frames), found)).collect();
        // All matches change at once, each in its way of the same rank.
        let changed = |rank: usize| {
            let mut chosen: Vec<&Change> = all.iter().filter_map(|own| own.get(rank).or(own.last())).collect();
            chosen.sort();
            chosen.dedup_by(|later, earlier| parsed.tree.contains(earlier.0, later.0));
            let text =
                replaced(syntax, parsed.text(), chosen.iter().map(|(node, text)| (parsed.extent(*node), &text[..]))).0;
            let new = syntax.parse_like(&text, &parsed)?;
            let left = family.find_all(syntax, &new, MAX_OCCURRENCES);
            (left.len() < matches.len() || left.len() >= MAX_OCCURRENCES && text.len() < parsed.text().len())
                .then_some((new, left))
        };
        let ranks = 0..all.iter().map(Vec::len).max().unwrap_or(0);
        (parsed, matches) = ranks.filter_map(changed).take(1 + attempt).last()?;
    }
    matches.is_empty().then(|| encoding.encode(parsed.text()).into_owned())
}
