//! Which parts of an example have the same words.

use std::ops::Range;

use ddset_pattern::template::conditions::{Condition, Relation};
use indexmap::IndexMap;

use super::term::Link;
use crate::examples::{ExampleId, Examples, Label};

/// In a larger group of equal words, each is only compared with the next.
const MAX_PAIRED: usize = 5;

/// The groups of constructs that have the same text, of one rule each.
fn equal_constructs(examples: &Examples, id: ExampleId, within: Range<usize>) -> Vec<Vec<usize>> {
    let example = &examples.all[id];
    let mut by_rule: IndexMap<(Label, &[u8]), Vec<usize>> = IndexMap::new();
    for node in within {
        let subtree = examples.subtree(example, node);
        let is_variable = |below| matches!(examples.subtree(example, below).label, Label::Word { is_fixed: false, .. });
        if subtree.label.rule().is_some() && (node..example.nodes[node].end).any(is_variable) {
            by_rule.entry((subtree.label, example.text_of(node))).or_default().push(node);
        }
    }
    let mut by_text: IndexMap<&[u8], Vec<(Label, Vec<usize>)>> = IndexMap::new();
    for ((label, text), mut nodes) in by_rule {
        nodes.dedup_by(|later, earlier| example.contains(*earlier, *later));
        by_text.entry(text).or_default().push((label, nodes));
    }
    let mut groups = Vec::new();
    for chain in by_text.into_values() {
        let most = |words_too: bool| {
            let rules = chain.iter().filter(|(label, _)| words_too || matches!(label, Label::Rule(_)));
            rules.map(|(_, nodes)| nodes.len()).max().unwrap_or(0)
        };
        // Of the rules in a chain, the highest that most of the places share says most, and the lowest least. A rule such
        // as `identifier` is lower than its token would be, since it also takes the keywords that may be names.
        // One that takes numbers is no such rule.
        let mut shared =
            chain.iter().filter(|(label, nodes)| matches!(label, Label::Rule(_)) && nodes.len() == most(false));
        groups.extend(shared.next().map(|(_, nodes)| nodes.clone()));
        let lowest_rule =
            chain.iter().rfind(|(label, nodes)| matches!(label, Label::Rule(_)) && nodes.len() == most(false));
        let takes_numbers =
            |(label, _): &(Label, _)| label.rule().is_some_and(|rule| examples.syntax.grammar.accepts(rule, b"1"));
        let lowest = if most(true) > most(false) {
            chain.iter().find(|(_, nodes)| nodes.len() == most(true))
        } else if lowest_rule.is_some_and(takes_numbers) {
            chain.iter().rfind(|(_, nodes)| nodes.len() == most(true))
        } else {
            shared.next_back()
        };
        groups.extend(lowest.map(|(_, nodes)| nodes.clone()));
    }
    groups.retain(|nodes| nodes.len() > 1);
    groups
}

/// That the constructs `within` an example are equal, where they are. The link of a node is its index plus `first_link`.
pub(super) fn ties(examples: &Examples, id: ExampleId, within: Range<usize>, first_link: Link) -> Vec<Condition<Link>> {
    let mut conditions = Vec::new();
    for nodes in equal_constructs(examples, id, within) {
        let reach = if nodes.len() <= MAX_PAIRED { nodes.len() } else { 1 };
        for (index, left) in nodes.iter().enumerate() {
            for right in nodes[index + 1..].iter().take(reach) {
                conditions.push(Condition::on_words(first_link + left, Relation::Equal, first_link + right));
            }
        }
    }
    // The most distant pairs are the first to be dropped.
    conditions.sort_by_key(|condition| std::cmp::Reverse(condition.right.1 - condition.left.1));
    conditions
}

pub(super) fn is_tied(conditions: &[Condition<Link>], link: Link) -> bool {
    conditions.iter().any(|condition| condition.links().contains(&&link))
}
