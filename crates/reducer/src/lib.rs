//! Makes a failing input smaller.
//!
//! This crate is a part of ddset. The interface that stays stable is that of the `ddset` crate.

mod arguments;
mod auto;
mod ddmin;
mod draft;
mod engine;
mod folder;
mod gzip;
mod joining;
mod labelled;
mod lengths;
mod minimizers;
mod model;
mod plan;
mod published;
mod reduction;
mod structure;
#[cfg(test)]
mod tests;

pub use crate::ddmin::{DdminOptions, ddmin};
pub use crate::draft::{size, splice};
pub use crate::engine::{Observer, PassStats, Progress};
pub use crate::gzip::{unpacked, unpacked_name};
pub use crate::model::Model;
pub use crate::plan::{Algorithm, Effort, Plan, Unit};
pub use crate::reduction::{Reduction, reduce, reduce_among};
