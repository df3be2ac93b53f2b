//! Makes two changes side by side: one that the subject has rejected, and one that keeps the failure. If `(0)?.a` fails,
//! `(0).b?.a` does too, and `(0)++` is invalid, then that gives `(0).b++`.

use std::ops::Range;

use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts};
use super::sites::difference;

/// A rejected change is made beside so many others, the shortest first.
const PARTNERS: usize = 4;

/// The bytes of `old` that `new` has replaced, and what it has there.
fn change<'a>(old: &[u8], new: &'a [u8]) -> (Range<usize>, &'a [u8]) {
    let (old, new) = (old.trim_ascii_end(), new.trim_ascii_end());
    let added = difference(old, new);
    (added.start..old.len() - (new.len() - added.end), &new[added])
}

pub(super) fn propose(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let (examples, text) = (scene.examples, scene.parsed.text());
    let is_child = |parent: Option<usize>| parent.is_some_and(|parent| examples.all[parent].text() == text);
    let failing = examples
        .failing
        .ones()
        .filter(|&id| is_child(examples.all[id].origin.parent) && !examples.all[id].origin.is_private);
    let harmless: Vec<_> =
        examples.by_size(failing).into_iter().map(|id| change(text, examples.all[id].text())).collect();
    let mut texts = Vec::new();
    for (_, rejected) in examples.rejected.iter().filter(|(parent, _)| is_child(Some(*parent))) {
        let (range, new) = change(text, rejected);
        let beside = |(other, more): &(Range<usize>, &[u8])| match other {
            _ if other.end == range.start => Some([&text[..other.start], more, new, &text[range.end..]].concat()),
            _ if other.start == range.end => Some([&text[..range.start], new, more, &text[other.end..]].concat()),
            _ => None,
        };
        texts.extend(harmless.iter().filter_map(beside).take(PARTNERS));
    }
    // The more has changed, the more reasons the subject has to reject it again.
    texts.sort_by_cached_key(|both| {
        let (range, new) = change(text, both);
        range.len() + new.len()
    });
    texts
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
