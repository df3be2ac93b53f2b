//! The lines in which programs say that they miss something.

use std::sync::LazyLock;

use regex::bytes::Regex;

fn lines_with(phrases: &str) -> Option<Regex> {
    Regex::new(&format!("(?im-u)^.*({phrases}).*$")).ok()
}

/// How compilers, interpreters and the C library say that a file or a module is not there.
static MISSING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    lines_with(
        "no such file|not found|no module named|(cannot|can't|could not|couldn't|unable to|failed to) \
         (open|find|access|locate|load|read|resolve)|does not exist",
    )
});

/// How shells and the loader say that a program is there, but cannot be started.
static UNSTARTABLE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    lines_with(
        "permission denied|read-only file system|exec format error|cannot execute|symbol lookup error|^importerror",
    )
});

/// The lines of an output that complain of something missing.
pub(crate) fn complaints(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    MISSING.iter().flat_map(move |regex| regex.find_iter(output)).map(|line| line.as_bytes())
}

/// The lines of an output that may mean that a program never got to its input. A mere warning does not.
pub(crate) fn start_up_complaints(output: &[u8]) -> Vec<String> {
    let unstartable = UNSTARTABLE.iter().flat_map(|regex| regex.find_iter(output)).map(|line| line.as_bytes());
    let lines = complaints(output).chain(unstartable).map(|line| String::from_utf8_lossy(line).trim().to_owned());
    lines.filter(|line| !line.to_lowercase().contains("warning")).collect()
}
