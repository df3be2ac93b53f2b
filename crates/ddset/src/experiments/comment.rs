//! Drops, changes or moves a comment: `a /*b*/ + 1` gives `a + 1`, `a /*x*/ + 1` and `a + /*b*/ 1`.

use std::ops::Range;

use ddset_grammar::is_word_byte;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, in_turns};

/// So many comments of an example are looked at, and each is moved to so many places.
const MAX_COMMENTS: usize = 3;
const MAX_PLACES: usize = 16;

fn spliced(text: &[u8], range: Range<usize>, new: &[u8]) -> Vec<u8> {
    [&text[..range.start], new, &text[range.end..]].concat()
}

/// The comment with a letter more or a character less, and with other text between its marks.
fn reworded(comment: &[u8]) -> Texts {
    let is_mark = |byte: &&u8| !is_word_byte(**byte) && !byte.is_ascii_whitespace();
    let start = comment.iter().take_while(is_mark).count();
    let end = comment.len() - comment[start..].iter().rev().take_while(is_mark).count();
    let mut texts = vec![spliced(comment, start..end, b"x"), spliced(comment, start..end, b" y z ")];
    for at in (1..=comment.len()).rev().take(MAX_PLACES) {
        texts.extend([spliced(comment, at..at, b"x"), spliced(comment, at - 1..at, b"")]);
    }
    texts
}

fn moved(scene: &Scene, comment: &Range<usize>, rng: &mut ChaCha8Rng) -> Texts {
    let (text, tree, mut texts) = (scene.parsed.text(), &scene.parsed.tree, Vec::new());
    let ends = tree.leaves().iter().map(|&leaf| tree.span(leaf).end).chain([0]);
    for at in ends.sample(rng, MAX_PLACES) {
        let (rest, at) =
            (spliced(text, comment.clone(), b""), if at > comment.start { at - comment.len() } else { at });
        let own = text[comment.clone()].trim_ascii();
        // A comment that reaches to the end of its line would swallow the words after it.
        let as_it_is = spliced(&rest, at..at, &[b" ", own].concat());
        let keeps_words = scene.syntax().parse(&as_it_is).all_words().eq(scene.parsed.all_words());
        texts.push(if keeps_words { as_it_is } else { spliced(&rest, at..at, &[own, b"\n"].concat()) });
    }
    texts
}

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (text, mut lists) = (scene.parsed.text(), Vec::new());
    for comment in scene.parsed.tree.comments().iter().sample(rng, MAX_COMMENTS) {
        let own = text[comment.clone()].trim_ascii_end();
        let changes = std::iter::once(Vec::new()).chain(reworded(own));
        lists.push(changes.map(|new| spliced(text, comment.start..comment.start + own.len(), &new)).collect());
        lists.push(moved(scene, comment, rng));
    }
    in_turns(lists)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn a_comment_goes_changes_and_moves() {
        check(super::propose, "javascript", "a /*b*/ + 1", &["a + 1", "a /*x*/ + 1", "a + /*b*/ 1"]);
        check(super::propose, "javascript", "a + 1 //b", &["a //b\n+ 1"]);
    }
}
