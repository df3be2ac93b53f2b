//! End-to-end tests of the `ddset` binary.

mod algorithms;
mod bad_input;
mod default_reducer;
mod families;
mod fixes;
mod folders;
mod grammars;
mod keeping;
mod languages;
mod limits;
mod main_job;
mod names;
mod patterns;
mod presentation;
mod projects;
mod reports;
mod resuming;
mod running;
mod safety;
mod sandbox;
mod set_up;
mod snapshots;
mod triage;
mod verdicts;
mod width;
mod workers;
