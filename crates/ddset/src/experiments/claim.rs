//! Writes out a clause of the pattern with nothing else, which tests what it claims: `[... <NUMBER> ...]` gives `[0]`.

use std::cell::RefCell;

use ddset_pattern::syntax::RuleKind;
use ddset_pattern::syntax::frames::{Frame, Root};
use ddset_pattern::template::Template;
use ddset_pattern::template::expansion::Expander;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, drawn, in_turns};

/// A literal is at most about so many bytes longer than the shortest.
const LITERAL_SLACK: usize = 2;
/// Not every clause leads to a member.
const TRIES_PER_MEMBER: usize = 8;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    // Each member of a set is a claim of its own, however rarely it would be drawn.
    let mut texts = Vec::new();
    for member in scene.family.sets.iter().filter(|members| members.len() > 1).flatten() {
        texts.extend((0..TRIES_PER_MEMBER).find_map(|_| written_out(scene, Some(member), rng)));
    }
    texts.shuffle(rng);
    in_turns([texts, drawn(|| written_out(scene, None, rng))])
}

/// Where the pattern allows any depth, it claims that these change nothing. They are for one of the example's rules.
fn wrappings(scene: &Scene, rng: &mut ChaCha8Rng) -> Vec<Frame> {
    let tree = &scene.parsed.tree;
    let constructs = tree.nodes().filter(|&node| scene.parsed.words_of(node).len() > 1);
    let Some(rule) = constructs.filter_map(|node| tree.rule(node)).choose(rng) else { return Vec::new() };
    let frames = scene.kit.between(Root::of_rule(scene.syntax(), rule), rule);
    frames.iter().filter(|frame| frame.depth() == 1 && !frame.is_rare()).cloned().collect()
}

fn written_out(scene: &Scene, member: Option<&Template>, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (syntax, clause) = (scene.syntax(), scene.family.clauses.choose(rng)?);
    let wrappings = wrappings(scene, rng);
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
    expander.wanted = member;
    expander.wrappings = &wrappings;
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
    if expander.wanted.is_some() {
        return None;
    }
    let text = if keeps_example {
        scene.with_each(changes)
    } else {
        texts.join(if syntax.skips_spaces { &b"\n"[..] } else { b"" })
    };
    // The pieces may group in another way than the pattern has them.
    scene.family.find(syntax, &syntax.parse_like(&text, scene.parsed)?).map(|_| text)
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

    #[test]
    fn something_stands_between_where_any_depth_is_allowed() {
        check_claim("json", "[<... true ...>]", "[[true]]", &["[true]", "[[true]]"]);
    }

    #[test]
    fn a_member_at_the_end_of_a_chain_of_sets_is_written_out() {
        let others: String = (0..40).map(|number| format!("{number}\n| ")).collect();
        let pattern = &format!("[<A>]\nwhere A = {others}[<B>]\nwhere B = {others}true");
        check_claim("json", pattern, "[1]", &["[[true]]"]);
    }
}
