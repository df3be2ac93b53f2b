//! Takes private values out of what cannot be cut: the command, the scripts, and the output.

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;

use bstr::ByteSlice;
use ddset_grammar::is_binary;
use ddset_oracle::{Stop, has_placeholder};
use regex::bytes::Regex;

use super::draft::{Draft, STAGE, Trial};
use super::gathering::with_words;
use super::script::HIDDEN;
use super::trimming::package_folder;
use crate::environment::{Environment, replaced};

/// Its group is the value of a variable, of something that is called a key or the like, or of a URL's password.
/// The words of a command are joined by NUL. Values with `$` or a `/` at their start only lead to something else.
const SETTING: &str = r#"(?x-u)
    (?: (?:^|[\s\x00]) [A-Z][A-Z0-9_]* =
      | (?i: key|token|secret|passw[a-z]*|credentials? ) ["']? (?: \x20? [=:] \x20? | \x00 )
      | (?i: bearer ) \x20
      | :// [^/:@\s\x00]* : )
    ["']? ( [^\s\x00"'`$/;()-] [^\s\x00"'`$;()]{3,} )"#;

/// The values that `text` sets, the last first.
fn settings_in(text: &[u8]) -> Vec<Range<usize>> {
    let Ok(setting) = Regex::new(SETTING) else { return Vec::new() };
    let values = setting.captures_iter(text).filter_map(|found| found.get(1));
    let mut ranges: Vec<_> = values
        .filter(|value| !has_placeholder(OsStr::from_bytes(value.as_bytes())))
        .map(|value| value.range())
        .collect();
    ranges.reverse();
    ranges
}

/// `text` without each value for which `can_go` holds of what is then left.
fn without_settings(text: &[u8], mut can_go: impl FnMut(&[u8]) -> Result<bool, Stop>) -> Result<Vec<u8>, Stop> {
    let mut text = text.to_vec();
    for range in settings_in(&text) {
        // A URL may need its host.
        let before_host = text[range.clone()].rfind_byte(b'@').map(|at| range.start + at);
        for end in [range.end].into_iter().chain(before_host) {
            let without = [&text[..range.start], HIDDEN.as_bytes(), &text[end..]].concat();
            if can_go(&without)? {
                text = without;
                break;
            }
        }
    }
    Ok(text)
}

/// Hides each value that the command or a script sets, if `can_go` holds of the draft without it.
pub(super) fn hide_settings(
    trial: &mut Trial,
    draft: &mut Draft,
    can_go: impl Fn(&mut Trial, &Draft) -> Result<bool, Stop>,
) -> Result<(), Stop> {
    let with_command = |command: &[u8]| {
        let words: Vec<OsString> = command.split_str("\0").map(|word| OsStr::from_bytes(word).into()).collect();
        Draft { program: with_words(&draft.program, words), ..draft.clone() }
    };
    let command = bstr::join("\0", draft.program.own_words().iter().map(|word| word.as_bytes()));
    *draft = with_command(&without_settings(&command, |command| can_go(trial, &with_command(command)))?);
    for index in 0..draft.files.len() {
        let file = draft.files[index].clone();
        if !file.is_program()
            || trial.is_result(&file)
            || is_binary(&file.bytes)
            || package_folder(&file.path).is_some()
        {
            continue;
        }
        let with_text = |text: &[u8]| {
            let mut changed = draft.clone();
            changed.files[index].set_bytes(text);
            changed
        };
        *draft = with_text(&without_settings(&file.bytes, |text| can_go(trial, &with_text(text)))?);
    }
    Ok(())
}

/// Writes `${NAME}` for each value from the environment in the further files, even if that stops them from working.
pub(super) fn hide_environment(trial: &Trial, draft: &mut Draft) {
    for file in draft.files.iter_mut().filter(|entry| entry.is_file() && !trial.is_result(entry)) {
        let (mut bytes, is_published) = (file.bytes.to_vec(), package_folder(&file.path).is_some());
        for (name, value) in trial.environment.private_values() {
            if is_published && name != "HOME" {
                continue;
            }
            // Offsets in a binary file must hold.
            let new = if is_binary(&file.bytes) { "_".repeat(value.len()) } else { format!("${{{name}}}") };
            bytes = replaced(&bytes, value, new.as_bytes());
        }
        file.set_bytes(&bytes);
    }
}

/// The output with paths as they are inside the bundle, and with nothing of the environment.
pub(super) fn shareable_output(output: &[u8], environment: &Environment) -> Vec<u8> {
    let temp = regex::escape(std::env::temp_dir().to_string_lossy().trim_end_matches('/'));
    let scratch = format!(r"({temp}|/[^\s'\x22`(]*)/ddset-\w+/\d+\.(run|tmp)(/{})?/?", regex::escape(STAGE));
    let output = Regex::new(&scratch).map_or(output.into(), |scratch| scratch.replace_all(output, &b"./"[..]));
    environment.hidden_in(&output)
}
