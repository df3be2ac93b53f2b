//! Tells from a run's output that the sandbox has refused it something, and what would cure that.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use ddset_io::text::quoted;
use ddset_oracle::{Mechanism, Sandbox};

/// What programs make of the errors that each mechanism gives, in lower case.
const IN_A_VIEW: &[&str] = &["read-only file system", "erofs", "value too large for defined data type", "eoverflow"];
const UNDER_LANDLOCK: &[&str] = &[
    "permission denied",
    "permissiondenied",
    "eacces",
    "accessdenied",
    "invalid cross-device link",
    "readonly database",
    "unable to open database",
];
/// A refusal among so many of the last lines is taken for the cause of the run's end. An earlier one was survived.
const LAST_LINES: usize = 3;

pub(super) struct Refusal {
    line: String,
    path: Option<PathBuf>,
    pub(super) is_last: bool,
}

/// The first full path in a line that is not the program's own, cut down to the part that exists.
fn path_in(line: &str) -> Option<PathBuf> {
    let words = line.split(|c: char| c.is_whitespace() || "'\"`‘’:,()".contains(c));
    let path = words.rev().map(Path::new).find(|path| path.is_absolute())?;
    path.ancestors().find_map(|above| above.canonicalize().ok())
}

/// Whether a text speaks of an error that this sandbox gives.
pub(super) fn mentions_refusal(text: &str, sandbox: &Sandbox) -> bool {
    let phrases = match sandbox.mechanism() {
        Ok(Mechanism::View) => IN_A_VIEW,
        Ok(Mechanism::Landlock) => UNDER_LANDLOCK,
        _ => &[],
    };
    phrases.iter().any(|phrase| text.to_lowercase().contains(phrase))
}

/// The last refusal in an output. What the user may not write either is none.
pub(super) fn find(output: &[u8], sandbox: &Sandbox) -> Option<Refusal> {
    for (later_lines, line) in output.trim_ascii_end().lines().rev().enumerate() {
        let line = line.trim().to_str_lossy();
        if !mentions_refusal(&line, sandbox) {
            continue;
        }
        let path = path_in(&line);
        if path.as_ref().is_none_or(|path| rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()) {
            return Some(Refusal { line: line.into_owned(), path, is_last: later_lines < LAST_LINES });
        }
    }
    None
}

impl Refusal {
    /// What was refused, and the option that allows it.
    pub(super) fn explain(&self, sandbox: &Sandbox) -> String {
        let is_original = |path: &PathBuf| sandbox.original.as_ref().is_some_and(|original| path.starts_with(original));
        let cure = match &self.path {
            Some(path) if is_original(path) => OUT_OF_REACH.to_owned(),
            Some(path) => format!("If every candidate may really write there, add --writable {}", quoted(path)),
            None => "If every candidate may really write there, name that place with --writable PATH".to_owned(),
        };
        format!("the sandbox has refused the test something:\n  {}\n{cure}", self.line)
    }
}

const OUT_OF_REACH: &str = "The test reaches for the original by its full path, and so would not see the candidate. Have it \
                            use the folder that it runs in, or run ddset where user namespaces are allowed";

/// What else may have changed a verdict, where a refusal can go unseen.
pub(super) fn unseen(sandbox: &Sandbox) -> String {
    if !matches!(sandbox.mechanism(), Ok(Mechanism::Landlock)) {
        return String::new();
    }
    let project = match sandbox.original.as_ref().is_some_and(|path| path.is_dir()) {
        true => " It also keeps the original folder out of reach, so full paths into that do not work.",
        false => "",
    };
    format!(
        "\nThe sandbox refuses writes outside the run's own folders. If the test needs one, add --writable PATH.{project}"
    )
}
