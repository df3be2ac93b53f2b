//! The far end: runs the candidates that come on standard input.

use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use ddset_io::files;
use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};

use super::protocol::{Bytes, Reply, Request, Sent, SentEntry, VERSION, receive, send, unpack};
use crate::candidate::Candidate;
use crate::entry::Entry;
use crate::error::Stop;
use crate::local::{self, Scratch, Site};
use crate::runner::{Order, Reason, Report, Runner, Status, Switch};
use crate::sandbox::Sandbox;
use crate::settings::{Listener, Notice};
use crate::test::{Program, Test};

/// When a node goes down, a test may be killed a moment before its worker is.
const LAST_WORDS: Duration = Duration::from_millis(300);

fn reply(message: &Reply) {
    _ = send(&mut io::stdout().lock(), message);
}

/// Serves one ddset, until standard input ends.
pub fn serve() -> Result<(), Stop> {
    let host = std::env::var("SLURMD_NODENAME")
        .unwrap_or_else(|_| rustix::system::uname().nodename().to_string_lossy().into_owned());
    quiet_terminal();
    reply(&Reply::Hello { version: VERSION.to_owned(), host });
    let mut input = io::stdin().lock();
    let served = match next_request(&mut input)? {
        Some(Request::Setup { program, lent, memory_limit, is_verbose, conditions, checks, has_sandbox, writable }) => {
            Scratch::new().and_then(|scratch| {
                // This machine need not have each of the paths.
                let writable =
                    writable.into_iter().filter_map(|path| fs::canonicalize(OsString::from_vec(path.0)).ok());
                let sandbox = Sandbox { is_off: !has_sandbox, writable: writable.collect(), ..Sandbox::default() };
                let program = install(program, &scratch)?;
                let test =
                    Test { program, checks: *checks, memory_limit, is_verbose, conditions: *conditions, sandbox };
                let lender = store(lent, &scratch)?;
                take_orders(&mut input, start(test, scratch)?, lender.as_deref())
            })
        }
        Some(_) => Err(Stop::Broken("the first request must say what the test is".to_owned())),
        None => Ok(()),
    };
    served.inspect_err(|stop| reply(&Reply::Broken(stop.to_string())))
}

fn next_request(input: &mut impl BufRead) -> Result<Option<Request>, Stop> {
    receive(input).map_err(Stop::while_trying("read a request"))
}

/// A terminal, as `ssh -tt` gives, would echo the requests and cut their lines short.
fn quiet_terminal() {
    if let Ok(mut modes) = tcgetattr(io::stdin()) {
        modes.local_modes.remove(LocalModes::ECHO | LocalModes::ICANON);
        _ = tcsetattr(io::stdin(), OptionalActions::Now, &modes);
    }
}

/// Writes the entries, if there are any, into a new folder.
fn store(sent: Vec<SentEntry>, scratch: &Scratch) -> Result<Option<PathBuf>, Stop> {
    if sent.is_empty() {
        return Ok(None);
    }
    let folder = scratch.fresh("sent");
    files::make_folder(&folder)?;
    unpack(sent, None).map_err(Stop::Broken)?.write_into(&folder)?;
    Ok(Some(folder))
}

/// A script that this machine has too is run where it is, among all its neighbours.
fn install(program: Sent, scratch: &Scratch) -> Result<Program, Stop> {
    let (Sent::Command(words) | Sent::Script { words, .. }) = &program;
    let mut words: Vec<OsString> = words.iter().map(|word| OsString::from_vec(word.0.clone())).collect();
    if words.is_empty() {
        return Err(Stop::Broken("the command is empty".to_owned()));
    }
    let Sent::Script { index, files, is_persistent, .. } = program else { return Ok(Program::Command(words)) };
    if let Some((script, folder)) = index.and_then(|index| words.get_mut(index)).zip(store(files, scratch)?) {
        let copy = folder.join(Path::new(script).file_name().unwrap_or_default());
        if fs::read(&script).ok() != fs::read(&copy).ok() {
            *script = copy.into();
        }
    }
    Ok(if is_persistent { Program::Persistent(words) } else { Program::Script(words) })
}

/// Points the loans at their copies in `lender`.
fn relocated(candidate: Candidate, lender: Option<&Path>) -> Candidate {
    let Some(lender) = lender else { return candidate };
    let has_copy = |entry: &Entry| entry.is_loan() && lender.join(&entry.path).symlink_metadata().is_ok();
    let moved =
        |entry: &Entry| if has_copy(entry) { Entry::loan(&entry.path, lender, &entry.path) } else { entry.clone() };
    Candidate::new(candidate.entries().iter().map(moved).collect())
}

fn start(test: Test, scratch: Scratch) -> Result<Box<dyn Runner>, Stop> {
    let listener = Listener(Arc::new(|notice| {
        if let Notice::Output(bytes) = notice {
            reply(&Reply::Output(Bytes(bytes.to_vec())));
        }
    }));
    local::runner(Arc::new(Site::new(test, Arc::new(scratch))?), listener, Arc::default())
}

fn run(runner: &mut dyn Runner, order: &Order) -> Result<Report, Stop> {
    let report = runner.run(order)?;
    if matches!(report, Report::NoAnswer)
        || matches!(report.status(), Some(Status::Signal(9 | 15) | Status::Exit(137 | 143)))
    {
        std::thread::sleep(LAST_WORDS);
        return runner.run(order);
    }
    Ok(report)
}

fn take_orders(input: &mut impl BufRead, mut runner: Box<dyn Runner>, lender: Option<&Path>) -> Result<(), Stop> {
    let (orders, inbox) = mpsc::channel::<Order>();
    let answer = move |order: Order| {
        reply(&run(&mut *runner, &order).map_or_else(|stop| Reply::Broken(stop.to_string()), Reply::Done));
        runner.tidy();
    };
    let running = std::thread::spawn(move || inbox.into_iter().for_each(answer));
    let (mut switch, mut last) = (Switch::default(), None);
    let mut serve = || loop {
        match next_request(input)? {
            Some(Request::Run { entries, wants_output }) => {
                let candidate = unpack(entries, last.as_ref()).map_err(Stop::Broken)?;
                (switch, last) = (Switch::default(), Some(candidate.clone()));
                _ = orders.send(Order {
                    candidate: relocated(candidate, lender),
                    wants_output,
                    switch: switch.clone(),
                });
            }
            // Only this end knows that a persistent test had to start first.
            Some(Request::Cut(Reason::Timeout)) => {
                let switch = switch.clone();
                std::thread::spawn(move || {
                    std::thread::sleep(switch.allowance());
                    switch.trip(Reason::Timeout);
                });
            }
            Some(Request::Cut(reason)) => switch.trip(reason),
            Some(Request::Setup { .. }) | None => return Ok(()),
        }
    };
    let served = serve();
    switch.trip(Reason::Shutdown);
    drop(orders);
    _ = running.join();
    served
}
