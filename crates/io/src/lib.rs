//! What the library and the command both do with the user's files and texts.
//!
//! This crate is a part of ddset. The interface that stays stable is that of the `ddset` crate.

pub mod files;
pub mod keeper;
pub mod text;
