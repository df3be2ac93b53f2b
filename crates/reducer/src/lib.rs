//! Makes a failing input smaller.
//!
//! This crate is a part of ddset. The interface that stays stable is that of the `ddset` crate.

mod ddmin;
mod draft;
mod engine;
mod published;
mod structure;

use std::sync::Arc;

use ddset_grammar::Grammar;
use ddset_oracle::{Oracle, Stop};
use indexmap::IndexMap;

pub use crate::ddmin::DdminOptions;
pub use crate::draft::splice;
use crate::draft::{Draft, size};
use crate::engine::Engine;
pub use crate::engine::{Observer, PassStats, Progress, Wrap};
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
    let mut engine = Engine::new(oracle, wrap, observer, input.to_vec());
    let mut stop = None;
    while let Ok(tree) = grammar.parse_strict("", &engine.best) {
        let before = size(&engine.best);
        stop = engine.run(Perses::new(Draft::new(grammar, Arc::new(tree)), DdminOptions::default())).err();
        if stop.is_some() || size(&engine.best) >= before {
            break;
        }
    }
    Reduction { text: engine.best, passes: engine.passes, stop }
}
