//! The options that say how an input is read and reduced.

use std::path::PathBuf;

use clap::{Args, value_parser};
use ddset::{Algorithm, Effort, Unit};

use super::test::TestArgs;
use super::values::regex;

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
    /// Also show the original in that page, with all that was removed
    #[arg(long, requires = "report")]
    pub(crate) report_original: bool,
    #[command(flatten)]
    pub(crate) test: TestArgs,
    #[command(flatten)]
    pub(crate) grammar: GrammarArgs,
    #[command(flatten)]
    pub(crate) plan: PlanArgs,
    /// Refuse an input that leaves the grammar
    #[arg(long, help_heading = "Language")]
    pub(crate) strict: bool,
    /// Go on even if the test cannot tell the input from an empty one
    #[arg(long, help_heading = "Test")]
    pub(crate) allow_empty: bool,
    /// Save the candidates on which the test exits with this code, in NAME.interesting
    #[arg(long, value_name = "CODE", conflicts_with = "persistent", value_parser = value_parser!(i32).range(1..=255), help_heading = "Test")]
    pub(crate) also_interesting: Option<i32>,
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
