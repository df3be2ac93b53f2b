//! Adds an item to a list, or an optional part: `f(a)` gives `f(a, b)`, `f(a, a)` and `f(...b, a)`.

use ddset_pattern::syntax::lists::openings;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::Scene;
use super::scene::early;

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let (syntax, parsed) = (scene.syntax(), scene.parsed);
    let room = |construct| {
        let own = parsed.tree.subtree(construct).filter(move |&list| {
            parsed.is_list(list) && parsed.owner(list).is_some_and(|(owner, _)| owner == construct)
        });
        own.flat_map(|list| openings(syntax, parsed, list))
    };
    let (construct, _) = scene.construct(rng)?;
    let opening = room(construct).choose(rng)?;
    let item = match rng.random_range(0..5) {
        0 => opening.random_item(syntax, parsed, rng)?,
        1 => parsed.lifted(parsed.tree.children(opening.list).choose(rng)?),
        2 => {
            // An item that is no more than another rule has that one's forms.
            let forms = scene.kit.forms(opening.inner_root(syntax)?);
            forms.choose(rng)?.text(scene.filling).to_vec()
        }
        _ => {
            let forms = scene.kit.forms(opening.root);
            forms.get(early(forms.len(), rng))?.text(scene.filling).to_vec()
        }
    };
    opening.text_with(syntax, parsed, &item)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn a_list_grows_at_both_ends() {
        check(super::propose, "json", "[1, 2]", &["[true, 1, 2]", "[1, 2, 2]"]);
    }
}
