//! A bundle in the making, and the runs that tell whether it shows the failure.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use ddset_oracle::{Candidate, Conditions, Ending, Entry, Oracle, Program, Stop, Verdict};
use rustc_hash::FxHashSet;

use super::script::Script;
use crate::environment::Environment;
use crate::input::Input;

/// The bundle's folder while it is tried, beside the input.
pub(super) const STAGE: &str = ".bundle";
/// The variables that say where programs are and in which language they speak, and the mark of a run's processes.
const PLAIN_VARIABLES: [&str; 9] =
    ["PATH", "HOME", "TMPDIR", "DDSET_SCRATCH", "LANG", "LC_ALL", "CARGO_HOME", "RUSTUP_HOME", "JAVA_HOME"];

#[derive(Clone)]
pub(super) struct Draft {
    /// The test, with the paths that it has inside the bundle.
    pub(super) program: Program,
    /// The input, and then all else but the script.
    pub(super) files: Vec<Entry>,
    /// The variables that the script is given beside the plain ones.
    pub(super) variables: Vec<String>,
}

impl Draft {
    /// Whether a word of the command is the path of `file`.
    pub(super) fn runs_file(&self, input: &Input, file: &Entry) -> bool {
        self.program.own_words().contains(&input.beside(&file.path).into())
    }
}

/// `name`, or else one like it that none of `entries` has.
pub(super) fn free_name(name: &str, entries: &[Entry]) -> PathBuf {
    let names = std::iter::successors(Some(name.to_owned()), |name| Some(format!("ddset-{name}")));
    names.map(PathBuf::from).find(|name| !entries.iter().any(|entry| entry.path == *name)).unwrap_or_default()
}

/// The stage, with `files` in it.
pub(super) fn staged(files: &[Entry]) -> Vec<Entry> {
    let inside = files.iter().map(|entry| Entry { path: Path::new(STAGE).join(&entry.path), ..entry.clone() });
    [Entry::folder(STAGE)].into_iter().chain(inside).collect()
}

/// Runs drafts.
pub(super) struct Trial<'a> {
    oracle: &'a mut Oracle,
    pub(super) environment: &'a Environment,
    /// The result of the job.
    pub(super) input: &'a Input,
    memory_limit: Option<u64>,
    /// The entries that the job has reduced.
    own_paths: FxHashSet<&'a Path>,
    /// The test does not fail on an empty input, and so no draft may.
    tells_empty_apart: bool,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        oracle: &'a mut Oracle,
        environment: &'a Environment,
        input: &'a Input,
        memory_limit: Option<u64>,
    ) -> Self {
        oracle.expect_slow_runs();
        let own_paths =
            input.content.own_entries().filter(|entry| !entry.is_loan()).map(|entry| &*entry.path).collect();
        let mut trial = Self { oracle, environment, input, memory_limit, own_paths, tells_empty_apart: false };
        let empty = Candidate::new(trial.with_empty_input(input.content.entries()));
        // A reference or a reader is given the input itself, beside which the output for an empty copy is always wrong.
        let compares = trial.oracle.conditions().is_some_and(Conditions::compares);
        trial.tells_empty_apart =
            !compares && trial.oracle.verdict(&empty).is_ok_and(|verdict| verdict != Verdict::Fail);
        trial
    }

    pub(super) fn is_result(&self, entry: &Entry) -> bool {
        self.own_paths.contains(&*entry.path)
    }

    pub(super) fn runs(&self) -> usize {
        self.oracle.counts().tests
    }

    pub(super) fn script<'d>(&'d self, draft: &'d Draft) -> Script<'d> {
        let Self { input, environment, memory_limit, .. } = *self;
        let options = self.oracle.conditions().map(Conditions::command_options).unwrap_or_default();
        Script { program: &draft.program, variables: &draft.variables, input, environment, memory_limit, options }
    }

    pub(super) fn script_file(&self, draft: &Draft) -> Entry {
        Entry::program(free_name("reproduce.sh", &draft.files), self.script(draft).text())
    }

    fn with_empty_input(&self, entries: &[Entry]) -> Vec<Entry> {
        let mut entries = entries.to_vec();
        for entry in entries.iter_mut().filter(|entry| entry.is_file() && self.is_result(entry)) {
            entry.set_bytes(b"");
        }
        entries
    }

    /// The input, and beside it the stage, whose script is run with few variables.
    fn candidate(&self, draft: &Draft) -> Candidate {
        let script = self.script_file(draft);
        let names = PLAIN_VARIABLES.into_iter().chain(draft.variables.iter().map(String::as_str));
        let settings: Vec<String> = names.map(|name| format!(r#"${{{name}+"{name}=${name}"}}"#)).collect();
        let start = format!(r#"exec env -i {} /bin/sh "$0" "$@""#, settings.join(" "));
        let mut words: Vec<OsString> = vec!["/bin/sh".into(), "-c".into(), start.into()];
        words.push(self.input.beside(&Path::new(STAGE).join(&script.path)).into());
        words.extend(self.script(draft).argument().map(OsString::from));
        // The oracle reads the output in the light of the input, which therefore comes first.
        let mut entries: Vec<Entry> =
            self.input.content.own_entries().filter(|entry| !entry.is_loan()).cloned().collect();
        entries.extend(staged(&[&draft.files[..], &[script]].concat()));
        Candidate::new(entries).with_command(&words)
    }

    /// Whether the script shows the failure, and owes that to the input. A test that lacks a file may fail on anything.
    pub(super) fn works(&mut self, draft: &Draft) -> Result<bool, Stop> {
        if self.oracle.verdict(&self.candidate(draft))? != Verdict::Fail {
            return Ok(false);
        }
        if !self.tells_empty_apart {
            return Ok(true);
        }
        let control = Draft { files: self.with_empty_input(&draft.files), ..draft.clone() };
        Ok(self.oracle.verdict(&self.candidate(&control))? != Verdict::Fail)
    }

    /// How a new run ends that shows the failure, if there is one.
    pub(super) fn show(&mut self, draft: &Draft) -> Result<Option<Ending>, Stop> {
        self.oracle.show(&self.candidate(draft))
    }
}
