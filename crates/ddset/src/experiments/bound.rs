//! Changes values, lengths and counts: `[7]` gives `[8]`, `[1024]`, `[7, 7, 7]`, and the middle between two runs that differ.

use ddset_grammar::NodeId;
use ddset_pattern::syntax::lists::openings;
use ddset_pattern::template::bounds::Quantity;
use rand::RngExt;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, drawn};

/// Amounts that are compared with each other stay below this, so that they are often equal or one apart.
const MAX_COMPARED: u64 = 12;

fn quantity(text: &[u8]) -> Quantity {
    if Quantity::Value.of(text).is_some() { Quantity::Value } else { Quantity::Length }
}

fn spelt(text: &[u8], amount: u64) -> Option<Vec<u8>> {
    let model = str::from_utf8(text).ok()?;
    let filling = model.chars().find(char::is_ascii_alphanumeric).unwrap_or('a');
    Some(quantity(text).spell(amount, model, || filling)?.into_bytes())
}

/// The amounts that lie midway between those of two runs that differ only in this word, and in their verdicts.
fn middles(scene: &Scene, leaf: NodeId) -> Vec<u64> {
    let (text, span) = (scene.parsed.text(), scene.parsed.tree.span(leaf));
    let (of, mut known) = (quantity(&text[span.clone()]), Vec::new());
    for example in &scene.examples.all {
        let word =
            example.text().strip_prefix(&text[..span.start]).and_then(|rest| rest.strip_suffix(&text[span.end..]));
        let amount = word
            .and_then(|word| of.of(word).filter(|&amount| spelt(&text[span.clone()], amount).as_deref() == Some(word)));
        known.extend(amount.map(|amount| (amount, example.fails)));
    }
    known.sort_unstable();
    let open = known.windows(2).filter(|pair| pair[0].1 != pair[1].1 && pair[1].0 - pair[0].0 > 1);
    open.map(|pair| pair[0].0.midpoint(pair[1].0)).collect()
}

fn with_amounts(scene: &Scene, leaf: NodeId, amounts: Vec<u64>) -> Texts {
    let word = scene.parsed.tree.text_of(leaf);
    amounts.into_iter().filter_map(|amount| Some(scene.with(leaf, &spelt(word, amount)?))).collect()
}

pub(super) fn one(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let Some((leaf, _)) = scene.word() else { return Vec::new() };
    let word = scene.parsed.tree.text_of(leaf);
    let of = quantity(word);
    let Some(own) = of.of(word) else { return Vec::new() };
    // Most words have no limit on their length, which a few runs show.
    let step = 1 << (rng.random_range(0..=of.reach()) / 3 * 3);
    let amounts = vec![own.saturating_add(step), own.saturating_sub(step), own.saturating_add(1 << of.reach())];
    with_amounts(scene, leaf, amounts)
}

pub(super) fn between(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    scene.word().map_or_else(Vec::new, |(leaf, _)| with_amounts(scene, leaf, middles(scene, leaf)))
}

/// Gives all words small amounts at once, or gives a list more items, which shows how amounts relate.
pub(super) fn all(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    drawn(|| with_small_amounts(scene, rng))
}

fn with_small_amounts(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (syntax, parsed, tree) = (scene.syntax(), scene.parsed, &scene.parsed.tree);
    let most = rng.random_range(2..=MAX_COMPARED);
    let mut changes = Vec::new();
    for leaf in tree.nodes().filter(|&node| scene.is_word(node)) {
        let word = tree.text_of(leaf);
        let is_name = tree.leaves().iter().filter(|&&other| tree.text_of(other) == word).count() > 1;
        if (quantity(word) == Quantity::Value || !is_name) && rng.random_bool(0.7) {
            changes.extend(spelt(word, rng.random_range(0..=most)).map(|word| (leaf, word)));
        }
    }
    let text = scene.with_each(changes);
    if rng.random_bool(0.5) {
        return Some(text);
    }
    let parsed = syntax.parse_like(&text, parsed)?;
    let places = parsed.tree.nodes().flat_map(|list| openings(syntax, &parsed, list));
    let opening = places.filter(|opening| opening.is_repeated && opening.is_at_end(&parsed)).choose(rng)?;
    let last = parsed.tree.children(opening.list).last().map(|item| parsed.lifted(item));
    let item = last.or_else(|| opening.plain_item(&scene.kit.frames, scene.filling))?;
    let space: &[u8] = if syntax.skips_spaces && !item.ends_with(b"\n") { b" " } else { b"" };
    opening.text_with(syntax, &parsed, &vec![item; rng.random_range(1..=most as usize)].join(space))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{check, check_beside};

    #[test]
    fn a_bound_is_bisected() {
        check(super::one, "json", "[7]", &["[8]", "[6]", "[519]"]);
        check_beside(super::between, "json", "[7]", &[("[107]", crate::Verdict::Pass)], &["[57]"]);
    }

    #[test]
    fn amounts_change_together() {
        check(super::all, "json", "[7, 8]", &["[2, 1]", "[7, 8, 8, 8]"]);
    }
}
