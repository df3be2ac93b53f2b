//! Uses the user's own text, which is valid and typical: its parts go into the example, and a fragment goes into it.

use ddset_pattern::syntax::writing::replaced;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::Scene;
use super::scene::early;

/// A failure in a larger text would take many runs to reduce.
const MAX_HOST_BYTES: usize = 3000;

pub(super) fn borrowed(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (node, rule) = scene.construct(rng)?;
    let parts = scene.kit.parts(rule)?;
    Some(scene.with_one_or_all(node, parts.get_index(early(parts.len(), rng))?, rng))
}

/// The host is a text of the user's that passes, such as a step of the reduction that went too far.
pub(super) fn grafted(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let hosts = scene.examples.all.iter().filter(|example| example.origin.is_private && !example.fails);
    let host = &hosts.filter(|example| example.text().len() <= MAX_HOST_BYTES).choose(rng)?.parsed;
    let core = if rng.random_bool(0.7) { *scene.roles.cores.choose(rng)? } else { scene.construct(rng)?.0 };
    let chain: Vec<_> = scene.parsed.chain(scene.parsed.outermost(core)).collect();
    let &(_, rule) = chain.choose(rng)?;
    let place = host.tree.nodes().filter(|&node| host.tree.rule(node) == Some(rule)).choose(rng)?;
    Some(replaced(scene.syntax(), host.text(), [(host.extent(place), &scene.parsed.lifted(core)[..])]).0)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check_beside;

    #[test]
    fn parts_go_both_ways() {
        let known = [("{\"k\": null}", false)];
        check_beside(super::borrowed, "json", "[1]", &known, &["[{\"k\": null}]"]);
        check_beside(super::grafted, "json", "[1]", &known, &["{\"k\": [1]}"]);
    }
}
