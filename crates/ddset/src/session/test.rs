//! The user's test.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ddset_oracle::Verdict;

pub(super) type Closure = Arc<dyn Fn(&[u8]) -> Verdict + Send + Sync>;

#[derive(Clone)]
pub(super) enum Kind {
    Closure(Closure),
    Script { path: PathBuf, is_persistent: bool },
    Command(Vec<OsString>),
}

/// What says whether an input still fails. Make one of the four kinds, and set the fields that matter.
///
/// The fields are for tests that run in processes. Those run in a sandbox, and what they write is thrown away or refused.
#[derive(Clone)]
#[non_exhaustive]
pub struct Test {
    pub(super) kind: Kind,
    /// A script's own arguments, which come before the candidate's path.
    pub arguments: Vec<OsString>,
    /// A command fails if it exits with this code.
    pub exit_code: Option<i32>,
    /// A command fails if it dies of this signal, such as `SEGV`.
    pub signal: Option<String>,
    /// A command fails if this regular expression is found in its output.
    pub output_matches: Option<String>,
    /// An input is invalid if this regular expression is found in a command's output.
    pub invalid_matches: Option<String>,
    /// An input is invalid unless each of these commands exits with 0. Each is split as a shell would split it.
    pub valid_if: Vec<String>,
    /// A command fails if its standard output or its status differs from this one's. What this one rejects is invalid.
    pub differs_from: Option<String>,
    /// A command fails if it succeeds, and this one does not. Here `{}` is a file with the command's standard output.
    pub output_rejected_by: Option<String>,
    /// Regular expressions for functions and files that are left out of the signature of a command's crash.
    pub ignored_frames: Vec<String>,
    /// Files and folders that the test finds beside the input, and that stay as they are.
    pub with: Vec<PathBuf>,
    /// The time for one run. Without one, it is ten times that of the first.
    pub timeout: Option<Duration>,
    /// The hang is the bug: a run fails if, and only if, it times out.
    pub timeout_is_failure: bool,
    /// The most bytes of memory for each process.
    pub memory_limit: Option<u64>,
    /// A command that starts each job elsewhere, such as `ssh HOST`. It is given this program's path and the word
    /// `worker`, on which the program must call [`serve_as_worker`](crate::serve_as_worker).
    pub launcher: Vec<OsString>,
    /// Whether the test's output is passed on, as [`Event::Output`](crate::Event::Output).
    pub verbose: bool,
    /// Files and folders in which a run's writes are real. The variable `DDSET_WRITABLE` adds more, separated by colons.
    pub writable: Vec<PathBuf>,
    /// Whether the runs are confined. Without a sandbox, candidates run with all the user's rights.
    pub sandbox: bool,
}

impl Test {
    fn new(kind: Kind) -> Self {
        Self {
            kind,
            arguments: Vec::new(),
            exit_code: None,
            signal: None,
            output_matches: None,
            invalid_matches: None,
            valid_if: Vec::new(),
            differs_from: None,
            output_rejected_by: None,
            ignored_frames: Vec::new(),
            with: Vec::new(),
            timeout: None,
            timeout_is_failure: false,
            memory_limit: None,
            launcher: Vec::new(),
            verbose: false,
            writable: Vec::new(),
            sandbox: true,
        }
    }

    /// A closure that is called with the bytes of each candidate, on other threads. It cannot test a folder.
    pub fn closure(test: impl Fn(&[u8]) -> Verdict + Send + Sync + 'static) -> Self {
        Self::new(Kind::Closure(Arc::new(test)))
    }

    /// A script that gets the candidate's path, and exits with 0 if the failure is there, or 125 if the input is invalid.
    pub fn script(path: impl AsRef<Path>) -> Self {
        Self::new(Kind::Script { path: path.as_ref().to_owned(), is_persistent: false })
    }

    /// A script that is started once. It reads paths, and answers each with a line: `fail`, `pass` or `invalid`.
    pub fn persistent(path: impl AsRef<Path>) -> Self {
        Self::new(Kind::Script { path: path.as_ref().to_owned(), is_persistent: true })
    }

    /// The program that fails, with its arguments. `{}` is the candidate's path; without it, the candidate comes on
    /// standard input. Unless conditions are set, the failure to keep is the one that the input shows.
    pub fn command(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self::new(Kind::Command(words.into_iter().map(Into::into).collect()))
    }

    pub(super) fn is_closure(&self) -> bool {
        matches!(self.kind, Kind::Closure(_))
    }
}
