//! Starts a script or a command for each candidate.

use std::fs::File;
use std::process::Stdio;

use super::process::{Process, Spawner, kill_tree};
use crate::error::Stop;
use crate::runner::{Order, Report, Runner, Status};

pub(super) struct Single(pub(super) Spawner);

impl Runner for Single {
    fn run(&mut self, order: &Order) -> Result<Report, Stop> {
        let folder = self.0.scratch.folder("run")?;
        let input = order.candidate.write_into(&folder.0)?;
        let is_folder = order.candidate.is_folder();
        let stdin = match self.0.test.program.reads_stdin() && !is_folder {
            true => File::open(&input).map_err(Stop::while_trying("open the candidate"))?.into(),
            false => Stdio::null(),
        };
        let process =
            self.0.start(&input, if is_folder { &input } else { &folder.0 }, (stdin, None), order.wants_output)?;
        let id = process.id();
        order.switch.arm(move |_| kill_tree(id));
        Process::wait(id);
        let was_cut = order.switch.disarm().is_some();
        let mut ending = process.finish();
        if was_cut {
            ending.status = Status::Cut;
        }
        Ok(Report::Ended(ending))
    }
}
