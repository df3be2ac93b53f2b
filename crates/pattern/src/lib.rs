//! The notation of ddset's patterns: reading, printing, matching and instances. Nothing here runs a test.
//!
//! This crate is a part of `ddset`, and has no stable interface of its own.

#![expect(missing_docs, reason = "items are public for `ddset` alone, and have comments where a name says too little")]

pub mod body;
pub mod breeding;
pub mod first_format;
pub mod occurrence;
mod seeds;
pub mod stock;
pub mod syntax;
pub mod template;
