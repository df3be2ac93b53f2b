//! The near end of one worker: the launcher's process, and the messages to and from it.

use std::ffi::OsString;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use super::protocol::{Reply, Request, line_of, pack, receive};
use crate::candidate::Candidate;
use crate::child::detach;
use crate::error::Stop;
use crate::local::Scratch;
use crate::runner::{Order, Reason, Report, Switch};
use crate::settings::{Listener, Notice};

/// The time that a launcher has to exit, at the end of its input and again after SIGTERM.
const EXIT_GRACE: Duration = Duration::from_millis(300);
const TERM_GRACE: Duration = Duration::from_secs(5);
const MAX_COMPLAINT_BYTES: usize = 1000;

enum Event {
    Reply(Reply),
    /// The worker's output has ended, or makes no sense.
    End,
    Cut(Reason),
}

pub(super) struct Connection {
    child: Child,
    /// Lines for a thread that writes them, since a frozen node blocks the writer.
    requests: Option<Sender<Vec<u8>>>,
    events: (Sender<Event>, Receiver<Event>),
    /// Closed once nothing holds the launcher's standard error open.
    exit: Receiver<()>,
    complaints: Arc<Mutex<Vec<u8>>>,
    /// Tells the janitor to end the launcher.
    note: PathBuf,
    listener: Listener,
    last: Option<Candidate>,
}

/// Why a worker gave no report.
pub(super) enum Trouble {
    Lost,
    Broken(String),
    Shutdown,
}

impl Connection {
    pub(super) fn open(words: &[OsString], scratch: &Scratch, listener: Listener) -> Result<Self, Stop> {
        let mut command = Command::new(&words[0]);
        detach(&mut command).args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            command.spawn().map_err(Stop::while_trying(format_args!("start the launcher {}", words[0].display())))?;
        let note = scratch.fresh("launcher");
        _ = std::fs::write(&note, format!("{}\n", child.id()));
        let ((requests, lines), events, (exited, exit)) =
            (mpsc::channel::<Vec<u8>>(), mpsc::channel(), mpsc::channel());
        let (complaints, sender) = (Arc::new(Mutex::new(Vec::new())), events.0.clone());
        if let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        {
            std::thread::spawn(move || lines.iter().try_for_each(|line| stdin.write_all(&line)));
            std::thread::spawn(move || {
                let mut stdout = BufReader::new(stdout);
                std::iter::from_fn(|| receive(&mut stdout).ok()?)
                    .for_each(|reply| _ = sender.send(Event::Reply(reply)));
                _ = sender.send(Event::End);
            });
            let complaints = complaints.clone();
            std::thread::spawn(move || (keep_tail(stderr, &complaints), drop::<Sender<()>>(exited)));
        }
        Ok(Self { child, requests: Some(requests), events, exit, complaints, note, listener, last: None })
    }

    pub(super) fn send(&self, request: &Request) {
        self.requests.iter().for_each(|requests| _ = requests.send(line_of(request)));
    }

    fn listen_to(&self, switch: &Switch) {
        let sender = self.events.0.clone();
        switch.arm(move |reason| _ = sender.send(Event::Cut(reason)));
    }

    /// Waits, for as long as the worker is queued, for its version and host. `life` can end this and all later waits.
    pub(super) fn greet(&self, life: &Switch) -> Result<(String, String), Trouble> {
        self.listen_to(life);
        match self.events.1.recv() {
            Ok(Event::Reply(Reply::Hello { version, host })) => Ok((version, host)),
            Ok(Event::Cut(_)) => Err(Trouble::Shutdown),
            _ => Err(Trouble::Lost),
        }
    }

    /// Runs a candidate, for at most `limit`. A worker that does not end a run within `grace` is lost.
    pub(super) fn run(&mut self, order: &Order, limit: Duration, grace: Duration) -> Result<Report, Trouble> {
        // What was meant for the last run is past.
        let backlog: Vec<Event> = self
            .events
            .1
            .try_iter()
            .filter(|event| !matches!(event, Event::Cut(Reason::Moot | Reason::Timeout)))
            .collect();
        backlog.into_iter().for_each(|event| _ = self.events.0.send(event));
        self.send(&Request::Run {
            entries: pack(&order.candidate, self.last.as_ref()),
            wants_output: order.wants_output,
        });
        self.last = Some(order.candidate.clone());
        self.listen_to(&order.switch);
        let (started, mut due, mut is_overdue) = (Instant::now(), limit, false);
        let outcome = loop {
            match self.events.1.recv_timeout(due.saturating_sub(started.elapsed())) {
                Ok(Event::Reply(Reply::Output(bytes))) => self.listener.tell(Notice::Output(&bytes.0)),
                Ok(Event::Reply(Reply::Done(report))) => break Ok(report),
                Ok(Event::Reply(Reply::Broken(why))) => break Err(Trouble::Broken(why)),
                Ok(Event::Cut(Reason::Shutdown)) => break Err(Trouble::Shutdown),
                Ok(Event::Cut(Reason::Moot)) => self.send(&Request::Cut(Reason::Moot)),
                Ok(Event::Cut(Reason::Timeout)) | Err(_) if !is_overdue => {
                    self.send(&Request::Cut(Reason::Timeout));
                    (due, is_overdue) = (started.elapsed() + grace, true);
                }
                _ => break Err(Trouble::Lost),
            }
        };
        order.switch.disarm();
        outcome
    }

    /// The end of what the launcher has written to standard error.
    pub(super) fn complaints(&self) -> String {
        _ = self.exit.recv_timeout(EXIT_GRACE);
        String::from_utf8_lossy(&self.complaints.lock().unwrap_or_else(PoisonError::into_inner)).trim().to_owned()
    }
}

fn keep_tail(mut from: impl Read, tail: &Mutex<Vec<u8>>) -> io::Result<()> {
    let mut buffer = [0; 4096];
    while let length @ 1.. = from.read(&mut buffer)? {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(&buffer[..length]);
        let excess = tail.len().saturating_sub(MAX_COMPLAINT_BYTES);
        tail.drain(..excess);
    }
    Ok(())
}

impl Drop for Connection {
    /// A launcher must get the chance to give up its allocation, so SIGKILL comes last.
    fn drop(&mut self) {
        let group = Pid::from_child(&self.child);
        self.requests = None;
        _ = self.exit.recv_timeout(if self.last.is_some() { EXIT_GRACE } else { Duration::ZERO });
        _ = kill_process_group(group, Signal::TERM);
        _ = self.exit.recv_timeout(TERM_GRACE);
        _ = kill_process_group(group, Signal::KILL);
        _ = std::fs::remove_file(&self.note);
        _ = self.child.wait();
    }
}
