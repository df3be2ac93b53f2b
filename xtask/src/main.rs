//! The project's own tasks: `cargo xtask --help`.

mod conformance;
mod parse_bench;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Time the parser
    BenchParse,
    /// Check the grammars of a checkout of antlr/grammars-v4 on their own examples
    Conformance { checkout: std::path::PathBuf },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::BenchParse => parse_bench::run(),
        Task::Conformance { checkout } => conformance::run(&checkout),
    }
}
