//! Whether an input has anything in common with a pattern.

use ddset_grammar::{ExprId, NodeId, RuleId};
use ddset_pattern::syntax::Syntax;
use ddset_pattern::syntax::parsed::Parsed;
use ddset_pattern::template::{Element, Hole, Limit};
use rustc_hash::FxHashSet;

use crate::pattern::Pattern;

#[derive(PartialEq, Eq, Hash)]
enum Part {
    /// A construct, by the places in the grammar of its own children.
    Construct(Vec<Option<ExprId>>),
    /// A word, or a kind of word on which the pattern has a limit.
    Word(Vec<u8>),
    Limited(Option<RuleId>),
}

/// The part that a node is, unless it is a mark or only stands for another node.
fn part(syntax: &Syntax, parsed: &Parsed, node: NodeId) -> Option<Part> {
    let (tree, words) = (&parsed.tree, parsed.words_of(node));
    if syntax.is_word(parsed, node) || tree.size(node) == 1 {
        let text = tree.text_of(node);
        return text.iter().any(u8::is_ascii_alphanumeric).then(|| Part::Word(text.to_vec()));
    }
    let children = || tree.children(node).filter(|&child| !parsed.words_of(child).is_empty());
    let has_own_words = tree.rule(node).is_some() && children().all(|child| parsed.words_of(child) != words);
    has_own_words.then(|| Part::Construct(children().map(|child| tree.slot(child)).collect()))
}

/// Whether `text` has a construct or a word that the pattern needs, and that not every input has.
pub(super) fn has_part_of(pattern: &Pattern, text: &[u8]) -> bool {
    let (syntax, family, mut needed) = (&pattern.body.syntax, &pattern.body.family, FxHashSet::default());
    for example in pattern.body.stock().covering() {
        let (parsed, free) = (&example.parsed, example.found.free_words(family));
        for capture in &example.found.captures {
            if let Element::Hole(Hole { limit: Limit::Like(_) | Limit::Bounds(_), rule, .. }) =
                family.element(capture.site)
            {
                needed.insert(Part::Limited(*rule));
            }
        }
        for &core in &example.found.cores {
            let is_needed = |&node: &NodeId| parsed.words_of(node) == parsed.words_of(core) || !free.hold(parsed, node);
            needed.extend(parsed.tree.subtree(core).filter(is_needed).filter_map(|node| part(syntax, parsed, node)));
        }
    }
    let least = syntax.parse(syntax.grammar.minimal(syntax.grammar.start()).unwrap_or_default().as_bytes());
    for common in least.tree.nodes().filter_map(|node| part(syntax, &least, node)) {
        needed.remove(&common);
    }
    let parsed = syntax.parse(text);
    parsed.tree.nodes().any(|node| {
        part(syntax, &parsed, node).is_some_and(|part| needed.contains(&part))
            || needed.contains(&Part::Limited(parsed.tree.rule(node)))
    })
}
