//! The job of reducing.

use std::path::Path;

use ddset_io::files::{self, FileError};
use ddset_io::keeper::Keeper;
use ddset_io::text::{command_line, counted, quoted};
use ddset_oracle::{Candidate, Stop, Verdict};
use ddset_reducer::Plan;

use super::job::Job;
use super::outcome::Outcome;
use crate::error::Error;
use crate::input::{Input, folders};

/// How many paths a message lists.
const MAX_LISTED: usize = 5;

/// A folder's loans are left out: a copy for each step is slow, and a build would write through a link.
fn save(keeper: &Keeper, path: &Path, best: &Candidate) -> Result<(), FileError> {
    if best.is_folder() {
        return folders::write(keeper, path, &best.keeping(|entry| best.owns(entry)));
    }
    keeper.write(path, best.bytes())?;
    if best.entries()[0].is_program() { files::make_executable(path) } else { Ok(()) }
}

/// Saves the last result, with copies of its loans unless they are too large or the user is waiting.
fn save_with_loans(job: &Job, output: &Path) -> Result<(), FileError> {
    let own = job.best.keeping(|entry| job.best.owns(entry));
    let whole = if matches!(job.stop, Some(Stop::Interrupted)) { None } else { own.with_loans_read()? };
    let result = job.input.holding(&whole.unwrap_or(own));
    if !result.loans().is_empty() {
        let left_out = listed(&result.loans());
        job.setup.audience.note(format_args!("The result lacks {left_out}; copy from the original what you need."));
    }
    save(&job.keeper, output, &result.content)
}

fn listed(paths: &[&Path]) -> String {
    let names: Vec<String> = paths.iter().take(MAX_LISTED).map(quoted).collect();
    let more = paths.len() - names.len();
    names.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

/// The name of the result's file, if the test can be given the input under that.
fn result_name<'a>(job: &Job<'a>) -> Option<&'a Path> {
    let output = job.setup.options.files.result.as_deref().filter(|output| !files::is_special(output))?;
    let name = Path::new(output.file_name()?);
    let is_taken = job.best.entries().iter().any(|entry| entry.path == name);
    (!(job.input.is_folder() || job.setup.test.is_closure() || is_taken)).then_some(name)
}

/// Compilers may take the name of a crate or a class from that of the file.
fn check_name(job: &mut Job) {
    let Some(name) = result_name(job).filter(|_| job.stop.is_none()) else { return };
    if job.oracle.verdict(&job.best.renamed(name)).is_ok_and(|verdict| verdict != Verdict::Fail) {
        let (own, name) = (quoted(job.input.name()), quoted(name));
        job.setup.audience.note(format_args!(
            "The test sees the failure under the name {own}, and not as {name}. To show it, rename a copy of the result."
        ));
    }
}

/// A crash may come before the subject would have found the errors that the reduction has made.
fn may_be_invalid_code(job: &Job) -> bool {
    let is_unchecked = job.oracle.conditions().is_some_and(|kept| kept.valid_if.is_empty() && !kept.compares());
    is_unchecked && job.oracle.opened_with_crash() && job.languages.given.grammar.knows_names()
}

pub(super) fn run(mut job: Job, plan: Plan) -> Result<Outcome<Input>, Error> {
    let (audience, loans) = (&job.setup.audience, job.input.loans());
    if !loans.is_empty() {
        audience.note(format_args!("There for the test, but not reduced: {}", listed(&loans)));
    }
    if job.setup.options.reduce_arguments
        && let Some(program) = job.setup.program(&job.input)?
    {
        job.best = job.best.with_command(program.own_words());
    }
    job.oracle.name_result(result_name(&job));
    let keeper = job.keeper.clone();
    job.reduce(Some(&plan), &|path, best| save(&keeper, path, best))?;
    if let Some(output) = job.final_output() {
        save_with_loans(&job, output)?;
        check_name(&mut job);
    }
    let result = job.input.holding(&job.best);
    if !result.loans().is_empty() && job.stop.is_none() {
        let needed = listed(&result.loans());
        audience.note(format_args!("The failure needs {needed}. With --exclude '!PATH', that is reduced too."));
    }
    job.command = job.best.command();
    if let Some(words) = &job.command {
        audience.note(format_args!("The command that is left: {}", command_line(words)));
    }
    if may_be_invalid_code(&job) {
        job.setup.audience.note(
            "The result may not be valid code. To keep it valid for another compiler, add --valid-if 'COMPILER {}'.",
        );
    }
    job.derive_from_all_files();
    job.write_bundle(None)?;
    let mut summary = format!("Reduced {} to {}", counted(job.input.size(), "byte"), result.size());
    if result.is_folder() {
        summary += &format!(" and {} to {}", counted(job.input.files().count(), "file"), result.files().count());
    }
    job.finish(result, &summary, None)
}
