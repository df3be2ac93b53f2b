//! The threads that run tests, one for each job.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::candidate::{Candidate, Key, Verdict};
use crate::error::Stop;
use crate::runner::{Factory, Reason, Switch};

/// A candidate, and which of its runs is meant. Only flaky tests and rechecks get past run 0.
pub(crate) type RunId = (Key, usize);

pub(crate) struct Finished {
    pub(crate) id: RunId,
    pub(crate) verdict: Verdict,
    pub(crate) took: Duration,
    /// Whether other runs went on at the same time.
    pub(crate) competed: bool,
}

struct Running {
    id: RunId,
    switch: Switch,
    started: Instant,
    ended_early: Option<Reason>,
    competed: bool,
}

struct Job {
    orders: Sender<(Candidate, Switch)>,
    thread: JoinHandle<()>,
    running: Option<Running>,
}

pub(crate) struct Pool {
    factory: Factory,
    size: usize,
    jobs: Vec<Job>,
    sender: Sender<(usize, Result<Verdict, Stop>)>,
    messages: Receiver<(usize, Result<Verdict, Stop>)>,
}

impl Pool {
    pub(crate) fn new(factory: Factory, size: usize) -> Self {
        let (sender, messages) = mpsc::channel();
        Self { factory, size, jobs: Vec::new(), sender, messages }
    }

    fn runs(&mut self) -> impl Iterator<Item = &mut Running> {
        self.jobs.iter_mut().filter_map(|job| job.running.as_mut())
    }

    pub(crate) fn is_idle(&mut self) -> bool {
        self.runs().next().is_none()
    }

    /// Starts the run, unless it is going on already or no job is free.
    pub(crate) fn start(&mut self, id: RunId, candidate: &Candidate) {
        if self.runs().any(|run| run.id == id) {
            return;
        }
        if self.jobs.len() < self.size && self.jobs.iter().all(|job| job.running.is_some()) {
            self.add_job();
        }
        let Some(free) = self.jobs.iter().position(|job| job.running.is_none()) else { return };
        let competed = self.runs().map(|run| run.competed = true).count() > 0;
        let switch = Switch::default();
        _ = self.jobs[free].orders.send((candidate.clone(), switch.clone()));
        self.jobs[free].running = Some(Running { id, switch, started: Instant::now(), ended_early: None, competed });
    }

    fn add_job(&mut self) {
        let (orders, inbox) = mpsc::channel::<(Candidate, Switch)>();
        let (number, factory, sender) = (self.jobs.len(), self.factory.clone(), self.sender.clone());
        let thread = std::thread::spawn(move || match factory(number) {
            Ok(mut runner) => {
                inbox.iter().for_each(|(candidate, switch)| _ = sender.send((number, runner.run(&candidate, &switch))))
            }
            Err(stop) => _ = sender.send((number, Err(stop))),
        });
        self.jobs.push(Job { orders, thread, running: None });
    }

    pub(crate) fn cancel_unless(&mut self, is_wanted: impl Fn(&RunId) -> bool) {
        for run in self.runs().filter(|run| run.ended_early.is_none() && !is_wanted(&run.id)) {
            run.ended_early = Some(Reason::Moot);
            run.switch.trip(Reason::Moot);
        }
    }

    /// Waits until a job is free again. Returns its run, unless that was cancelled.
    pub(crate) fn wait(&mut self, timeout: Duration) -> Result<Option<Finished>, Stop> {
        loop {
            let due = self
                .runs()
                .filter(|run| run.ended_early.is_none())
                .map(|run| timeout.saturating_sub(run.started.elapsed()))
                .min();
            if let Ok((number, result)) = self.messages.recv_timeout(due.unwrap_or(Duration::MAX)) {
                let (run, verdict) = (self.jobs[number].running.take(), result?);
                let was_cancelled =
                    |run: &Running| verdict == Verdict::Timeout && run.ended_early == Some(Reason::Moot);
                let finished = |run: Running| Finished {
                    id: run.id,
                    verdict,
                    took: run.started.elapsed(),
                    competed: run.competed,
                };
                return Ok(run.filter(|run| !was_cancelled(run)).map(finished));
            }
            for run in self.runs().filter(|run| run.ended_early.is_none() && run.started.elapsed() >= timeout) {
                run.ended_early = Some(Reason::Timeout);
                run.switch.trip(Reason::Timeout);
            }
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.cancel_unless(|_| false);
        let threads: Vec<JoinHandle<()>> = self.jobs.drain(..).map(|job| job.thread).collect();
        threads.into_iter().for_each(|thread| _ = thread.join());
    }
}
