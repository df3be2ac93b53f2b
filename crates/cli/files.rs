//! Reading and writing the user's files without losing any.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ddset::Pattern;
use ddset_grammar::{MAX_INPUT_BYTES, to_text};
use ddset_oracle::Candidate;

/// A longer result is only in its file.
pub(crate) const MAX_PRINTED_BYTES: usize = 4000;

pub(crate) fn read_from(reader: impl Read, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() <= MAX_INPUT_BYTES, "{name} is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20);
    Ok(bytes)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    read_from(fs::File::open(path).with_context(|| format!("cannot read {name}"))?, &name)
}

pub(crate) fn read_pattern(path: &Path) -> Result<Pattern> {
    Pattern::from_yaml(&to_text(&read(path)?)).with_context(|| path.display().to_string())
}

/// The folder that holds `path`.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.components().as_path().as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

pub(crate) fn is_standard_output(path: &Path) -> bool {
    identity(path).is_some_and(|file| Some(file) == identity("/dev/stdout".as_ref()))
}

/// Whether it is a device or a pipe, which can be written once but not replaced.
pub(crate) fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir()) || is_standard_output(path)
}

/// Replaces the file in one step, so that a reader sees the old content or the new.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || -> std::io::Result<()> {
        // A link, or a device such as /dev/null, is written through and stays what it is.
        if is_special(path) {
            return fs::write(path, bytes);
        }
        let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(path).ok();

        let permissions = old.map_or(fs::Permissions::from_mode(0o666), |old| old.permissions());
        let mut file =
            tempfile::Builder::new().prefix(".ddset-").permissions(permissions).tempfile_in(folder_of(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses, before any work is done, an output that cannot be written or that is one of `sources`.
pub(crate) fn check_output<'a>(output: &Path, sources: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    if let Some(source) =
        sources.into_iter().find(|source| identity(source).is_some_and(|id| Some(id) == identity(output)))
    {
        bail!("writing {} would overwrite {}; choose another name", output.display(), source.display());
    }
    ensure!(folder_of(output).is_dir(), "cannot write {}: its folder does not exist", output.display());
    Ok(())
}

/// Writes each text to a numbered file, with the extension of `input_name`.
pub(crate) fn write_numbered(folder: &Path, input_name: &str, texts: impl Iterator<Item = Vec<u8>>) -> Result<usize> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let extension = Path::new(input_name).extension().unwrap_or_default();
    let mut count = 0;
    for text in texts {
        count += 1;
        write(&folder.join(format!("instance-{count:04}")).with_extension(extension), &text)?;
    }
    Ok(count)
}

/// Saves a candidate in `folder` under a name that only the same content gets.
pub(crate) fn save_by_content(folder: &Path, candidate: &Candidate) -> Result<()> {
    let (id, name) = (candidate.id(), &candidate.entries()[0].path);
    let place = if candidate.is_folder() { folder.join(&id) } else { folder.to_owned() };
    if candidate.is_folder() && place.exists() {
        return Ok(());
    }
    fs::create_dir_all(&place).with_context(|| format!("cannot make the folder {}", place.display()))?;
    match candidate.is_folder() {
        true => Ok(candidate.write_into(&place).map(drop)?),
        false => write(&place.join(id).with_extension(name.extension().unwrap_or_default()), candidate.bytes()),
    }
}
