//! Tells, in the first few runs, a broken set-up from a bug.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use ddset_io::files::folder_of;
use ddset_io::text::quoted;
use ddset_oracle::{Oracle, Program};
use regex::bytes::Regex;

use super::setup::Setup;
use crate::input::Input;

/// How compilers, interpreters and the C library say that a file or a module is not there.
static MISSING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let phrases = "no such file|not found|no module named|(cannot|can't|could not|couldn't|unable to|failed to) \
                   (open|find|access|locate|load|read|resolve)|does not exist";
    Regex::new(&format!("(?im-u)^.*({phrases}).*$")).ok()
});

/// The lines of an output that complain of something missing.
pub(super) fn complaints(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    MISSING.iter().flat_map(move |regex| regex.find_iter(output)).map(|line| line.as_bytes())
}

/// What `name` may mean in `folder`: a file, a folder, or a module's file with the input's extension.
fn entry_for(name: &str, folder: &Path, input: &Input) -> Option<PathBuf> {
    let plain = folder.join(name.trim_start_matches("./"));
    let module = plain.with_extension(input.path().extension().unwrap_or_default());
    [plain, module].into_iter().find(|path| path.exists())
}

/// A file that the first run has missed, and that the user has: the run's folder holds only the input.
pub(super) fn missing_companion(oracle: &Oracle, program: &Program, input: &Input) -> Option<String> {
    let words = program.words("".as_ref());
    // Options such as `-Iinc` and `--path=lib` name folders that are searched.
    let searched = words.iter().skip(1).filter_map(|word| word.to_str()).flat_map(|word| {
        let glued = word.strip_prefix('-').and_then(|rest| rest.get(1..));
        [Some(word), glued, word.split_once('=').map(|(_, value)| value)].into_iter().flatten().map(Path::new)
    });
    let searched: Vec<&Path> = searched.filter(|path| path.is_relative() && path.is_dir()).collect();
    let is_given = |path: &Path| input.content.entries().iter().any(|entry| entry.path.file_name() == path.file_name());
    let is_in_name = |c: char| c.is_alphanumeric() || "_-./+".contains(c);
    for line in complaints(&oracle.opening_ending()?.output) {
        let line = line.to_str_lossy();
        for name in line.split(|c: char| !is_in_name(c)).filter(|name| name.contains(char::is_alphanumeric)) {
            // A word of the message, such as `file`, may only happen to be the name of something.
            let is_marked = name.contains(['.', '/'])
                || ['\'', '"', '`', '‘', '<'].iter().any(|mark| line.contains(&format!("{mark}{name}")));
            let name = name.rsplit_once(".run/").map_or(name, |(_, inside)| inside);
            if !is_marked || name.starts_with('/') {
                continue;
            }
            let in_searched =
                searched.iter().find(|folder| entry_for(name, folder, input).is_some_and(|path| !is_given(&path)));
            let beside = || {
                [folder_of(input.path()), Path::new(".")].into_iter().find_map(|folder| entry_for(name, folder, input))
            };
            if let Some(path) = in_searched.map(PathBuf::from).or_else(|| beside().filter(|path| !is_given(path))) {
                let cure = if input.is_folder() {
                    format!("put {} into the folder, or name it by its full path", path.display())
                } else {
                    format!("add --with {}", quoted(path.strip_prefix(".").unwrap_or(&path)))
                };
                return Some(format!(
                    "the command fails because it misses a file:\n  {}\nIt runs in a fresh folder that holds only the \
                     input; {cure}. If this is the failure that you mean, give it with --output-matches",
                    line.trim()
                ));
            }
        }
    }
    None
}

/// Why the job makes no sense, given that an empty input fails too. A real crash on an empty input is a result.
pub(super) fn objection_to_empty(setup: &Setup, oracle: &Oracle) -> Option<String> {
    let complaint = oracle.opening_ending().and_then(|ending| complaints(&ending.output).next());
    let cause = match (complaint, setup.test.memory_limit) {
        (Some(line), _) => {
            format!("It misses a file, so it may never get to the candidate:\n  {}", line.trim().as_bstr())
        }
        (_, Some(_)) => "The subject may not be able to start under --memory-limit: sanitizers and virtual machines \
                         reserve far more than they use. Raise the limit or leave it out; AddressSanitizer has its \
                         own, in ASAN_OPTIONS=hard_rss_limit_mb=N."
            .to_owned(),
        _ if oracle.opened_with_crash() => return None,
        _ => "Either it asks for too little, or it does not read the candidate. That is in the test's working folder \
              under the input's name, and its path is a script's first argument, or {} in a command. A script is not \
              copied there, so its own folder still has the original."
            .to_owned(),
    };
    Some(format!(
        "the test cannot tell the input from an empty input. {cause}\nIf an empty result is what you mean, add --allow-empty."
    ))
}
