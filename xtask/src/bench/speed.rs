//! `cargo xtask bench-speed`: what parallel jobs gain, and what ddset adds to a test run.

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::binary::Binary;
use super::workload::{Prepared, Workload};
use super::{parse_seconds, table, usage};
use crate::process::check_interruption;

/// ddset and the bare loop take this many turns, so that a busy moment hits both.
const ROUNDS: usize = 5;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The commands to measure [default: all]
    workloads: Vec<Workload>,
    /// How many jobs are compared with one
    #[arg(long, value_name = "N", default_value = "8")]
    jobs: NonZeroUsize,
    /// How long the test sleeps in that comparison
    #[arg(long, value_name = "SECONDS", default_value = "0.05", value_parser = parse_seconds)]
    sleep: Duration,
    /// Start those jobs as remote workers, with a command such as 'srun -n1'; the single job stays local
    #[arg(long, value_name = "COMMAND")]
    launcher: Option<String>,
    #[command(flatten)]
    binary: Binary,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let ddset = args.binary.path()?;
    let workloads = if args.workloads.is_empty() { &Workload::ALL[..] } else { &args.workloads };

    table::header(&["Command", "1 job", &format!("{} jobs", args.jobs), "Speed-up"])?;
    for &workload in workloads {
        table::row(&speed_up(&ddset, workload, args)?)?;
    }
    table::note(&format!("Time / test runs, with a test that sleeps {:?}.\n", args.sleep))?;
    if args.launcher.is_some() {
        return Ok(());
    }

    table::header(&["Command", "Test runs", "ddset", "`--no-sandbox`", "Bare loop", "ddset's CPU time"])?;
    for &workload in workloads {
        table::row(&overhead(&ddset, workload)?)?;
    }
    table::note("Times for each run, with one job and a trivial test.")
}

fn speed_up(ddset: &Path, workload: Workload, args: &Args) -> Result<[String; 4]> {
    let mut parallel = workload.prepare(ddset, args.sleep)?;
    parallel.command.args(["--jobs", &args.jobs.to_string()]);
    parallel.command.args(args.launcher.iter().flat_map(|launcher| ["--launcher", launcher]));
    let parallel_time = usage::measure(&mut parallel.command)?.elapsed.as_secs_f64();

    let mut single = workload.prepare(ddset, args.sleep)?;
    let single_time = usage::measure(single.command.args(["--jobs", "1"]))?.elapsed.as_secs_f64();
    ensure!(single.result() == parallel.result(), "the result of `{}` depends on the jobs", workload.title());
    Ok([
        format!("`{}`", workload.title()),
        format!("{single_time:.1} s / {}", single.test.runs()),
        format!("{parallel_time:.1} s / {}", parallel.test.runs()),
        format!("{:.1}", single_time / parallel_time),
    ])
}

fn overhead(ddset: &Path, workload: Workload) -> Result<[String; 6]> {
    let (mut runs, mut elapsed, mut cpu, mut bare) = (0, Duration::ZERO, Duration::ZERO, Duration::ZERO);
    let mut unconfined = Duration::ZERO;
    for _ in 0..ROUNDS {
        let mut prepared = workload.prepare(ddset, Duration::ZERO)?;
        unconfined += usage::measure(prepared.command.args(["--jobs", "1", "--no-sandbox"]))?.elapsed;
        let mut prepared = workload.prepare(ddset, Duration::ZERO)?;
        let used = usage::measure(prepared.command.args(["--jobs", "1"]))?;
        let counted = prepared.test.runs();
        runs += counted;
        elapsed += used.elapsed;
        cpu += used.cpu;
        bare += bare_loop(&prepared, counted)?;
    }
    let for_each_run = |total: Duration| format!("{:.2} ms", total.as_secs_f64() * 1e3 / runs as f64);
    Ok([
        format!("`{}`", workload.title()),
        (runs / ROUNDS as u64).to_string(),
        for_each_run(elapsed),
        for_each_run(unconfined),
        for_each_run(bare),
        for_each_run(cpu),
    ])
}

/// The least that `runs` runs can cost: the script is started on an empty file, and waited for.
fn bare_loop(prepared: &Prepared, runs: u64) -> Result<Duration> {
    let empty = prepared.folder.path().join("empty");
    fs::write(&empty, "")?;
    let mut test = Command::new(&prepared.test.path);
    test.arg(empty).stdin(Stdio::null());
    let started = Instant::now();
    for _ in 0..runs {
        check_interruption()?;
        test.status()?;
    }
    Ok(started.elapsed())
}
