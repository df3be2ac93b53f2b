//! The options that say what the test is, and how it is run.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, value_parser};

use super::values::{Words, bytes, command_line, regex, seconds, words};

#[derive(Args)]
#[command(next_help_heading = "Test", group = ArgGroup::new("tester").required(true).args(["test", "command"]))]
pub(crate) struct TestArgs {
    /// After --, the program that fails; {} is the input's path, and without it the input comes on stdin
    #[arg(last = true, value_name = "COMMAND", help_heading = None)]
    pub(crate) command: Vec<OsString>,
    /// Instead of a command: a script, perhaps with arguments, that exits with 0 if the failure is there, and with 125 if the input is invalid
    #[arg(long, value_name = "SCRIPT")]
    pub(crate) test: Option<PathBuf>,
    /// The command fails if this is found in its output
    #[arg(long, value_name = "REGEX", conflicts_with = "test", allow_hyphen_values = true)]
    pub(crate) output_matches: Option<String>,
    /// The command fails if it exits with this code [default: as it does on the input]
    #[arg(long, value_name = "N", conflicts_with_all = ["test", "signal"], value_parser = value_parser!(i32).range(0..=255))]
    pub(crate) exit_code: Option<i32>,
    /// The command fails if it dies of this signal, such as SEGV
    #[arg(long, value_name = "NAME", conflicts_with = "test")]
    pub(crate) signal: Option<String>,
    /// An input is invalid if this is found in the command's output, whatever else is [default: if it exits with another error]
    #[arg(long, value_name = "REGEX", conflicts_with = "test", allow_hyphen_values = true)]
    pub(crate) invalid_matches: Option<String>,
    /// An input is invalid unless this command exits with 0 on it, as in 'clang -fsyntax-only {}'; may be repeated
    #[arg(long, value_name = "COMMAND", conflicts_with = "test", value_parser = command_line)]
    pub(crate) valid_if: Vec<String>,
    /// The command fails if its standard output or its status differs from this reference's; what that rejects is invalid
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["test", "output_rejected_by"], value_parser = command_line)]
    pub(crate) differs_from: Option<String>,
    /// The command fails if it succeeds and this one does not; here {} is a file with the command's standard output
    #[arg(long, value_name = "COMMAND", conflicts_with = "test", value_parser = command_line)]
    pub(crate) output_rejected_by: Option<String>,
    /// A file or folder that the test finds beside the input, and that stays as it is
    #[arg(long, value_name = "PATH")]
    pub(crate) with: Vec<PathBuf>,
    /// Start the script once; it reads paths, and answers each with a line: fail, pass or invalid
    #[arg(long, conflicts_with = "command")]
    pub(crate) persistent: bool,
    /// Leave functions or files that match out of the signature of the command's crash
    #[arg(long, value_name = "REGEX", conflicts_with = "test", value_parser = regex, allow_hyphen_values = true)]
    pub(crate) ignore_frame: Vec<String>,
    #[command(flatten)]
    pub(crate) runs: RunArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Running the test")]
pub(crate) struct RunArgs {
    /// How many tests run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    pub(crate) jobs: Option<u16>,
    /// Test so many moves against the same text, to keep as many jobs busy; the result depends on it [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) width: Option<u16>,
    /// The time for one run [default: ten times that of the first]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) timeout: Option<Duration>,
    /// The hang is the bug: a run fails if it times out
    #[arg(long, requires = "timeout")]
    pub(crate) timeout_is_failure: bool,
    /// Stop with the best result after this many runs
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub(crate) max_tests: Option<u64>,
    /// Stop with the best result after this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) max_time: Option<Duration>,
    /// Give each candidate up to N runs to fail in [default: one, until the test turns out flaky]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub(crate) repeat: Option<u16>,
    /// The most memory for each process of the test, such as 500M or 2G
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    pub(crate) memory_limit: Option<u64>,
    /// Start each job as a worker through this command, such as 'srun -n1 --exact' or 'ssh HOST'
    #[arg(long, value_name = "COMMAND", value_parser = words)]
    pub(crate) launcher: Option<Words>,
    /// A file or folder in which a run's writes are real, and stay; DDSET_WRITABLE holds more, separated by colons
    #[arg(long, value_name = "PATH")]
    pub(crate) writable: Vec<PathBuf>,
    /// Run the test with all your rights, so that a candidate can change or delete your files
    #[arg(long)]
    pub(crate) no_sandbox: bool,
}
