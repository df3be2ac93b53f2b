//! The shell script that shows the failure.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use ddset_oracle::Program;

use super::paths::{is_built_program, outside_path};
use crate::environment::{Environment, replaced};
use crate::input::Input;

/// Stands for a value that is not passed on.
pub(super) const HIDDEN: &str = "hidden";
/// What stands between two of these in a word is code for the shell. No word can hold one.
const CODE_MARK: &[u8] = b"\0";

pub(super) struct Script<'a> {
    pub(super) program: &'a Program,
    /// Those that the failure needs.
    pub(super) variables: &'a [String],
    pub(super) input: &'a Input,
    pub(super) environment: &'a Environment,
    pub(super) memory_limit: Option<u64>,
    /// The further commands of the test, each after its option.
    pub(super) options: Vec<(&'static str, String)>,
}

fn quoted(word: &[u8]) -> Vec<u8> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_+=,./:@%".contains(byte);
    if !word.is_empty() && word.iter().all(is_plain) {
        return word.to_vec();
    }
    shlex::bytes::try_quote(word).unwrap_or_default().into_owned()
}

fn as_code(code: &[u8]) -> Vec<u8> {
    [CODE_MARK, code, CODE_MARK].concat()
}

/// `word`, with `change` applied to all of it that is no code.
fn map_text(word: &[u8], change: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let pieces = word.split_str(CODE_MARK).enumerate();
    bstr::join(CODE_MARK, pieces.map(|(index, piece)| if index % 2 == 0 { change(piece) } else { piece.to_vec() }))
}

impl<'a> Script<'a> {
    /// The user's program that the bundle does not hold.
    fn outside_program(&self) -> Option<&'a Path> {
        let words = self.program.own_words();
        let first = words.first().filter(|word| outside_path(word).is_some());
        first.or_else(|| words.iter().find(|word| is_built_program(word))).map(Path::new)
    }

    /// The program's path, if the script must be given that since it may not hold it.
    pub(super) fn argument(&self) -> Option<&'a Path> {
        self.outside_program().filter(|path| self.environment.is_private_path(path))
    }

    /// A word for the shell, with variables in place of their values.
    fn spelt(&self, word: &[u8]) -> Vec<u8> {
        if word.is_empty() {
            return quoted(word);
        }
        let mut word = word.to_vec();
        // The names of the bundle's own files are no secret, and must not vary.
        let is_file_name = word.starts_with(b"./") || word.starts_with(b"../");
        for (name, value) in self.environment.private_values().iter().filter(|_| !is_file_name) {
            let code = if name == "HOME" { r#""$HOME""#.to_owned() } else { format!(r#""${{{name}-{HIDDEN}}}""#) };
            word = map_text(&word, |text| replaced(text, value, &as_code(code.as_bytes())));
        }
        map_text(&word, |text| if text.is_empty() { Vec::new() } else { quoted(text) }).replace(CODE_MARK, "")
    }

    /// The line that runs the program, in the folder in which ddset would run it.
    fn command_line(&self) -> Vec<u8> {
        let (program, input) = (self.program, self.input);
        let relative = if input.is_folder() { ".".into() } else { Path::new(".").join(input.name()) };
        let relative_word = quoted(relative.as_os_str().as_bytes());
        // A script may change its folder before it reads the path.
        let full = if input.is_folder() {
            b"\"$PWD\"".to_vec()
        } else {
            [b"\"$PWD\"/", &quoted(input.name().as_os_str().as_bytes())[..]].concat()
        };
        let path = if let Program::Command(_) = program { relative } else { OsStr::from_bytes(&as_code(&full)).into() };
        let (outside, mut words) = (self.outside_program(), Vec::new());
        for word in program.words(&path) {
            let is_program = outside.is_some_and(|program| program == word);
            words.push(if is_program { b"\"$program\"".to_vec() } else { self.spelt(word.as_bytes()) });
        }
        let words = bstr::join(" ", words);
        match program {
            Program::Persistent(_) => [b"printf '%s\\n' ", &full[..], b" | ", &words, b" | grep -x fail"].concat(),
            _ if program.reads_stdin() && !input.is_folder() => [b"exec ", &words[..], b" < ", &relative_word].concat(),
            _ => [b"exec ", &words[..], b" < /dev/null"].concat(),
        }
    }

    pub(super) fn text(&self) -> Vec<u8> {
        let mut lines: Vec<Vec<u8>> = vec![b"#!/bin/sh".into()];
        lines.push(match self.program {
            Program::Command(_) => b"# Shows the failure.".into(),
            _ => b"# Exits with 0 if the failure is there.".into(),
        });
        for (option, command) in &self.options {
            let shown = self.environment.hidden_in(command.as_bytes()).replace("\n", " ");
            lines.push([b"# Judged with ", option.as_bytes(), b" ", &quoted(&shown)].concat());
        }
        if !self.variables.is_empty() {
            lines.push(format!("# These variables must be set: {}", self.variables.join(", ")).into());
        }
        if let Some(path) = self.outside_program() {
            let default =
                if self.argument().is_some() { path.file_name().unwrap_or_default() } else { path.as_os_str() };
            lines.push(b"# The full path of a build of the program may be given as the argument.".into());
            lines.push([b"program=${1:-", &quoted(default.as_bytes())[..], b"}"].concat());
        }
        let below = if self.input.is_folder() {
            [b"/", &quoted(self.input.name().as_os_str().as_bytes())[..]].concat()
        } else {
            Vec::new()
        };
        lines.push([b"CDPATH='' cd -- \"$(dirname -- \"$0\")\"", &below[..], b" || exit 126"].concat());
        lines.extend(self.memory_limit.map(|bytes| format!("ulimit -d {}", bytes / 1024).into_bytes()));
        lines.extend([self.command_line(), Vec::new()]);
        bstr::join("\n", lines)
    }
}
