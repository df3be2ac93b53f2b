//! Folders as output.

use std::fs;
use std::path::{Path, PathBuf};

use ddset_io::files::{self, FileError, folder_of};
use ddset_oracle::{Candidate, MAX_HELD_BYTES, Source};
use rustix::fs::{CWD, RenameFlags, renameat_with};

type Result<T> = std::result::Result<T, FileError>;

/// A result is written with its loans, and a bundle with its own files too, so each may be a little above the limit.
const MAX_WRITTEN_BYTES: usize = 2 * MAX_HELD_BYTES;

/// A hidden file beside an output folder, with the hash of what ddset has written there.
fn receipt_of(output: &Path) -> PathBuf {
    let mut name = std::ffi::OsString::from(".");
    name.extend([output.file_name().unwrap_or_default(), ".ddset".as_ref()]);
    folder_of(output).join(name)
}

fn fingerprint(folder: &Path) -> Result<String> {
    let source = Source::whole(folder, "output".as_ref());
    let entries = source.read(MAX_WRITTEN_BYTES, &mut |_, _| false)?;
    Ok(Candidate::new(entries.ok_or_else(|| source.too_large("choose another place"))?).id())
}

/// Refuses an output that holds anything which ddset did not put there.
pub(crate) fn check_ours(output: &Path) -> Result<()> {
    let Ok(found) = fs::symlink_metadata(output) else { return Ok(()) };
    let is_ours = || {
        let receipt = fs::read_to_string(receipt_of(output)).unwrap_or_default();
        fingerprint(output).is_ok_and(|id| receipt.lines().any(|line| line == id))
    };
    let is_empty = || fs::read_dir(output).is_ok_and(|mut entries| entries.next().is_none());
    if found.is_dir() && (is_empty() || is_ours()) {
        return Ok(());
    }
    let why = "exists, and ddset did not make it or it has changed since; move it away, or choose another name";
    Err(FileError::new(output, format!("{} {why}", output.display())))
}

pub(crate) fn check_outside(output: &Path, input: &Path) -> Result<()> {
    let full = |path: &Path| fs::canonicalize(path).map_err(FileError::while_trying("read", path));
    let (input, beside) = (full(input)?, full(folder_of(output))?);
    if beside.starts_with(&input) || full(output).is_ok_and(|output| input.starts_with(output)) {
        let why = format!("writing {} would change {}; choose another place", output.display(), input.display());
        return Err(FileError::new(output, why));
    }
    Ok(())
}

/// Saves a candidate in `folder` under a name that only the same content gets.
pub(crate) fn save_by_content(folder: &Path, candidate: &Candidate) -> Result<()> {
    let place = folder.join(candidate.id());
    files::make_folder(folder)?;
    if !candidate.is_folder() {
        let extension = candidate.entries()[0].path.extension().unwrap_or_default();
        return files::write(&place.with_extension(extension), candidate.bytes());
    }
    if !place.exists() {
        files::make_folder(&place)?;
        candidate.write_into(&place).map_err(FileError::while_trying("write", &place))?;
    }
    Ok(())
}

/// Replaces the output folder in one step.
pub(crate) fn write(output: &Path, candidate: &Candidate) -> Result<()> {
    let replace = || -> std::result::Result<(), Box<dyn std::error::Error>> {
        let stage = tempfile::Builder::new().prefix(".ddset-").tempdir_in(folder_of(output))?;
        let (new, receipt) = (candidate.write_into(stage.path())?, receipt_of(output));
        // Whichever of the two folders a crash leaves, the receipt has it.
        let old = fs::read_to_string(&receipt).unwrap_or_default();
        let (id, old) = (fingerprint(&new)?, old.lines().take(2).collect::<Vec<_>>().join("\n"));
        files::write(&receipt, format!("{id}\n{old}\n").as_bytes())?;
        if renameat_with(CWD, &new, CWD, output, RenameFlags::EXCHANGE).is_err() {
            _ = fs::rename(output, stage.path().join(".old"));
            fs::rename(&new, output)?;
        }
        ddset_oracle::remove_folder(&stage.keep());
        Ok(())
    };
    replace().map_err(FileError::while_trying("write", output))
}
