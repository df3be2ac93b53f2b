//! Sets up the user's test.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use ddset_oracle::{Candidate, Cluster, Conditions, Listener, Notice, Oracle, Program, Settings, Test};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::args::{TestArgs, Words};
use crate::console::Console;
use crate::status::Status;
use crate::{files, folders};

/// How long an interrupted run has to wind up. Work without a test run, such as parsing, does not notice the signal.
const WIND_UP: Duration = Duration::from_millis(800);
/// After this many candidates that meet another bug, only smaller ones are saved.
const MAX_INTERESTING: usize = 100;

/// What is tested.
pub(crate) struct Subject<'a> {
    pub(crate) original: &'a Candidate,
    /// Where the input is, and the folder to which its companions are relative.
    pub(crate) source: Option<&'a Path>,
    pub(crate) home: &'a Path,
    pub(crate) must_fail: bool,
    /// The conditions to use if the command line has none.
    pub(crate) remembered: Option<&'a Conditions>,
    /// The exit code of another bug, and where its candidates go.
    pub(crate) also_interesting: Option<(i32, PathBuf)>,
}

pub(crate) fn program(args: &TestArgs, subject: &Subject) -> Result<Program> {
    if let Some(script) = &args.test {
        return Ok(Program::script(script, args.persistent)?);
    }
    let mut copies: Vec<(PathBuf, PathBuf)> =
        subject.source.map(|source| (source.to_owned(), "{}".into())).into_iter().collect();
    for companion in &args.with {
        copies.push((companion.clone(), Path::new(".").join(folders::place_of(companion, subject.home)?)));
    }
    Ok(Program::command(&args.command, &copies))
}

/// The oracle, which Ctrl-C interrupts from now on.
pub(crate) fn oracle(args: &TestArgs, subject: &Subject, console: &Console) -> Result<Oracle> {
    let given = Conditions {
        exit_code: args.exit_code,
        signal: args.signal.clone(),
        line: None,
        output_matches: args.output_matches.clone(),
        invalid_matches: args.invalid_matches.clone(),
    };
    let conditions = match subject.remembered.cloned().filter(|_| !given.is_given()) {
        Some(known) => Conditions { invalid_matches: given.invalid_matches.or(known.invalid_matches), ..known },
        None => given,
    };
    let runs = &args.runs;
    let settings = Settings {
        jobs: runs.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from),
        timeout: runs.timeout,
        timeout_is_failure: runs.timeout_is_failure,
        conditions,
        repeat: runs.repeat.map(usize::from),
        max_tests: runs.max_tests.map(|most| most as usize),
        max_time: runs.max_time,
        also_interesting: subject.also_interesting.as_ref().map(|&(code, _)| code),
        cluster: runs.launcher.clone().map(|Words(launcher)| Cluster {
            launcher,
            original: subject.original.clone(),
            must_fail: subject.must_fail,
        }),
        listener: listener(console.clone(), subject.also_interesting.clone().map(|(_, folder)| folder)),
    };
    let test =
        Test { program: program(args, subject)?, memory_limit: runs.memory_limit, is_verbose: console.is_verbose() };
    let oracle = Oracle::new(test, settings)?;
    interrupt_on_signals(&oracle, console.clone())?;
    Ok(oracle)
}

fn interrupt_on_signals(oracle: &Oracle, console: Console) -> Result<()> {
    // Under `nohup`, with no terminal, a hang-up must stay ignored.
    let hang_up = console.has_status().then_some(SIGHUP);
    let mut signals =
        Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up)).context("cannot listen for signals")?;
    let interrupter = oracle.interrupter();
    std::thread::spawn(move || {
        signals.forever().next();
        interrupter.interrupt();
        std::thread::sleep(WIND_UP);
        console.clear_status();
        console.note("Interrupted. What was found so far is in the output.");
        std::process::exit(Status::Interrupted as i32);
    });
    Ok(())
}

fn listener(console: Console, interesting: Option<PathBuf>) -> Listener {
    let (saved, least_bytes) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let save = move |candidate: &Candidate, folder: &Path| {
        let is_smallest = least_bytes.fetch_min(candidate.size(), Ordering::Relaxed) > candidate.size();
        let number = saved.fetch_add(1, Ordering::Relaxed);
        if is_smallest || number < MAX_INTERESTING {
            files::save_by_content(folder, candidate)?;
        }
        anyhow::Ok(number == 0)
    };
    // The jobs on one node all have the same to say.
    let (said, warner) = (Mutex::new(HashSet::new()), console.clone());
    let warn_once = move |message: String| {
        if said.lock().is_ok_and(|mut said| said.insert(message.clone())) {
            warner.warn(message);
        }
    };
    Listener(Arc::new(move |notice| match notice {
        Notice::WorkerLost(why) => warn_once(format!("{why}; its candidate is run again")),
        Notice::WorkerLeftOut(why) => warn_once(format!("a worker is left out: {why}")),
        Notice::Output(bytes) => console.relay(bytes),
        Notice::Flaky { failing, runs, patience } => console.warn(format_args!(
            "the test is flaky: an input that had failed did so in {failing} of {runs} runs; \
             each candidate now gets up to {patience} runs to fail in, and must do so again (--repeat sets a number)"
        )),
        Notice::AlsoInteresting(candidate) => {
            match interesting.as_ref().map(|folder| (save(candidate, folder), folder)) {
                Some((Ok(true), folder)) => {
                    console.note(format_args!("Met another bug; its inputs go to {}", folder.display()))
                }
                Some((Err(error), _)) => console.warn(format_args!("{error:#}")),
                _ => {}
            }
        }
    }))
}
