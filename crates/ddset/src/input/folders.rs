//! Folders as output.

use std::fs;
use std::path::{Path, PathBuf};

use ddset_io::files::{self, FileError, folder_of};
use ddset_io::keeper::Keeper;
use ddset_oracle::Candidate;

type Result<T> = std::result::Result<T, FileError>;

pub(crate) fn check_outside(output: &Path, input: &Path) -> Result<()> {
    let full = |path: &Path| fs::canonicalize(path).map_err(FileError::while_trying("read", path));
    let (input, beside) = (full(input)?, full(folder_of(output))?);
    if beside.starts_with(&input) || full(output).is_ok_and(|output| input.starts_with(output)) {
        let why = format!("writing {} would change {}; choose another place", output.display(), input.display());
        return Err(FileError::new(output, why));
    }
    Ok(())
}

/// Saves a candidate in `folder` under a name that only the same content gets, and returns its path.
pub(crate) fn save_by_content(keeper: &Keeper, folder: &Path, candidate: &Candidate) -> Result<PathBuf> {
    let place = folder.join(candidate.id());
    files::make_folder(folder)?;
    if !candidate.is_folder() {
        let extension = candidate.entries()[0].path.extension().unwrap_or_default();
        let file = place.with_extension(extension);
        keeper.write(&file, candidate.bytes())?;
        return Ok(file);
    }
    keeper.write_folder(&place, |stage| {
        let with_companions = stage.join("new");
        fs::create_dir(&with_companions)?;
        candidate.write_into(&with_companions)?;
        Ok(with_companions)
    })?;
    Ok(place)
}

/// Replaces the output folder in one step. Loans are left out.
pub(crate) fn write(keeper: &Keeper, output: &Path, candidate: &Candidate) -> Result<()> {
    keeper.write_folder(output, |stage| Ok(candidate.write_into(stage)?))
}
