//! Takes from a draft that works all that the failure does not need: variables, files, and the text in these.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use ddset_grammar::{is_binary, is_word_byte};
use ddset_oracle::{Entry, MAX_HELD_BYTES, Source, Stop};
use ddset_reducer::{DdminOptions, ddmin};
use rustc_hash::FxHashSet;

use super::draft::{Draft, Trial};
use crate::environment::is_system_path;

/// The runs for the insides of files. A few files of settings take about 100, and a large source would take thousands.
const MAX_RUNS_FOR_TEXTS: usize = 400;
/// What lies in these has been published, and is often the subject, which must stay as it is.
const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "dist-packages"];

/// The folder of installed packages that `path` lies in.
pub(super) fn package_folder(path: &Path) -> Option<&Path> {
    path.ancestors().filter(|folder| PACKAGE_FOLDERS.iter().any(|name| folder.ends_with(name))).last()
}

/// The fewest of `items` with which the draft that `make` gives still works. No search goes on after `last_run`.
fn fewest<T: Clone>(
    trial: &mut Trial,
    items: &[T],
    last_run: usize,
    make: impl Fn(&[T]) -> Draft,
) -> Result<Vec<T>, Stop> {
    if items.is_empty() || trial.works(&make(&[]))? {
        return Ok(Vec::new());
    }
    let (mut options, mut stop) = (DdminOptions::default(), None);
    options.subsets = false;
    let kept = ddmin(items, options, |some| {
        if stop.is_some() || trial.runs() >= last_run {
            return false;
        }
        trial.works(&make(some)).map_err(|error| stop = Some(error)).unwrap_or(false)
    });
    stop.map_or(Ok(kept), Err)
}

/// The draft with the fewest further variables that make it work, if any do.
pub(super) fn with_needed_variables(trial: &mut Trial, draft: &Draft) -> Result<Option<Draft>, Stop> {
    let with = |variables: &[String]| Draft { variables: variables.to_vec(), ..draft.clone() };
    let all = trial.environment.names();
    if !trial.works(&with(&all))? {
        return Ok(None);
    }
    Ok(Some(with(&fewest(trial, &all, usize::MAX, with)?)))
}

/// A loan as a file, or as a folder of loans. A link to the user's disk gives way to what it leads to.
fn opened(entry: &Entry) -> Result<Vec<Entry>, Stop> {
    if let Some(source) = Source::of_loan(entry) {
        let mut is_below_top = false;
        let entries = source.read(MAX_HELD_BYTES, &mut |_, _| std::mem::replace(&mut is_below_top, true))?;
        return match entries.as_deref() {
            Some([only]) => opened(only),
            _ => Ok(entries.unwrap_or_else(|| vec![entry.clone()])),
        };
    }
    let target = Path::new(OsStr::from_bytes(&entry.bytes));
    let leads_out = !entry.is_file() && target.is_absolute() && !is_system_path(target);
    if leads_out && let Ok(real) = target.canonicalize() {
        return opened(&Entry::loan(&entry.path, &real, "".as_ref()));
    }
    Ok(vec![entry.clone()])
}

/// Deletes entries from the top down. A loan is read only once it is known to be needed.
pub(super) fn drop_needless_files(trial: &mut Trial, draft: &mut Draft) -> Result<(), Stop> {
    for depth in 1.. {
        let is_on_level = |entry: &Entry| entry.path.components().count() == depth;
        if !draft.files.iter().any(is_on_level) {
            break;
        }
        let further = draft.files.iter().filter(|entry| is_on_level(entry) && !trial.is_result(entry));
        let paths: Vec<PathBuf> = further.map(|entry| entry.path.clone()).collect();
        let keeping = |kept: &[PathBuf]| {
            let mut gone: FxHashSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
            for path in kept {
                gone.remove(&**path);
            }
            let mut fewer = draft.clone();
            fewer.files.retain(|entry| !entry.path.ancestors().any(|path| gone.contains(path)));
            fewer
        };
        let needed = fewest(trial, &paths, usize::MAX, keeping)?;
        *draft = keeping(&needed);
        for entry in std::mem::take(&mut draft.files) {
            draft.files.extend(if is_on_level(&entry) { opened(&entry)? } else { vec![entry] });
        }
    }
    Ok(())
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.lines_with_terminator().collect()
}

fn words(text: &[u8]) -> Vec<&[u8]> {
    text.chunk_by(|&left, &right| is_word_byte(left) && is_word_byte(right)).collect()
}

fn characters(text: &[u8]) -> Vec<&[u8]> {
    text.char_indices().map(|(start, end, _)| &text[start..end]).collect()
}

/// Cuts the further files by lines, words and characters. Returns whether the runs were enough for that.
///
/// Programs stay whole: a part of the test or of the subject would prove nothing.
pub(super) fn cut_texts(trial: &mut Trial, draft: &mut Draft) -> Result<bool, Stop> {
    let last_run = trial.runs() + MAX_RUNS_FOR_TEXTS;
    let mut indices = Vec::new();
    for (index, entry) in draft.files.iter().enumerate() {
        let is_program = entry.is_program() && (entry.bytes.starts_with(b"#!") || draft.runs_file(trial.input, entry));
        if entry.is_file() && !is_program && !trial.is_result(entry) && package_folder(&entry.path).is_none() {
            indices.push(index);
        }
    }
    indices.sort_by_key(|&index| draft.files[index].bytes.len());
    for split in [lines, words, characters] {
        for &index in &indices {
            let text = draft.files[index].bytes.clone();
            let keeping = |pieces: &[&[u8]]| {
                let mut shorter = draft.clone();
                shorter.files[index].set_bytes(&pieces.concat());
                shorter
            };
            let pieces = if is_binary(&text) { vec![&text[..]] } else { split(&text) };
            *draft = keeping(&fewest(trial, &pieces, last_run, keeping)?);
        }
    }
    Ok(trial.runs() < last_run)
}
