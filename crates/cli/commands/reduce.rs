//! `ddset reduce`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use ddset_grammar::is_binary;
use ddset_oracle::Candidate;

use crate::args::Reduce;
use crate::console::{Console, counted, write_text};
use crate::input::Input;
use crate::job::Job;
use crate::status::Status;
use crate::{files, folders, summary};

pub(crate) fn run(args: &Reduce, console: &Console) -> Result<Status> {
    let input = Input::read(args.input.as_deref(), &args.job.grammar, console)?;
    let output = args.output.as_ref().map_or_else(|| input.reduced_path(), |output| output.components().collect());
    let mut job = Job::open(input, output, &args.job, console)?;
    job.reduce(true, &save)?;
    console.clear_status();
    if job.has_caught_up() {
        save(&job.output, &job.best)?;
    }
    if job.best.size() <= files::MAX_PRINTED_BYTES && !files::is_standard_output(&job.output) {
        console.output(|out| show(out, &job.best))?;
    }
    let mut summary = format!("Reduced {} to {}", counted(job.original.size(), "byte"), job.best.size());
    let mut next = format!(
        "Next, to find what the failure depends on: {}",
        summary::command_line("abstract", &job.input.path, Some(&args.job.grammar), &args.job.test)
    );
    if job.best.is_folder() {
        let [before, after] =
            [&job.original, &job.best].map(|folder| folder.entries().iter().filter(|entry| entry.is_file()).count());
        summary += &format!(" and {} to {after}", counted(before, "file"));
        next = "Next, to find what the failure depends on: `ddset abstract` on one file, with --with for the others."
            .to_owned();
    }
    job.finish(&summary, &next, None)
}

fn save(path: &Path, best: &Candidate) -> Result<()> {
    if best.is_folder() { folders::write(path, best) } else { files::write(path, best.bytes()) }
}

fn show(out: &mut dyn Write, best: &Candidate) -> io::Result<()> {
    if !best.is_folder() {
        return if is_binary(best.bytes()) { Ok(()) } else { write_text(out, best.bytes()) };
    }
    best.entries().iter().filter(|entry| entry.is_file()).try_for_each(|file| {
        write_text(
            out,
            format!("==> {} <==", file.path.iter().skip(1).collect::<std::path::PathBuf>().display()).as_bytes(),
        )?;
        if is_binary(&file.bytes) || file.bytes.is_empty() { Ok(()) } else { write_text(out, &file.bytes) }
    })
}
