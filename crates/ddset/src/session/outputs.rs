//! Checks, before the first run, that no output of a job would destroy anything.

use std::path::{Path, PathBuf};

use ddset_io::files::{self, FileError};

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

fn check_bundle(
    setup: &Setup,
    input: &Input,
    bundle: &Path,
    sources: &[&Path],
    outputs: &[&Path],
) -> Result<(), Error> {
    if setup.test.is_closure() {
        return refuse(bundle, "a bundle needs a script or a command as its test");
    }
    // It is replaced as a whole.
    if let Some(other) = outputs.iter().find(|other| files::is_same_file(files::folder_of(other), bundle)) {
        return refuse(other, "it lies in the bundle");
    }
    let mut own = sources.iter().filter(|source| source.is_file()).copied().chain(input.source());
    own.try_for_each(|source| folders::check_outside(bundle, source))?;
    Ok(folders::check_ours(bundle)?)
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
            check_bundle(setup, input, path, &sources, &outputs)?;
        } else if is_result && input.is_folder() {
            folders::check_outside(path, input.path())?;
            folders::check_ours(path)?;
        } else if path.is_dir() {
            return refuse(path, "it is a folder");
        } else if input.is_folder() {
            folders::check_outside(path, input.path())?;
        }
    }
    Ok(())
}
