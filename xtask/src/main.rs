//! The project's own tasks: `cargo xtask --help`.

mod bench;
mod build;
mod conformance;
mod debian;
mod dist;
mod notices;
mod parse_bench;
mod process;
mod slurm;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Compare reducers by size, test runs and time
    Bench(bench::reduction::Args),
    /// Plant a bug for each of many published grammars, and check its pattern
    BenchGrammars(bench::grammars::Args),
    /// Time the parser
    BenchParse,
    /// Score the patterns of `ddset abstract`
    BenchPatterns(bench::patterns::Args),
    /// Measure time and memory on large inputs
    BenchScale(bench::scale::Args),
    /// Measure ddset's own cost on inputs that stay large
    BenchShapes(bench::shapes::Args),
    /// Measure the gain from parallel jobs, and ddset's cost for each test run
    BenchSpeed(bench::speed::Args),
    /// Measure how `ddset triage` scales with the number of findings
    BenchTriage(bench::triage::Args),
    /// Check the grammars of a checkout of antlr/grammars-v4 on their own examples
    Conformance { checkout: std::path::PathBuf },
    /// Build the release archive in dist/
    Dist,
    /// Run a command beside a temporary Slurm cluster of two nodes
    Slurm(slurm::Args),
    /// Build the wheel, with maturin
    Wheel {
        #[arg(long, default_value = "release")]
        profile: String,
        #[arg(long, default_value = "dist")]
        out_dir: std::path::PathBuf,
    },
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(task: Task) -> Result<ExitCode> {
    match task {
        Task::Bench(args) => bench::reduction::run(&args)?,
        Task::BenchGrammars(args) => bench::grammars::run(&args)?,
        Task::BenchParse => parse_bench::run()?,
        Task::BenchPatterns(args) => bench::patterns::run(&args)?,
        Task::BenchScale(args) => bench::scale::run(&args)?,
        Task::BenchShapes(args) => bench::shapes::run(&args)?,
        Task::BenchSpeed(args) => bench::speed::run(&args)?,
        Task::BenchTriage(args) => bench::triage::run(&args)?,
        Task::Conformance { checkout } => conformance::run(&checkout)?,
        Task::Dist => dist::run()?,
        Task::Slurm(args) => return slurm::run(&args),
        Task::Wheel { profile, out_dir } => dist::wheel(&profile, &out_dir)?,
    }
    Ok(ExitCode::SUCCESS)
}
