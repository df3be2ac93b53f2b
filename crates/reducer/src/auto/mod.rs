//! The default algorithm. Passes propose moves, and a scheduler tries the one with the greatest expected gain.
//!
//! A node's *slot* is the place in its parent's rule that it matched. Nodes in one slot tend to fare alike, so many
//! passes sort their moves by it.

mod detours;
mod directives;
mod expansion;
mod forms;
mod listing;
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
mod stages;
#[cfg(test)]
mod testing;
mod trial;
mod upkeep;
mod view;
mod wide;

use ddset_grammar::Grammar;
use ddset_oracle::Stop;

use self::detours::Detours;
use self::scheduler::Scheduler;
use self::wide::Wide;
use crate::engine::Engine;
use crate::plan::Plan;

/// Reduces the files in focus, each of which has its grammar and its text here.
pub(crate) fn run(engine: &mut Engine, files: &[(&Grammar, Vec<u8>)], plan: &Plan) -> Result<(), Stop> {
    let mut files: Vec<Detours> =
        files.iter().map(|(grammar, text)| Detours::new(Scheduler::new(grammar, plan, text))).collect();
    match engine.oracle.width() {
        1 => files.pop().map_or(Ok(()), |only| engine.run(only).map(drop)),
        width => engine.run(Wide::new(files, width)).map(drop),
    }
}
