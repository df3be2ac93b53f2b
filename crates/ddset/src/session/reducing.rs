//! The job of reducing.

use std::path::Path;

use ddset_io::files::{self, FileError};
use ddset_io::text::counted;
use ddset_oracle::Candidate;
use ddset_reducer::Plan;

use super::job::Job;
use super::outcome::Outcome;
use crate::error::Error;
use crate::input::{Input, folders};

fn save(path: &Path, best: &Candidate) -> Result<(), FileError> {
    if best.is_folder() { folders::write(path, best) } else { files::write(path, best.bytes()) }
}

pub(super) fn run(mut job: Job, plan: &Plan) -> Result<Outcome<Input>, Error> {
    job.reduce(Some(plan), &save, &|_| {})?;
    if let Some(output) = job.final_output() {
        save(output, &job.best)?;
    }
    let result = job.input.holding(&job.best);
    let mut summary = format!("Reduced {} to {}", counted(job.input.size(), "byte"), result.size());
    if result.is_folder() {
        summary += &format!(" and {} to {}", counted(job.input.files().count(), "file"), result.files().count());
    }
    job.finish(result, &summary, None)
}
