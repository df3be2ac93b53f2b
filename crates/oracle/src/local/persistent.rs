//! Keeps one process of the test for many candidates: a path goes in, and a line comes back.

use std::fs;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use bstr::ByteSlice;

use super::ending::{Ender, end_tree};
use super::mirror::Mirror;
use super::process::{Process, Spawner};
use super::scratch::Folder;
use super::single::Single;
use super::site::Layout;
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
    mirror: Mirror,
    /// Holds the file that a view shows at the original's path. It is written anew for each candidate.
    stand_in: Folder,
    /// How long the first answer of any job took, the start included.
    start_time: Arc<OnceLock<Duration>>,
}

struct Server {
    process: Process,
    replies: BufReader<PipeReader>,
    /// The file or the folder that its view shows at the original's path, by its number in the file system.
    stand_in: Option<u64>,
    _folders: [Folder; 2],
}

fn identity(layout: &Layout) -> Option<u64> {
    layout.scene.stand_in.as_ref().and_then(|(copy, _)| Some(copy.metadata().ok()?.ino()))
}

impl Persistent {
    pub(super) fn new(spawner: Spawner, start_time: Arc<OnceLock<Duration>>) -> Result<Self, Stop> {
        let site = &spawner.site;
        let workspace = Workspace::new(site.scratch.clone(), site.project());
        let (mirror, stand_in) = (Mirror::new(site)?, site.scratch.folder("stand-in")?);
        Ok(Self { spawner, server: None, workspace, mirror, stand_in, start_time })
    }

    /// Writes the candidate to where the running process can see it.
    fn lay_out(&mut self, order: &Order) -> Result<Layout, Stop> {
        let folder = order.switch.off_the_clock(|| self.workspace.fill(&order.candidate))?;
        let site = &self.spawner.site;
        // The process has one view for all its runs, so the folders of later candidates must be real in that.
        let mut layout = site.layout(&order.candidate, &folder, vec![site.scratch.root().to_owned()], true);
        if let Some((copy, _)) = layout.scene.stand_in.as_mut().filter(|_| !order.candidate.is_folder()) {
            *copy = self.stand_in.0.join("input");
            fs::write(&copy, order.candidate.bytes()).map_err(Stop::while_trying("write the candidate"))?;
        }
        let stand_in = identity(&layout);
        self.server.take_if(|server| server.stand_in != stand_in).map(Server::stop);
        Ok(layout)
    }

    fn start(&mut self, order: &Order, layout: &Layout) -> Result<Server, Stop> {
        order.switch.allow(self.start_time.get().map_or(FIRST_START, |time| *time * 3));
        self.mirror.refresh()?;
        let site = &self.spawner.site;
        let (home, temp) = (site.scratch.folder("home")?, site.scratch.folder("tmp")?);
        let (replies, writer) = io::pipe().map_err(Stop::while_trying("make a pipe"))?;
        let words = self.mirror.redirected(site.test.program.words(Path::new("")));
        let mut scene = layout.scene.clone();
        if scene.working_folder.starts_with(site.scratch.root()) {
            scene.working_folder.clone_from(&home.0);
        }
        let streams = (Stdio::piped(), Some(writer.into()));
        let process = self.spawner.start(words, (&scene, &temp.0), streams, Some(Box::new(|_| false)))?;
        Ok(Server { process, replies: BufReader::new(replies), stand_in: identity(layout), _folders: [home, temp] })
    }

    /// The verdict, or how the process ended without one.
    fn ask(&mut self, order: &Order, layout: &Layout) -> Result<Result<Verdict, Ending>, Stop> {
        let started = Instant::now();
        let mut server = self.server.take().map_or_else(|| self.start(order, layout), Ok)?;
        let id = server.process.id();
        let ender = Ender::default();
        let trigger = ender.clone();
        // Starting again costs more than waiting for an answer that is no longer needed.
        order.switch.arm(move |reason| {
            if reason > Reason::Moot {
                trigger.begin(id);
            }
        });
        let (request, mut reply) = ([layout.input.as_os_str().as_bytes(), b"\n"].concat(), Vec::new());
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
        let layout = self.lay_out(order)?;
        if layout.input.as_os_str().as_bytes().contains(&b'\n') {
            return Err(Stop::Broken("a persistent test cannot be given a path with a line break".to_owned()));
        }
        loop {
            let is_fresh = self.server.is_none();
            match self.ask(order, &layout)? {
                Ok(verdict) => return Ok(Report::Answered(verdict)),
                Err(ending) if ending.status == Status::Cut => return Ok(Report::Ended(ending)),
                // Earlier candidates may have worn the process out.
                Err(_) if !is_fresh => {}
                Err(_) if self.start_time.get().is_some() => return Ok(Report::NoAnswer),
                Err(Ending { status, output, .. }) => {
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
