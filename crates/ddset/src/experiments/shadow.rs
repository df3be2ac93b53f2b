//! Makes one mention of a name mean something else, although it is spelt as before: `a = 1; a` gives `a = 1; lambda a: a`.

use std::ops::Range;

use ddset_pattern::syntax::parsed::Parsed;
use rand_chacha::ChaCha8Rng;

use super::place::{around, frames_for};
use super::scene::{Scene, Texts, in_turns};
use super::together::names_in;

/// So many frames are looked at around each construct, the plainest first.
const MAX_FRAMES: usize = 120;
/// One construct of each kind would do, so a few are enough.
const MAX_TEXTS: usize = 6;

/// How many of the mentions outside `changed` mean the same as the first mention of `name` in `inner`.
fn partners(scene: &Scene, parsed: &Parsed, name: &[u8], inner: Range<usize>, changed: Range<usize>) -> Option<usize> {
    let names = scene.syntax().grammar.bindings(&parsed.tree);
    let own = names.occurrences[names.within(inner)].iter().find(|own| &parsed.text()[own.range.clone()] == name)?;
    let outside = names.occurrences.iter().filter(|other| !changed.contains(&other.range.start));
    Some(outside.filter(|other| other.binding == own.binding).count())
}

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (syntax, parsed) = (scene.syntax(), scene.parsed);
    let Some((word, _)) = scene.word().filter(|_| syntax.grammar.knows_names()) else { return Vec::new() };
    let (name, own) = (parsed.tree.text_of(word), parsed.extent(word));
    if partners(scene, parsed, name, own.clone(), own).is_none_or(|count| count == 0) {
        return Vec::new();
    }
    let mut lists = Vec::new();
    // The mention may have to go into a statement, for that to go into a function.
    for outer in std::iter::once(scene.node).chain(around(scene).into_iter().take(1)) {
        let (site, mut texts) = (Scene { node: outer, ..*scene }, Vec::new());
        let rules = site.constructs();
        for &(kept, rule) in rules.first().into_iter().chain(rules.last()) {
            for frame in frames_for(scene, outer, rule, rng).iter().take(MAX_FRAMES) {
                let framed =
                    frame.put(syntax, parsed.text(), parsed.extent(outer), &parsed.lifted(kept), scene.filling);
                let is_new =
                    |place: &Range<usize>| framed.outer.contains(&place.start) && !framed.inner.contains(&place.start);
                // Where a frame has no name of its own, the place may be one for another kind of name.
                for place in names_in(scene, &framed.text).into_iter().filter(is_new).map(Some).chain([None]) {
                    let (mut text, mut inner, mut outer) =
                        (framed.text.clone(), framed.inner.clone(), framed.outer.clone());
                    if let Some(place) = place {
                        let moved = |at: usize| if at > place.start { at + name.len() - place.len() } else { at };
                        (inner, outer) = (moved(inner.start)..moved(inner.end), outer.start..moved(outer.end));
                        text.splice(place, name.iter().copied());
                    }
                    let count =
                        syntax.parse_like(&text, parsed).and_then(|new| partners(scene, &new, name, inner, outer));
                    texts.extend((count == Some(0)).then_some(text));
                }
            }
        }
        texts.sort_by_key(Vec::len);
        texts.dedup();
        texts.truncate(MAX_TEXTS);
        lists.push(texts);
    }
    in_turns(lists)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn a_name_is_spelt_the_same_and_means_another() {
        check(super::propose, "python", "x = 1\nx\n", &["x = 1\nb.x\n"]);
        check(super::propose, "javascript", "let x; x;", &["let x; x => x;"]);
    }
}
