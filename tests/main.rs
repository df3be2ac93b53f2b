//! End-to-end tests of the `ddset` binary.

mod bad_input;
mod grammars;
mod languages;
mod main_job;
mod sandbox;
