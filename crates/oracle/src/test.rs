//! The user's test, as something that can be started.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::error::Stop;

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

const PLACEHOLDERS: [&str; 2] = ["{}", "@@"];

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

    /// A command as typed in the current folder. It will run in another, so the files that it names get full paths,
    /// but for outputs. `copies` has the files and folders of which it gets a copy, each with the word for that.
    pub fn command(words: &[OsString], copies: &[(PathBuf, PathBuf)]) -> Self {
        let in_copy = |found: &Path| {
            copies.iter().find_map(|(source, copy)| {
                let below = found.strip_prefix(fs::canonicalize(source).ok()?).ok()?;
                Some(copy.iter().chain(below).collect::<PathBuf>())
            })
        };
        let resolve = |(index, word): (usize, &OsString)| {
            let is_output = index > 0 && ["-o", "--output"].iter().any(|flag| words[index - 1] == *flag);
            let has_slash = word.as_bytes().contains(&b'/');
            let is_path = has_slash || index > 0 && word.as_bytes().contains(&b'.') && Path::new(word).is_file();
            let found = fs::canonicalize(word).ok().filter(|_| !is_output && (index > 0 || has_slash))?;
            // A bare word, such as the `test` of `make test`, may only happen to name something inside a folder.
            let is_copy = |copy: &PathBuf| is_path || copy == Path::new(PLACEHOLDERS[0]);
            in_copy(&found).filter(is_copy).or_else(|| std::path::absolute(word).ok().filter(|_| is_path))
        };
        Self::Command(
            words.iter().enumerate().map(|word| resolve(word).map_or_else(|| word.1.clone(), OsString::from)).collect(),
        )
    }

    /// The words that start it on the candidate at `path`.
    pub fn words(&self, path: &Path) -> Vec<OsString> {
        let fill = |word: &OsString| {
            let pieces = word.as_bytes().replace(PLACEHOLDERS[1], PLACEHOLDERS[0]);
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
