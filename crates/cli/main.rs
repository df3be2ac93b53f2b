//! The `ddset` command: it turns arguments into a session, and events into text.

mod args;
mod commands;
mod console;
mod ending;
mod hints;
mod input;
mod junit;
mod names;
mod progress;
mod session;
mod status;

use std::process::ExitCode;

use clap::Parser;

use crate::args::{Cli, Command};
use crate::console::Console;
use crate::status::Status;

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    let console = Console::new(common.quiet, common.verbose);
    let is_bisecting = matches!(&command, Command::Validate(args) if args.bisect);
    let status = match command {
        Command::Reduce(args) => commands::reduce::run(&args, common, &console),
        Command::Abstract(args) => commands::generalize::run(&args, common, &console),
        Command::Generate(args) => commands::generate::run(&args, common, &console),
        Command::Validate(args) => commands::validate::run(&args, common, &console),
        Command::Match(args) => commands::matching::run(&args, &console),
        Command::Triage(args) => commands::triage::run(&args, common, &console),
        Command::Completions { shell } => commands::manual::completions(shell, &console),
        Command::Man { out_dir } => commands::manual::man(out_dir.as_deref(), &console),
        Command::Worker => ddset::serve_as_worker().map(|()| Status::Done).map_err(Into::into),
        Command::Parse(args) => commands::parse::run(&args, &console),
        Command::Grammar(args) => commands::grammar::run(&args, common, &console),
        Command::Learn(args) => commands::learn::run(&args, &console),
    };
    let status = status.unwrap_or_else(|error| {
        console.error(format_args!("{error:#}"));
        if matches!(error.downcast_ref(), Some(ddset::Error::Cancelled)) { Status::Interrupted } else { Status::Error }
    });
    ExitCode::from(if is_bisecting && status == Status::Error { Status::CannotTell } else { status } as u8)
}
