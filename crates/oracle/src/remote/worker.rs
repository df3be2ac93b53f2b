//! The far end: runs the candidates that come on standard input.

use std::ffi::OsString;
use std::io::{self, BufRead};
use std::os::unix::ffi::OsStringExt;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::protocol::{Bytes, Reply, Request, Sent, VERSION, receive, send, unpack};
use crate::candidate::Candidate;
use crate::entry::Entry;
use crate::error::Stop;
use crate::local::{self, Scratch};
use crate::runner::{Order, Reason, Report, Runner, Status, Switch};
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
    reply(&Reply::Hello { version: VERSION.to_owned(), host });
    let mut input = io::stdin().lock();
    let served = match next_request(&mut input)? {
        Some(Request::Setup { program, memory_limit, is_verbose }) => {
            start(program, memory_limit, is_verbose).and_then(|runner| take_orders(&mut input, runner))
        }
        Some(_) => Err(Stop::Broken("the first request must say what the test is".to_owned())),
        None => Ok(()),
    };
    served.inspect_err(|stop| reply(&Reply::Broken(stop.to_string())))
}

fn next_request(input: &mut impl BufRead) -> Result<Option<Request>, Stop> {
    receive(input).map_err(Stop::while_trying("read a request"))
}

fn start(program: Sent, memory_limit: Option<u64>, is_verbose: bool) -> Result<Box<dyn Runner>, Stop> {
    let scratch = Arc::new(Scratch::new()?);
    let program = match program {
        Sent::Command(words) if words.is_empty() => return Err(Stop::Broken("the command is empty".to_owned())),
        Sent::Command(words) => Program::Command(words.into_iter().map(|word| OsString::from_vec(word.0)).collect()),
        Sent::Script { content, is_persistent } => {
            let script = Entry::program("test", content.0);
            Program::script(&Candidate::new(vec![script]).write_into(scratch.root())?, is_persistent)?
        }
    };
    let listener = Listener(Arc::new(|notice| {
        if let Notice::Output(bytes) = notice {
            reply(&Reply::Output(Bytes(bytes.to_vec())));
        }
    }));
    local::runner(Test { program, memory_limit, is_verbose }, scratch, listener, Arc::default())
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

fn take_orders(input: &mut impl BufRead, mut runner: Box<dyn Runner>) -> Result<(), Stop> {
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
                _ = orders.send(Order { candidate, wants_output, switch: switch.clone() });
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
