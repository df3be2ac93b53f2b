//! A real Slurm cluster on this machine, for as long as one command runs.
//!
//! It has no authentication, so it lives in a network namespace of its own, with the command.

use std::ffi::OsString;
use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process};

use crate::debian;
use crate::process::{self, Group};

const NODES: [&str; 2] = ["node1", "node2"];
const TASKS_PER_NODE: usize = 16;
const STARTUP_LIMIT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(after_help = "To crash a node with all its tasks: kill -9 \"$DDSET_NODE1_PID\" (or \"$DDSET_NODE2_PID\")")]
pub(crate) struct Args {
    /// Set when the task starts itself again inside the namespaces
    #[arg(long, hide = true)]
    isolated: bool,
    /// It finds the cluster through SLURM_CONF, and has no other network
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    if !args.isolated {
        ensure!(rustix::process::geteuid().is_root(), "Slurm's daemons and their namespaces need root");
        debian::require(&["slurmctld", "slurmd", "slurm-client", "iproute2"])?;
        let mut again = Command::new("unshare");
        again.args(["--net", "--uts"]).arg(std::env::current_exe()?).args(["slurm", "--isolated", "--"]);
        return Err(again.args(&args.command).exec()).context("cannot start unshare");
    }
    set_up_network()?;
    let folder = tempfile::Builder::new().prefix("ddset-slurm-").tempdir()?;
    let cluster = Cluster::start(folder.path())?;
    cluster.run(&args.command)
}

fn set_up_network() -> Result<()> {
    // Slurm resolves no name, not even localhost, on a machine that has only a loopback address.
    for step in ["link set lo up", "link add lan type veth", "address add 192.0.2.1/24 dev lan", "link set lan up"] {
        process::run(Command::new("ip").args(step.split(' ')))?;
    }
    process::run(Command::new("hostname").arg("localhost"))
}

struct Cluster {
    configuration: PathBuf,
    nodes: Vec<Group>,
    controller: Group,
}

impl Cluster {
    fn start(folder: &Path) -> Result<Self> {
        let configuration = folder.join("slurm.conf");
        fs::write(&configuration, settings(folder))?;
        let daemon = |line: &str| Group::spawn(contained(line).env("SLURM_CONF", &configuration));
        let controller = daemon("slurmctld -D")?;
        let nodes = NODES.iter().map(|node| daemon(&format!("slurmd -D -N {node}"))).collect::<Result<_>>()?;
        let cluster = Self { configuration, nodes, controller };

        let started = Instant::now();
        while cluster.idle_nodes()? < NODES.len() {
            process::check_interruption()?;
            if started.elapsed() > STARTUP_LIMIT {
                let logs: Vec<_> = cluster.nodes.iter().chain([&cluster.controller]).map(Group::last_lines).collect();
                bail!("the cluster did not come up:\n{}", logs.join("\n"));
            }
            sleep(Duration::from_millis(200));
        }
        Ok(cluster)
    }

    fn idle_nodes(&self) -> Result<usize> {
        let mut sinfo = Command::new("sinfo");
        sinfo.env("SLURM_CONF", &self.configuration).args(["--Node", "--noheader", "--format=%t"]);
        let states = sinfo.output().with_context(|| process::cannot_start(&sinfo))?.stdout;
        Ok(String::from_utf8_lossy(&states).lines().filter(|state| *state == "idle").count())
    }

    fn run(&self, words: &[OsString]) -> Result<ExitCode> {
        let (program, arguments) = words.split_first().context("no command")?;
        let mut command = Command::new(program);
        command.args(arguments).env("SLURM_CONF", &self.configuration);
        for (name, node) in NODES.iter().zip(&self.nodes) {
            command.env(format!("DDSET_{}_PID", name.to_uppercase()), node.id().to_string());
        }
        // Not a `Group`: the command keeps the terminal.
        let mut child = command.spawn().with_context(|| process::cannot_start(&command))?;
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if process::check_interruption().is_err() {
                kill_process(Pid::from_child(&child), Signal::TERM)?;
                break child.wait()?;
            }
            sleep(Duration::from_millis(20));
        };
        let code = status.code().or(status.signal().map(|signal| 128 + signal));
        Ok(code.and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
    }
}

/// A daemon in a PID namespace, so that one kill takes all that it started. Slurm's tasks outlive a mere `slurmd`.
fn contained(daemon: &str) -> Command {
    let mut command = Command::new("unshare");
    // The shell stays as the namespace's first process, to reap orphans.
    command.args(["--pid", "--mount-proc", "--kill-child", "sh", "-c"]).arg(format!("{daemon} & wait"));
    command
}

fn settings(folder: &Path) -> String {
    let (folder, nodes) = (folder.display(), NODES.join(","));
    format!(
        "ClusterName=ddset
SlurmctldHost=localhost
SlurmUser=root
AuthType=auth/none
CredType=cred/none

StateSaveLocation={folder}/controller
SlurmctldPidFile={folder}/controller.pid
SlurmdSpoolDir={folder}/%n
SlurmdPidFile={folder}/%n.pid

# Control groups are often not ours to manage.
ProctrackType=proctrack/linuxproc
# Tasks share a node, which claims more processors than the machine has.
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
# A crashed node is noticed in seconds, not minutes.
SlurmdTimeout=10

NodeName={nodes} NodeHostname=localhost NodeAddr=127.0.0.1 Port=[6821-6822] CPUs={TASKS_PER_NODE}
PartitionName=main Nodes={nodes} Default=YES
"
    )
}
