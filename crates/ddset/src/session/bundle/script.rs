//! The shell script that shows the failure, and the files that it finds beside itself.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use ddset_oracle::{Candidate, Entry, Program, find_program, with_neighbours};

use crate::input::Input;
use crate::session::arguments::paths::{Copies, outside_path};
use crate::session::job::Job;

/// Marks the place of the input's full path in a word. No word can hold it.
const INPUT_MARK: &str = "\0";

#[derive(Clone)]
pub(super) struct Script {
    pub(super) text: Vec<u8>,
    pub(super) files: Vec<Entry>,
}

fn quoted(word: &[u8]) -> Vec<u8> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_+=,./:@%".contains(byte);
    if !word.is_empty() && word.iter().all(is_plain) {
        return word.to_vec();
    }
    shlex::bytes::try_quote(word).unwrap_or_default().into_owned()
}

fn is_text(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
    read.is_ok() && !start.contains(&0)
}

/// The test, with the arguments that are left.
fn current(job: &Job, program: &Program) -> Program {
    job.best.command().map_or_else(|| program.clone(), Program::Command)
}

fn with_words(program: &Program, words: Vec<OsString>) -> Program {
    match program {
        Program::Script(_) => Program::Script(words),
        Program::Persistent(_) => Program::Persistent(words),
        Program::Command(_) => Program::Command(words),
    }
}

/// The line that runs `program`, in the folder in which ddset would run it.
fn command_line(program: &Program, input: &Input) -> Vec<u8> {
    let relative = if input.is_folder() { ".".into() } else { Path::new(".").join(input.name()) };
    let relative_word = quoted(relative.as_os_str().as_bytes());
    // A script may change its folder before it reads the path.
    let full = if input.is_folder() {
        b"\"$PWD\"".to_vec()
    } else {
        [b"\"$PWD\"/", &quoted(input.name().as_os_str().as_bytes())[..]].concat()
    };
    let path = if let Program::Command(_) = program { relative.clone() } else { INPUT_MARK.into() };
    let spelt = |word: &OsString| {
        let pieces = word
            .as_bytes()
            .split_str(INPUT_MARK)
            .map(|piece| if piece.is_empty() && !word.is_empty() { Vec::new() } else { quoted(piece) });
        bstr::join(&full, pieces)
    };
    let all = program.words(&path);
    let mut words: Vec<Vec<u8>> = all.iter().map(spelt).collect();
    if outside_path(&all[0]).is_some() {
        words[0] = b"\"$program\"".to_vec();
    }
    let words = bstr::join(" ", words);
    match program {
        Program::Persistent(_) => [b"printf '%s\\n' ", &full[..], b" | ", &words, b" | grep -x fail"].concat(),
        _ if program.reads_stdin() && !input.is_folder() => [b"exec ", &words[..], b" < ", &relative_word].concat(),
        _ => [b"exec ", &words[..], b" < /dev/null"].concat(),
    }
}

impl Script {
    fn new(job: &Job, program: &Program, files: &Candidate) -> Self {
        let (input, first) = (&job.input, &program.own_words()[0]);
        let mut lines: Vec<Vec<u8>> = vec![b"#!/bin/sh".into()];
        lines.push(match program {
            Program::Command(_) => b"# Shows the failure.".into(),
            _ => b"# Exits with 0 if the failure is there.".into(),
        });
        if outside_path(first).is_some() {
            lines.push(b"# The full path of another build of the program may be given as the argument.".into());
            lines.push([b"program=${1:-", &quoted(first.as_bytes())[..], b"}"].concat());
        }
        let below = if input.is_folder() {
            [b"/", &quoted(input.name().as_os_str().as_bytes())[..]].concat()
        } else {
            Vec::new()
        };
        lines.push([b"cd -- \"$(dirname -- \"$0\")\"", &below[..], b" || exit 126"].concat());
        lines.extend(job.setup.test.memory_limit.map(|bytes| format!("ulimit -d {}", bytes / 1024).into_bytes()));
        lines.extend([command_line(program, input), Vec::new()]);
        let files = files.entries().iter().filter(|entry| !entry.is_command()).cloned().collect();
        Self { text: bstr::join("\n", lines), files }
    }

    /// With the user's files where they are.
    pub(super) fn in_place(job: &Job, program: &Program) -> Self {
        Self::new(job, &current(job, program), &job.best)
    }

    /// With copies of the user's scripts and files. A built program stays out, since its maintainers have their own.
    pub(super) fn portable(job: &Job, program: &Program) -> Self {
        let (program, mut input, mut copies) = (current(job, program), job.input.holding(&job.best), Copies::default());
        let mut words = program.own_words().to_vec();
        let installed = Path::new(&words[0]).file_name().and_then(find_program);
        if installed.is_some_and(|path| ddset_io::files::is_same_file(&path, words[0].as_ref())) {
            words[0] = Path::new(&words[0]).file_name().unwrap_or_default().into();
        }
        // The first file that is named may be a script, also behind its interpreter.
        let is_file = |word: &OsStr| outside_path(word).is_some_and(|path| path == word && path.is_file());
        let script = words.iter().position(|word| is_file(word) && is_text(word.as_ref()));
        if let Some((index, files)) =
            script.and_then(|index| Some((index, with_neighbours(words[index].as_ref()).ok()?)))
        {
            let is_free = |file: &&Entry| !input.content.entries().iter().any(|entry| entry.path == file.path);
            if is_free(&&files[0]) {
                words[index] = input.beside(&files[0].path).into();
                let all = input.content.entries().iter().chain(files.iter().filter(is_free)).cloned().collect();
                input = input.holding(&Candidate::new(all));
            }
        }
        for word in words.iter_mut().skip(1) {
            *word = copies.redirect(word, &input).unwrap_or_else(|_| word.clone());
        }
        Self::new(job, &with_words(&program, words), &copies.added_to(&input.content))
    }
}
