//! What the sandbox of a job allows, and in which folder its runs start.

use std::path::{Path, PathBuf};

use ddset_io::files::{FileError, folder_of, is_special};
use ddset_oracle::{Mechanism, Place, Program, Sandbox, has_placeholder};

use super::options::Files;
use super::test::Test;
use crate::error::Error;
use crate::input::Input;

/// The path with no links in its folder. The file itself need not exist.
fn real_place(path: &Path) -> Option<PathBuf> {
    Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?))
}

pub(super) fn sandbox(test: &Test, files: &Files, input: &Input, place: Place) -> Result<Sandbox, Error> {
    let mut writable = Vec::new();
    for path in &test.writable {
        let missing = |error| format!("--writable {}: {error}; make the file or the folder first", path.display());
        writable.push(path.canonicalize().map_err(|error| FileError::new(path, missing(error)))?);
    }
    // The variable serves many jobs, so not each of its paths need exist.
    let listed = std::env::var_os("DDSET_WRITABLE").unwrap_or_default();
    writable.extend(std::env::split_paths(&listed).filter_map(|path| path.canonicalize().ok()));
    writable.sort();
    writable.dedup();
    let source = input.source().filter(|path| !is_special(path));
    let original = source.and_then(|path| if input.is_folder() { path.canonicalize().ok() } else { real_place(path) });
    // Such an input is known by the name of a link, so it cannot stand where that leads.
    let place = if original.as_ref().is_some_and(|path| !path.ends_with(input.name())) { Place::Fresh } else { place };
    let outputs = files.result.iter().chain(&files.journal).chain(&files.bundle).filter(|path| !is_special(path));
    let mut hidden: Vec<PathBuf> = outputs.filter_map(|path| real_place(path)).collect();
    let holds_needed = |output: &PathBuf| {
        let current = std::env::current_dir().ok();
        original.iter().chain(&writable).chain(&current).any(|needed| needed.starts_with(output))
    };
    hidden.retain(|output| !holds_needed(output));
    Ok(Sandbox { is_off: !test.sandbox, writable, original, hidden, place })
}

/// The folders in which the runs of a test could start, the likeliest first.
///
/// A command is typed in the current folder, with paths that hold there. A script is written for the fresh folder, and
/// so is whatever has a `--with`. But some need the input's real neighbours, which only a view can give them.
pub(super) fn places(test: &Test, program: &Program, input: &Input, sandbox: &Sandbox) -> Result<Vec<Place>, Error> {
    if !test.launcher.is_empty() || sandbox.mechanism()? != Mechanism::View {
        return Ok(vec![Place::Fresh]);
    }
    let (current, original) = (std::env::current_dir().ok(), sandbox.original.as_deref());
    let mut places = Vec::new();
    if !input.is_folder() {
        places.push(Place::Current);
    }
    if original.is_some_and(|path| input.is_folder() || path.parent() != current.as_deref()) {
        places.push(Place::Beside);
    }
    let is_typed = match program {
        Program::Command(words) if !input.is_folder() => {
            // Jobs that share a folder in which writes are real would disturb each other.
            let is_shared = current.is_some_and(|current| sandbox.is_writable(&current));
            words.iter().any(|word| has_placeholder(word)) && test.with.is_empty() && !is_shared
        }
        Program::Persistent(_) => false,
        _ => input.is_folder() && input.content.entries().iter().all(|entry| input.content.owns(entry)),
    };
    places.insert(if is_typed { places.len() } else { 0 }, Place::Fresh);
    Ok(places)
}
