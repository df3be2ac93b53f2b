//! The words that keep a command from doing harm: what it runs, and the options that only let it look.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use ddset_oracle::find_program;

/// Options that stop a program from acting, without their dashes and values, in lower case.
const HARMLESS_MODES: &str = "n dry-run dryrun dry no-act just-print pretend simulate check check-only no-run noexec \
                              no-exec safe safe-mode sandbox readonly read-only permission list-different";
/// Programs that run what their arguments name. With a word less, that could be the candidate.
const RUNNERS: &str = "sh bash dash zsh ksh fish env timeout nice nohup stdbuf time xargs sudo chroot unshare bwrap \
                       firejail docker podman ssh valgrind gdb lldb strace wine python pypy node deno bun npx uv uvx perl \
                       ruby php lua luajit tclsh guile java dotnet";
const SCRIPT_EXTENSIONS: &str = "sh bash py js mjs cjs ts pl rb php lua tcl scm jar dll";

fn is_among(word: &OsStr, list: &str) -> bool {
    list.split_whitespace().any(|known| word.eq_ignore_ascii_case(known))
}

fn is_runner(word: &OsStr) -> bool {
    let name = Path::new(word).file_name().unwrap_or_default().to_string_lossy();
    is_among(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').as_ref(), RUNNERS)
}

/// The words that are never dropped or changed.
pub(super) fn fixed_words(words: &[OsString]) -> Vec<OsString> {
    let mut fixed = Vec::new();
    // Until a runner has met what it runs, its short options say how, as in `perl -c` and `python3 -m`.
    let mut is_looking = false;
    for (index, word) in words.iter().enumerate() {
        let text = word.to_string_lossy();
        let option =
            text.strip_prefix('-').map(|rest| rest.trim_start_matches('-').split('=').next().unwrap_or_default());
        let is_script = Path::new(word).extension().is_some_and(|extension| is_among(extension, SCRIPT_EXTENSIONS));
        let is_code = index > 0 && ["-m", "-c", "-e"].iter().any(|flag| words[index - 1] == *flag);
        let is_run =
            index == 0 || is_looking && option.is_none() && (is_script || is_code || find_program(word).is_some());
        let is_short = option.is_some_and(|name| name.len() <= 3 && !text.starts_with("--"));
        if is_run || is_looking && is_short || option.is_some_and(|name| is_among(name.as_ref(), HARMLESS_MODES)) {
            fixed.push(word.clone());
        }
        if is_run {
            is_looking = is_runner(word);
        }
    }
    fixed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixed(line: &str) -> String {
        let words: Vec<OsString> = line.split(' ').map(OsString::from).collect();
        fixed_words(&words).join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn what_keeps_a_candidate_from_being_run_stays() {
        assert_eq!(fixed("bash --posix -n {}"), "bash -n");
        assert_eq!(fixed("python3.12 -B -m py_compile -q {}"), "python3.12 -B -m py_compile");
        assert_eq!(fixed("env A=1 sh --posix tool.sh -x {} lib.sh"), "env sh tool.sh");
        assert_eq!(fixed("cc -c -fstack-check --dry-run=yes {} b.py"), "cc --dry-run=yes");
    }
}
