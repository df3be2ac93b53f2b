//! The threads that run tests, one for each job.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::candidate::{Candidate, Key};
use crate::error::Stop;
use crate::runner::{Factory, Order, Reason, Report, Status, Switch};
use crate::settings::{Listener, Notice, Settings};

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
    phase: Phase,
    /// Ends its wait for a worker.
    life: Switch,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Ready,
    Gone,
}

enum Message {
    Ready(usize),
    Done(usize, Result<Report, Stop>),
    Gone(usize, Stop),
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
    /// Jobs take long to start and may fail to, so all start at once and the rest go on without one.
    is_remote: bool,
    is_serial: bool,
    listener: Listener,
    jobs: Vec<Job>,
    pub(crate) interrupter: Interrupter,
    messages: Receiver<Message>,
    deadline: Option<Instant>,
}

/// How often in a row a job may lose its worker before it gives up.
const MAX_LOSSES: usize = 3;

/// The life of a job's thread.
fn work(
    number: usize,
    factory: &Factory,
    life: &Switch,
    orders: &Receiver<Order>,
    sender: &Sender<Message>,
) -> Result<(), Stop> {
    let mut losses = 0;
    while losses < MAX_LOSSES && life.reason().is_none() {
        let mut runner = factory(life)?;
        _ = sender.send(Message::Ready(number));
        loop {
            let Ok(order) = orders.recv() else { return Ok(()) };
            let result = runner.run(&order);
            let is_lost = matches!(result, Ok(Report::Lost));
            _ = sender.send(Message::Done(number, result));
            runner.tidy();
            losses = if is_lost { losses + 1 } else { 0 };
            if is_lost {
                break;
            }
        }
    }
    Err(Stop::Broken(format!("a job has lost its worker {MAX_LOSSES} times in a row")))
}

impl Pool {
    pub(crate) fn new(factory: Factory, settings: &Settings) -> Self {
        let (sender, messages) = mpsc::channel();
        let deadline = settings.max_time.and_then(|time| Instant::now().checked_add(time));
        Self {
            factory,
            size: settings.jobs,
            is_remote: settings.cluster.is_some(),
            is_serial: false,
            listener: settings.listener.clone(),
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

    /// How many runs can go on at once now.
    pub(crate) fn capacity(&self) -> usize {
        if self.is_serial {
            1
        } else if self.is_remote {
            self.jobs.iter().filter(|job| job.phase == Phase::Ready).count().max(1)
        } else {
            self.size
        }
    }

    /// Lets one run go on at a time.
    pub(crate) fn serialize(&mut self) {
        self.is_serial = true;
    }

    /// The time is no longer limited.
    pub(crate) fn lift_deadline(&mut self) -> Option<Instant> {
        self.deadline.take()
    }

    pub(crate) fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.deadline = deadline;
    }

    pub(crate) fn is_idle(&mut self) -> bool {
        self.runs().next().is_none()
    }

    /// Starts the run, unless it is going on already or no job is free.
    pub(crate) fn start(&mut self, id: RunId, candidate: &Candidate, wants_output: bool) -> Result<(), Stop> {
        let is_serial = self.is_serial;
        if self.runs().any(|run| run.id == id || is_serial) {
            return Ok(());
        }
        let is_free = |job: &Job| job.running.is_none() && job.phase == Phase::Ready;
        while self.jobs.len() < self.size && !self.jobs.iter().any(is_free) {
            self.add_job()?;
        }
        let Some(free) = self.jobs.iter().position(is_free) else { return Ok(()) };
        let competed = !self.is_idle();
        for run in self.runs() {
            run.competed = true;
        }
        let (switch, candidate) = (Switch::default(), candidate.clone());
        _ = self.jobs[free].orders.send(Order { candidate: candidate.clone(), wants_output, switch: switch.clone() });
        self.jobs[free].running = Some(Running { id, candidate, switch, started: Instant::now(), competed });
        Ok(())
    }

    fn add_job(&mut self) -> Result<(), Stop> {
        let (orders, inbox) = mpsc::channel::<Order>();
        let (number, factory, sender) = (self.jobs.len(), self.factory.clone(), self.interrupter.sender.clone());
        let (life, phase) = (Switch::default(), if self.is_remote { Phase::Starting } else { Phase::Ready });
        let own_life = life.clone();
        let job = move || {
            work(number, &factory, &own_life, &inbox, &sender)
                .unwrap_or_else(|stop| _ = sender.send(Message::Gone(number, stop)))
        };
        let thread = std::thread::Builder::new().spawn(job).map_err(Stop::while_trying("start a job"))?;
        self.jobs.push(Job { orders, thread, running: None, phase, life });
        Ok(())
    }

    pub(crate) fn cancel_unless(&mut self, is_wanted: impl Fn(&RunId) -> bool) {
        self.runs().filter(|run| !is_wanted(&run.id)).for_each(|run| run.switch.trip(Reason::Moot));
    }

    /// Waits until a job is free again. Returns its run, unless that was cancelled or lost.
    pub(crate) fn wait(&mut self, timeout: Duration) -> Result<Option<Finished>, Stop> {
        let time_left =
            |run: &Running| timeout.saturating_add(run.switch.allowance()).saturating_sub(run.started.elapsed());
        loop {
            self.check()?;
            let to_deadline = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let open = self.runs().filter(|run| run.switch.reason() < Some(Reason::Timeout));
            let due = open.map(|run| time_left(run)).chain(to_deadline).min();
            match self.messages.recv_timeout(due.unwrap_or(Duration::MAX)) {
                Ok(Message::Done(number, result)) => return Ok(self.finish(number, result?)),
                Ok(Message::Ready(number)) => self.jobs[number].phase = Phase::Ready,
                Ok(Message::Gone(number, stop)) => self.go_on_without(number, stop)?,
                Ok(Message::Interrupt) | Err(_) => {}
            }
            self.runs().filter(|run| time_left(run).is_zero()).for_each(|run| run.switch.trip(Reason::Timeout));
            if self.is_remote
                && self.jobs.iter().any(|job| job.phase == Phase::Ready && job.running.is_none())
                && self.check().is_ok()
            {
                return Ok(None);
            }
        }
    }

    fn finish(&mut self, number: usize, report: Report) -> Option<Finished> {
        let Running { id, candidate, switch, started, competed } = self.jobs[number].running.take()?;
        if matches!(report, Report::Lost) {
            self.jobs[number].phase = Phase::Starting;
            return None;
        }
        let was_cancelled = report.status() == Some(Status::Cut) && switch.was_moot();
        let took = started.elapsed().saturating_sub(switch.preparation());
        (!was_cancelled).then_some(Finished { id, candidate, report, took, competed })
    }

    fn go_on_without(&mut self, number: usize, why: Stop) -> Result<(), Stop> {
        self.jobs[number].phase = Phase::Gone;
        if !self.is_remote {
            return Err(why);
        }
        if self.jobs.iter().all(|job| job.phase == Phase::Gone) {
            return Err(Stop::Broken(format!("no worker is left: {why}")));
        }
        self.listener.tell(Notice::WorkerLeftOut(&why.to_string()));
        Ok(())
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.runs().for_each(|run| run.switch.trip(Reason::Shutdown));
        self.jobs.iter().for_each(|job| job.life.trip(Reason::Shutdown));
        let threads: Vec<JoinHandle<()>> = self.jobs.drain(..).map(|job| job.thread).collect();
        threads.into_iter().for_each(|thread| _ = thread.join());
    }
}
