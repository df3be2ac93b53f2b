//! The threads that run tests, one for each job.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::candidate::{Candidate, Key};
use crate::error::Stop;
use crate::runner::{Factory, Order, Reason, Report, Status, Switch};

/// A candidate, and which of its runs is meant. Only flaky tests and rechecks get past run 0.
pub(crate) type RunId = (Key, usize);

pub(crate) struct Finished {
    pub(crate) id: RunId,
    pub(crate) candidate: Candidate,
    pub(crate) report: Report,
    pub(crate) took: Duration,
    /// Whether other runs went on at the same time.
    pub(crate) competed: bool,
}

struct Running {
    id: RunId,
    candidate: Candidate,
    switch: Switch,
    started: Instant,
    competed: bool,
}

struct Job {
    orders: Sender<Order>,
    thread: JoinHandle<()>,
    running: Option<Running>,
}

enum Message {
    Done(usize, Result<Report, Stop>),
    Interrupt,
}

/// Ends an oracle's work from another thread.
#[derive(Clone)]
pub struct Interrupter {
    is_set: Arc<AtomicBool>,
    sender: Sender<Message>,
}

impl Interrupter {
    /// Makes the oracle answer with [`Stop::Interrupted`] from now on.
    pub fn interrupt(&self) {
        self.is_set.store(true, Ordering::Relaxed);
        _ = self.sender.send(Message::Interrupt);
    }
}

pub(crate) struct Pool {
    factory: Factory,
    size: usize,
    jobs: Vec<Job>,
    pub(crate) interrupter: Interrupter,
    messages: Receiver<Message>,
    deadline: Option<Instant>,
}

impl Pool {
    pub(crate) fn new(factory: Factory, size: usize, max_time: Option<Duration>) -> Self {
        let (sender, messages) = mpsc::channel();
        let deadline = max_time.and_then(|time| Instant::now().checked_add(time));
        Self {
            factory,
            size,
            jobs: Vec::new(),
            interrupter: Interrupter { is_set: Arc::default(), sender },
            messages,
            deadline,
        }
    }

    /// Fails once the work must end.
    pub(crate) fn check(&self) -> Result<(), Stop> {
        match self.deadline {
            _ if self.interrupter.is_set.load(Ordering::Relaxed) => Err(Stop::Interrupted),
            Some(deadline) if Instant::now() >= deadline => Err(Stop::OutOfTime),
            _ => Ok(()),
        }
    }

    fn runs(&mut self) -> impl Iterator<Item = &mut Running> {
        self.jobs.iter_mut().filter_map(|job| job.running.as_mut())
    }

    pub(crate) fn is_idle(&mut self) -> bool {
        self.runs().next().is_none()
    }

    /// Starts the run, unless it is going on already or no job is free.
    pub(crate) fn start(&mut self, id: RunId, candidate: &Candidate, wants_output: bool) -> Result<(), Stop> {
        if self.runs().any(|run| run.id == id) {
            return Ok(());
        }
        if self.jobs.len() < self.size && self.jobs.iter().all(|job| job.running.is_some()) {
            self.add_job()?;
        }
        let Some(free) = self.jobs.iter().position(|job| job.running.is_none()) else { return Ok(()) };
        let competed = self.runs().fold(false, |_, run| {
            run.competed = true;
            true
        });
        let (switch, candidate) = (Switch::default(), candidate.clone());
        _ = self.jobs[free].orders.send(Order { candidate: candidate.clone(), wants_output, switch: switch.clone() });
        self.jobs[free].running = Some(Running { id, candidate, switch, started: Instant::now(), competed });
        Ok(())
    }

    fn add_job(&mut self) -> Result<(), Stop> {
        let (orders, inbox) = mpsc::channel::<Order>();
        let (number, factory, sender) = (self.jobs.len(), self.factory.clone(), self.interrupter.sender.clone());
        let work = move || match factory() {
            Ok(mut runner) => inbox.iter().for_each(|order| _ = sender.send(Message::Done(number, runner.run(&order)))),
            Err(stop) => _ = sender.send(Message::Done(number, Err(stop))),
        };
        let thread = std::thread::Builder::new().spawn(work).map_err(Stop::while_trying("start a job"))?;
        self.jobs.push(Job { orders, thread, running: None });
        Ok(())
    }

    pub(crate) fn cancel_unless(&mut self, is_wanted: impl Fn(&RunId) -> bool) {
        self.runs().filter(|run| !is_wanted(&run.id)).for_each(|run| run.switch.trip(Reason::Moot));
    }

    /// Waits until a job is free again. Returns its run, unless that was cancelled.
    pub(crate) fn wait(&mut self, timeout: Duration) -> Result<Option<Finished>, Stop> {
        let time_left =
            |run: &Running| timeout.saturating_add(run.switch.allowance()).saturating_sub(run.started.elapsed());
        loop {
            self.check()?;
            let to_deadline = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let open = self.runs().filter(|run| run.switch.reason() < Some(Reason::Timeout));
            let due = open.map(|run| time_left(run)).chain(to_deadline).min();
            if let Ok(Message::Done(number, result)) = self.messages.recv_timeout(due.unwrap_or(Duration::MAX)) {
                let (run, report) = (self.jobs[number].running.take(), result?);
                let Some(Running { id, candidate, switch, started, competed }) = run else { return Ok(None) };
                let was_cancelled = report.status() == Some(Status::Cut) && switch.was_moot();
                return Ok((!was_cancelled).then(|| Finished {
                    id,
                    candidate,
                    report,
                    took: started.elapsed(),
                    competed,
                }));
            }
            self.runs().filter(|run| time_left(run).is_zero()).for_each(|run| run.switch.trip(Reason::Timeout));
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.runs().for_each(|run| run.switch.trip(Reason::Shutdown));
        let threads: Vec<JoinHandle<()>> = self.jobs.drain(..).map(|job| job.thread).collect();
        threads.into_iter().for_each(|thread| _ = thread.join());
    }
}
