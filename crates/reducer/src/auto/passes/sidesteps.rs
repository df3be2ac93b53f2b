//! Leaves a local minimum by putting another part of the text in the place of one, as in "Pushing the Limit of
//! 1-Minimality of Language-Agnostic Program Reduction". What only the old part needed can then go.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `transplant` | `-1; 2 + 3;` | `-1; -1;` |
//! | `sidestep` | `int a; -a; -1;` | `int a; -1; -1;`, and then a clean-up |

use ddset_grammar::{NodeId, RuleId};
use indexmap::IndexMap;

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::plan::Effort;
use crate::structure::weight;

/// A larger part rarely does the work of another.
const MAX_TOKENS: usize = 8;
/// So many moves of each pass are listed, so that a text at its minimum costs few further runs.
const MAX_MOVES: usize = 12;
const MAX_MOVES_THOROUGH: usize = 400;

/// Whether a part holds all uses of some name that is defined outside it.
fn alone_needs_a_definition(view: &View, node: NodeId) -> bool {
    let (names, span) = (&view.names, view.span(node));
    names.occurrences[names.within(span.clone())].iter().any(|one| {
        let binding = &names.bindings[one.binding];
        !binding.is_foreign
            && !span.contains(&names.definition(binding).range.start)
            && names.uses(binding).all(|used| span.contains(&used.range.start))
    })
}

/// Puts the nearest other text of the same rule for each part, if `admits` holds of their numbers of tokens.
fn exchanges(view: &View, is_target: impl Fn(NodeId) -> bool, admits: fn(usize, usize) -> bool) -> Vec<Move> {
    /// Only so many parts on either side are looked at, so that the search stays linear.
    const REACH: usize = 16;
    let (tree, mut moves) = (&*view.tree, Vec::new());
    let mut by_rule: IndexMap<RuleId, Vec<NodeId>> = IndexMap::new();
    for top in view.tops(0).filter(|&top| weight(tree, top) <= MAX_TOKENS) {
        let rule = view.chain(top).find_map(|node| tree.rule(node)).filter(|&rule| !view.grammar.is_token(rule));
        if let Some(rule) = rule.filter(|_| view.names.defined_in(tree.span(top)).all(|one| one.is_foreign)) {
            by_rule.entry(rule).or_default().push(top);
        }
    }
    for (rule, parts) in by_rule {
        for (index, &part) in parts.iter().enumerate().filter(|&(_, &part)| is_target(part)) {
            let mut near = parts[index.saturating_sub(REACH)..parts.len().min(index + REACH)].to_vec();
            near.retain(|&other| {
                tree.text_of(other) != tree.text_of(part)
                    && !tree.contains(part, other)
                    && !tree.contains(other, part)
                    && admits(weight(tree, part), weight(tree, other))
            });
            near.sort_by_key(|&other| tree.span(other).start.abs_diff(tree.span(part).start));
            for (rank, &other) in near.iter().enumerate() {
                moves.push((rank, Move::new(rule, [Edit::replace(tree.span(part), tree.text_of(other))])));
            }
        }
    }
    moves.sort_by_key(|&(rank, _)| rank);
    let most = if view.plan.effort == Effort::Thorough { MAX_MOVES_THOROUGH } else { MAX_MOVES };
    moves.into_iter().take(most).map(|(_, exchange)| exchange).collect()
}

pub(super) fn transplant(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    exchanges(view, |_| true, |old, new| new < old)
}

/// An exchange that saves nothing is worth its clean-up only if it frees a definition.
pub(super) fn sidestep(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    exchanges(view, |part| alone_needs_a_definition(view, part), |old, new| (old..=old + 2).contains(&new))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{TAUGHT, check_in};

    #[test]
    fn a_smaller_part_takes_the_place_of_another() {
        check_in(
            &TAUGHT,
            "transplant",
            "-1; 2 + 3;",
            expect![[r#"
            -1; -1;
            2; 2 + 3;
            -1; 1;
            3; 2 + 3;
        "#]],
        );
    }

    #[test]
    fn the_last_use_of_a_name_gives_way_to_a_part_that_is_no_smaller() {
        check_in(
            &TAUGHT,
            "sidestep",
            "int a; -a; -12;",
            expect![[r#"
            int a; -12; -12;
            int a; --12; -12;
        "#]],
        );
    }
}
