//! `ddset match`.

use anyhow::Result;
use ddset::Pattern;

use crate::args::Match;
use crate::console::{Console, write_text};
use crate::input::{read_file, read_standard_input};
use crate::status::Status;

/// As with `grep`, a file that cannot be read does not stop the others, but makes the status an error.
pub(crate) fn run(args: &Match, console: &Console) -> Result<Status> {
    let (pattern, mut status) = (Pattern::read(&args.pattern)?, Status::NegativeAnswer);
    for path in &args.files {
        let bytes = if path.as_os_str() == "-" { read_standard_input() } else { read_file(path) };
        match bytes {
            Ok(bytes) if pattern.matches(&bytes) => {
                console.output(|out| write_text(out, path.as_os_str().as_encoded_bytes()))?;
                status = if status == Status::Error { status } else { Status::Done };
            }
            Ok(_) => {}
            Err(error) => {
                console.error(format_args!("{error:#}"));
                status = Status::Error;
            }
        }
    }
    Ok(status)
}
