//! "Does this input still fail?": runs the user's test, caches its verdicts and counts their cost.
//!
//! This crate is a part of ddset. The interface that stays stable is that of the `ddset` crate.

mod candidate;
mod checks;
mod child;
mod conditions;
mod disk;
mod entry;
mod error;
mod goal;
mod journal;
mod local;
mod naming;
mod neighbours;
mod observation;
mod oracle;
mod pool;
mod rebuilds;
mod remote;
mod repetition;
mod runner;
mod sandbox;
mod settings;
mod signature;
mod subject;
mod test;

pub use crate::candidate::{Candidate, Verdict};
pub use crate::checks::{Checks, Finding};
pub use crate::conditions::{Conditions, signal_named};
pub use crate::disk::{MAX_HELD_BYTES, Source};
pub use crate::entry::Entry;
pub use crate::error::Stop;
pub use crate::journal::{is_journal_of, read_journal};
pub use crate::naming::{find_program, has_placeholder};
pub use crate::neighbours::with_neighbours;
pub use crate::observation::{Observation, Trace};
pub use crate::oracle::{Attempts, Counts, Forecast, Oracle};
pub use crate::pool::Interrupter;
pub use crate::remote::protocol::read_messages;
pub use crate::remote::worker::serve;
pub use crate::runner::{Ending, Status};
pub use crate::sandbox::{Mechanism, Place, Sandbox};
pub use crate::settings::{Cluster, Listener, MIN_WIDTH_WITH_SPARE, Notice, Settings};
pub use crate::signature::{Build, Signature};
pub use crate::test::{Program, Test};
