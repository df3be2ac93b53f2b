//! How much each example counts. Experiments make many variants of one, which together say little more than it does.

use std::hash::{Hash, Hasher};

use ddset_grammar::Tree;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::examples::{Example, Examples, Label};

/// An example with as many words as the reduced input has this weight, and each further word takes a part of it away.
const PLAIN: f64 = 3.0;
const PER_WORD: f64 = 0.85;
const LEAST: f64 = 0.6;
/// A passing text of the user's own is the likeliest to be met again.
const USERS_OWN: f64 = 4.0;
/// A passing text that is shorter than the reduced input is a part of countless others.
const SHORTER: f64 = 12.0;
/// If a failing example passes with other names, most texts of its shape do, however many with the right names were tried.
const RENAMED: f64 = 36.0;
/// A pattern that passes when it is written out with nothing else states a wrong cause. That counts so many times as much.
const CLAIMED: f64 = 4.0;
/// What is left of the weight of a text that few people would write, such as one with a keyword for a name.
const EXOTIC: f64 = 0.2;
/// The same for a text that passes although it has all of a failing one. Some odd place hides nearly any bug, and a list of
/// those says nothing of its cause.
const MASKED: f64 = 0.4;

/// The same for words that have the same marks, with any runs of letters or digits between them.
pub(super) fn build(word: &[u8]) -> Vec<u8> {
    let class = |&byte: &u8| match byte {
        b'0'..=b'9' => b'0',
        b'a'..=b'z' => b'a',
        b'A'..=b'Z' => b'A',
        mark => mark,
    };
    let mut classes: Vec<u8> = word.iter().map(class).collect();
    classes.dedup_by(|later, earlier| later == earlier && later.is_ascii_alphanumeric());
    classes
}

/// The same for examples that differ only in their names, and in the letters and digits of their literals. The `kept`
/// words count as they are, so that many variants of one word do not drown the few of another.
fn shape(examples: &Examples, example: &Example, kept: &FxHashSet<&[u8]>) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    let tree = &example.parsed.tree;
    (example.fails, tree.comments().first().map(|comment| tree.leaves_before(comment.start))).hash(&mut hasher);
    for node in 0..example.nodes.len() {
        let subtree = examples.subtree(example, node);
        match subtree.label {
            Label::Word { is_fixed: true, .. } => subtree.word.hash(&mut hasher),
            Label::Word { .. } if kept.contains(&subtree.word[..]) => subtree.word.hash(&mut hasher),
            Label::Word { rule, .. } if subtree.word.first().is_some_and(u8::is_ascii_alphabetic) => {
                rule.hash(&mut hasher)
            }
            Label::Word { rule, .. } => (rule, build(&subtree.word)).hash(&mut hasher),
            _ => {}
        }
    }
    hasher.finish()
}

/// Whether an example is the one that it was made from with other names, none of which means anything to the subject.
fn is_renamed(examples: &Examples, example: &Example) -> bool {
    let (own, parent) = (&example.parsed, &examples.all[example.origin.parent.unwrap_or(0)].parsed);
    let count = parent.words_of(Tree::ROOT).len();
    let is_kept_or_renamed = |position: usize| {
        let (old, new) = (parent.word(position), own.word(position));
        old == new || examples.is_placeholder(old) && examples.is_placeholder(new)
    };
    own.words_of(Tree::ROOT).len() == count && (0..count).all(is_kept_or_renamed)
}

/// Whether an example has all words of the one that it was made from, in their order.
fn only_adds_words(examples: &Examples, example: &Example) -> bool {
    let Some(parent) = example.origin.parent else { return false };
    let [own, inner] = [example, &examples.all[parent]].map(|example| {
        let words = example.parsed.words_of(Tree::ROOT).map(|position| example.parsed.word(position));
        words.collect::<Vec<_>>()
    });
    let mut rest = own.iter();
    inner.iter().all(|word| rest.any(|other| other == word))
}

/// The weight of each example. The first is the reduced input.
pub(crate) fn weights(examples: &Examples) -> Vec<f64> {
    let input = &examples.all[0].parsed;
    let words = input.words_of(Tree::ROOT).map(|position| input.word(position));
    let kept = words.filter(|word| !examples.is_placeholder(word)).collect();
    let shapes: Vec<u64> = examples.all.iter().map(|example| shape(examples, example, &kept)).collect();
    let mut counts: FxHashMap<u64, f64> = FxHashMap::default();
    for &shape in &shapes {
        *counts.entry(shape).or_default() += 1.0;
    }
    let words = |example: &Example| examples.subtree(example, 0).word_count as f64;
    let mut weights = Vec::new();
    for (example, shape) in examples.all.iter().zip(shapes) {
        let further_words = words(example) - words(&examples.all[0]);
        let is_users = example.origin.is_private && example.origin.parent.is_none();
        let mut alone = if !example.fails && further_words < 0.0 {
            SHORTER
        } else if !example.fails && is_renamed(examples, example) {
            RENAMED * PER_WORD.powf(further_words)
        } else if !example.fails && is_users {
            USERS_OWN
        } else {
            (PLAIN * PER_WORD.powf(further_words)).clamp(LEAST, PLAIN)
        };
        if !example.fails && example.origin.is_claim {
            alone = alone.max((alone * CLAIMED).min(SHORTER));
        }
        let usual = if example.is_exotic { EXOTIC } else { 1.0 };
        let telling = if !example.fails && only_adds_words(examples, example) { MASKED } else { 1.0 };
        weights.push(example.earlier_weight.unwrap_or(alone * usual * telling / counts[&shape].sqrt()));
    }
    weights
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use ddset_pattern::syntax::Syntax;

    use super::*;
    use crate::Language;
    use crate::examples::Origin;

    #[test]
    fn a_claim_that_passes_counts_more_than_another_passing_text() {
        let weight = |is_claim, fails| {
            let syntax = Arc::new(Syntax::new(Language::load(&["json"]).unwrap().grammar));
            let mut examples = Examples::new(syntax.clone());
            examples.add(syntax.parse(b"[true]"), true, Origin::default());
            examples.add(syntax.parse(b"[null, 1]"), fails, Origin { is_claim, ..Origin::default() });
            weights(&examples)[1]
        };
        assert!(weight(true, false) > 2.0 * weight(false, false));
        assert_eq!(weight(true, true), weight(false, true));
    }
}
