//! The user's test, as something that can be started.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::error::Stop;
use crate::naming::{self, PLACEHOLDERS};

/// A test that runs in processes of its own.
#[derive(Clone, Debug)]
pub struct Test {
    /// What is started.
    pub program: Program,
    /// The most bytes of memory for each of its processes.
    pub memory_limit: Option<u64>,
    /// Whether its output is passed on as it comes.
    pub is_verbose: bool,
}

/// The three kinds of test.
#[derive(Clone, Debug)]
pub enum Program {
    /// A script that is started for each candidate, and answers with its exit status.
    Script(PathBuf),
    /// A script that is started once, and answers with a line for each candidate.
    Persistent(PathBuf),
    /// A command, in which `{}` and `@@` stand for the candidate's path.
    Command(Vec<OsString>),
}

impl Program {
    /// The script at `path`, which must be executable.
    pub fn script(path: &Path, is_persistent: bool) -> Result<Self, Stop> {
        let (found, shown) = (std::path::absolute(path).map_err(Stop::while_trying("find the test"))?, path.display());
        if !found.is_file() {
            return Err(Stop::Broken(format!(
                "the test script {shown} does not exist, or is no file; check the path after --test"
            )));
        }
        if rustix::fs::access(&found, rustix::fs::Access::EXEC_OK).is_err() {
            return Err(Stop::Broken(format!("the test script {shown} is not executable; run `chmod +x {shown}`")));
        }
        Ok(if is_persistent { Self::Persistent(found) } else { Self::Script(found) })
    }

    /// A command as typed in the current folder. `copies` has the files and folders of which it gets a copy, each with
    /// the word for that. If the input is a folder, that comes first.
    pub fn command(words: &[OsString], copies: &[(PathBuf, PathBuf)]) -> Self {
        Self::Command(naming::resolve(words, copies))
    }

    /// The user's files that it names: the script, or the program and its arguments.
    pub fn named_files(&self) -> Vec<PathBuf> {
        match self {
            Self::Script(path) | Self::Persistent(path) => vec![path.clone()],
            Self::Command(words) => naming::files(words),
        }
    }

    /// The words that start it on the candidate at `path`.
    pub fn words(&self, path: &Path) -> Vec<OsString> {
        let fill = |word: &OsString| {
            // For treereduce, `@@.c` is a candidate with that extension.
            let typed = [b"@@.", path.extension().unwrap_or_default().as_bytes()].concat();
            let word = word
                .as_bytes()
                .strip_suffix(&typed[..])
                .map_or(word.as_bytes().to_vec(), |start| [start, b"@@"].concat());
            let pieces = word.replace(PLACEHOLDERS[1], PLACEHOLDERS[0]);
            OsString::from_vec(pieces.replace(PLACEHOLDERS[0], path.as_os_str().as_bytes()))
        };
        match self {
            Self::Script(script) => vec![script.into(), path.into()],
            Self::Persistent(script) => vec![script.into()],
            Self::Command(words) => words.iter().map(fill).collect(),
        }
    }

    /// Whether the candidate's bytes come on standard input.
    pub fn reads_stdin(&self) -> bool {
        let names_candidate = |word: &OsStr| PLACEHOLDERS.iter().any(|mark| word.as_bytes().contains_str(mark));
        match self {
            Self::Script(_) => true,
            Self::Persistent(_) => false,
            Self::Command(words) => !words.iter().any(|word| names_candidate(word)),
        }
    }

    /// Bytes that differ for different tests: a script's content, or a command's words.
    pub(crate) fn identity(&self) -> Vec<u8> {
        match self {
            Self::Script(path) | Self::Persistent(path) => fs::read(path).unwrap_or_default(),
            Self::Command(words) => bstr::join("\0", words.iter().map(|word| word.as_bytes())),
        }
    }
}
