//! "Does this input still fail?": runs the user's test, caches its verdicts and counts their cost.
//!
//! This crate is a part of ddset. The interface that stays stable is that of the `ddset` crate.

mod candidate;
mod error;
mod oracle;
mod pool;
mod runner;
mod script;

pub use crate::candidate::{Candidate, Entry, Verdict};
pub use crate::error::Stop;
pub use crate::oracle::{Counts, Oracle, Settings};
