//! HDDH, after "Extending Hierarchical Delta Debugging with Hoisting": pruning, then hoisting, on each level.

use ddset_grammar::Tree;
use ddset_oracle::Stop;

use super::hdd::prune_parts;
use super::hoist::hoist_parts;
use super::prepared::{Part, next_level};
use crate::draft::Draft;
use crate::engine::Engine;
use crate::plan::Plan;

pub(crate) fn run(engine: &mut Engine, mut draft: Draft, plan: &Plan) -> Result<(), Stop> {
    let mut level = vec![Part::Node(Tree::ROOT)];
    while !level.is_empty() {
        (draft, level) = prune_parts(engine, draft, level, plan)?;
        (draft, level) = hoist_parts(engine, draft, level)?;
        level = next_level(&draft, &level);
    }
    Ok(())
}
