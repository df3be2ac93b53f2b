//! Checks, before the first run, that no output of a job would destroy anything.

use std::path::{Path, PathBuf};

use ddset_io::files::{self, FileError};

use super::setup::Setup;
use crate::input::{Input, folders};

pub(super) fn check(setup: &Setup, input: &Input) -> Result<(), FileError> {
    let wanted = &setup.options.files;
    let named = setup.test.with.iter().chain(&wanted.protected).map(PathBuf::as_path);
    let sources: Vec<&Path> = input.source().into_iter().chain(setup.test.script_path()).chain(named).collect();
    let outputs: Vec<&Path> =
        [&wanted.stats, &wanted.report, &wanted.result].into_iter().flatten().map(PathBuf::as_path).collect();
    for (index, &path) in outputs.iter().enumerate() {
        files::check_output(path, sources.iter().copied())?;
        if !files::is_special(path) && outputs[..index].contains(&path) {
            return Err(FileError::new(path, format!("{} is named for two outputs", path.display())));
        }
        if input.is_folder() && Some(path) == wanted.result.as_deref() {
            folders::check_output(path, input.path())?;
        } else if path.is_dir() {
            return Err(FileError::new(path, format!("cannot write {}: it is a folder", path.display())));
        } else if input.is_folder() {
            folders::check_outside(path, input.path())?;
        }
    }
    Ok(())
}
