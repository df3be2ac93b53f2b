//! Runs tests in workers that a launcher, such as `srun` or `ssh`, starts elsewhere.

mod connection;
mod handshakes;
mod panel;
pub(crate) mod protocol;
pub(crate) mod worker;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::sync::Arc;
use std::time::Duration;

use ddset_io::text::quoted;
use indexmap::IndexSet;

use self::connection::{Connection, Trouble};
use self::handshakes::Handshakes;
use self::panel::{Panel, Vote};
use self::protocol::{Bytes, Request, Sent, VERSION, pack};
use crate::candidate::{Candidate, Verdict};
use crate::entry::Entry;
use crate::error::Stop;
use crate::goal::Goal;
use crate::local::Scratch;
use crate::neighbours::with_neighbours;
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
    handshakes: Handshakes,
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
    let words = test.program.own_words().iter().map(|word| Bytes(word.clone().into_vec())).collect();
    let program = if let Program::Command(_) = test.program {
        Sent::Command(words)
    } else {
        let index = test.program.script_index();
        let files = index.map(|index| with_neighbours(test.program.own_words()[index].as_ref())).transpose()?;
        Sent::Script { words, index, files: pack(&Candidate::new(files.unwrap_or_default()), None), is_persistent }
    };
    let has_loans = cluster.original.entries().iter().any(Entry::is_loan);
    let whole = if has_loans { cluster.original.with_loans_read()? } else { None };
    let lent = whole.map(|whole| pack(&whole, None)).unwrap_or_default();
    let learns_signature = goal.conditions.as_ref().is_some_and(|conditions| !conditions.is_given());
    let fleet = Arc::new(Fleet {
        panel: Arc::new(Panel::new(settings.jobs, cluster.must_fail, learns_signature)),
        handshakes: Handshakes::default(),
        cluster,
        setup: Request::Setup {
            program,
            lent,
            memory_limit: test.memory_limit,
            is_verbose: test.is_verbose,
            conditions: Box::new(test.conditions),
            checks: Box::new(test.checks),
            has_sandbox: !test.sandbox.is_off,
            writable: test.sandbox.writable.into_iter().map(|path| Bytes(path.into_os_string().into_vec())).collect(),
        },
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

    fn start(self: &Arc<Self>, life: &Switch) -> Result<Worker, Stop> {
        let (connection, version, host) = self.handshakes.persist(life, || self.connect(life))?;
        if version != VERSION {
            return Err(Stop::Broken(format!("{host} has ddset {version}, and this is {VERSION}")));
        }
        connection.send(&self.setup);
        Ok(Worker { connection, host, fleet: self.clone() })
    }

    /// A connection, with the worker's version and host.
    ///
    /// Some launchers, such as `ssh`, hand their words to a shell. Where this binary's path leads nowhere, one on the
    /// search path may do.
    fn connect(&self, life: &Switch) -> Result<(Connection, String, String), Stop> {
        let mut first_complaint = None;
        let own = std::env::current_exe().into_iter().flat_map(|path| [quoted(&path).into(), path.into_os_string()]);
        for binary in own.chain(["ddset".into()]).collect::<IndexSet<OsString>>() {
            let words = [&self.cluster.launcher[..], &[binary, "worker".into()]].concat();
            let connection = Connection::open(&words, &self.scratch, self.listener.clone())?;
            match connection.greet(life) {
                Ok((version, host)) => return Ok((connection, version, host)),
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
