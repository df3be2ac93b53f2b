//! The last lines of a job, and its exit status.

use std::path::Path;

use anyhow::{Result, bail};
use ddset::{Outcome, Reason};

use crate::console::Console;
use crate::status::Status;

const GO_ON: &str = "the same command with --resume goes on from here";

/// Prints the summary, and if the job has finished, the hint `next`.
pub(crate) fn conclude<T>(outcome: &Outcome<T>, output: &Path, next: &str, console: &Console) -> Result<Status> {
    console.note(format_args!("{}: {}", outcome.summary, output.display()));
    if !outcome.is_confirmed && !matches!(outcome.reason, Reason::Broken(_)) {
        console.caution("the result is unconfirmed: it was not seen to fail a second time, so run the test on it");
    }
    match &outcome.reason {
        Reason::Finished => console.note(next),
        Reason::Broken(why) => bail!("{why}\nOnce that is mended, {GO_ON}."),
        Reason::Cancelled => {
            console.note(format_args!("Interrupted; {GO_ON}."));
            return Ok(Status::Interrupted);
        }
        budget => console.note(format_args!("Stopped early: {budget}. With a larger one, {GO_ON}.")),
    }
    Ok(Status::Done)
}
