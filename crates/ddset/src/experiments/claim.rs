//! Writes out a clause of the pattern with nothing else, which tests what it claims: `[... <NUMBER> ...]` gives `[0]`.

use std::cell::RefCell;

use ddset_pattern::syntax::RuleKind;
use ddset_pattern::template::expansion::Expander;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, drawn};

/// A literal is at most about so many bytes longer than the shortest.
const LITERAL_SLACK: usize = 2;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    drawn(|| written_out(scene, rng))
}

fn written_out(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (syntax, clause) = (scene.syntax(), scene.family.clauses.choose(rng)?);
    let mut expander = Expander::new(syntax, scene.family, rng.random_range(1..usize::MAX));
    // The shortest literal is often a special one, such as zero, which the examples have too.
    let (literals, draws_literals) = (RefCell::new(ChaCha8Rng::from_rng(rng)), rng.random_bool(0.5));
    let plain = |rule, number| {
        let filler = scene.kit.frames.filler(rule, scene.filling, number)?;
        if draws_literals && syntax.kind(rule) == RuleKind::Word && !filler.starts_with(char::is_alphabetic) {
            return syntax.grammar.random(rule, LITERAL_SLACK, &mut literals.borrow_mut(), &());
        }
        Some(filler)
    };
    expander.filler = Some(&plain);
    // Some subjects reject a fragment without the declarations that the example has.
    let keeps_example = rng.random_bool(0.4);
    let (mut texts, mut changes) = (Vec::new(), Vec::new());
    for fragment in clause.fragments.iter().filter(|fragment| fragment.at_least == 1) {
        let mut text = expander.set(fragment.set)?;
        if fragment.rule.is_some_and(|rule| !syntax.grammar.accepts(rule, &text)) {
            text.push(b'\n');
        }
        if keeps_example {
            let tree = &scene.parsed.tree;
            let is_free = |&node: &_| {
                changes.iter().all(|&(taken, _)| !tree.contains(taken, node) && !tree.contains(node, taken))
            };
            let place = tree.nodes().filter(|&node| tree.rule(node) == fragment.rule).filter(is_free).choose(rng)?;
            changes.push((place, text));
        } else {
            let frame = fragment.rule.and_then(|rule| scene.kit.ways_from_start().get(&rule));
            texts.push(frame.map_or(text.clone(), |frame| frame.put(syntax, b"", 0..0, &text, scene.filling).text));
        }
    }
    Some(if keeps_example {
        scene.with_each(changes)
    } else {
        texts.join(if syntax.skips_spaces { &b"\n"[..] } else { b"" })
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::check_claim;

    #[test]
    fn a_clause_stands_alone() {
        check_claim(
            "json",
            "[..., <`true` | `null`>, ...]",
            "{\"a\": [1, true]}",
            &["[true]", "[null]", "{\"a\": [null]}"],
        );
        check_claim("json", "[<NUMBER>]", "[0]", &["[0]", "[7]"]);
    }
}
