//! Reading the user's files, and comparing their paths.

use std::fmt::Display;
use std::fs;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// A file cannot be read, or cannot or must not be written.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// A whole sentence, with the path in it.
    pub message: String,
}

impl FileError {
    /// An error about `path`.
    pub fn new(path: &Path, message: impl Into<String>) -> Self {
        Self { path: path.to_owned(), message: message.into() }
    }

    /// Turns an error into one that says what was being attempted, as in "cannot read PATH".
    pub fn while_trying<E: Display>(action: &str, path: &Path) -> impl FnOnce(E) -> Self {
        move |error| Self::new(path, format!("cannot {action} {}: {error}", path.display()))
    }
}

/// All that `reader` has, unless that is more than `limit` bytes.
pub fn read_from(reader: impl Read, name: &Path, limit: usize) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(FileError::while_trying("read", name))?;
    if bytes.len() > limit {
        return Err(FileError::new(
            name,
            format!("{} is larger than the limit of {} MiB", name.display(), limit >> 20),
        ));
    }
    Ok(bytes)
}

/// The content of a file, unless that is more than `limit` bytes.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>, FileError> {
    read_from(fs::File::open(path).map_err(FileError::while_trying("read", path))?, path, limit)
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path` with `suffix` after its whole name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.components().as_path().as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The full path, without links, at which `path` is or would be made.
pub(crate) fn real_place(path: &Path) -> PathBuf {
    let in_real_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

/// A hidden file beside `path`, with its name and `suffix`.
pub(crate) fn hidden_beside(path: &Path, suffix: &str) -> PathBuf {
    let (place, mut name) = (real_place(path), std::ffi::OsString::from("."));
    name.extend([place.file_name().unwrap_or_default(), suffix.as_ref()]);
    folder_of(&place).join(name)
}

/// Whether both exist, and are one file.
pub fn is_same_file(left: &Path, right: &Path) -> bool {
    let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    identity(left).is_some_and(|file| Some(file) == identity(right))
}

/// Whether writing one would replace the other, even if neither exists yet.
pub fn is_same_place(left: &Path, right: &Path) -> bool {
    let place = |path: &Path| Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    is_same_file(left, right) || place(left).is_some_and(|found| Some(found) == place(right))
}

/// Whether writing to `path` prints.
pub fn is_standard_output(path: &Path) -> bool {
    is_same_file(path, "/dev/stdout".as_ref())
}

/// Whether it is a device or a pipe, which can be written once but not replaced.
pub fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir()) || is_standard_output(path)
}

/// Lets those who may read a plain file run it too.
pub fn make_executable(path: &Path) -> Result<(), FileError> {
    let change = |mode: u32| fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2));
    let changed = if is_special(path) { Ok(()) } else { fs::metadata(path).and_then(|file| change(file.mode())) };
    changed.map_err(FileError::while_trying("set the mode of", path))
}

/// Makes a folder, and those above it.
pub fn make_folder(path: &Path) -> Result<(), FileError> {
    fs::create_dir_all(path).map_err(FileError::while_trying("make the folder", path))
}

/// Refuses, before any work is done, an output that cannot be written or that is one of `sources`.
pub fn check_output<'a>(output: &Path, sources: impl IntoIterator<Item = &'a Path>) -> Result<(), FileError> {
    let shown = output.display();
    if let Some(source) = sources.into_iter().find(|source| is_same_file(source, output)) {
        let why = format!("writing {shown} would overwrite {}; choose another name", source.display());
        return Err(FileError::new(output, why));
    }
    if !folder_of(output).is_dir() {
        return Err(FileError::new(output, format!("cannot write {shown}: its folder does not exist")));
    }
    Ok(())
}
