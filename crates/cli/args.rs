//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Reduces a failing input to the smallest one, and generalizes it to a pattern.
#[derive(Parser)]
#[command(name = "ddset", version, max_term_width = 110)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "General", next_display_order = 900)]
pub(crate) struct Common {
    /// The seed of all random choices
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Print only results and errors
    #[arg(short, long, global = true)]
    pub(crate) quiet: bool,
    /// Show the test's output as it runs
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    pub(crate) verbose: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find the smallest input that still fails
    Reduce(Reduce),
    /// Reduce, then find the pattern of inputs that fail in the same way
    Abstract(Abstract),
    /// Produce inputs from a pattern
    Generate(Generate),
    /// Check a fix by running instances of a pattern
    Validate(Validate),
    /// Show the tree of an input
    Parse(Parse),
    /// Check a grammar and show its tables; alone, list the built-in languages
    Grammar(ShowGrammar),
}

#[derive(Args)]
#[command(next_help_heading = "Language")]
pub(crate) struct GrammarArgs {
    /// A .pest file, .g4 files, a language file, or a built-in's name [default: by the input's extension]
    #[arg(long = "grammar", value_name = "FILE|NAME")]
    pub(crate) grammars: Vec<PathBuf>,
    /// The rule that a whole input matches
    #[arg(long, value_name = "RULE")]
    pub(crate) start: Option<String>,
    /// A JSON object from rule names to the texts to use as their minimal strings, as for Picireny
    #[arg(long, value_name = "FILE")]
    pub(crate) replacements: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Test")]
pub(crate) struct TestArgs {
    /// A script that exits with 0 if the failure is there, and with 125 if the input is invalid
    #[arg(long, value_name = "SCRIPT")]
    pub(crate) test: PathBuf,
    /// How many tests run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub(crate) jobs: Option<u16>,
    /// The time for one run [default: ten times that of the first]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) timeout: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a number of seconds above 0, such as 2.5".to_owned())
}

#[derive(Args)]
pub(crate) struct Reduce {
    /// The failing input, which is never written [default: standard input]
    pub(crate) input: Option<PathBuf>,
    /// Where the result goes [default: NAME.reduced.EXT beside the input]
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// Refuse an input that leaves the grammar
    #[arg(long)]
    pub(crate) strict: bool,
    /// Write the counts of test runs and the gain of each pass
    #[arg(long, value_name = "FILE.json")]
    pub(crate) stats: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) test: TestArgs,
    #[command(flatten)]
    pub(crate) grammar: GrammarArgs,
}

#[derive(Args)]
pub(crate) struct Abstract {
    /// The failing input, which is never written [default: standard input]
    pub(crate) input: Option<PathBuf>,
    /// Where the pattern goes [default: NAME.pattern.yaml beside the input]
    #[arg(short, long, value_name = "PATTERN.yaml")]
    pub(crate) output: Option<PathBuf>,
    /// Take the input as it is
    #[arg(long)]
    pub(crate) no_reduce: bool,
    /// On how many instances the pattern is checked
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub(crate) checks: u32,
    /// Write the counts of test runs and the gain of each pass
    #[arg(long, value_name = "FILE.json")]
    pub(crate) stats: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) test: TestArgs,
    #[command(flatten)]
    pub(crate) grammar: GrammarArgs,
}

#[derive(Args)]
pub(crate) struct Generate {
    /// A file written by `ddset abstract`
    pub(crate) pattern: PathBuf,
    /// How many instances
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    pub(crate) count: usize,
    /// Write one instance to a file in this folder, instead of printing them
    #[arg(long, value_name = "DIR")]
    pub(crate) out_dir: Option<PathBuf>,
    /// Give only the instance with the shortest text in each hole
    #[arg(long)]
    pub(crate) minimal: bool,
}

#[derive(Args)]
pub(crate) struct Validate {
    /// A file written by `ddset abstract`
    pub(crate) pattern: PathBuf,
    /// How many instances
    #[arg(short = 'n', long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) count: u32,
    /// Where instances that still fail are saved [default: NAME.survivors beside the pattern]
    #[arg(long, value_name = "DIR")]
    pub(crate) out_dir: Option<PathBuf>,
    /// The fix is to refuse such inputs, so invalid instances count as fixed
    #[arg(long)]
    pub(crate) rejection_is_fix: bool,
    #[command(flatten)]
    pub(crate) test: TestArgs,
}

#[derive(Args)]
pub(crate) struct Parse {
    /// The input [default: standard input]
    pub(crate) input: Option<PathBuf>,
    /// Refuse an input that leaves the grammar, with exit status 1
    #[arg(long)]
    pub(crate) strict: bool,
    /// How the tree is printed
    #[arg(long, value_enum, default_value_t = Format::Tree)]
    pub(crate) format: Format,
    #[command(flatten)]
    pub(crate) grammar: GrammarArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    Tree,
    Json,
}

#[derive(Args)]
pub(crate) struct ShowGrammar {
    /// Print this many random sentences instead of the tables
    #[arg(long, value_name = "N")]
    pub(crate) sample: Option<usize>,
    #[command(flatten)]
    pub(crate) grammar: GrammarArgs,
}
