//! A folder for a bug report: the result, what it needs, a script that shows the failure, its output, and a text.

mod report;
mod script;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use ddset_oracle::{Candidate, Ending, Entry, Oracle, Program, Stop};
use ddset_reducer::without_needless;
use regex::bytes::Regex;

use self::report::Report;
use self::script::Script;
use super::job::Job;
use crate::error::Error;
use crate::input::folders;
use crate::pattern::Pattern;

/// The bundle's folder while it is tried, beside the input.
const STAGE: &str = ".bundle";
/// Runs the script `$0` with only those variables that say where programs are, and in which language they speak.
const IN_PLAIN_ENVIRONMENT: &str = r#"exec env -i PATH="$PATH" HOME="$HOME" TMPDIR="$TMPDIR" DDSET_SCRATCH="$DDSET_SCRATCH" \
    LANG="$LANG" LC_ALL="$LC_ALL" ${CARGO_HOME+"CARGO_HOME=$CARGO_HOME"} ${RUSTUP_HOME+"RUSTUP_HOME=$RUSTUP_HOME"} \
    ${JAVA_HOME+"JAVA_HOME=$JAVA_HOME"} /bin/sh "$0""#;

/// A bundle in the making, as a candidate: the input, and beside it the folder whose script is run.
struct Draft {
    candidate: Candidate,
    script_name: PathBuf,
    /// How the script ended, once it has been seen to show the failure.
    ending: Option<Ending>,
}

fn is_staged(entry: &Entry) -> bool {
    entry.path.starts_with(STAGE)
}

fn staged(entry: &Entry) -> Entry {
    Entry { path: Path::new(STAGE).join(&entry.path), ..entry.clone() }
}

/// What is staged, with its paths inside the bundle.
fn unstaged(candidate: &Candidate) -> Vec<Entry> {
    let inside = |entry: &Entry| Some(Entry { path: entry.path.strip_prefix(STAGE).ok()?.into(), ..entry.clone() });
    candidate.entries().iter().filter_map(inside).skip(1).collect()
}

/// `name`, or else one like it that none of `entries` has.
fn free_name(name: &str, entries: &[Entry]) -> PathBuf {
    let names = std::iter::successors(Some(name.to_owned()), |name| Some(format!("ddset-{name}")));
    names.map(PathBuf::from).find(|name| !entries.iter().any(|entry| entry.path == *name)).unwrap_or_default()
}

impl Draft {
    fn new(job: &Job, script: Script, has_plain_environment: bool) -> Self {
        let script_name = free_name("reproduce.sh", &script.files);
        let path = OsString::from(job.input.beside(&Path::new(STAGE).join(&script_name)));
        let start = if has_plain_environment { &["/bin/sh", "-c", IN_PLAIN_ENVIRONMENT][..] } else { &["/bin/sh"] };
        // The oracle reads the output in the light of the input, which therefore comes first.
        let mut entries: Vec<Entry> = job.best.own_entries().filter(|entry| !entry.is_loan()).cloned().collect();
        entries.push(Entry::folder(STAGE));
        entries.extend(script.files.iter().chain([&Entry::program(&script_name, script.text)]).map(staged));
        let words: Vec<OsString> = start.iter().map(OsString::from).chain([path]).collect();
        Self { candidate: Candidate::new(entries).with_command(&words), script_name, ending: None }
    }

    /// If the script shows the failure, leaves out the files that it does without, and keeps its output.
    fn check(&mut self, oracle: &mut Oracle) -> Result<(), Stop> {
        self.ending = oracle.show(&self.candidate)?;
        if self.ending.is_none() {
            return Ok(());
        }
        let kept = [&self.candidate.entries()[0].path, &self.script_name].map(|name| Path::new(STAGE).join(name));
        let may_go = |entry: &Entry| is_staged(entry) && !kept.iter().any(|path| entry.path.starts_with(path));
        let fewer = without_needless(&self.candidate, &may_go, oracle)?;
        if let Some(ending) = if fewer.is(&self.candidate) { None } else { oracle.show(&fewer)? } {
            (self.candidate, self.ending) = (fewer, Some(ending));
        }
        Ok(())
    }

    /// The files with the content of their loans.
    fn files(&self) -> Result<Vec<Entry>, Error> {
        let own = self.candidate.keeping(is_staged);
        Ok(unstaged(&own.with_loans_read()?.unwrap_or_else(|| own.with_loans_linked())))
    }
}

/// The most independent draft that shows the failure, or else the first, each with what the user should know.
fn best_draft(job: &mut Job, program: &Program) -> (Draft, Option<String>) {
    let portable = Script::portable(job, program);
    let scripts = [portable.clone(), Script::in_place(job, program)];
    let needs_variables =
        "its script shows the failure only with some of your environment variables, which it does not hold";
    job.oracle.expect_slow_runs();
    for has_plain_environment in [true, false] {
        for script in &scripts {
            let mut draft = Draft::new(job, script.clone(), has_plain_environment);
            match (draft.check(job.oracle), &draft.ending) {
                (_, Some(_)) => return (draft, (!has_plain_environment).then(|| needs_variables.to_owned())),
                (Err(stop), None) => return (draft, Some(format!("its script has not been tried: {stop}"))),
                (Ok(()), None) => {}
            }
        }
    }
    (Draft::new(job, portable, true), Some("its script does not show the failure from another folder".to_owned()))
}

/// The folders that tell of the user's machine, the longer first, each with what stands for it.
fn private_folders() -> Vec<(Vec<u8>, &'static str)> {
    let folders = [(std::env::current_dir().ok(), "."), (std::env::home_dir(), "~")];
    let named =
        folders.into_iter().filter_map(|(path, short)| Some((path.filter(|path| path.parent().is_some())?, short)));
    named.map(|(path, short)| (path.into_os_string().into_encoded_bytes(), short)).collect()
}

/// The output with paths as they are inside the bundle.
fn without_private_paths(output: &[u8]) -> Vec<u8> {
    let temp = regex::escape(std::env::temp_dir().to_string_lossy().trim_end_matches('/'));
    let scratch = format!(r"({temp}|/[^\s'\x22`(]*)/ddset-\w+/\d+\.(run|tmp)(/{})?/?", regex::escape(STAGE));
    let output = Regex::new(&scratch).map_or(output.into(), |scratch| scratch.replace_all(output, &b"./"[..]));
    let shorten = |text: Vec<u8>, (folder, short): (Vec<u8>, &str)| {
        text.replace([&folder[..], b"/"].concat(), format!("{short}/"))
    };
    private_folders().into_iter().fold(output.into_owned(), shorten)
}

/// Writes the bundle, if one is wanted and the job has ended in good order.
pub(super) fn write(job: &mut Job, pattern: Option<&Pattern>) -> Result<(), Error> {
    let is_cut_off = !matches!(job.stop, None | Some(Stop::OutOfTests | Stop::OutOfTime));
    let folder = job.setup.options.files.bundle.as_deref().filter(|_| !is_cut_off);
    let (Some(folder), Some(program)) = (folder, job.setup.program(&job.input)?) else { return Ok(()) };
    let (draft, doubt) = best_draft(job, &program);
    let mut files = draft.files()?;
    let output = draft.ending.as_ref().map(|ending| without_private_paths(&ending.output));
    let report = Report {
        failure: job.oracle.conditions().map(ToString::to_string),
        input: job.input.name(),
        files: &unstaged(&draft.candidate),
        script_name: &draft.script_name,
        run: draft.ending.as_ref().map(|ending| ending.status).zip(output.as_deref()),
        pattern: pattern.map(ToString::to_string),
    };
    let further = [
        ("report.md", Some(report.to_string().into_bytes())),
        ("output.txt", output),
        ("pattern.yaml", pattern.map(|pattern| pattern.without_paths().to_yaml().into_bytes())),
    ];
    for (name, bytes) in further {
        files.extend(bytes.map(|bytes| Entry::file(free_name(name, &files), bytes)));
    }
    folders::write(
        &job.keeper,
        folder,
        &Candidate::new([Entry::folder(STAGE)].into_iter().chain(files.iter().map(staged)).collect()),
    )?;
    let audience = &job.setup.audience;
    match doubt {
        Some(doubt) => audience.warn(format_args!("the bundle is in {}, but {doubt}", folder.display())),
        None => audience.note(format_args!(
            "The bundle works: {} shows the failure, also from another folder.",
            folder.join(&draft.script_name).display()
        )),
    }
    let private = private_folders();
    let tells = |entry: &&Entry| private.iter().any(|(path, _)| entry.bytes.contains_str([&path[..], b"/"].concat()));
    if let Some(entry) = files.iter().find(tells) {
        let cure = if entry.path == draft.script_name { "; --with adds what the test needs to move" } else { "" };
        audience.warn(format_args!("{} names a path of this machine{cure}", folder.join(&entry.path).display()));
    }
    Ok(())
}
