//! The first drafts of a bundle, with all that the test may need.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use ddset_oracle::{Candidate, Entry, Oracle, Program, find_program, with_neighbours};

use super::draft::Draft;
use super::paths::{Copies, is_built_program, is_text, outside_path};
use crate::input::Input;
use crate::input::companions::with_companions;
use crate::missing::suspects;

pub(super) fn with_words(program: &Program, words: Vec<OsString>) -> Program {
    match program {
        Program::Script(_) => Program::Script(words),
        Program::Persistent(_) => Program::Persistent(words),
        Program::Command(_) => Program::Command(words),
    }
}

fn draft_of(program: Program, files: &Candidate) -> Draft {
    let files = files.entries().iter().filter(|entry| !entry.is_command()).cloned().collect();
    Draft { program, files, variables: Vec::new() }
}

/// `input`, with those of `further` whose places are free.
fn with_further(input: &Input, further: &[Entry]) -> Input {
    let known = input.content.entries();
    let is_in_the_way = |entry: &Entry, known: &Entry| {
        known.path == entry.path || !known.is_folder() && entry.path.starts_with(&known.path)
    };
    let free = further.iter().filter(|entry| !known.iter().any(|known| is_in_the_way(entry, known)));
    input.holding(&Candidate::new(known.iter().chain(free).cloned().collect()))
}

/// With the user's files where they are.
fn in_place(program: &Program, input: &Input) -> Draft {
    draft_of(program.clone(), &input.content)
}

/// With copies of the user's scripts and files. A built program stays out, since its maintainers have their own.
pub(super) fn portable(program: &Program, input: &Input) -> Draft {
    let (mut input, mut copies) = (input.clone(), Copies::default());
    let mut words = program.own_words().to_vec();
    let installed = Path::new(&words[0]).file_name().and_then(find_program);
    if installed.is_some_and(|path| ddset_io::files::is_same_file(&path, words[0].as_ref())) {
        words[0] = Path::new(&words[0]).file_name().unwrap_or_default().into();
    }
    // The first file that is named may be a script, also behind its interpreter.
    let is_file = |word: &OsStr| outside_path(word).is_some_and(|path| path == word && path.is_file());
    if let Some(index) = words.iter().position(|word| is_file(word) && is_text(word.as_ref()))
        && let Ok(files) = with_neighbours(words[index].as_ref())
        && !input.content.entries().iter().any(|entry| entry.path == files[0].path)
    {
        words[index] = input.beside(&files[0].path).into();
        input = with_further(&input, &files);
    }
    let built = words.iter().position(|word| is_built_program(word));
    for (index, word) in words.iter_mut().enumerate().skip(1) {
        if Some(index) != built {
            *word = copies.redirect(word, &input).unwrap_or_else(|_| word.clone());
        }
    }
    draft_of(with_words(program, words), &copies.added_to(&input.content))
}

/// `input`, with the neighbours that the command, the script and the input name.
fn with_suspects(oracle: &Oracle, program: &Program, input: &Input) -> Input {
    // A file that a command names may be a script too.
    let as_script = Program::Script(program.own_words().to_vec());
    let mut all = input.clone();
    for suspect in suspects(oracle, &as_script, input) {
        if let Ok(found) = with_companions(input, &[suspect]) {
            all = with_further(&all, found.entries());
        }
    }
    all
}

/// The drafts to try, the most independent first.
pub(super) fn drafts(oracle: &Oracle, program: &Program, input: &Input) -> [Draft; 4] {
    let (copied, wider) = (portable(program, input), with_suspects(oracle, program, input));
    let all = with_further(&input.holding(&Candidate::new(copied.files.clone())), wider.content.entries());
    let copied_wider = draft_of(copied.program.clone(), &all.content);
    [copied, copied_wider, in_place(program, input), in_place(program, &wider)]
}
