//! The command line.

mod job;
mod test;
mod values;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use ddset::Effort;

pub(crate) use self::job::{GrammarArgs, JobArgs, PlanArgs};
pub(crate) use self::test::TestArgs;
pub(crate) use self::values::Words;

/// Reduces a failing input to the smallest one, and generalizes it to a pattern.
#[derive(Parser)]
#[command(name = "ddset", version, max_term_width = 110)]
#[command(before_help = "Example:\n  ddset reduce crash.c -- gcc -O2 -c {}")]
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
    #[command(
        before_help = "Examples:\n  ddset reduce crash.c -- gcc -O2 -c {}\n  ddset reduce query.sql --test ./still-fails.sh"
    )]
    Reduce(Reduce),
    /// Reduce, then find the pattern of inputs that fail in the same way
    #[command(before_help = "Example:\n  ddset abstract crash.js -- java -jar compiler.jar {}")]
    Abstract(Abstract),
    /// Produce inputs from a pattern
    #[command(before_help = "Example:\n  ddset generate crash.pattern.yaml -n 100 --out-dir tests")]
    Generate(Generate),
    /// Check a fix: look for inputs that still fail, and for inputs that it has broken
    #[command(before_help = "Example:\n  ddset validate crash.pattern.yaml -- java -jar fixed.jar {}")]
    Validate(Validate),
    /// Tell which files belong to a pattern, with no test run
    #[command(before_help = "Example:\n  ddset match crash.pattern.yaml findings/*.js")]
    Match(Match),
    /// Sort a fuzzer's findings into bugs, each with a reduced input and a pattern
    #[command(before_help = "Example:\n  ddset triage fuzz/artifacts/parse --report bugs.html -- ./fuzzer {}")]
    Triage(Triage),
    /// Show the tree of an input
    #[command(before_help = "Example:\n  ddset parse query.sql --grammar SQLiteParser.g4")]
    Parse(Parse),
    /// Check a grammar and show its tables; alone, list the built-in languages
    #[command(before_help = "Example:\n  ddset grammar --grammar calc.pest --sample 5")]
    Grammar(ShowGrammar),
    /// Learn a model for `--algorithm gtr` from example files
    #[command(before_help = "Example:\n  ddset learn --grammar javascript src/ -o javascript.model.yaml")]
    Learn(Learn),
    /// Print the completions for a shell
    #[command(before_help = "Example:\n  ddset completions bash > ~/.local/share/bash-completion/completions/ddset")]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(before_help = "Example:\n  ddset man --out-dir ~/.local/share/man/man1")]
    Man {
        /// Write a page for each command into this folder
        #[arg(long, value_name = "DIR")]
        out_dir: Option<PathBuf>,
    },
    /// Run tests for a ddset on another machine, which starts this through --launcher
    #[command(before_help = "Example:\n  ddset reduce crash.c --test ./test.sh --launcher 'srun -n1' --jobs 32")]
    Worker,
}

#[derive(Args)]
pub(crate) struct Reduce {
    /// The failing file or folder, which is never written [default: standard input]
    pub(crate) input: Option<PathBuf>,
    /// Where the result goes [default: NAME.reduced.EXT beside the input]
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// Also drop the arguments of the command that the failure does not need
    #[arg(long, conflicts_with = "test")]
    pub(crate) reduce_arguments: bool,
    /// In a folder, leave what this covers as it is, as for a line of .gitignore; the test still finds it
    #[arg(long, value_name = "GLOB")]
    pub(crate) exclude: Vec<String>,
    #[command(flatten)]
    pub(crate) job: JobArgs,
}

#[derive(Args)]
pub(crate) struct Abstract {
    /// Failing inputs of one bug, which are never written [default: standard input]
    #[arg(value_name = "INPUT")]
    pub(crate) inputs: Vec<PathBuf>,
    /// Where the pattern goes [default: NAME.pattern.yaml beside the first input]
    #[arg(short, long, value_name = "PATTERN.yaml")]
    pub(crate) output: Option<PathBuf>,
    /// Take the input as it is
    #[arg(long)]
    pub(crate) no_reduce: bool,
    /// Files of the language, such as the subject's own tests, to take parts, places and words from
    #[arg(long, value_name = "PATH")]
    pub(crate) corpus: Vec<PathBuf>,
    /// On how many instances the pattern is checked
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) checks: u32,
    #[command(flatten)]
    pub(crate) job: JobArgs,
}

#[derive(Args)]
pub(crate) struct Triage {
    /// Findings, and folders of them; they are never written
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// A pattern of a bug that is known already; its findings are set aside
    #[arg(long, value_name = "PATTERN")]
    pub(crate) known: Vec<PathBuf>,
    /// Where the bugs go; a later run on it looks only at new findings
    #[arg(long, value_name = "DIR", default_value = "bugs")]
    pub(crate) out_dir: PathBuf,
    /// Write one offline page with all bugs
    #[arg(long, value_name = "FILE.html")]
    pub(crate) report: Option<PathBuf>,
    /// Also use the runs on the bug that was being worked on when an earlier run stopped
    #[arg(long)]
    pub(crate) resume: bool,
    /// How many runs go to each bug: quick, normal or thorough
    #[arg(long, value_name = "LEVEL", default_value_t)]
    pub(crate) effort: Effort,
    /// On how many instances each pattern is checked
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) checks: u32,
    #[command(flatten)]
    pub(crate) test: TestArgs,
    #[command(flatten)]
    pub(crate) grammar: GrammarArgs,
}

#[derive(Args)]
pub(crate) struct Learn {
    /// Example files, and folders that are searched for files of the language
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// Where the model goes
    #[arg(short, long, value_name = "MODEL.yaml")]
    pub(crate) output: PathBuf,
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
    /// Write a regression suite: a small input for each form to DIR/failing, and inputs that pass to DIR/passing
    #[arg(long, requires = "out_dir", conflicts_with_all = ["count", "minimal"])]
    pub(crate) cover: bool,
}

#[derive(Args)]
pub(crate) struct Validate {
    /// Files written by `ddset abstract`, or by hand
    #[arg(required = true, value_name = "PATTERN")]
    pub(crate) patterns: Vec<PathBuf>,
    /// The test on the build that had the bug; with a command, the old program. It tells survivors from regressions
    #[arg(long, value_name = "SCRIPT")]
    pub(crate) before: Option<PathBuf>,
    /// How many instances of each pattern; six times as many inputs near it follow [default: 200, or as many as it takes to try every form]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) count: Option<u32>,
    /// Where the inputs that speak against the fix are saved [default: NAME.survivors beside the pattern]
    #[arg(long, value_name = "DIR")]
    pub(crate) out_dir: Option<PathBuf>,
    /// Files of the language, such as the subject's own tests, to take parts, places and words from
    #[arg(long, value_name = "PATH")]
    pub(crate) corpus: Vec<PathBuf>,
    /// A pattern of another bug; a failure that it matches is listed, and does not count
    #[arg(long, value_name = "PATTERN")]
    pub(crate) known: Vec<PathBuf>,
    /// Write one offline page with the verdicts
    #[arg(long, value_name = "FILE.html")]
    pub(crate) report: Option<PathBuf>,
    /// Write the verdicts as a JUnit report
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
    /// The fix is to refuse such inputs, so invalid instances count as fixed
    #[arg(long)]
    pub(crate) rejection_is_fix: bool,
    /// Run the commands that a pattern remembers, even if you have not made it on this machine
    #[arg(long)]
    pub(crate) trust_commands: bool,
    /// For `git bisect run`: stop at the first failure, and exit with 0 if fixed, 1 if it fails, and 125 if that cannot be told
    #[arg(long)]
    pub(crate) bisect: bool,
    #[command(flatten)]
    pub(crate) test: TestArgs,
}

#[derive(Args)]
pub(crate) struct Match {
    /// A file written by `ddset abstract`
    pub(crate) pattern: PathBuf,
    /// The files to look at; those that match are printed
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// With json, a line for each file that matches, with the places and what stands in the holes
    #[arg(long, value_enum, default_value_t = MatchFormat::Paths)]
    pub(crate) format: MatchFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum MatchFormat {
    Paths,
    Json,
}

#[derive(Args)]
pub(crate) struct Parse {
    /// The input [default: standard input]
    pub(crate) input: Option<PathBuf>,
    /// Refuse an input that leaves the grammar, with exit status 1
    #[arg(long)]
    pub(crate) strict: bool,
    /// Show the names instead of the tree: each definition and use, and what it refers to
    #[arg(long)]
    pub(crate) names: bool,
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
