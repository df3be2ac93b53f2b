//! End-to-end tests of the `ddset` binary.

mod algorithms;
mod bad_input;
mod grammars;
mod languages;
mod main_job;
mod resuming;
mod running;
mod sandbox;
