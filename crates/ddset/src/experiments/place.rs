//! Keeps a part, and changes what is around it. `-a.b;` gives `-(a.b);`, `c[a.b];` and `if (-a.b);`.

use ddset_grammar::NodeId;
use ddset_pattern::syntax::frames::Root;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::Scene;
use super::scene::early;

/// The text with some frame around `kept` in the place of `outer`.
fn framed(scene: &Scene, outer: NodeId, kept: NodeId, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (syntax, parsed) = (scene.syntax(), scene.parsed);
    let frames = scene.kit.between(Root::at(syntax, parsed, outer)?, parsed.tree.rule(kept)?);
    let frame = frames.get(early(frames.len(), rng))?;
    Some(frame.put(syntax, parsed.text(), parsed.extent(outer), &parsed.lifted(kept), scene.filling).text)
}

/// The constructs around a node that have more words, the nearest first.
fn around<'a>(scene: &'a Scene, node: NodeId) -> impl Iterator<Item = NodeId> + 'a {
    let parsed = scene.parsed;
    parsed.tree.ancestors(parsed.outermost(node)).filter(|&above| scene.rule(above).is_some())
}

pub(super) fn wrapped(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (node, _) = scene.construct(rng)?;
    framed(scene, node, node, rng)
}

pub(super) fn under_another_parent(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (kept, _) = scene.construct(rng)?;
    // The nearest rules may have no other place for it.
    let parents: Vec<NodeId> = around(scene, kept).take(4).collect();
    framed(scene, *parents.choose(rng)?, kept, rng)
}

/// A whole fragment goes to any place that the grammar has for it.
pub(super) fn moved(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let core = *scene.roles.cores.choose(rng)?;
    framed(scene, around(scene, core).chain([core]).choose(rng)?, core, rng)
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
