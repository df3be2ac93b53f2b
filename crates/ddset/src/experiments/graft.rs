//! Uses the user's own text, which is valid and typical: its parts go into the example, and a fragment goes into it.

use std::ops::Range;

use ddset_grammar::NodeId;
use ddset_pattern::syntax::writing::replaced;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, drawn, in_turns};

/// A failure in a larger text would take many runs to reduce, so that is a host only if there is no other.
const SMALL_HOST_BYTES: usize = 3000;
/// So many parts of each rule are listed at a time.
const PARTS: usize = 16;
/// An example is tried in the place of a match, and of so many of the constructs around that.
const LEVELS: usize = 6;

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

/// The whole example takes the place of the match in the user's input, which has what the reduction found needless.
pub(super) fn in_the_original(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let (syntax, own) = (scene.syntax(), scene.parsed.text().trim_ascii());
    let mut hosts: Vec<_> =
        scene.examples.all.iter().filter(|one| one.origin.is_private && one.origin.parent.is_none()).collect();
    // The steps of a reduction come in all sizes. One of middling size has its surroundings still, and is quick to run.
    hosts.sort_by_key(|host| host.text().len().abs_diff(SMALL_HOST_BYTES / 2));
    let matched = hosts.iter().find_map(|host| Some((&host.parsed, scene.family.find(syntax, &host.parsed)?)));
    let Some((host, found)) = matched else { return Vec::new() };
    let (tree, ends) = (&host.tree, found.cores.iter().min().zip(found.cores.iter().max()));
    let Some((&first, &last)) = ends else { return Vec::new() };
    // Fragments that stand apart take all between them along.
    let beside = |node: NodeId, other: NodeId| {
        tree.ancestors(node).take_while(|&above| !tree.contains(above, other)).last().unwrap_or(node)
    };
    let (first, last) = (beside(first, last), beside(last, first));
    let matched = host.extent(first).start..host.extent(last).end.max(host.extent(first).end);
    let mut ranges: Vec<Range<usize>> =
        std::iter::once(matched).chain(tree.ancestors(first).map(|above| host.extent(above))).collect();
    ranges.dedup();
    let put = |range: Range<usize>| {
        let end = range.start + host.text()[range.clone()].trim_ascii_end().len();
        replaced(syntax, host.text(), [(range.start..end, own)]).0
    };
    ranges.into_iter().take(LEVELS).map(put).find(|text| syntax.parse_like(text, host).is_some()).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::super::testing::{check_all, check_beside};

    #[test]
    fn parts_go_both_ways() {
        let known = [("{\"k\": null}", crate::Verdict::Pass)];
        check_beside(super::borrowed, "json", "[1]", &known, &["[{\"k\": null}]"]);
        check_beside(super::grafted, "json", "[1]", &known, &["{\"k\": [1]}"]);
    }

    #[test]
    fn an_example_goes_back_into_the_original() {
        let (pattern, known) = (
            "import <identifier>\nthen: pass",
            [("def f():\n  import x\n  g()\n  pass\n  h()\n", crate::Verdict::Pass)],
        );
        let wanted = ["def f():\n  import a\n  del a\n  h()\n"];
        check_all(super::in_the_original, "python", pattern, "import a\ndel a\n", &known, &wanted);
    }
}
