//! `ddset reduce`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use ddset::Input;
use ddset_grammar::is_binary;
use ddset_io::files;

use crate::args::{Common, Reduce};
use crate::console::{Console, MAX_PRINTED_BYTES, write_text};
use crate::ending::conclude;
use crate::hints;
use crate::input::{load_language, read_input, settle_start, telling_path};
use crate::session::{in_session, job_options};
use crate::status::Status;

pub(crate) fn run(args: &Reduce, common: Common, console: &Console) -> Result<Status> {
    let language = load_language(&args.job.grammar, telling_path(args.input.as_deref()))?;
    let input = read_input(args.input.as_deref(), language.extensions(), &args.exclude)?;
    let language = settle_start(&args.job.grammar, &language, input.bytes(), console)?;
    ensure!(args.exclude.is_empty() || input.is_folder(), "--exclude is for a folder; --keep protects parts of a file");
    let output = args.output.as_ref().map_or_else(|| reduced_path(&input), |output| output.components().collect());
    let mut options = job_options(&args.job, common, &language, &output, console)?;
    options.reduce_arguments = args.reduce_arguments;
    let outcome = in_session(&args.job.test, options, console, |session| session.reduce_input(&language, &input))?;
    if outcome.value.size() <= MAX_PRINTED_BYTES && !files::is_standard_output(&output) {
        console.output(|out| show(out, &outcome.value))?;
    }
    let next = match input.is_folder() {
        true => "`ddset abstract` on one file, with --with for the others.".to_owned(),
        false => hints::to_abstract(input.path(), &args.job),
    };
    conclude(&outcome, &output, &format!("Next, to find what the failure depends on: {next}"), console)
}

/// `NAME.reduced.EXT` beside the input.
fn reduced_path(input: &Input) -> PathBuf {
    if input.is_folder() {
        return files::with_suffix(input.path(), ".reduced");
    }
    let mut extension = OsString::from("reduced");
    if let Some(old) = input.path().extension() {
        extension.extend([".".as_ref(), old]);
    }
    input.path().with_extension(extension)
}

fn show(out: &mut dyn Write, best: &Input) -> io::Result<()> {
    if !best.is_folder() && !is_binary(best.bytes()) {
        write_text(out, best.bytes())?;
    }
    for (path, bytes) in best.files() {
        write_text(out, format!("==> {} <==", path.display()).as_bytes())?;
        if !is_binary(bytes) && !bytes.is_empty() {
            write_text(out, bytes)?;
        }
    }
    Ok(())
}
