//! The project's own tasks: `cargo xtask --help`.

mod parse_bench;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Time the parser
    BenchParse,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::BenchParse => parse_bench::run(),
    }
}
