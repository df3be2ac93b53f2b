//! `ddset match`.

use std::path::Path;

use anyhow::Result;
use ddset::Pattern;

use crate::args::{Match, MatchFormat};
use crate::console::{Console, write_text};
use crate::input::{read_file, read_standard_input};
use crate::status::Status;

/// As with `grep`, a file that cannot be read does not stop the others, but makes the status an error.
pub(crate) fn run(args: &Match, console: &Console) -> Result<Status> {
    let (pattern, mut status) = (Pattern::read(&args.pattern)?, Status::NegativeAnswer);
    for path in &args.files {
        let bytes = if path.as_os_str() == "-" { read_standard_input() } else { read_file(path) };
        match bytes.map(|bytes| line_for(&pattern, path, &bytes, args.format)) {
            Ok(Some(line)) => {
                console.output(|out| write_text(out, &line))?;
                status = if status == Status::Error { status } else { Status::Done };
            }
            Ok(None) => {}
            Err(error) => {
                console.error(format_args!("{error:#}"));
                status = Status::Error;
            }
        }
    }
    Ok(status)
}

/// What is printed for a file, if it matches.
fn line_for(pattern: &Pattern, path: &Path, bytes: &[u8], format: MatchFormat) -> Option<Vec<u8>> {
    match format {
        MatchFormat::Paths => pattern.matches(bytes).then(|| path.as_os_str().as_encoded_bytes().to_vec()),
        MatchFormat::Json => {
            let matches = Some(pattern.occurrences(bytes)).filter(|all| !all.is_empty())?;
            Some(serde_json::json!({ "path": path.to_string_lossy(), "matches": matches }).to_string().into_bytes())
        }
    }
}
