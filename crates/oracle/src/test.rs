//! The user's test, as something that can be started.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::checks::Checks;
use crate::conditions::Conditions;
use crate::error::Stop;
use crate::naming::{self, PLACEHOLDERS, has_placeholder};
use crate::sandbox::Sandbox;

/// A test that runs in processes of its own.
#[derive(Clone, Debug)]
pub struct Test {
    /// What is started.
    pub program: Program,
    /// What is started beside a command.
    pub checks: Checks,
    /// The most bytes of memory for each of its processes.
    pub memory_limit: Option<u64>,
    /// Whether its output is passed on as it comes.
    pub is_verbose: bool,
    /// What makes a command's run a failure. With none, the first failing run tells.
    pub conditions: Conditions,
    /// What its runs may touch.
    pub sandbox: Sandbox,
}

/// The three kinds of test.
#[derive(Clone, Debug)]
pub enum Program {
    /// A script with its arguments, which is started for each candidate, and answers with its exit status.
    Script(Vec<OsString>),
    /// A script with its arguments, which is started once, and answers with a line for each candidate.
    Persistent(Vec<OsString>),
    /// A command, in which `{}` and `@@` stand for the candidate's path.
    Command(Vec<OsString>),
}

impl Test {
    /// The user's files that any of its commands names.
    pub(crate) fn named_files(&self) -> Vec<PathBuf> {
        let further = self.checks.commands().flat_map(|words| naming::files(words));
        self.program.named_files().into_iter().chain(further).collect()
    }

    /// The files that it names, other than those that its runs may change.
    pub(crate) fn unchanging_files(&self) -> Vec<PathBuf> {
        let mut files = self.named_files();
        let data = files.split_off(files.len().min(self.program.script_index().map_or(1, |index| 1 + index.min(1))));
        let may_change = |path: &PathBuf| path.canonicalize().is_ok_and(|real| self.sandbox.is_writable(&real));
        files.extend(data.into_iter().filter(|path| !may_change(path)));
        files
    }
}

impl Program {
    /// The script at `path`, which must be executable, or a program on the search path. `copies` is as for a command.
    pub fn script(
        path: &Path,
        arguments: &[OsString],
        copies: &[(PathBuf, PathBuf)],
        is_persistent: bool,
    ) -> Result<Self, Stop> {
        let (found, shown) = (std::path::absolute(path).map_err(Stop::while_trying("find the test"))?, path.display());
        let is_installed = !found.is_file() && naming::find_program(path.as_os_str()).is_some();
        if !is_installed && !found.is_file() {
            return Err(Stop::Broken(format!(
                "the test script {shown} does not exist, or is no file; check the path after --test"
            )));
        }
        if !is_installed && rustix::fs::access(&found, rustix::fs::Access::EXEC_OK).is_err() {
            return Err(Stop::Broken(format!("the test script {shown} is not executable; run `chmod +x {shown}`")));
        }
        let copies = if is_persistent { &[] } else { copies };
        let mut words = naming::resolve(&[&[path.into()], arguments].concat(), copies);
        words[0] = if is_installed { path.into() } else { found.into() };
        Ok(if is_persistent { Self::Persistent(words) } else { Self::Script(words) })
    }

    /// A command as typed in the current folder. `copies` has the files and folders of which it gets a copy, each with
    /// the word for that. If the input is a folder, that comes first.
    pub fn command(words: &[OsString], copies: &[(PathBuf, PathBuf)]) -> Self {
        Self::Command(naming::resolve(words, copies))
    }

    /// Its words, with the placeholders still in them.
    pub fn own_words(&self) -> &[OsString] {
        let (Self::Script(words) | Self::Persistent(words) | Self::Command(words)) = self;
        words
    }

    /// The user's files that it names: the script or the program, and its arguments.
    pub fn named_files(&self) -> Vec<PathBuf> {
        naming::files(self.own_words())
    }

    /// Which of a script's words is its file. An interpreter may come before that.
    pub fn script_index(&self) -> Option<usize> {
        let is_file = |word: &OsString| Path::new(word).is_absolute() && Path::new(word).is_file();
        self.own_words().iter().position(is_file).filter(|_| !matches!(self, Self::Command(_)))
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
            Self::Script(words) => {
                let (script, arguments) = words.split_at(1);
                let last = (!arguments.iter().any(|word| has_placeholder(word))).then(|| path.into());
                script.iter().cloned().chain(arguments.iter().map(fill)).chain(last).collect()
            }
            Self::Persistent(words) => words.clone(),
            Self::Command(words) => words.iter().map(fill).collect(),
        }
    }

    /// Whether the candidate's bytes come on standard input.
    pub fn reads_stdin(&self) -> bool {
        match self {
            Self::Script(_) => true,
            Self::Persistent(_) => false,
            Self::Command(words) => !words.iter().any(|word| has_placeholder(word)),
        }
    }

    /// Bytes that differ for different tests: the words, with a script's content in place of its path.
    pub(crate) fn identity(&self) -> Vec<u8> {
        let script = self.script_index();
        let part = |(index, word): (usize, &OsString)| match Some(index) == script {
            true => fs::read(word).unwrap_or_default(),
            false => word.as_bytes().to_vec(),
        };
        bstr::join("\0", self.own_words().iter().enumerate().map(part))
    }
}
