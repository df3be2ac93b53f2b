//! The `ddset` command: arguments, progress and reports. The algorithms are in the library crates.

mod args;
mod commands;
mod console;
mod diagnosis;
mod files;
mod folders;
mod input;
mod job;
mod junit;
mod plan;
mod progress;
mod report;
mod status;
mod summary;
mod testing;

use std::process::ExitCode;

use clap::Parser;
use ddset_oracle::Stop;

use crate::args::{Cli, Command};
use crate::console::Console;
use crate::status::Status;

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    let console = Console::new(common.quiet, common.verbose);
    let status = match command {
        Command::Reduce(args) => commands::reduce::run(&args, &console),
        Command::Abstract(args) => commands::generalize::run(&args, common, &console),
        Command::Generate(args) => commands::generate::run(&args, common, &console),
        Command::Validate(args) => commands::validate::run(&args, common, &console),
        Command::Match(args) => commands::matching::run(&args, &console),
        Command::Completions { shell } => commands::manual::completions(shell, &console),
        Command::Man { out_dir } => commands::manual::man(out_dir.as_deref(), &console),
        Command::Worker => ddset_oracle::serve().map(|()| Status::Done).map_err(Into::into),
        Command::Parse(args) => commands::parse::run(&args, &console),
        Command::Grammar(args) => commands::grammar::run(&args, common, &console),
        Command::Learn(args) => commands::learn::run(&args, &console),
    };
    let status = status.unwrap_or_else(|error| {
        console.error(format_args!("{error:#}"));
        if matches!(error.downcast_ref(), Some(Stop::Interrupted)) { Status::Interrupted } else { Status::Error }
    });
    ExitCode::from(status as u8)
}
