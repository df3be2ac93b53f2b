//! Hoisting, after "Extending Hierarchical Delta Debugging with Hoisting": TMIN on each level in turn.

use std::cmp::Reverse;

use ddset_grammar::{NodeId, Tree};
use ddset_oracle::Stop;

use super::prepared::{Part, parts_of};
use crate::draft::Draft;
use crate::engine::Engine;
use crate::minimizers::{Spanned, transform};
use crate::plan::Plan;
use crate::structure::nearest_below;

pub(crate) fn run(engine: &mut Engine, mut draft: Draft, _: &Plan) -> Result<(), Stop> {
    let mut level = vec![Part::Node(Tree::ROOT)];
    while !level.is_empty() {
        (draft, level) = hoist_parts(engine, draft, level)?;
        // Flattening would hide the inner nodes of a recursion, which can be replaced too.
        let nodes = level.iter().filter_map(|part| part.squeezed(&draft).pop());
        level = nodes.flat_map(|node| parts_of(&draft.tree, node, None)).collect();
    }
    Ok(())
}

pub(super) fn hoist_parts<'g>(
    engine: &mut Engine,
    draft: Draft<'g>,
    parts: Vec<Part>,
) -> Result<(Draft<'g>, Vec<Part>), Stop> {
    let nodes: Vec<Spanned<Part>> = parts.into_iter().map(|part| (part.span(&draft.tree), part)).collect();
    transform(engine, draft.clone(), &nodes, &|_, (_, current)| hoistable(&draft, current), "hoist")
}

/// The nearest descendants of the same rule, the furthest of them first.
fn hoistable(draft: &Draft, part: &Part) -> Vec<Spanned<Part>> {
    let tree = &*draft.tree;
    let alike = |node: NodeId| nearest_below(tree, node, |inner| tree.rule(inner) == tree.rule(node));
    let mut found: Vec<NodeId> =
        part.squeezed(draft).into_iter().filter(|&node| tree.rule(node).is_some()).flat_map(alike).collect();
    let span = part.span(tree);
    found.sort_by_cached_key(|&inner| {
        Reverse(tree.ancestors(inner).take_while(|&above| tree.span(above) != span).count())
    });
    found.into_iter().map(|inner| (tree.span(inner), Part::Node(inner))).collect()
}
