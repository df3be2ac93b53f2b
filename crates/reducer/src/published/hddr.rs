//! Recursive hierarchical delta debugging: ddmin on the children of one node at a time.

use ddset_grammar::Tree;
use ddset_oracle::Stop;

use super::hdd::prune_parts;
use super::prepared::Part;
use crate::draft::Draft;
use crate::engine::Engine;
use crate::plan::Plan;

pub(crate) fn run(engine: &mut Engine, mut draft: Draft, plan: &Plan) -> Result<(), Stop> {
    let mut pending = vec![vec![Part::Node(Tree::ROOT)]];
    while let Some(mut siblings) = pending.pop() {
        (draft, siblings) = prune_parts(engine, draft, siblings, plan)?;
        // The last child comes first, since uses tend to follow their definitions.
        pending.extend(siblings.iter().map(|part| part.children(&draft)));
    }
    Ok(())
}
