//! Adds an item to a list, or an optional part: `f(a)` gives `f(a, b)`, `f(a, a)` and `f(...b, a)`.

use ddset_grammar::NodeId;
use ddset_pattern::syntax::lists::{Opening, openings};
use ddset_pattern::syntax::parsed::Parsed;
use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts, in_turns};

/// A long list grows in so many places at a time.
const MAX_OPENINGS: usize = 12;

/// A copy of an item may need a line of its own. Where it does not, the two texts count as one.
fn copies(parsed: &Parsed, item: NodeId) -> [Vec<u8>; 2] {
    [parsed.lifted(item), [b"\n", &parsed.lifted(item)[..], b"\n"].concat()]
}

fn items(scene: &Scene, opening: &Opening, rng: &mut ChaCha8Rng) -> Texts {
    let (syntax, parsed) = (scene.syntax(), scene.parsed);
    let mut items = Vec::from_iter(opening.plain_item(&scene.kit.frames, scene.filling));
    items.extend(parsed.tree.children(opening.list).choose(rng).into_iter().flat_map(|item| copies(parsed, item)));
    // An item that is no more than another rule has that one's forms.
    for root in std::iter::once(opening.root).chain(opening.inner_root(syntax)) {
        let mut forms: Texts = scene.kit.forms(root).iter().map(|form| form.text(scene.filling).to_vec()).collect();
        forms.shuffle(rng);
        items.extend(forms);
    }
    items
}

pub(super) fn propose(scene: &Scene, rng: &mut ChaCha8Rng) -> Texts {
    let (syntax, parsed) = (scene.syntax(), scene.parsed);
    let is_own = |&list: &_| parsed.owner(list).is_some_and(|(owner, _)| parsed.outermost(owner) == scene.node);
    let lists =
        parsed.tree.subtree(scene.node).filter(|&list| parsed.is_list(list) && scene.word().is_none()).filter(is_own);
    let mut places = lists.flat_map(|list| openings(syntax, parsed, list)).sample(rng, MAX_OPENINGS);
    places.shuffle(rng);
    let mut lists = Vec::new();
    for opening in places {
        lists.push(
            items(scene, &opening, rng).iter().filter_map(|item| opening.text_with(syntax, parsed, item)).collect(),
        );
    }
    in_turns(lists)
}

/// Has a fragment twice, as a whole item of a list around it: `[[a]]` gives `[[a]] [[a]]`. The second often takes another path.
pub(super) fn twice(scene: &Scene, _: &mut ChaCha8Rng) -> Texts {
    let (syntax, parsed, tree) = (scene.syntax(), scene.parsed, &scene.parsed.tree);
    let mut lists = Vec::new();
    for item in tree.ancestors(scene.constructs().last().map_or(scene.node, |&(inner, _)| inner)) {
        let Some(list) = tree.parent(item).filter(|&list| parsed.is_list(list)) else { continue };
        for opening in openings(syntax, parsed, list).into_iter().take(MAX_OPENINGS) {
            lists
                .push(copies(parsed, item).iter().filter_map(|copy| opening.text_with(syntax, parsed, copy)).collect());
        }
    }
    in_turns(lists)
}

#[cfg(test)]
mod tests {
    use super::super::testing::check;

    #[test]
    fn a_list_grows_at_both_ends() {
        check(super::propose, "json", "[1, 2]", &["[true, 1, 2]", "[1, 2, 2]"]);
    }

    #[test]
    fn a_fragment_comes_twice() {
        check(super::twice, "toml", "[[a]]\n", &["[[a]]\n[[a]]\n\n"]);
    }
}
