//! `cargo xtask bench-patterns`: the scores of the cases, as a table.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::binary::Binary;
use super::case::{Case, Paper};
use super::score::{self, Score};
use super::{install, table};
use crate::process::check_interruption;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Cases, folders of cases, or names in corpus/truth [default: all of those]
    #[arg(value_name = "CASE_OR_FOLDER")]
    cases: Vec<PathBuf>,
    /// The seed for finding the patterns, and for their instances
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    binary: Binary,
    /// More options for `ddset abstract`
    #[arg(last = true)]
    options: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let cases = Case::find(&args.cases, "corpus/truth")?;
    let inputs = cases.iter().map(install::prepare).collect::<Result<Vec<_>>>()?;
    let ddset = args.binary.path()?;
    let shows_paper = cases.iter().any(|case| case.paper.is_some());

    let mut titles =
        vec!["Case", "Tests", "Distinct", "Valid %", "Precision %", "Exact", "Wider", "Recall", "False", "Pattern"];
    titles.extend(shows_paper.then_some("Paper: tests / valid % / failing %"));
    table::header(&titles)?;
    let mut scored = Vec::new();
    for (case, input) in cases.iter().zip(&inputs) {
        check_interruption()?;
        match score::measure(&ddset, case, input, args.seed, &args.options) {
            Ok(score) => {
                let mut row = cells(case, &score);
                row.extend(shows_paper.then(|| case.paper.as_ref().map_or("-".into(), paper_cell)));
                table::row(&row)?;
                scored.push((case, score));
            }
            Err(error) => eprintln!("{}: {error:#}", case.name()),
        }
    }
    if !scored.is_empty() {
        table::note(&summary(&scored))?;
    }
    ensure!(scored.len() == cases.len(), "only {} of {} cases have a score", scored.len(), cases.len());
    Ok(())
}

fn cells(case: &Case, score: &Score) -> Vec<String> {
    let pattern = score.pattern.split_whitespace().collect::<Vec<_>>().join(" ");
    vec![
        case.name(),
        score.tests.to_string(),
        score.distinct.to_string(),
        format!("{:.1}", score.valid_percent),
        format!("{:.1}", score.precision_percent),
        score.is_exact.map_or("-", |is_exact| if is_exact { "yes" } else { "no" }).into(),
        format!("{}/{}", score.wider_covered, case.truth.wider_members.len()),
        format!("{}/{}", score.recall.0, score.recall.1),
        format!("{}/{}", score.false_matches.0, score.false_matches.1),
        if pattern.contains('`') { format!("`` {pattern} ``") } else { format!("`{pattern}`") },
    ]
}

fn paper_cell(paper: &Paper) -> String {
    format!("{} / {} / {}", paper.executions, paper.valid_percent, paper.fail_percent)
}

fn summary(scored: &[(&Case, Score)]) -> String {
    let scores = || scored.iter().map(|(_, score)| score);
    let mean = |figure: fn(&Score) -> f64| scores().map(figure).sum::<f64>() / scored.len() as f64;
    format!(
        "Tests: {} in all, at most {}. Means: {:.0} distinct, {:.1}% valid, {:.1}% precision. \
         Exact: {}/{}. Wider: {}/{}.",
        scores().map(|score| score.tests).sum::<u64>(),
        scores().map(|score| score.tests).max().unwrap_or(0),
        mean(|score| score.distinct as f64),
        mean(|score| score.valid_percent),
        mean(|score| score.precision_percent),
        scores().filter(|score| score.is_exact == Some(true)).count(),
        scores().filter(|score| score.is_exact.is_some()).count(),
        scores().map(|score| score.wider_covered).sum::<usize>(),
        scored.iter().map(|(case, _)| case.truth.wider_members.len()).sum::<usize>(),
    )
}
