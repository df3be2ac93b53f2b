//! Finds the user's files that a test misses, since it runs in a folder that holds only the input.

use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;
use ddset_io::files::{self, folder_of};
use ddset_io::text::quoted;
use ddset_oracle::{MAX_HELD_BYTES, Oracle, Program, Source, Verdict};
use indexmap::IndexSet;

use crate::complaints::complaints;
use crate::input::Input;
use crate::input::companions::{place_of, with_companions};

/// Each costs a run, to see whether it is needed.
const MAX_SUSPECTS: usize = 24;
/// A file names what it needs at its start.
const SEARCHED_BYTES: usize = 64 << 10;

/// What `name` may mean in `folder`: a file, a folder, or a module's file with the input's extension.
fn entry_for(name: &str, folder: &Path, input: &Input) -> Option<PathBuf> {
    let plain = folder.join(name.trim_start_matches("./"));
    let module = plain.with_extension(input.path().extension().unwrap_or_default());
    [plain, module].into_iter().find(|path| path.exists())
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-./+".contains(c);
    let names = text.split(move |c: char| !is_in_name(c)).filter(|name| name.contains(char::is_alphanumeric));
    // A message may have the full path in the run's folder.
    names.map(|name| name.rsplit_once(".run/").map_or(name, |(_, inside)| inside)).filter(|name| !name.starts_with('/'))
}

/// The folders that options such as `-Iinc` and `--path=lib` name.
fn searched_folders(program: &Program) -> Vec<PathBuf> {
    let words = program.own_words().iter().skip(1).filter_map(|word| word.to_str());
    let paths = words.flat_map(|word| {
        let glued = word.strip_prefix('-').and_then(|rest| rest.get(1..));
        [Some(word), glued, word.split_once('=').map(|(_, value)| value)].into_iter().flatten().map(PathBuf::from)
    });
    paths.filter(|path| path.is_relative() && path.is_dir()).collect()
}

/// What to give `--with`, so that a test finds the file that it calls `name` in one of `folders`.
fn companion_for(name: &str, folders: &[&Path], input: &Input) -> Option<PathBuf> {
    let name = name.strip_prefix("../").filter(|_| input.is_folder()).unwrap_or(name);
    let is_new = |place: &Path| !input.content.entries().iter().any(|entry| entry.path == place);
    folders.iter().find_map(|folder| {
        let found = entry_for(name, folder, input)?;
        let wanted = found.strip_prefix(folder).ok()?;
        let Some(Component::Normal(first)) = wanted.components().next() else { return None };
        // A companion from outside the input's folder keeps only its last name. A project needs more than one file.
        let choices = [(wanted, !input.is_folder()), (first.as_ref(), true)];
        let lands = |place: &Path| place_of(&folder.join(place), folder_of(input.path())).is_ok_and(|at| at == place);
        let (place, _) = choices.into_iter().find(|&(place, is_allowed)| is_allowed && lands(place))?;
        let path = folder.join(place);
        (is_new(wanted) && place != input.name()).then(|| path.strip_prefix(".").unwrap_or(&path).to_owned())
    })
}

/// A line of the first run's output that misses a file which the user has, and what to give `--with`.
pub(crate) fn named_in_output(oracle: &Oracle, program: &Program, input: &Input) -> Option<(String, PathBuf)> {
    let (searched, home) = (searched_folders(program), folder_of(input.path()));
    complaints(&oracle.opening_ending()?.output).find_map(|line| {
        let line = line.trim().to_str_lossy();
        // A word of the message, such as `file`, may only happen to be the name of something.
        let is_marked = |name: &&str| {
            name.contains(['.', '/'])
                || ['\'', '"', '`', '‘', '<'].iter().any(|mark| line.contains(&format!("{mark}{name}")))
        };
        let path = names_in(&line).filter(is_marked).find_map(|name| {
            let holder = searched.iter().find(|folder| entry_for(name, folder, input).is_some());
            let in_holder = holder.and_then(|folder| companion_for(folder.to_str()?, &[".".as_ref()], input));
            in_holder.or_else(|| companion_for(name, &[home, ".".as_ref()], input))
        })?;
        Some((line.to_string(), path))
    })
}

fn start_of(text: &[u8]) -> String {
    text[..text.len().min(SEARCHED_BYTES)].to_str_lossy().into_owned()
}

/// The user's files that the test, its output or the input name, and those that these name in turn.
pub(crate) fn suspects(oracle: &Oracle, program: &Program, input: &Input) -> Vec<PathBuf> {
    let text_of = |path: &Path| start_of(&files::read(path, MAX_HELD_BYTES).unwrap_or_default());
    let script = program.script_index().map(|index| Path::new(&program.own_words()[index]));
    let mut folders = vec![folder_of(input.path()), Path::new(".")];
    folders.extend(script.map(folder_of));
    let mut texts = vec![start_of(input.bytes())];
    texts.extend(program.own_words().iter().map(|word| start_of(word.as_bytes())));
    texts.extend(searched_folders(program).iter().map(|folder| folder.to_string_lossy().into_owned()));
    texts.extend(script.map(text_of));
    texts.extend(oracle.opening_ending().iter().flat_map(|ending| complaints(&ending.output)).map(start_of));
    let mut found: IndexSet<PathBuf> =
        named_in_output(oracle, program, input).map(|(_, path)| path).into_iter().collect();
    texts.extend(found.iter().filter(|path| path.is_file()).map(|path| text_of(path)));
    while let Some(text) = texts.pop() {
        // A script's own text has such options too.
        let names = names_in(&text)
            .flat_map(|name| [name, name.strip_prefix('-').and_then(|rest| rest.get(1..)).unwrap_or(name)]);
        for path in
            names.collect::<IndexSet<&str>>().into_iter().filter_map(|name| companion_for(name, &folders, input))
        {
            let is_new = found.len() < MAX_SUSPECTS && !found.iter().any(|known| path.starts_with(known));
            if is_new && Source::whole(&path, "".as_ref()).fits(MAX_HELD_BYTES).unwrap_or(false) {
                texts.extend(path.is_file().then(|| text_of(&path)));
                found.retain(|known| !known.starts_with(&path));
                found.insert(path);
            }
        }
    }
    found.into_iter().collect()
}

/// The fewest further companions with which the input is seen to fail, if there are such. `given` has the present ones.
pub(crate) fn proven(oracle: &mut Oracle, program: &Program, input: &Input, given: &[PathBuf]) -> Option<Vec<PathBuf>> {
    let mut needed = suspects(oracle, program, input);
    oracle.expect_slow_runs();
    let mut fails_with = |further: &[PathBuf]| {
        let candidate = with_companions(input, &[given, further].concat());
        !further.is_empty() && candidate.is_ok_and(|candidate| matches!(oracle.verdict(&candidate), Ok(Verdict::Fail)))
    };
    if !fails_with(&needed) {
        return None;
    }
    for index in (0..needed.len()).rev() {
        let fewer = [&needed[..index], &needed[index + 1..]].concat();
        if fails_with(&fewer) {
            needed = fewer;
        }
    }
    Some(needed)
}

pub(crate) fn cure(companions: &[PathBuf]) -> String {
    companions.iter().fold("add".to_owned(), |advice, path| format!("{advice} --with {}", quoted(path)))
}
