//! Starts a script or a command for each candidate.

use std::fs::File;
use std::process::Stdio;
use std::sync::Arc;

use super::capture::IsTelling;
use super::ending::Ender;
use super::mirror::Mirror;
use super::process::{Process, Spawner};
use super::scratch::Folder;
use super::workspace::Workspace;
use crate::candidate::Candidate;
use crate::error::Stop;
use crate::goal::Goal;
use crate::runner::{Order, Report, Runner, Status};
use crate::signature::Build;
use crate::test::Program;

pub(super) struct Single {
    spawner: Spawner,
    goal: Arc<Goal>,
    /// Only a command has one.
    mirror: Option<Mirror>,
    workspace: Workspace,
    /// The working and the temporary folder of the last run, and of the next.
    spent: Option<[Folder; 2]>,
    spare: Option<[Folder; 2]>,
    /// Empty, and still to be removed.
    vacated: Vec<Folder>,
}

impl Single {
    pub(super) fn new(spawner: Spawner) -> Result<Self, Stop> {
        let mirror = match &spawner.test.program {
            Program::Command(words) => Some(Mirror::new(words, spawner.scratch.folder("mirror")?)),
            _ => None,
        };
        let workspace = Workspace::new(spawner.scratch.clone());
        let conditions = mirror.is_some().then(|| spawner.test.conditions.clone());
        let goal = Arc::new(Goal::new(conditions, false, Build::Other)?);
        Ok(Self { spawner, goal, mirror, workspace, spent: None, spare: None, vacated: Vec::new() })
    }

    fn is_telling(&self, candidate: &Candidate) -> IsTelling {
        let (goal, candidate) = (self.goal.clone(), candidate.clone());
        Box::new(move |output| goal.is_telling(output, &candidate))
    }

    fn new_folders(&self) -> Result<[Folder; 2], Stop> {
        Ok([self.spawner.scratch.folder("run")?, self.spawner.scratch.folder("tmp")?])
    }
}

impl Runner for Single {
    fn tidy(&mut self) {
        self.vacated.extend(self.spent.take().into_iter().flatten().filter_map(Folder::vacate));
    }

    fn run(&mut self, order: &Order) -> Result<Report, Stop> {
        if let Some(mirror) = &mut self.mirror {
            mirror.refresh().map_err(Stop::while_trying("copy the files that the command names"))?;
        }
        let folders = self.spare.take().map_or_else(|| self.new_folders(), Ok)?;
        let [folder, temp] = self.spent.insert(folders).each_ref().map(|folder| folder.0.clone());
        let home = match order.candidate.is_single_file() {
            true => order.candidate.write_into(&folder).map(|_| folder)?,
            false => order.switch.off_the_clock(|| self.workspace.fill(&order.candidate))?,
        };
        let input = order.candidate.path_in(&home);
        let mut program = order.candidate.command().map_or_else(|| self.spawner.test.program.clone(), Program::Command);
        if let (Program::Command(words), Some(mirror)) = (&mut program, &self.mirror) {
            *words = mirror.redirected(std::mem::take(words));
        }
        let is_folder = order.candidate.is_folder();
        let stdin = match program.reads_stdin() && !is_folder {
            true => File::open(&input).map_err(Stop::while_trying("open the candidate"))?.into(),
            false => Stdio::null(),
        };
        let process = self.spawner.start(
            program.words(&input),
            (if is_folder { &input } else { &home }, &temp),
            (stdin, None),
            order.wants_output.then(|| self.is_telling(&order.candidate)),
        )?;
        let id = process.id();
        let ender = Ender::default();
        let trigger = ender.clone();
        order.switch.arm(move |_| trigger.begin(id));
        // Making and removing folders can wait for the disk, so it is done while the test runs.
        self.vacated.clear();
        self.spare = self.new_folders().ok();
        Process::wait(id);
        let was_cut = order.switch.disarm().is_some();
        ender.finish();
        let mut ending = process.finish();
        if was_cut {
            ending.status = Status::Cut;
        }
        Ok(Report::Ended(ending))
    }
}
