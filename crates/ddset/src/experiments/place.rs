//! Keeps a part, and changes what is around it. `-a.b;` gives `-(a.b);`, `c[a.b];` and `if (-a.b);`.

use ddset_grammar::NodeId;
use ddset_pattern::syntax::frames::Root;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, in_turns, varied};

/// A parent with fewer other forms is no more than brackets or a list, and the one above it is changed too.
const FEW_FRAMES: usize = 12;
/// Frames of several steps are mostly plain ones inside each other. So many of the shortest are tried.
const DEEPER_FRAMES: usize = 40;
/// A fragment is moved within so many of the constructs around it.
const MAX_LEVELS: usize = 6;

/// The texts with a frame around the site in the place of `outer`, the plainest first. Also says how many have one step.
fn framed(scene: &Scene, outer: NodeId, rng: &mut ChaCha8Rng) -> Option<(Texts, usize)> {
    let (syntax, parsed) = (scene.syntax(), scene.parsed);
    let (&(outer, _), &(kept, rule)) = (scene.constructs_at(outer).first()?, scene.constructs().last()?);
    let frames = scene.kit.between(Root::at(syntax, parsed, outer)?, rule);
    let mut frames = varied(frames.iter().collect(), |frame| frame.outline(), rng);
    frames.sort_by_cached_key(|frame| (frame.depth() > 1 || frame.is_rare()).then(|| frame.outline().len()));
    let kept = parsed.lifted(kept);
    let texts =
        frames.iter().map(|frame| frame.put(syntax, parsed.text(), parsed.extent(outer), &kept, scene.filling).text);
    Some((texts.collect(), frames.iter().filter(|frame| frame.depth() == 1 && !frame.is_rare()).count()))
}

/// The constructs around the site that have more words, the nearest first.
fn around(scene: &Scene) -> Vec<NodeId> {
    let rules = scene.parsed.tree.ancestors(scene.node).filter(|&above| scene.rule(above).is_some());
    let mut around: Vec<NodeId> =
        rules.take(MAX_LEVELS * MAX_LEVELS).map(|above| scene.parsed.outermost(above)).collect();
    around.dedup();
    around.truncate(MAX_LEVELS);
    around
}

pub(super) fn wrapped(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (mut texts, plain) = framed(scene, scene.node, rng).unwrap_or_default();
    texts.truncate(plain + DEEPER_FRAMES);
    texts
}

pub(super) fn under_another_parent(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let mut lists = Vec::new();
    for parent in around(scene) {
        let (mut texts, plain) = framed(scene, parent, rng).unwrap_or_default();
        texts.truncate(plain + DEEPER_FRAMES);
        lists.push(texts);
        if plain >= FEW_FRAMES {
            break;
        }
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
        check(super::moved, "json", "1", &["[1]"]);
    }
}
