//! Puts neighbours into a construct together: `a = 1; f(a);` gives `function b() { a = 1; f(a); }`.

use ddset_grammar::{Kind, NodeId};
use ddset_pattern::syntax::frames::Frame;
use ddset_pattern::syntax::writing::{dedented, margin};
use rand_chacha::ChaCha8Rng;

use super::place::frames_for;
use super::scene::{Scene, Texts, in_turns};

/// Frames are mostly plain ones inside each other. So many of the plainest are looked at.
const MAX_FRAMES: usize = 60;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (syntax, parsed, tree) = (scene.syntax(), scene.parsed, &scene.parsed.tree);
    let Some(&(first, rule)) = scene.constructs().first() else { return Vec::new() };
    let Some(item) = tree.parent(first).filter(|&item| tree.kind(item) == Kind::Item) else { return Vec::new() };
    let later: Vec<NodeId> = std::iter::successors(tree.next_sibling(item), |&node| tree.next_sibling(node)).collect();
    let mut frames = frames_for(scene, first, rule, rng);
    // A block in an expression has countless frames, which differ only in what is around that.
    frames.sort_by_key(Frame::depth);
    let mut lists = Vec::new();
    for &last in later.last().into_iter().chain(later.first()) {
        let range = parsed.extent(first).start..parsed.extent(last).end;
        let items = dedented(&parsed.text()[range.clone()], margin(&parsed.text()[..range.start]));
        let mut texts = Vec::new();
        for frame in frames.iter().take(MAX_FRAMES) {
            let framed = frame.put(syntax, parsed.text(), range.clone(), &items, scene.filling);
            // A frame that has room for one item leaves the others behind it.
            let holds_all = syntax.parse_like(&framed.text, parsed).is_some_and(|new| {
                new.node_in(framed.outer.clone()).is_some_and(|outer| new.chain(outer).any(|(_, own)| own == rule))
            });
            texts.extend(holds_all.then_some(framed.text));
        }
        lists.push(texts);
    }
    in_turns(lists)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn neighbours_go_into_one_construct() {
        check(super::propose, "javascript", "a = 1; f(a);", &["{ a = 1; f(a); }", "function b() { a = 1; f(a); }"]);
        check(super::propose, "python", "x = 1\nx\n", &["class b:\n    x = 1\n    x\n"]);
    }
}
