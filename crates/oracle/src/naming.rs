//! The files that a command names. It is typed in one folder, and runs in another.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

/// Each stands for the candidate's path.
pub(crate) const PLACEHOLDERS: [&str; 2] = ["{}", "@@"];

/// Whether a word has the candidate's path in it.
pub fn has_placeholder(word: &OsStr) -> bool {
    PLACEHOLDERS.iter().any(|mark| word.as_bytes().contains_str(mark))
}

/// The file that is run for the first word of a resolved command.
pub fn find_program(word: &OsStr) -> Option<PathBuf> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut places = std::env::split_paths(&search_path).map(|folder| folder.join(word)).chain([word.into()]);
    places.find(|path| path.is_absolute() && path.is_file())
}

/// An argument as its `--option=`, if it has one, and the rest.
pub(crate) fn split(word: &OsStr) -> (&OsStr, &Path) {
    let bytes = word.as_bytes();
    let start = bytes.find_byte(b'=').filter(|_| bytes.starts_with(b"-")).map_or(0, |equals| equals + 1);
    (OsStr::from_bytes(&bytes[..start]), Path::new(OsStr::from_bytes(&bytes[start..])))
}

/// Gives full paths to the words that name files, and the word for its copy to each that names one of `copies`.
pub(crate) fn resolve(words: &[OsString], copies: &[(PathBuf, PathBuf)]) -> Vec<OsString> {
    let resolve = |(index, word): (usize, &OsString)| {
        let is_output = index > 0 && ["-o", "--output"].iter().any(|flag| words[index - 1] == *flag);
        let (option, path) = split(word);
        let found = if is_output || !option.is_empty() { None } else { resolve_path(path, index == 0, copies) };
        found.map_or_else(|| word.clone(), OsString::from)
    };
    words.iter().enumerate().map(resolve).collect()
}

fn resolve_path(path: &Path, is_program: bool, copies: &[(PathBuf, PathBuf)]) -> Option<PathBuf> {
    let is_candidate = |copy: &Path| copy == Path::new(PLACEHOLDERS[0]);
    // The command runs in the copy of a folder, so that is where a relative path leads first.
    let is_in_input = |(source, copy): &(PathBuf, PathBuf)| {
        let leads_down = path.is_relative() && path.components().all(|part| part.as_os_str() != "..");
        is_candidate(copy) && leads_down && fs::symlink_metadata(source.join(path)).is_ok()
    };
    let has = |byte: u8| path.as_os_str().as_bytes().contains(&byte);
    let is_found_anyway = if is_program { !has(b'/') } else { copies.iter().any(is_in_input) };
    if is_found_anyway {
        return None;
    }
    let (found, is_path) = (fs::canonicalize(path).ok()?, has(b'/') || has(b'.') && path.is_file());
    let in_copy = copies.iter().find_map(|(source, copy)| {
        let below = found.strip_prefix(fs::canonicalize(source).ok()?).ok()?;
        Some(copy.iter().chain(below).collect::<PathBuf>())
    });
    // A bare word, such as the `test` of `make test`, may only happen to name something inside a folder.
    in_copy.filter(|copy| is_path || is_candidate(copy)).or_else(|| std::path::absolute(path).ok().filter(|_| is_path))
}

/// The file that a resolved argument names outside the run's folder, if any.
pub(crate) fn file_in(argument: &OsStr) -> Option<&Path> {
    Some(split(argument).1).filter(|path| path.is_absolute() && path.is_file())
}

/// The program of a resolved command, and the files that its arguments name.
pub(crate) fn files(words: &[OsString]) -> Vec<PathBuf> {
    let Some((program, arguments)) = words.split_first() else { return Vec::new() };
    find_program(program)
        .into_iter()
        .chain(arguments.iter().filter_map(|word| file_in(word)).map(Path::to_owned))
        .collect()
}
