//! Checks, before the first run, that no output of a job would destroy anything.

use std::path::{Path, PathBuf};

use ddset_io::files::{self, FileError};
use ddset_io::keeper::Lock;

use super::setup::Setup;
use crate::error::Error;
use crate::input::{Input, folders};

/// What a job writes as its result.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Product {
    /// A file or a folder, as the input is.
    LikeInput,
    /// A folder to which files are added.
    Collection,
}

fn refuse(path: &Path, why: &str) -> Result<(), Error> {
    Err(FileError::new(path, format!("cannot write {}: {why}", path.display())).into())
}

/// A folder is replaced as a whole, so nothing that the job or the user's shell needs may lie in it.
fn check_folder(folder: &Path, input: &Input, sources: &[&Path], outputs: &[&Path]) -> Result<(), Error> {
    if let Some(other) = outputs.iter().find(|other| files::is_same_file(files::folder_of(other), folder)) {
        return refuse(other, "it lies in the bundle or the result");
    }
    let mut own = sources.iter().filter(|source| source.is_file()).copied().chain(input.source());
    own.try_for_each(|source| folders::check_outside(folder, source))?;
    let Ok(real) = folder.canonicalize() else { return Ok(()) };
    for needed in sources.iter().chain([&Path::new(".")]) {
        if needed.canonicalize().is_ok_and(|needed| needed.starts_with(&real)) {
            return refuse(folder, &format!("it holds {}", needed.display()));
        }
    }
    Ok(())
}

/// Keeps other jobs from the outputs of this one.
pub(super) fn lock(setup: &Setup) -> Result<Vec<Lock>, FileError> {
    let wanted = &setup.options.files;
    let outputs = [&wanted.result, &wanted.journal, &wanted.stats, &wanted.report, &wanted.bundle];
    outputs.into_iter().flatten().map(|output| Lock::on(output)).collect()
}

pub(super) fn check(setup: &Setup, inputs: &[Input], product: Product) -> Result<(), Error> {
    let (wanted, input) = (&setup.options.files, &inputs[0]);
    let named = setup.program(input)?.map(|program| program.named_files()).unwrap_or_default();
    let others = setup.test.with.iter().chain(&wanted.protected).chain(&named).map(PathBuf::as_path);
    let sources: Vec<&Path> = inputs.iter().filter_map(Input::source).chain(others).collect();
    let outputs =
        [&wanted.stats, &wanted.report, &wanted.result, &wanted.journal, &wanted.bundle].into_iter().flatten();
    let outputs: Vec<&Path> = outputs.chain(&wanted.reserved).map(PathBuf::as_path).collect();
    for (index, &path) in outputs.iter().enumerate() {
        if !files::is_special(path) && outputs[..index].iter().any(|earlier| files::is_same_place(earlier, path)) {
            return refuse(path, "it is named for two outputs");
        }
        let is_result = Some(path) == wanted.result.as_deref();
        if is_result && product == Product::Collection {
            let nearest = path.ancestors().find(|above| above.exists()).unwrap_or(Path::new("."));
            if !nearest.is_dir() {
                return refuse(path, &format!("{} is no folder", nearest.display()));
            }
            continue;
        }
        files::check_output(path, sources.iter().copied())?;
        if Some(path) == wanted.bundle.as_deref() {
            if setup.test.is_closure() {
                return refuse(path, "a bundle needs a script or a command as its test");
            }
            check_folder(path, input, &sources, &outputs)?;
        } else if is_result && input.is_folder() {
            check_folder(path, input, &sources, &outputs)?;
        } else if path.is_dir() {
            return refuse(path, "it is a folder");
        } else if input.is_folder() {
            folders::check_outside(path, input.path())?;
        }
    }
    Ok(())
}
