//! Hierarchical delta debugging, after "Modernizing Hierarchical Delta Debugging": ddmin on each level in turn.

use ddset_grammar::Tree;
use ddset_oracle::Stop;

use super::prepared::{Part, next_level};
use crate::ddmin::dropped;
use crate::draft::{Draft, Edit};
use crate::engine::Engine;
use crate::minimizers::prune;
use crate::plan::Plan;

pub(crate) fn run(engine: &mut Engine, mut draft: Draft, plan: &Plan) -> Result<(), Stop> {
    let mut level = vec![Part::Node(Tree::ROOT)];
    while !level.is_empty() {
        (draft, level) = prune_parts(engine, draft, level, plan)?;
        level = next_level(&draft, &level);
    }
    Ok(())
}

/// Returns the parts that stay. The unremovable ones are hidden from the list minimizer.
pub(super) fn prune_parts<'g>(
    engine: &mut Engine,
    draft: Draft<'g>,
    parts: Vec<Part>,
    plan: &Plan,
) -> Result<(Draft<'g>, Vec<Part>), Stop> {
    let removable = parts.iter().enumerate().filter_map(|(index, part)| Some((index, part.removal(&draft)?)));
    let (indices, removals): (Vec<usize>, Vec<Edit>) = removable.unzip();
    let (draft, kept) = prune(engine, draft, &removals, plan.ddmin, "prune")?;
    let pruned: Vec<usize> = dropped(indices.len(), &kept).into_iter().map(|at| indices[at]).collect();
    Ok((draft, dropped(parts.len(), &pruned).into_iter().map(|index| parts[index].clone()).collect()))
}
