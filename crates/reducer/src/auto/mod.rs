//! The default algorithm. Passes propose moves, and a scheduler tries the one with the greatest expected gain.

mod forms;
mod memory;
mod moves;
mod names;
mod order;
mod origins;
mod passes;
mod scheduler;
mod scope;
mod view;

use ddset_grammar::Grammar;
use ddset_oracle::Stop;

use self::scheduler::Scheduler;
use crate::engine::Engine;
use crate::plan::Plan;

pub(crate) fn run(engine: &mut Engine, grammar: &Grammar, plan: &Plan) -> Result<(), Stop> {
    let scheduler = Scheduler::new(grammar, plan, &engine.text);
    engine.run(scheduler).map(drop)
}
