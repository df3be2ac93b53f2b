//! The `ddset` command: arguments, progress and reports. The algorithms are in the library crates.

mod args;
mod commands;
mod console;
mod files;
mod input;
mod testing;

use std::process::ExitCode;

use clap::Parser;

use crate::args::{Cli, Command};
use crate::commands::Status;
use crate::console::Console;

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    let console = Console::new(common.quiet);
    let status = match command {
        Command::Reduce(args) => commands::reduce::run(&args, common, &console),
        Command::Abstract(args) => commands::generalize::run(&args, common, &console),
        Command::Generate(args) => commands::generate::run(&args, common, &console),
        Command::Validate(args) => commands::validate::run(&args, common, &console),
        Command::Parse(args) => commands::parse::run(&args, &console),
        Command::Grammar(args) => commands::grammar::run(&args, common, &console),
    };
    let status = status.unwrap_or_else(|error| {
        console.error(format_args!("{error:#}"));
        Status::Error
    });
    ExitCode::from(status as u8)
}
