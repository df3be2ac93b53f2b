//! Makes a failing input smaller.
//!
//! This crate is a part of ddset. The interface that stays stable is that of the `ddset` crate.

mod ddmin;
mod draft;
mod engine;
mod published;
mod structure;

use std::sync::Arc;

use ddset_grammar::{Encoding, Grammar, is_binary};
use ddset_oracle::{Oracle, Stop};
use indexmap::IndexMap;

pub use crate::ddmin::DdminOptions;
pub use crate::draft::splice;
use crate::draft::{Draft, size};
use crate::engine::Engine;
pub use crate::engine::{Observer, PassStats, Progress, Wrap};
pub use crate::published::ddmin::Unit;
use crate::published::perses::Perses;

/// The outcome of a reduction.
#[derive(Debug)]
pub struct Reduction {
    /// The smallest failing input found.
    pub text: Vec<u8>,
    /// What each pass cost and gained.
    pub passes: IndexMap<&'static str, PassStats>,
    /// Why the reduction ended early, if it did.
    pub stop: Option<Stop>,
}

/// Reduces `input`, which is known to fail.
pub fn reduce(grammar: &Grammar, input: &[u8], oracle: &mut Oracle, wrap: Wrap, observer: Observer) -> Reduction {
    let (encoding, text) = Encoding::decode(input);
    let wrap = |text: &[u8]| wrap(&encoding.encode(text));
    let mut engine = Engine::new(oracle, &wrap, observer, text.into_owned());
    let stop = run(&mut engine, grammar).err();
    Reduction { text: encoding.encode(&engine.best).into_owned(), passes: engine.passes, stop }
}

fn run(engine: &mut Engine, grammar: &Grammar) -> Result<(), Stop> {
    if grammar.definition().is_generic() && is_binary(&engine.best) {
        return published::ddmin::run(
            engine,
            grammar,
            Unit::Byte,
            DdminOptions { subsets: false, ..DdminOptions::default() },
        );
    }
    loop {
        let before = size(&engine.best);
        engine.run(Perses::new(Draft::new(grammar, Arc::new(grammar.parse(&engine.best))), DdminOptions::default()))?;
        if size(&engine.best) >= before {
            return Ok(());
        }
    }
}
