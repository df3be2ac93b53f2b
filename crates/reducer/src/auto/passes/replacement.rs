//! Puts something smaller in the place of one node.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `minimal` | `return 1 + 2;` | `return 0;` |
//! | `hoist` | `if (1) return 2 + 3;` | `return 2 + 3;` |
//! | `hoist-kin` | `if (1) { 2; if (3) 4; }` | `if (3) 4;` |
//! | `hoist-far` | `-(1 + 2);` | `1 + 2;` |
//! | `reform` | `int a = 1 + 2;` | `int a();` |
//! | `borrow` | `int a; a; return 1 + 2;` | `int a; a; return a;` |

use std::ops::RangeInclusive;

use ddset_grammar::{Kind, NodeId, RuleId, Tree, is_word_byte};
use indexmap::IndexMap;

use crate::auto::forms::{Form, join};
use crate::auto::moves::Move;
use crate::auto::order::measure;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::plan::Effort;
use crate::structure::{fits, fits_as_list, is_far_longer, minimal_text, nearest_below, place, weight};

/// The costlier searches leave out nodes with more tokens, which is about a few lines of code.
const MAX_TOKENS: usize = 48;
/// How many of its descendants are searched for a replacement of a node, however many were searched for others.
const NEAR_VISITS: usize = 32;

/// The rule that a replacement of `top` must match.
fn rule_of(view: &View, top: NodeId) -> Option<RuleId> {
    view.chain(top).find_map(|node| view.tree.rule(node))
}

/// What tells apart the shapes of a node: the place of the first child of its lowest rule.
fn shape(view: &View, top: NodeId) -> impl std::hash::Hash + use<> {
    let lowest = view.chain(top).last().unwrap_or(top);
    view.tree.slot(view.tree.children(lowest).next().unwrap_or(lowest))
}

pub(super) fn minimal(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    /// What can be deleted is rarely needed as a mere placeholder.
    const ITEM_SCALE: f32 = 0.3;
    /// The text of the most general rule, and one more in case that is refused.
    const MAX_TEXTS: usize = 2;
    let (grammar, tree, mut moves) = (view.grammar, &*view.tree, Vec::new());
    // With more effort, the coupled passes get there in fewer runs.
    let invents_names = view.plan.effort == Effort::Quick && view.plan.merges_names();
    for top in view.tops(*min_bytes).filter(|&top| top != Tree::ROOT) {
        let old = tree.text_of(top);
        let is_smaller =
            |text: &String| is_far_longer(old.len(), text.len()) || measure(text.as_bytes()) < measure(old);
        let rules = view.chain(top).filter(|&node| tree.rule(node).is_some());
        let mut texts: Vec<String> =
            rules.filter_map(|node| minimal_text(grammar, tree, node)).filter(is_smaller).collect();
        texts.retain(|text| invents_names || !view.has_name(text));
        texts.dedup();
        let scale = if tree.kind(top) == Kind::Item { ITEM_SCALE } else { 1.0 };
        for (rank, text) in texts
            .iter()
            .enumerate()
            .filter(|(_, text)| !old.trim_ascii().is_empty() && !text.is_empty() || tree.kind(top) != Kind::Item)
            .take(MAX_TEXTS)
        {
            let edit = Edit::replace(tree.span(top), text);
            moves.push(Move::new((tree.slot(top), shape(view, top), rank), [edit]).scaled(scale / (rank + 1) as f32));
        }
    }
    moves
}

fn can_replace(view: &View, top: NodeId, inner: NodeId) -> bool {
    let (grammar, tree) = (view.grammar, &*view.tree);
    fits(grammar, tree, top, inner) || fits_as_list(grammar, tree, top, inner)
}

/// Keeping a small share of a node is the less likely to work, the smaller it is.
fn hoisting(view: &View, kind: impl std::hash::Hash, top: NodeId, inner: NodeId, wrapping: [&str; 2]) -> Move {
    /// Added to both lengths, since in a tiny node the share says little.
    const PADDING: usize = 8;
    /// Keeping half of a node is as good as a step of a binary search.
    const FULL_SHARE: f32 = 0.5;
    let (outer, span) = (view.span(top), view.span(inner));
    let around = [outer.start..span.start, span.end..outer.end].into_iter().zip(wrapping);
    let added = around.filter(|(_, text)| !text.is_empty()).map(|(range, text)| Edit::replace(range, text));
    let share = (span.len() + PADDING) as f32 / (outer.len() + PADDING) as f32;
    Move::new(kind, added.chain(Edit::hoist(&view.tree, outer.clone(), span.clone())))
        .scaled((share / FULL_SHARE).min(1.0))
}

/// The nearest descendants that fit, as they are or in a little wrapping, and the one that is about half as large.
pub(super) fn hoist(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    /// The visits that all nodes share: plenty for a small text, and linear in a large one.
    const SPARE_VISITS: usize = 1_000_000;
    const SPARE_VISITS_PER_NODE: usize = 4;
    /// A smaller subtree is a node with one leaf, and has nothing shorter inside.
    const MIN_NODES: usize = 3;
    /// A descendant under `min_bytes` over this keeps too little to be likely, and waits.
    const INNER_DIVISOR: usize = 2;
    /// A wrapping changes the role of what it wraps, so it is less likely to work.
    const WRAPPED_SCALE: f32 = 0.5;
    /// A node starts a spine if the one around it is longer by one part in so many, so few nodes of a long spine do.
    const SPINE_GAP_PARTS: usize = 4;
    /// The most that a jump keeps: a little over half, so that an even split counts.
    const MIDDLE_PERCENT: usize = 60;
    let (tree, mut moves) = (&*view.tree, Vec::new());
    // Where nothing fits the links of a long chain, each would search all that follow it.
    let mut spare_visits = SPARE_VISITS + SPARE_VISITS_PER_NODE * tree.size(Tree::ROOT);
    for top in view.tops(*min_bytes).filter(|&top| tree.size(top) >= MIN_NODES) {
        let (rule, length) = (rule_of(view, top), tree.span(top).len());
        let wrapping = |inner: NodeId| {
            view.forms
                .wrapping(rule?, tree.rule(inner)?)
                .filter(|_| !view.grammar.is_token(tree.rule(inner).unwrap_or(view.grammar.start())))
        };
        let (mut found_list, mut visits) = (None, 0);
        tree.walk(top, |inner| {
            visits += 1;
            if visits > NEAR_VISITS + spare_visits {
                return false;
            }
            let size = tree.span(inner).len();
            if size == length || size < (min_bytes / INNER_DIVISOR).max(1) {
                return size == length;
            }
            let kind = (shape(view, top), tree.slot(inner));
            if can_replace(view, top, inner) {
                // A single item is no more than its list.
                let is_new = found_list.replace(tree.span(inner)) != Some(tree.span(inner));
                moves.extend(is_new.then(|| hoisting(view, kind, top, inner, ["", ""])));
                return false;
            }
            let wrapping = wrapping(inner).filter(|texts| {
                view.plan.effort > Effort::Quick && (view.plan.merges_names() || !view.has_name(&texts.0))
            });
            let is_shorter = |(before, after): &&(String, String)| {
                size + before.len() + after.len() < length && weight(tree, inner) > 1
            };
            let wrapped = wrapping
                .as_deref()
                .filter(is_shorter)
                .map(|(before, after)| hoisting(view, (kind, ()), top, inner, [before, after]));
            let goes_on = wrapped.is_none();
            moves.extend(wrapped.map(|wrapped| wrapped.scaled(WRAPPED_SCALE)));
            goes_on
        });
        spare_visits = spare_visits.saturating_sub(visits);
        // Only the top of a spine jumps, so that the search stays linear.
        let is_spine_top = tree
            .ancestors(top)
            .filter(|&above| tree.rule(above) == rule)
            .take(1)
            .all(|above| tree.span(above).len() > length + length / SPINE_GAP_PARTS);
        if is_spine_top {
            let heaviest = |&node: &NodeId| tree.children(node).max_by_key(|&child| tree.span(child).len());
            let spine = std::iter::successors(Some(top), heaviest)
                .filter(|&inner| (1..length).contains(&tree.span(inner).len()));
            let middle = spine
                .filter(|&inner| fits(view.grammar, tree, top, inner))
                .skip(1)
                .find(|&inner| tree.span(inner).len() * 100 <= length * MIDDLE_PERCENT);
            moves.extend(
                middle.filter(|&inner| weight(tree, inner) > 1).map(|inner| hoisting(view, rule, top, inner, ["", ""])),
            );
        }
    }
    moves
}

/// A descendant that opens with the same words, as a section in a section does. It may fit where nothing between does.
pub(super) fn hoist_kin(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    /// As many as `<section` and `if (` have.
    const OPENING_LEAVES: usize = 2;
    /// Keeps the search linear in a deep nest.
    const MAX_ANCESTORS: usize = 32;
    let (tree, mut moves) = (&*view.tree, Vec::new());
    let opening =
        |node: NodeId| tree.leaves_in(tree.span(node)).iter().take(OPENING_LEAVES).map(|&leaf| tree.text_of(leaf));
    for inner in view.tops(*min_bytes).filter_map(|top| view.chain(top).find(|&node| tree.rule(node).is_some())) {
        let is_kin = |&outer: &NodeId| {
            tree.rule(outer) == tree.rule(inner)
                && tree.span(outer).start < tree.span(inner).start
                && opening(outer).eq(opening(inner))
        };
        if opening(inner).any(|word| word.first().is_some_and(|&byte| is_word_byte(byte)))
            && let Some(outer) = tree.ancestors(inner).take(MAX_ANCESTORS).find(is_kin)
        {
            moves.push(hoisting(view, tree.rule(inner), outer, inner, ["", ""]));
        }
    }
    moves
}

/// Descendants two steps down, in case the step between breaks the input.
pub(super) fn hoist_far(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let (tree, mut moves) = (&*view.tree, Vec::new());
    for top in view.tops(0).filter(|&top| weight(tree, top) <= MAX_TOKENS) {
        let below = |node: NodeId| nearest_below(tree, node, |inner| can_replace(view, top, inner));
        let far = below(top).into_iter().flat_map(below).filter(|&inner| weight(tree, inner) > 1);
        moves.extend(far.map(|inner| hoisting(view, shape(view, top), top, inner, ["", ""])));
    }
    moves
}

/// The text of a form that is filled with the parts of `top`, in their order, and how many tokens of it that keeps.
fn filled(view: &View, top: NodeId, form: &Form, fresh_name: Option<&[u8]>) -> Option<(Vec<u8>, usize)> {
    /// A name from deeper inside would leave the rest of the form with nothing.
    const MAX_LEAVES_BEFORE_NAME: usize = 2;
    let (grammar, tree, mut parts) = (view.grammar, &*view.tree, Vec::new());
    let (mut from, mut kept) = (0, 0);
    for (element, shortest) in form {
        let is_constant = grammar.referent(*element).is_some_and(|rule| grammar.constant(rule).is_some());
        let fills = |&inner: &NodeId| match tree.rule(inner) {
            _ if is_constant
                || tree.span(inner).start < from
                || !(1..tree.span(top).len()).contains(&tree.span(inner).len()) =>
            {
                false
            }
            Some(rule) => {
                grammar.stand_ins(*element).contains(&rule)
                    && (!shortest.is_empty() || grammar.referent(*element).is_some())
            }
            None => tree.kind(inner) == Kind::List && tree.slot(inner) == Some(*element),
        };
        let is_name = shortest.len() == 1 && view.has_name(shortest);
        match tree.subtree(top).find(fills).filter(|&inner| {
            !is_name
                || tree.leaves_in(from.max(tree.span(top).start)..tree.span(inner).start).len()
                    <= MAX_LEAVES_BEFORE_NAME
        }) {
            Some(inner) => {
                (from, kept) = (tree.span(inner).end, kept + weight(tree, inner));
                parts.push(tree.text_of(inner));
            }
            None if is_name => parts.push(fresh_name?),
            None if view.has_name(shortest) => return None,
            None => parts.push(shortest.as_bytes()),
        }
    }
    Some((join(parts), kept))
}

/// Rebuilds a node as another alternative, from its own parts. Those that keep the most of it come first.
pub(super) fn reform(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// The forms tried for a node. A rule can have dozens, and those that keep less of it rarely work.
    const MAX_FORMS: usize = 2;
    const MAX_FORMS_THOROUGH: usize = 16;
    /// Larger than for the other searches, so that a short function can still change its form.
    const MAX_REFORMED_TOKENS: usize = 2 * MAX_TOKENS;
    /// A form may have a few more elements than the node has tokens, since optional ones stay empty.
    const SPARE_ELEMENTS: usize = 4;
    /// A form must keep one token in so many. With fewer it is little more than a minimal text.
    const KEPT_PARTS: usize = 3;
    let (grammar, tree, mut moves) = (view.grammar, &*view.tree, Vec::new());
    let most = if view.plan.effort == Effort::Thorough { MAX_FORMS_THOROUGH } else { MAX_FORMS };
    let is_fresh = |letter: &&[u8]| !view.names.occurrences.iter().any(|one| view.text(one.range.clone()) == *letter);
    let fresh_name = b"zyxwvutsrq".chunks(1).find(is_fresh).filter(|_| view.plan.merges_names());
    for top in view.tops(0).filter(|&top| weight(tree, top) <= MAX_REFORMED_TOKENS) {
        let Some(rule) = rule_of(view, top).filter(|&rule| !grammar.is_token(rule)) else { continue };
        let (old, tokens) = (measure(tree.text_of(top)), weight(tree, top));
        let forms = view.forms.of(rule);
        let texts = forms
            .iter()
            .filter(|form| form.len() <= tokens + SPARE_ELEMENTS)
            .filter_map(|form| filled(view, top, form, fresh_name));
        let keeps_enough = |kept: usize| tokens == 1 || kept > 1 && kept * KEPT_PARTS >= tokens;
        let mut found: IndexMap<Vec<u8>, usize> = texts
            .filter(|(text, kept)| keeps_enough(*kept) && measure(text) < old && measure(text).1 < old.1)
            .collect();
        found.sort_by_cached_key(|text, kept| (std::cmp::Reverse(*kept), text.len()));
        let best = found.into_keys().take(most).enumerate();
        moves.extend(
            best.map(|(rank, text)| Move::new((shape(view, top), rank), [Edit::replace(tree.span(top), text)])),
        );
    }
    moves
}

/// Replaces a node by a name that is used nearby, where a constant won't do.
pub(super) fn borrow(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// One token other than a string gains nothing, and a name rarely does the work of more than a short expression.
    const TOKENS: RangeInclusive<usize> = 2..=12;
    /// How many occurrences back a name is sought. One further off is less likely to be in scope.
    const REACH: usize = 16;
    let (grammar, tree, names, mut moves) = (view.grammar, &*view.tree, &view.names, Vec::new());
    let is_literal = |top: NodeId| weight(tree, top) == 1 && view.marks().is_quoted(tree.text_of(top));
    let is_short = |&top: &NodeId| TOKENS.contains(&weight(tree, top)) || is_literal(top);
    for top in view.tops(0).filter(is_short) {
        let Some(place) = place(grammar, tree, top).filter(|_| tree.kind(top) != Kind::Item) else { continue };
        let inside = names.within(tree.span(top));
        let is_new = |name: usize| names.occurrences[inside.clone()].iter().all(|known| known.name != name);
        let fitting = |leaf: NodeId| tree.rule(leaf).is_some_and(|token| grammar.stand_ins(place).contains(&token));
        let mut before = names.occurrences[..inside.start].iter().rev().take(REACH);
        let nearest = before
            .find(|other| is_new(other.name) && fitting(other.leaf) && !names.bindings[other.binding].uses.is_empty());
        if names.defined_in(tree.span(top)).all(|binding| binding.uses.is_empty()) {
            moves.extend(
                nearest.map(|other| {
                    Move::new(shape(view, top), [Edit::replace(tree.span(top), tree.text_of(other.leaf))])
                }),
            );
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::check;

    #[test]
    fn a_node_gives_way_to_one_inside_it_that_opens_alike() {
        check(
            "hoist-kin",
            "if (1) { 2; if (3) 4; }",
            expect![[r#"
            if (3) 4;
        "#]],
        );
        check("hoist-kin", "if (1) { { 2; } return (((3))); }", expect![]);
    }

    #[test]
    fn a_node_becomes_its_shortest_text() {
        check(
            "minimal",
            "return 1 + 2;",
            expect![[r#"
                {}
                return 0;
            "#]],
        );
    }

    #[test]
    fn a_descendant_takes_the_place_of_a_node() {
        check(
            "hoist",
            "if (1) return 2 + 3;",
            expect![[r#"
                return 2 + 3;
                if (1) 2 + 3;
                if (1) return 2;
                if (1) return 3;
            "#]],
        );
    }

    #[test]
    fn a_far_hoist_skips_a_level() {
        check(
            "hoist-far",
            "-(1 + 2);",
            expect![[r#"
                1 + 2;
            "#]],
        );
    }

    #[test]
    fn a_node_is_rebuilt_from_its_parts() {
        check(
            "reform",
            "int a = 1 + 2;",
            expect![[r#"
                int a();
            "#]],
        );
    }

    #[test]
    fn a_name_in_use_replaces_a_node() {
        check(
            "borrow",
            "int a; a; return 1 + 2;",
            expect![[r#"
                int a; a; return a;
            "#]],
        );
    }

    #[test]
    fn an_unused_name_is_not_borrowed() {
        check("borrow", "int a; return 1 + 2;", expect![""]);
    }

    #[test]
    fn a_single_token_has_nothing_to_hoist() {
        check("hoist", "1;", expect![""]);
    }
}
