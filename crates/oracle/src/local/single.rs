//! Starts a script or a command for each candidate.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;

use super::capture::IsTelling;
use super::ending::Ender;
use super::mirror::Mirror;
use super::process::{Process, Spawner};
use super::scratch::Folder;
use super::site::Layout;
use super::workspace::Workspace;
use crate::candidate::Candidate;
use crate::error::Stop;
use crate::goal::Goal;
use crate::runner::{Ending, Order, Report, Runner, Status};
use crate::signature::Build;
use crate::test::Program;

/// As a shell ends if it cannot find its command.
const NOT_FOUND: Status = Status::Exit(127);

/// Whether a program that is started in `folder` lies there, and is not looked for on the search path.
fn is_inside(program: &Path, folder: &Path) -> bool {
    program.starts_with(folder) || program.is_relative() && program.iter().count() > 1
}

pub(super) struct Single {
    spawner: Spawner,
    goal: Arc<Goal>,
    mirror: Mirror,
    workspace: Workspace,
    /// The working and the temporary folder of the last run, and of the next.
    spent: Option<[Folder; 2]>,
    spare: Option<[Folder; 2]>,
    /// Empty, and still to be removed.
    vacated: Vec<Folder>,
    /// Holds the last run's view. The kernel takes long to remove one, and would do so before the run counts as ended.
    view: Option<File>,
}

impl Single {
    pub(super) fn new(spawner: Spawner) -> Result<Self, Stop> {
        let (site, program) = (&spawner.site, &spawner.site.test.program);
        let conditions = matches!(program, Program::Command(_)).then(|| site.test.conditions.clone());
        let goal = Arc::new(Goal::new(conditions, false, Build::Other)?);
        let mirror = Mirror::new(site)?;
        let workspace = Workspace::new(site.scratch.clone(), site.project());
        Ok(Self { spawner, goal, mirror, workspace, spent: None, spare: None, vacated: Vec::new(), view: None })
    }

    fn is_telling(&self, candidate: &Candidate) -> IsTelling {
        let (goal, candidate) = (self.goal.clone(), candidate.clone());
        Box::new(move |output| goal.is_telling(output, &candidate))
    }

    fn new_folders(&self) -> Result<[Folder; 2], Stop> {
        let scratch = &self.spawner.site.scratch;
        Ok([scratch.folder("run")?, scratch.folder("tmp")?])
    }
}

impl Runner for Single {
    fn tidy(&mut self) {
        self.vacated.extend(self.spent.take().into_iter().flatten().filter_map(Folder::vacate));
    }

    fn run(&mut self, order: &Order) -> Result<Report, Stop> {
        self.mirror.refresh()?;
        let folders = self.spare.take().map_or_else(|| self.new_folders(), Ok)?;
        let [folder, temp] = self.spent.insert(folders).each_ref().map(|folder| folder.0.clone());
        let home = match order.candidate.is_single_file() {
            true => order.candidate.write_into(&folder).map(|_| folder)?,
            false => order.switch.off_the_clock(|| self.workspace.fill(&order.candidate))?,
        };
        let site = &self.spawner.site;
        let own = [home.clone(), temp.clone()].into_iter().chain(self.mirror.folder()).collect();
        let Layout { input, scene } = site.layout(&order.candidate, &home, own, false);
        let program = order.candidate.command().map_or_else(|| site.test.program.clone(), Program::Command);
        let stdin = match program.reads_stdin() && !order.candidate.is_folder() {
            true => {
                File::open(order.candidate.path_in(&home)).map_err(Stop::while_trying("open the candidate"))?.into()
            }
            false => Stdio::null(),
        };
        let words = self.mirror.redirected(program.words(&input));
        // A project's own program is a part of the candidate, which may lack it or have broken it.
        let is_own_program = order.candidate.is_folder() && is_inside(words[0].as_ref(), &input);
        let output = order.wants_output.then(|| self.is_telling(&order.candidate));
        let process = match self.spawner.start(words, (&scene, &temp), (stdin, None), output) {
            Err(Stop::Broken(why)) if is_own_program => {
                return Ok(Report::Ended(Ending { status: NOT_FOUND, output: why.into_bytes() }));
            }
            started => started?,
        };
        let id = process.id();
        let ender = Ender::default();
        let trigger = ender.clone();
        order.switch.arm(move |_| trigger.begin(id));
        // Making and removing folders can wait for the disk, so it is done while the test runs.
        self.view = File::open(format!("/proc/{}/ns/mnt", id.as_raw_nonzero())).ok();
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
