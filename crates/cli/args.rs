//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum, value_parser};
use ddset::{Algorithm, Effort, Unit};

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
    /// Check a fix by running instances of a pattern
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
#[command(next_help_heading = "Test", group = ArgGroup::new("tester").required(true).args(["test", "command"]))]
pub(crate) struct TestArgs {
    /// A script, perhaps with arguments, that exits with 0 if the failure is there, and with 125 if the input is invalid
    #[arg(long, value_name = "SCRIPT")]
    pub(crate) test: Option<PathBuf>,
    /// Instead of a script, the program that fails; {} is the input's path, and without it the input comes on stdin
    #[arg(last = true, value_name = "COMMAND")]
    pub(crate) command: Vec<OsString>,
    /// Start the script once; it reads paths, and answers each with a line: fail, pass or invalid
    #[arg(long, conflicts_with = "command")]
    pub(crate) persistent: bool,
    /// The command fails if it exits with this code [default: as it does on the input]
    #[arg(long, value_name = "N", conflicts_with_all = ["test", "signal"], value_parser = value_parser!(i32).range(0..=255))]
    pub(crate) exit_code: Option<i32>,
    /// The command fails if it dies of this signal, such as SEGV
    #[arg(long, value_name = "NAME", conflicts_with = "test")]
    pub(crate) signal: Option<String>,
    /// The command fails if this is found in its output
    #[arg(long, value_name = "REGEX", conflicts_with = "test", allow_hyphen_values = true)]
    pub(crate) output_matches: Option<String>,
    /// An input is invalid if this is found in the command's output, whatever else is [default: if it exits with another error]
    #[arg(long, value_name = "REGEX", conflicts_with = "test", allow_hyphen_values = true)]
    pub(crate) invalid_matches: Option<String>,
    /// Leave functions or files that match out of the signature of the command's crash
    #[arg(long, value_name = "REGEX", conflicts_with = "test", value_parser = regex, allow_hyphen_values = true)]
    pub(crate) ignore_frame: Vec<String>,
    /// A file or folder that the test finds beside the input, and that stays as it is
    #[arg(long, value_name = "PATH")]
    pub(crate) with: Vec<PathBuf>,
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
    /// Start each job as a worker through this command, such as 'srun -n1' or 'ssh HOST'
    #[arg(long, value_name = "COMMAND", value_parser = words)]
    pub(crate) launcher: Option<Words>,
}

/// A command, split as a shell would split it.
#[derive(Clone)]
pub(crate) struct Words(pub(crate) Vec<OsString>);

fn words(text: &str) -> Result<Words, String> {
    let words =
        shlex::split(text).filter(|words| !words.is_empty()).ok_or("expected a command, with its quotes closed")?;
    Ok(Words(words.into_iter().map(OsString::from).collect()))
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a number of seconds above 0, such as 2.5".to_owned())
}

fn bytes(text: &str) -> Result<u64, String> {
    let upper = text.to_ascii_uppercase();
    let short = upper.trim_end_matches('B').trim_end_matches('I');
    let number = short.trim_end_matches(['K', 'M', 'G', 'T']);
    let power = ["", "K", "M", "G", "T"].iter().position(|unit| *unit == &short[number.len()..]);
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| (number * 1024f64.powi(power as i32)) as u64);
    bytes
        .filter(|&bytes| bytes >= 1 << 20)
        .ok_or_else(|| "expected a size of at least 1M, such as 500M or 2G".to_owned())
}

fn regex(pattern: &str) -> Result<String, regex::Error> {
    regex::bytes::Regex::new(pattern).map(|_| pattern.to_owned())
}

/// What `reduce` and `abstract` share.
#[derive(Args)]
pub(crate) struct JobArgs {
    /// Write a bug report: the result, what it needs, a script that shows the failure, and a text for a tracker
    #[arg(long, value_name = "DIR")]
    pub(crate) bundle: Option<PathBuf>,
    /// Go on from the journal of a run that did not finish
    #[arg(long)]
    pub(crate) resume: bool,
    /// Write the counts of test runs and the gain of each pass
    #[arg(long, value_name = "FILE.json")]
    pub(crate) stats: Option<PathBuf>,
    /// Write one offline page about the run
    #[arg(long, value_name = "FILE.html")]
    pub(crate) report: Option<PathBuf>,
    /// Refuse an input that leaves the grammar
    #[arg(long)]
    pub(crate) strict: bool,
    /// Go on even if the test cannot tell the input from an empty one
    #[arg(long)]
    pub(crate) allow_empty: bool,
    /// Save the candidates on which the test exits with this code, in NAME.interesting
    #[arg(long, value_name = "CODE", conflicts_with = "persistent", value_parser = value_parser!(i32).range(1..=255))]
    pub(crate) also_interesting: Option<i32>,
    #[command(flatten)]
    pub(crate) test: TestArgs,
    #[command(flatten)]
    pub(crate) grammar: GrammarArgs,
    #[command(flatten)]
    pub(crate) plan: PlanArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Reduction")]
pub(crate) struct PlanArgs {
    /// How many runs go to the last bytes, and to the breadth of a pattern: quick, normal or thorough
    #[arg(long, value_name = "LEVEL", default_value_t)]
    pub(crate) effort: Effort,
    /// Neither shorten nor merge names
    #[arg(long)]
    pub(crate) no_rename: bool,
    /// Protect what this matches from every edit
    #[arg(long, value_name = "REGEX", value_parser = regex, allow_hyphen_values = true)]
    pub(crate) keep: Vec<String>,
    /// auto, ddmin, hdd, hddr, hoist, hddh, perses or gtr; a comma chains them
    #[arg(long, value_name = "NAME", value_delimiter = ',', default_value = "auto", help_heading = PUBLISHED)]
    pub(crate) algorithm: Vec<Algorithm>,
    /// Make one pass over the tree, instead of repeating to a fixpoint
    #[arg(long, help_heading = PUBLISHED)]
    pub(crate) once: bool,
    /// What ddmin deletes: line, token, char or byte
    #[arg(long, default_value_t, help_heading = PUBLISHED)]
    pub(crate) unit: Unit,
    /// The factor by which delta debugging refines its split
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u64).range(2..), help_heading = PUBLISHED)]
    pub(crate) split_factor: u64,
    /// Only delete parts, and never try one alone
    #[arg(long, help_heading = PUBLISHED)]
    pub(crate) no_subsets: bool,
    /// Try the last part first
    #[arg(long, help_heading = PUBLISHED)]
    pub(crate) backward: bool,
    /// Filter the candidates of gtr with a file from `ddset learn`
    #[arg(long, value_name = "MODEL.yaml", help_heading = PUBLISHED)]
    pub(crate) model: Option<PathBuf>,
}

const PUBLISHED: &str = "Published algorithms";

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
}

#[derive(Args)]
pub(crate) struct Validate {
    /// Files written by `ddset abstract`, or by hand
    #[arg(required = true, value_name = "PATTERN")]
    pub(crate) patterns: Vec<PathBuf>,
    /// The test on the build that had the bug; with a command, the old program. Only what fails there counts
    #[arg(long, value_name = "SCRIPT")]
    pub(crate) before: Option<PathBuf>,
    /// How many instances of each pattern
    #[arg(short = 'n', long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) count: u32,
    /// Where instances that still fail are saved, reduced [default: NAME.survivors beside the pattern]
    #[arg(long, value_name = "DIR")]
    pub(crate) out_dir: Option<PathBuf>,
    /// Write the verdicts as a JUnit report
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
    /// The fix is to refuse such inputs, so invalid instances count as fixed
    #[arg(long)]
    pub(crate) rejection_is_fix: bool,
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
