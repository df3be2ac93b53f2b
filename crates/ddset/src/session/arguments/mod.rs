//! Makes a command safe to be run with fewer arguments.
//!
//! Without one of its options, a command may write where it only read. So the words that guard it stay, and it gets
//! copies of the user's files and folders that it names.

mod guards;

use std::ffi::OsString;

use ddset_io::text::quoted;
use ddset_oracle::{Candidate, Oracle, Stop, Verdict};
use ddset_reducer::removable_arguments;

use self::paths::{Copies, outside_path};
pub(super) use super::bundle::paths;
use crate::input::Input;

/// Where a reduction of the arguments starts.
pub(super) struct Start {
    /// It has its own command.
    pub(super) candidate: Candidate,
    pub(super) fixed_words: Vec<OsString>,
    pub(super) copies: Copies,
}

/// A failing form of `input` and `words` that cannot reach the user's files, or else why there is none.
pub(super) fn prepare(oracle: &mut Oracle, input: &Input, words: &[OsString]) -> Result<Result<Start, String>, Stop> {
    let fixed_words = guards::fixed_words(words);
    let is_exposed = |word: &OsString| !fixed_words.contains(word) && outside_path(word).is_some();
    let mut without = words.to_vec();
    for argument in removable_arguments(words, &fixed_words).into_iter().rev() {
        if words[argument.clone()].iter().any(is_exposed) {
            without.drain(argument);
        }
    }
    // What is not needed need not be copied, however large it is.
    let mut why = String::new();
    for words in [&without[..], words].into_iter().take(if without == words { 1 } else { 2 }) {
        let mut copies = Copies::default();
        let copied: Result<Vec<OsString>, _> = words
            .iter()
            .map(|word| if is_exposed(word) { copies.redirect(word, input) } else { Ok(word.clone()) })
            .collect();
        match copied {
            Ok(copied) => {
                let candidate = copies.added_to(&input.content).with_command(&copied);
                if oracle.verdict(&candidate)? == Verdict::Fail {
                    return Ok(Ok(Start { candidate, fixed_words, copies }));
                }
                let named: Vec<String> = words.iter().filter(|word| is_exposed(word)).map(quoted).collect();
                why = format!("the command does not fail with copies of what it names ({})", named.join(" "));
            }
            Err(error) => why = error.message,
        }
    }
    Ok(Err(why))
}
