//! Starts a script or a command for each candidate.

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;

use bstr::ByteSlice;

use super::capture::{IsTelling, Printout};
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
    pub(super) goal: Arc<Goal>,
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

/// What one process has done.
pub(super) struct Ran {
    /// Its output lacks the standard output, if that is kept apart.
    pub(super) ending: Ending,
    pub(super) printed: Vec<u8>,
}

/// What a process is started with.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub(super) program: &'a Program,
    /// A text that `{}` stands for, in place of the candidate.
    pub(super) text: Option<&'a [u8]>,
    pub(super) keeps_stdout: bool,
}

impl Runner for Single {
    fn tidy(&mut self) {
        self.vacated.extend(self.spent.take().into_iter().flatten().filter_map(Folder::vacate));
    }

    fn run(&mut self, order: &Order) -> Result<Report, Stop> {
        let start = Start { program: &self.program_for(order), text: None, keeps_stdout: false };
        Ok(Report::Ended(self.execute(order, start)?.ending))
    }
}

impl Single {
    pub(super) fn program_for(&self, order: &Order) -> Program {
        order.candidate.command().map_or_else(|| self.spawner.site.test.program.clone(), Program::Command)
    }

    /// Runs one process, on a copy of the candidate that no other has touched.
    pub(super) fn execute(&mut self, order: &Order, Start { program, text, keeps_stdout }: Start) -> Result<Ran, Stop> {
        self.mirror.refresh()?;
        let folders = self.spare.take().map_or_else(|| self.new_folders(), Ok)?;
        let [folder, temp] = self.spent.insert(folders).each_ref().map(|folder| folder.0.clone());
        let home = match order.candidate.is_single_file() {
            true => order.candidate.write_into(&folder).map(|_| folder)?,
            false => order.switch.off_the_clock(|| self.workspace.fill(&order.candidate))?,
        };
        let site = &self.spawner.site;
        let own = [home.clone(), temp.clone()].into_iter().chain(self.mirror.folder()).collect();
        let Layout { mut input, scene } = site.layout(&order.candidate, &home, own, false);
        let mut file = (!order.candidate.is_folder()).then(|| order.candidate.path_in(&home));
        // A project's own program is a part of the candidate, which may lack it or have broken it.
        let is_own_program = order.candidate.is_folder() && is_inside(program.words(&input)[0].as_ref(), &input);
        if let Some(text) = text {
            input = temp.join(file.as_deref().and_then(Path::file_name).unwrap_or("output".as_ref()));
            fs::write(&input, text).map_err(Stop::while_trying("save the command's output"))?;
            file = Some(input.clone());
        }
        let stdin = match file.filter(|_| program.reads_stdin()) {
            Some(file) => File::open(file).map_err(Stop::while_trying("open the candidate"))?.into(),
            None => Stdio::null(),
        };
        let words = self.mirror.redirected(program.words(&input));
        let output = order.wants_output.then(|| self.is_telling(&order.candidate));
        let printout = keeps_stdout.then(Printout::new).transpose().map_err(Stop::while_trying("read the output"))?;
        let (printout, stdout) = printout.map(|(printout, writer)| (printout, Stdio::from(writer))).unzip();
        let process = match self.spawner.start(words, (&scene, &temp), (stdin, stdout), output) {
            Err(Stop::Broken(why)) if is_own_program => {
                return Ok(Ran { ending: Ending::new(NOT_FOUND, why.into_bytes()), printed: Vec::new() });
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
        let printed = printout.map_or(Some(Vec::new()), Printout::finish);
        if was_cut || printed.is_none() {
            ending.status = Status::Cut;
        }
        // Each run has other folders, which is no difference between two programs.
        let mut printed = printed.unwrap_or_default();
        for folder in [&home, &temp] {
            printed = printed.replace(folder.as_os_str().as_encoded_bytes(), ".");
        }
        Ok(Ran { ending, printed })
    }
}
