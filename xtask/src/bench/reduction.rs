//! `cargo xtask bench`: a row for each case, and a column for each reducer.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::binary::Binary;
use super::case::Case;
use super::peer::Peer;
use super::trial::{Caps, Outcome, Trial};
use super::{install, size_of_file, table, without_white_space};
use crate::process::check_interruption;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Cases, folders of cases, or names in corpus/bench/reduce [default: all of those]
    #[arg(value_name = "CASE_OR_FOLDER")]
    cases: Vec<PathBuf>,
    /// One column for each. A comma chains algorithms, and options may follow: 'ddmin --unit token'
    #[arg(long, value_name = "NAME", num_args = 1..)]
    #[arg(default_values = ["auto", "ddmin", "hdd", "hddr", "hoist,hdd", "hddh", "perses", "gtr"])]
    algorithm: Vec<String>,
    /// Other reducers to install and run beside them
    #[arg(long, value_name = "NAME", num_args = 1..)]
    peer: Vec<Peer>,
    /// Save each result as DIR/CASE/COLUMN-INPUT, where the first reducer's column is 1
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    caps: Caps,
    #[command(flatten)]
    binary: Binary,
}

enum Reducer<'a> {
    Ddset { binary: &'a Path, algorithm: &'a str },
    Peer(Peer),
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let cases = Case::find(&args.cases, "corpus/bench/reduce")?;
    let inputs = cases.iter().map(install::prepare).collect::<Result<Vec<_>>>()?;
    let binary = args.binary.path()?;
    let ours = args.algorithm.iter().map(|algorithm| Reducer::Ddset { binary: &binary, algorithm });
    let reducers: Vec<Reducer> = ours.chain(args.peer.iter().copied().map(Reducer::Peer)).collect();

    table::header(&["Case", "Input"].into_iter().chain(reducers.iter().map(Reducer::name)).collect::<Vec<_>>())?;
    let mut errors = 0;
    for (case, input) in cases.iter().zip(&inputs) {
        let mut cells = vec![case.name(), size_of_file(input)?.to_string()];
        for (column, reducer) in (1..).zip(&reducers) {
            let measured = reducer.measure(case, input, args.caps);
            check_interruption()?;
            if let (Some(out_dir), Ok(Some(outcome))) = (&args.out_dir, &measured) {
                let folder = out_dir.join(case.name());
                fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
                fs::write(folder.join(format!("{column}-{}", case.input)), &outcome.text)?;
            }
            cells.push(match measured {
                Ok(Some(outcome)) => cell(&outcome),
                Ok(None) => "-".into(),
                Err(error) => {
                    eprintln!("{} on {}: {error:#}", reducer.name(), case.name());
                    errors += 1;
                    "error".into()
                }
            });
        }
        table::row(&cells)?;
    }
    table::note("Bytes other than white space / test runs / time. † stopped at a cap, - language not supported.")?;
    ensure!(errors == 0, "{errors} of the reductions ended in an error");
    Ok(())
}

fn cell(Outcome { text, runs, time, is_capped }: &Outcome) -> String {
    let mark = if *is_capped { " †" } else { "" };
    format!("{} / {runs} / {:.1} s{mark}", without_white_space(text).len(), time.as_secs_f64())
}

impl Reducer<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Ddset { algorithm, .. } => algorithm,
            Self::Peer(peer) => peer.name(),
        }
    }

    /// None if the reducer does not know the case's language.
    fn measure(&self, case: &Case, input: &Path, caps: Caps) -> Result<Option<Outcome>> {
        let trial = Trial::new(case, input)?;
        let (mut command, output) = match self {
            Self::Ddset { binary, algorithm } => {
                let output = trial.folder().join(format!("reduced-{}", case.input));
                let mut command = super::binary::counting(binary);
                command.arg("reduce").arg(trial.input()).args(case.grammar_arguments());
                command.arg("--test").arg(trial.test()).arg("--output").arg(&output);
                command.args(["--jobs", "1", "--algorithm"]).args(shlex::split(algorithm).context("unclosed quote")?);
                (command, output)
            }
            Self::Peer(peer) if peer.install_for(case)? => (peer.command(case, &trial.folder())?, trial.input()),
            Self::Peer(_) => return Ok(None),
        };
        trial.run(&mut command, &output, caps).map(Some)
    }
}
