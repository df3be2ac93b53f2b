//! Makes two changes side by side: one that the subject has rejected, and one that keeps the failure. If `(0)?.a` fails,
//! `(0).b?.a` does too, and `(0)++` is invalid, then that gives `(0).b++`.

use std::ops::Range;

use ddset_grammar::Tree;
use ddset_pattern::syntax::parsed::Parsed;
use ddset_pattern::syntax::writing::replaced;
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts};
use super::sites::difference;

/// A rejected change is made beside so many others on each side, the shortest first.
const PARTNERS: usize = 3;

/// The words of one text that another has replaced, by their positions, and what it has there.
struct Change<'a> {
    words: Range<usize>,
    new: &'a [u8],
}

/// The bytes of some words. Where there are none, that is the place after the word before.
fn span(parsed: &Parsed, words: &Range<usize>) -> Range<usize> {
    let leaf = |position: usize| parsed.leaf(position).map(|leaf| parsed.tree.span(leaf));
    let end = words.end.checked_sub(1).and_then(leaf).map_or(0, |last| last.end);
    leaf(words.start).filter(|_| !words.is_empty()).map_or(end, |first| first.start)..end
}

fn change<'a>(old: &Parsed, new: &'a Parsed) -> Change<'a> {
    let [before, after] =
        [old, new].map(|parsed| parsed.words_of(Tree::ROOT).map(|at| parsed.word(at)).collect::<Vec<_>>());
    let added = difference(&before, &after);
    Change { words: added.start..before.len() - (after.len() - added.end), new: &new.text()[span(new, &added)] }
}

pub(super) fn propose(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let (examples, old) = (scene.examples, scene.parsed);
    let is_child = |parent: Option<usize>| parent.is_some_and(|parent| examples.all[parent].text() == old.text());
    let failing = examples
        .failing
        .ones()
        .filter(|&id| is_child(examples.all[id].origin.parent) && !examples.all[id].origin.is_private);
    let harmless: Vec<Change> =
        examples.by_size(failing).into_iter().map(|id| change(old, &examples.all[id].parsed)).collect();
    let mut texts = Vec::new();
    for (_, rejected) in examples.rejected.iter().filter(|(parent, _)| is_child(Some(*parent))) {
        let own = &change(old, rejected);
        let before = harmless.iter().filter(|other| other.words.end == own.words.start).take(PARTNERS);
        let after = harmless.iter().filter(|other| other.words.start == own.words.end).take(PARTNERS);
        for [first, second] in before.map(|other| [other, own]).chain(after.map(|other| [own, other])) {
            let (start, end) = (span(old, &first.words), span(old, &second.words));
            let changes = [(start.clone(), first.new), (start.end..end.end.max(start.end), second.new)];
            texts.push((first.new.len() + second.new.len(), replaced(scene.syntax(), old.text(), changes).0));
        }
    }
    // The more is new, the more reasons the subject has to reject it again.
    texts.sort_by_key(|(new, _)| *new);
    texts.into_iter().map(|(_, text)| text).collect()
}

#[cfg(test)]
mod tests {
    use super::super::testing::check_beside;
    use crate::Verdict;

    #[test]
    fn a_rejected_step_is_tried_beside_a_harmless_one() {
        check_beside(
            super::propose,
            "javascript",
            "(0)?.a",
            &[("(0).b?.a", Verdict::Fail), ("(0)++", Verdict::Invalid)],
            &["(0).b++"],
        );
    }
}
