//! Runs tests in workers that a launcher, such as `srun` or `ssh`, starts elsewhere.

mod connection;
mod panel;
pub(crate) mod protocol;
pub(crate) mod worker;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::sync::Arc;
use std::time::Duration;

use self::connection::{Connection, Trouble};
use self::panel::{Panel, Vote};
use self::protocol::{Bytes, Request, Sent, VERSION};
use crate::candidate::Verdict;
use crate::error::Stop;
use crate::goal::Goal;
use crate::local::Scratch;
use crate::runner::{Factory, Order, Report, Runner, Switch};
use crate::settings::{Cluster, Listener, MAX_TIMEOUT, Notice, OPENING_TRIES, Settings};
use crate::test::{Program, Test};

/// The time that a worker has to end a run when told to. A persistent test may still be starting.
const GRACE: Duration = Duration::from_secs(10);
const PERSISTENT_GRACE: Duration = Duration::from_secs(120);

/// What all workers of an oracle share.
struct Fleet {
    cluster: Cluster,
    setup: Request,
    goal: Goal,
    panel: Arc<Panel>,
    timeout: Duration,
    grace: Duration,
    listener: Listener,
    scratch: Scratch,
}

struct Worker {
    connection: Connection,
    host: String,
    fleet: Arc<Fleet>,
}

pub(crate) fn factory(test: Test, cluster: Cluster, goal: Goal, settings: &Settings) -> Result<Factory, Stop> {
    let is_persistent = matches!(test.program, Program::Persistent(_));
    let program = match test.program {
        Program::Command(words) => Sent::Command(words.into_iter().map(|word| Bytes(word.into_vec())).collect()),
        Program::Script(path) | Program::Persistent(path) => {
            let content = std::fs::read(&path).map_err(Stop::while_trying(format_args!("read {}", path.display())))?;
            Sent::Script { content: Bytes(content), is_persistent }
        }
    };
    let learns_signature = goal.conditions.as_ref().is_some_and(|conditions| !conditions.is_given());
    let fleet = Arc::new(Fleet {
        panel: Arc::new(Panel::new(settings.jobs, cluster.must_fail, learns_signature)),
        cluster,
        setup: Request::Setup { program, memory_limit: test.memory_limit, is_verbose: test.is_verbose },
        goal,
        timeout: settings.timeout.unwrap_or(MAX_TIMEOUT),
        grace: if is_persistent { PERSISTENT_GRACE } else { GRACE },
        listener: settings.listener.clone(),
        scratch: Scratch::new()?,
    });
    Ok(Arc::new(move |life| Ok(Box::new(fleet.enlist(life)?))))
}

impl Fleet {
    /// Starts a worker, and checks it on the original input.
    fn enlist(self: &Arc<Self>, life: &Switch) -> Result<Worker, Stop> {
        let (worker, vote) = self
            .start(life)
            .and_then(|mut worker| worker.vote().map(|vote| (worker, vote)))
            .inspect_err(|_| self.panel.abstain())?;
        let panel = self.panel.clone();
        life.arm(move |_| panel.close());
        let decision = self.panel.decide(vote.clone());
        if decision == vote {
            return Ok(worker);
        }
        let shown = |(verdict, signature): Vote| match signature.filter(|_| vote.0 == decision.0) {
            Some(signature) => signature.to_string(),
            None => format!("`{}`", verdict.as_str()),
        };
        Err(Stop::Broken(format!(
            "on {}, the original input gives {}, and elsewhere {}",
            worker.host,
            shown(vote.clone()),
            shown(decision.clone())
        )))
    }

    /// Where this binary's path leads nowhere, one on the search path may do.
    fn start(self: &Arc<Self>, life: &Switch) -> Result<Worker, Stop> {
        let mut first_complaint = None;
        for binary in std::env::current_exe().ok().map(OsString::from).into_iter().chain(["ddset".into()]) {
            let words = [&self.cluster.launcher[..], &[binary, "worker".into()]].concat();
            let connection = Connection::open(&words, &self.scratch, self.listener.clone())?;
            match connection.greet(life) {
                Ok((version, host)) if version == VERSION => {
                    connection.send(&self.setup);
                    return Ok(Worker { connection, host, fleet: self.clone() });
                }
                Ok((version, host)) => {
                    return Err(Stop::Broken(format!("{host} has ddset {version}, and this is {VERSION}")));
                }
                Err(Trouble::Shutdown) => return Err(Stop::Interrupted),
                Err(_) => _ = first_complaint.get_or_insert_with(|| connection.complaints()),
            }
        }
        Err(Stop::Broken(
            format!("the launcher ended before a worker was up\n{}", first_complaint.unwrap_or_default())
                .trim_end()
                .to_owned(),
        ))
    }
}

impl Worker {
    fn explain(&self, trouble: Trouble) -> Stop {
        match trouble {
            Trouble::Shutdown => Stop::Interrupted,
            Trouble::Broken(why) => Stop::Broken(format!("on {}: {why}", self.host)),
            Trouble::Lost => Stop::Broken(format!("the worker on {} was lost", self.host)),
        }
    }

    fn vote(&mut self) -> Result<Vote, Stop> {
        let (fleet, mut vote) = (self.fleet.clone(), (Verdict::Invalid, None));
        for _ in 0..OPENING_TRIES {
            let order =
                Order { candidate: fleet.cluster.original.clone(), wants_output: true, switch: Switch::default() };
            let report =
                self.connection.run(&order, fleet.timeout, fleet.grace).map_err(|trouble| self.explain(trouble))?;
            let mut goal = fleet.goal.clone();
            if let Report::Ended(ending) = &report {
                goal.learn(ending, &order.candidate);
            }
            vote = (goal.judge(&goal.observe(&report, &order.candidate)), goal.conditions);
            if matches!(vote.0, Verdict::Fail | Verdict::Timeout) || !fleet.panel.expects_failure() {
                break;
            }
        }
        Ok(vote)
    }
}

impl Runner for Worker {
    fn run(&mut self, order: &Order) -> Result<Report, Stop> {
        match self.connection.run(order, Duration::MAX, self.fleet.grace) {
            Ok(report) => Ok(report),
            Err(Trouble::Shutdown) => Ok(Report::Lost),
            Err(trouble) => {
                self.fleet.listener.tell(Notice::WorkerLost(&self.explain(trouble).to_string()));
                Ok(Report::Lost)
            }
        }
    }
}
