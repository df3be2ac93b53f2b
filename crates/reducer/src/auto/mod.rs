//! The default algorithm. Passes propose moves, and a scheduler tries the one with the greatest expected gain.
//!
//! A node's *slot* is the place in its parent's rule that it matched. Nodes in one slot tend to fare alike, so many
//! passes sort their moves by it.

mod detours;
mod forms;
mod memory;
mod moves;
mod odds;
mod order;
mod origins;
mod pass_input;
mod passes;
mod prospect;
mod reach;
mod references;
mod scheduler;
#[cfg(test)]
mod testing;
mod upkeep;
mod view;

use ddset_grammar::Grammar;
use ddset_oracle::Stop;

use self::detours::Detours;
use self::scheduler::Scheduler;
use crate::engine::Engine;
use crate::plan::Plan;

pub(crate) fn run(engine: &mut Engine, grammar: &Grammar, plan: &Plan) -> Result<(), Stop> {
    let scheduler = Scheduler::new(grammar, plan, &engine.text);
    engine.run(Detours::new(scheduler)).map(drop)
}
