//! Uses the user's own text, which is valid and typical: its parts go into the example, and a fragment goes into it.

use ddset_pattern::syntax::writing::replaced;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, drawn, in_turns};

/// A failure in a larger text would take many runs to reduce, so that is a host only if there is no other.
const SMALL_HOST_BYTES: usize = 3000;
/// So many parts of each rule are listed at a time.
const PARTS: usize = 16;

pub(super) fn borrowed(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let mut lists = Vec::new();
    for (node, rule) in scene.constructs().into_iter().rev() {
        let mut parts = scene.kit.parts(rule).into_iter().flatten().cloned().sample(rng, PARTS);
        parts.sort_by_key(Vec::len);
        lists.push(scene.with_one_and_all(node, parts));
    }
    in_turns(lists)
}

/// The host is a text of the user's that passes, such as a step of the reduction that went too far.
pub(super) fn grafted(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let hosts = scene.examples.all.iter().filter(|example| example.origin.is_private && !example.fails);
    let (mut hosts, large): (Vec<_>, Vec<_>) = hosts.partition(|example| example.text().len() <= SMALL_HOST_BYTES);
    if hosts.is_empty() {
        hosts = large;
    }
    let constructs = scene.constructs();
    drawn(|| {
        let (host, &(core, rule)) = (&hosts.choose(rng)?.parsed, constructs.choose(rng)?);
        let place = host.tree.nodes().filter(|&node| host.tree.rule(node) == Some(rule)).choose(rng)?;
        Some(replaced(scene.syntax(), host.text(), [(host.extent(place), &scene.parsed.lifted(core)[..])]).0)
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::check_beside;

    #[test]
    fn parts_go_both_ways() {
        let known = [("{\"k\": null}", crate::Verdict::Pass)];
        check_beside(super::borrowed, "json", "[1]", &known, &["[{\"k\": null}]"]);
        check_beside(super::grafted, "json", "[1]", &known, &["{\"k\": [1]}"]);
    }
}
