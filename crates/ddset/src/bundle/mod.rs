//! A folder for a bug report: the result, what it needs, a script that shows the failure, its output, and a text.

mod draft;
mod gathering;
mod hiding;
mod paths;
mod report;
mod script;
mod trimming;

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use ddset_io::keeper::Keeper;
use ddset_oracle::{Candidate, Conditions, Ending, Entry, Oracle, Program, Stop};

use self::draft::{Draft, Trial, free_name, staged};
use self::report::Report;
use crate::environment::Environment;
use crate::error::Error;
use crate::events::Audience;
use crate::input::{Input, folders};
use crate::pattern::Pattern;

/// What a bundle is made of.
pub(crate) struct Order<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) program: Program,
    /// The result, with its companions.
    pub(crate) input: Input,
    /// The reduction has not been cut short.
    pub(crate) is_reduced: bool,
    pub(crate) failure: Option<Conditions>,
    pub(crate) memory_limit: Option<u64>,
    pub(crate) pattern: Option<&'a Pattern>,
}

/// A draft that is ready to be written.
struct Bundle {
    draft: Draft,
    /// How its script ended, if it has been seen to show the failure.
    ending: Option<Ending>,
    /// What the user should know.
    doubts: Vec<String>,
}

/// The first of `drafts` that works. One that needs no variables is better than any that does.
fn first_working(trial: &mut Trial, drafts: &[Draft]) -> Result<Option<Draft>, Stop> {
    for draft in drafts {
        if trial.works(draft)? {
            return Ok(Some(draft.clone()));
        }
    }
    for draft in drafts {
        if let Some(draft) = trimming::with_needed_variables(trial, draft)? {
            return Ok(Some(draft));
        }
    }
    Ok(None)
}

/// The least that shows the failure, if one of `drafts` does.
fn proven(trial: &mut Trial, drafts: &[Draft]) -> Result<Option<Bundle>, Stop> {
    let Some(mut draft) = first_working(trial, drafts)? else { return Ok(None) };
    let mut doubts = Vec::new();
    hiding::hide_settings(trial, &mut draft, |trial, draft| trial.works(draft))?;
    trimming::drop_needless_files(trial, &mut draft)?;
    if !trimming::cut_texts(trial, &mut draft)? {
        doubts.push("its further files are too large to be reduced fully; read them before you pass it on".to_owned());
    }
    // What was cut from one file may have been all that named another.
    trimming::drop_needless_files(trial, &mut draft)?;
    hiding::hide_environment(trial, &mut draft);
    draft.files.retain(|entry| !entry.is_loan());
    let Some(draft) = first_working(trial, std::slice::from_ref(&draft))? else {
        doubts.push("it lacks what the test needs: a path in your home folder, a value from your environment, or a very large file".to_owned());
        return Ok(Some(Bundle { draft, ending: None, doubts }));
    };
    if !draft.variables.is_empty() {
        let names = draft.variables.join(", ");
        doubts.push(format!(
            "its script shows the failure only with some of your environment variables, which it does not hold: {names}"
        ));
    }
    let ending = trial.show(&draft)?;
    if ending.is_none() {
        doubts.push("its script does not always show the failure".to_owned());
    }
    Ok(Some(Bundle { draft, ending, doubts }))
}

/// What is known to be needed without a run: the result, and the test's own script.
fn unproven(trial: &mut Trial, program: &Program, is_reduced: bool, why: &str) -> Result<Bundle, Stop> {
    let input = trial.input;
    let mut draft = gathering::portable(program, input);
    let mut doubt = format!("{why}, so it has no further files");
    let mut files = std::mem::take(&mut draft.files);
    files.retain(|entry| trial.is_result(entry) || entry.is_program() && draft.runs_file(input, entry));
    if input.is_folder() && !is_reduced {
        files.retain(|entry| entry.path == input.name() || !trial.is_result(entry));
        doubt = format!("{why}, so it has none of the input's files; --resume goes on");
    }
    draft.files = files;
    hiding::hide_settings(trial, &mut draft, |_, _| Ok(true))?;
    hiding::hide_environment(trial, &mut draft);
    Ok(Bundle { draft, ending: None, doubts: vec![doubt] })
}

pub(crate) fn write(order: Order, oracle: &mut Oracle, keeper: &Keeper, audience: &Audience) -> Result<(), Error> {
    let Order { folder, program, input, is_reduced, failure, memory_limit, pattern } = order;
    let environment = Environment::current();
    let failure = failure.map(|failure| environment.hidden_in(failure.to_string().as_bytes()));
    let drafts = gathering::drafts(oracle, &program, &input);
    let mut trial = Trial::new(oracle, &environment, &input, memory_limit);
    let Bundle { draft, ending, doubts } = match proven(&mut trial, &drafts) {
        Ok(Some(bundle)) => bundle,
        Ok(None) => {
            unproven(&mut trial, &program, is_reduced, "its script does not show the failure from another folder")?
        }
        Err(stop) => {
            unproven(&mut trial, &program, is_reduced, &format!("its script has not been tried to the end ({stop})"))?
        }
    };

    let script = trial.script_file(&draft);
    let mut files = [&draft.files[..], std::slice::from_ref(&script)].concat();
    let output = ending.as_ref().map(|ending| {
        let shown = if ending.contrast.is_empty() { &ending.output } else { &ending.contrast };
        hiding::shareable_output(shown, &environment)
    });
    let report = Report {
        failure,
        input: input.name(),
        files: &files,
        script_name: &script.path,
        run: ending.as_ref().map(|ending| ending.status).zip(output.as_deref()),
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
    folders::write(keeper, folder, &Candidate::new(staged(&files)))?;

    for doubt in &doubts {
        audience.warn(format_args!("the bundle is in {}, but {doubt}", folder.display()));
    }
    if ending.is_some() && draft.variables.is_empty() {
        let argument = trial.script(&draft).argument().map(|path| format!(" {}", path.display())).unwrap_or_default();
        let script = folder.join(&script.path);
        audience.note(format_args!(
            "The bundle works: {}{argument} shows the failure, also from another folder.",
            script.display()
        ));
    }
    let working_folder = std::env::current_dir().unwrap_or_default().join("");
    let names_it = |entry: &&Entry| entry.bytes.contains_str(working_folder.as_os_str().as_bytes());
    if let Some(entry) = files.iter().find(names_it).filter(|_| working_folder.parent().is_some()) {
        let cure = if entry.path == script.path { "; --with adds what the test needs to move" } else { "" };
        audience.warn(format_args!("{} names a path of this machine{cure}", folder.join(&entry.path).display()));
    }
    Ok(())
}
