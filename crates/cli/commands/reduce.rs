//! `ddset reduce`.

use std::path::Path;

use anyhow::Result;
use ddset_oracle::Candidate;

use crate::args::Reduce;
use crate::console::{Console, counted, quoted, write_text};
use crate::files;
use crate::input::Input;
use crate::job::Job;
use crate::progress::bytes_of;
use crate::status::Status;

/// A longer result is only in its file.
const MAX_PRINTED_BYTES: usize = 4000;

pub(crate) fn run(args: &Reduce, console: &Console) -> Result<Status> {
    let input = Input::read(args.input.as_deref(), &args.job.grammar, console)?;
    let output = args.output.clone().unwrap_or_else(|| input.reduced_path());
    let mut job = Job::open(input, output, &args.job, console)?;
    let save = |path: &Path, best: &Candidate| files::write(path, best.bytes());
    job.reduce(true, &save)?;
    console.clear_status();
    if job.has_caught_up() {
        save(&job.output, &job.best)?;
    }
    let text = job.best.bytes();
    if text.len() <= MAX_PRINTED_BYTES && !ddset_grammar::is_binary(text) && !files::is_standard_output(&job.output) {
        console.output(|out| write_text(out, text))?;
    }
    let summary = format!("Reduced {} to {}", counted(bytes_of(&job.original), "byte"), bytes_of(&job.best));
    let next =
        format!("Next: `ddset abstract {}` with the same test finds what the failure depends on.", quoted(&job.output));
    job.finish(&summary, &next)
}
