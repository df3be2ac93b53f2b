//! Keeps a part, and changes what is around it. `-a.b;` gives `-(a.b);`, `c[a.b];` and `if (-a.b);`.

use ddset_grammar::{NodeId, RuleId, is_word_byte};
use ddset_pattern::syntax::frames::{Frame, Root};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, in_turns, varied};

/// A parent with fewer other forms is no more than brackets or a list, and the one above it is changed too.
const FEW_FRAMES: usize = 12;
/// Frames of several steps are mostly plain ones inside each other. So many of the shortest are tried.
const DEEPER_FRAMES: usize = 40;
/// A fragment is moved within so many of the constructs around it.
const MAX_LEVELS: usize = 6;

/// The frames for a text of `rule` that give one for the place of `outer`, the plainest first.
pub(super) fn frames_for(scene: &Scene, outer: NodeId, rule: RuleId, rng: &mut ChaCha8Rng) -> Vec<Frame> {
    let root = scene.constructs_at(outer).first().and_then(|&(outer, _)| Root::at(scene.syntax(), scene.parsed, outer));
    let Some(root) = root else { return Vec::new() };
    let mut frames = varied(scene.kit.between(root, rule).to_vec(), Frame::outline, rng);
    frames.sort_by_cached_key(|frame| (frame.depth() > 1 || frame.is_rare()).then(|| frame.outline().len()));
    frames
}

/// The texts with each of those frames. Also says how many have one step.
fn framed(scene: &Scene, outer: NodeId, rng: &mut ChaCha8Rng) -> Option<(Texts, usize)> {
    let (syntax, parsed) = (scene.syntax(), scene.parsed);
    let (&(outer, _), &(kept, rule)) = (scene.constructs_at(outer).first()?, scene.constructs().last()?);
    let (frames, kept) = (frames_for(scene, outer, rule, rng), parsed.lifted(kept));
    let texts =
        frames.iter().map(|frame| frame.put(syntax, parsed.text(), parsed.extent(outer), &kept, scene.filling).text);
    Some((texts.collect(), frames.iter().filter(|frame| frame.depth() == 1 && !frame.is_rare()).count()))
}

/// The constructs around the site that have more words, the nearest first.
pub(super) fn around(scene: &Scene) -> Vec<NodeId> {
    let rules = scene.parsed.tree.ancestors(scene.node).filter(|&above| scene.rule(above).is_some());
    let mut around: Vec<NodeId> =
        rules.take(MAX_LEVELS * MAX_LEVELS).map(|above| scene.parsed.outermost(above)).collect();
    around.dedup();
    around.truncate(MAX_LEVELS);
    around
}

/// After the first of the `plain` texts, the others take turns with deeper ones, since most differ only in an operator.
fn mixed(mut texts: Texts, plain: usize) -> Texts {
    let deeper = texts.drain(plain..).take(DEEPER_FRAMES).collect();
    let later = texts.split_off(plain.min(FEW_FRAMES));
    [texts, in_turns([deeper, later])].concat()
}

pub(super) fn wrapped(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (texts, plain) = framed(scene, scene.node, rng).unwrap_or_default();
    mixed(texts, plain)
}

pub(super) fn under_another_parent(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let mut lists = Vec::new();
    for parent in around(scene) {
        let (texts, plain) = framed(scene, parent, rng).unwrap_or_default();
        lists.push(mixed(texts, plain));
        if plain >= FEW_FRAMES {
            break;
        }
    }
    in_turns(lists)
}

/// A part may need a keyword of a construct further out, as `await` needs `async`. It goes into others that have that one.
pub(super) fn beside_its_keywords(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (parsed, tree, grammar) = (scene.parsed, &scene.parsed.tree, &scene.syntax().grammar);
    let Some(&(kept, rule)) = scene.constructs().last() else { return Vec::new() };
    let mut lists = Vec::new();
    for outer in around(scene).into_iter().skip(1) {
        let is_keyword = |&leaf: &NodeId| grammar.is_fixed(tree, leaf) && !tree.contains(scene.node, leaf);
        let Some(first) = parsed.leaf(parsed.words_of(outer).start).filter(is_keyword) else { continue };
        let has_it =
            |frame: &&Frame| frame.outline().split(|&byte| !is_word_byte(byte)).any(|word| word == tree.text_of(first));
        let put = |frame: &Frame| {
            frame.put(scene.syntax(), parsed.text(), parsed.extent(outer), &parsed.lifted(kept), scene.filling).text
        };
        lists.push(frames_for(scene, outer, rule, rng).iter().filter(has_it).take(FEW_FRAMES).map(put).collect());
    }
    in_turns(lists)
}

/// A whole fragment goes to any place that the grammar has for it.
pub(super) fn moved(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let outer = around(scene).into_iter().chain([scene.node]);
    let mut texts: Texts = outer.flat_map(|outer| framed(scene, outer, rng).unwrap_or_default().0).collect();
    texts.shuffle(rng);
    texts
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn a_part_gets_other_surroundings() {
        check(super::wrapped, "javascript", "-x.y;", &["-(x.y);", "{-x.y;}"]);
        check(super::under_another_parent, "javascript", "-x.y;", &["b[x.y];"]);
        check(
            super::beside_its_keywords,
            "javascript",
            "async function f() {await x}",
            &["async b => await x;", "({async b() {await x;}});"],
        );
        check(super::moved, "json", "1", &["[1]"]);
    }
}
