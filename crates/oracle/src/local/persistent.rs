//! Keeps one process of the test for many candidates: a path goes in, and a line comes back.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use bstr::ByteSlice;

use super::ending::{Ender, end_tree};
use super::process::{Process, Spawner};
use super::scratch::Folder;
use super::single::Single;
use super::workspace::Workspace;
use crate::candidate::Verdict;
use crate::error::Stop;
use crate::runner::{Ending, Order, Reason, Report, Runner, Status};

/// The extra time for the very first answer, while it is not known how long a start takes.
const FIRST_START: Duration = Duration::from_secs(30);
/// The time to exit at the end of its input.
const GRACE: Duration = Duration::from_millis(300);
const MAX_REPLY_BYTES: u64 = 200;

pub(super) struct Persistent {
    spawner: Spawner,
    server: Option<Server>,
    workspace: Workspace,
    /// How long the first answer of any job took, the start included.
    start_time: Arc<OnceLock<Duration>>,
}

struct Server {
    process: Process,
    replies: BufReader<PipeReader>,
    _folders: [Folder; 2],
}

impl Persistent {
    pub(super) fn new(spawner: Spawner, start_time: Arc<OnceLock<Duration>>) -> Self {
        Self { workspace: Workspace::new(spawner.scratch.clone()), spawner, server: None, start_time }
    }

    fn start(&self, order: &Order) -> Result<Server, Stop> {
        order.switch.allow(self.start_time.get().map_or(FIRST_START, |time| *time * 3));
        let (home, temp) = (self.spawner.scratch.folder("home")?, self.spawner.scratch.folder("tmp")?);
        let (replies, writer) = io::pipe().map_err(Stop::while_trying("make a pipe"))?;
        let words = self.spawner.test.program.words(Path::new(""));
        let process = self.spawner.start(
            words,
            (&home.0, &temp.0),
            (Stdio::piped(), Some(writer.into())),
            Some(Box::new(|_| false)),
        )?;
        Ok(Server { process, replies: BufReader::new(replies), _folders: [home, temp] })
    }

    /// The verdict, or how the process ended without one.
    fn ask(&mut self, order: &Order, input: &Path) -> Result<Result<Verdict, Ending>, Stop> {
        let started = Instant::now();
        let mut server = self.server.take().map_or_else(|| self.start(order), Ok)?;
        let id = server.process.id();
        let ender = Ender::default();
        let trigger = ender.clone();
        // Starting again costs more than waiting for an answer that is no longer needed.
        order.switch.arm(move |reason| {
            if reason > Reason::Moot {
                trigger.begin(id);
            }
        });
        let (request, mut reply) = ([input.as_os_str().as_bytes(), b"\n"].concat(), Vec::new());
        server.process.child.stdin.iter_mut().for_each(|stdin| _ = stdin.write_all(&request));
        _ = server.replies.by_ref().take(MAX_REPLY_BYTES).read_until(b'\n', &mut reply);
        let was_cut = order.switch.disarm() > Some(Reason::Moot);
        ender.finish();
        let answers = [Verdict::Fail, Verdict::Pass, Verdict::Invalid];
        let verdict = answers.into_iter().find(|verdict| verdict.as_str().as_bytes() == reply.trim_ascii());
        let is_alone = server.replies.buffer().is_empty();
        if let Some(verdict) = verdict.filter(|_| !was_cut && is_alone) {
            self.start_time.get_or_init(|| started.elapsed());
            self.server = Some(server);
            return Ok(Ok(verdict));
        }
        reply.extend(server.replies.buffer().iter().take(MAX_REPLY_BYTES as usize));
        let ending = server.stop();
        match (was_cut, reply.is_empty()) {
            (true, _) => Ok(Err(Ending { status: Status::Cut, ..ending })),
            (_, true) => Ok(Err(ending)),
            _ => Err(Stop::Broken(format!(
                "the persistent test answered {:?}; it must print one line for each path, `fail`, `pass` or `invalid`, \
                 and all else to standard error",
                reply.trim_ascii_end().as_bstr()
            ))),
        }
    }
}

impl Runner for Persistent {
    fn run(&mut self, order: &Order) -> Result<Report, Stop> {
        if order.candidate.command().is_some() {
            return Single::new(self.spawner.sibling()?)?.run(order);
        }
        let input = order.candidate.path_in(&order.switch.off_the_clock(|| self.workspace.fill(&order.candidate))?);
        if input.as_os_str().as_bytes().contains(&b'\n') {
            return Err(Stop::Broken("a persistent test cannot be given a path with a line break".to_owned()));
        }
        loop {
            let is_fresh = self.server.is_none();
            match self.ask(order, &input)? {
                Ok(verdict) => return Ok(Report::Answered(verdict)),
                Err(ending) if ending.status == Status::Cut => return Ok(Report::Ended(ending)),
                // Earlier candidates may have worn the process out.
                Err(_) if !is_fresh => {}
                Err(_) if self.start_time.get().is_some() => return Ok(Report::NoAnswer),
                Err(Ending { status, output }) => {
                    return Err(Stop::Broken(format!(
                        "the persistent test ended with {status} before its first answer; it must read paths from \
                         standard input, and print `fail`, `pass` or `invalid` for each\n{}",
                        output[output.len().saturating_sub(2000)..].as_bstr()
                    )));
                }
            }
        }
    }
}

impl Server {
    fn stop(mut self) -> Ending {
        let (id, (exited, exit)) = (self.process.id(), mpsc::channel::<()>());
        drop(self.process.child.stdin.take());
        std::thread::scope(|scope| {
            scope.spawn(move || {
                Process::wait(id);
                _ = exited.send(());
            });
            if exit.recv_timeout(GRACE).is_err() {
                end_tree(id);
            }
        });
        self.process.finish()
    }
}

impl Drop for Persistent {
    fn drop(&mut self) {
        self.server.take().map(Server::stop);
    }
}
