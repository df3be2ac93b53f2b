//! Turns arguments into a session that reports to the console, and that Ctrl-C cancels.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ddset::{Algorithm, Canceller, Event, Language, Model, Options, Session, Test};
use ddset_grammar::to_text;
use ddset_io::files;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::args::{Common, JobArgs, PlanArgs, TestArgs, Words};
use crate::console::Console;
use crate::input::read_file;
use crate::progress::Meter;
use crate::status::Status;

/// How long an interrupted run has to wind up. Work without a test run, such as parsing, does not notice the signal.
const WIND_UP: Duration = Duration::from_millis(800);

/// `line` is a script's path or, unless a file has that very name, a command that is split as a shell would split it.
fn script_of(line: &Path, is_persistent: bool) -> Test {
    let words = shlex::bytes::split(line.as_os_str().as_bytes()).filter(|words| !line.exists() && !words.is_empty());
    let mut words = words.into_iter().flatten().map(OsString::from_vec);
    let script = words.next().unwrap_or_else(|| line.into());
    let mut test = if is_persistent { Test::persistent(script) } else { Test::script(script) };
    test.arguments = words.collect();
    test
}

/// With `old`, that takes the place of the script, or of the command's program.
pub(crate) fn test_of(args: &TestArgs, old: Option<&Path>, console: &Console) -> Test {
    let mut test = match args.test.as_deref().map(|script| old.unwrap_or(script)) {
        Some(line) => script_of(line, args.persistent),
        None => {
            let arguments = args.command.iter().skip(usize::from(old.is_some())).map(OsString::as_os_str);
            Test::command(old.map(Path::as_os_str).into_iter().chain(arguments))
        }
    };
    test.exit_code = args.exit_code;
    test.signal = args.signal.clone();
    test.output_matches = args.output_matches.clone();
    test.invalid_matches = args.invalid_matches.clone();
    test.valid_if = args.valid_if.clone();
    test.differs_from = args.differs_from.clone();
    test.output_rejected_by = args.output_rejected_by.clone();
    test.ignored_frames = args.ignore_frame.clone();
    test.with = args.with.clone();
    test.timeout = args.runs.timeout;
    test.timeout_is_failure = args.runs.timeout_is_failure;
    test.memory_limit = args.runs.memory_limit;
    test.launcher = args.runs.launcher.clone().map_or_else(Vec::new, |Words(words)| words);
    test.writable = args.runs.writable.clone();
    test.sandbox = !args.runs.no_sandbox;
    test.verbose = console.is_verbose();
    test
}

/// The options that every command with a test has.
pub(crate) fn run_options(TestArgs { runs, .. }: &TestArgs, common: Common) -> Options {
    let mut options = Options::default();
    options.seed = common.seed;
    options.jobs = runs.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
    options.width = runs.width.map(usize::from);
    options.repeat = runs.repeat.map(usize::from);
    options.max_tests = runs.max_tests.map(|most| most as usize);
    options.max_time = runs.max_time;
    options
}

fn read_model(args: &PlanArgs, language: &Language, console: &Console) -> Result<Option<String>> {
    let Some(path) = &args.model else { return Ok(None) };
    ensure!(args.algorithm.contains(&Algorithm::Gtr), "--model is only for --algorithm gtr");
    let text = to_text(&read_file(path)?);
    let model = Model::from_yaml(&text).with_context(|| path.display().to_string())?;
    if model.language() != language.name() {
        let (path, learnt, given) = (path.display(), model.language(), language.name());
        console.warn(format_args!("{path} is a model of {learnt}, and the input is {given}"));
    }
    Ok(Some(text))
}

/// The options of `reduce` and `abstract`.
pub(crate) fn job_options(
    args: &JobArgs,
    common: Common,
    language: &Language,
    output: &Path,
    console: &Console,
) -> Result<Options> {
    let (mut options, plan) = (run_options(&args.test, common), &args.plan);
    options.algorithms = plan.algorithm.clone();
    options.effort = plan.effort;
    options.rename = !plan.no_rename;
    options.keep = plan.keep.clone();
    options.once = plan.once;
    options.unit = plan.unit;
    options.ddmin.split_factor = usize::try_from(plan.split_factor).unwrap_or(usize::MAX);
    options.ddmin.subsets = !plan.no_subsets;
    options.ddmin.backward = plan.backward;
    options.model = read_model(plan, language, console)?;
    options.strict = args.strict;
    options.allow_empty = args.allow_empty;
    options.also_interesting = args.also_interesting;
    options.files.result = Some(output.to_owned());
    options.files.journal = (!files::is_special(output)).then(|| files::with_suffix(output, ".journal"));
    options.files.resume = args.resume;
    options.files.stats = args.stats.clone();
    options.files.report = args.report.clone();
    options.files.report_original = args.report_original;
    options.files.bundle = args.bundle.as_ref().map(|folder| folder.components().collect());
    let grammar = &args.grammar;
    options.files.protected =
        grammar.grammars.iter().chain(&grammar.replacements).chain(&plan.model).cloned().collect();
    // The input may come from a file by way of standard input.
    options.files.protected.extend(std::fs::canonicalize("/dev/stdin").ok().filter(|path| path.is_file()));
    Ok(options)
}

/// Does `job` in a new session.
pub(crate) fn in_session<T>(
    args: &TestArgs,
    options: Options,
    console: &Console,
    job: impl FnOnce(&mut Session) -> Result<T, ddset::Error>,
) -> Result<T> {
    let mut session = Session::with_test(test_of(args, None, console), options);
    let (meter, listener) = (Mutex::new(Meter::new(console)), console.clone());
    session.on_event(move |event| match event {
        Event::Progress { step, counts, best, .. } => {
            meter.lock().unwrap_or_else(PoisonError::into_inner).update(step, counts, best);
        }
        Event::Note(sentence) => listener.note(sentence),
        Event::Warning(sentence) => listener.warn(sentence),
        Event::Output(bytes) => listener.relay(bytes),
        _ => {}
    });
    cancel_on_signals(session.canceller(), console.clone())?;
    let result = job(&mut session);
    console.clear_status();
    match session.diagnosis() {
        Some(diagnosis) => anyhow::bail!("{diagnosis}"),
        None => Ok(result?),
    }
}

fn cancel_on_signals(canceller: Canceller, console: Console) -> Result<()> {
    // Under `nohup`, with no terminal, a hang-up must stay ignored.
    let hang_up = console.has_status().then_some(SIGHUP);
    let mut signals =
        Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up)).context("cannot listen for signals")?;
    std::thread::spawn(move || {
        signals.forever().next();
        canceller.cancel();
        std::thread::sleep(WIND_UP);
        console.clear_status();
        console.note("Interrupted. What was found so far is in the output.");
        std::process::exit(Status::Interrupted as i32);
    });
    Ok(())
}
