//! The failure as others may see it. A signature is read from an output, which may quote what is private.

use bstr::ByteSlice;
use ddset_oracle::{Candidate, Conditions, Oracle};

use crate::environment::Environment;

/// What makes a run of the command a failure, whatever the values of the variables that its message shows.
pub(super) fn failure(oracle: &Oracle) -> Option<Conditions> {
    let mut conditions = oracle.conditions().filter(|conditions| **conditions != Conditions::default())?.clone();
    let environment = Environment::current();
    for command in conditions.commands_mut() {
        *command = environment.with_names(command);
    }
    if let Some(signature) = &mut conditions.signature {
        for (_, value) in environment.printed_values() {
            // A job that is resumed has not seen the output. It takes all values but paths, which have plain words.
            let is_printed = match oracle.opening_ending() {
                Some(ending) => ending.output.contains_str(value),
                None => !value.starts_with(b"/"),
            };
            if is_printed {
                signature.forget(&value.to_str_lossy());
            }
        }
    }
    Some(conditions)
}

/// Takes the words of the original that `reduced` has lost out of the signature. That may cost a run.
pub(super) fn forget_original(failure: &mut Option<Conditions>, oracle: &mut Oracle, reduced: &Candidate) {
    let Some(signature) = failure.as_mut().and_then(|failure| failure.signature.as_mut()) else { return };
    if signature.quoting_only(reduced.bytes()) == *signature {
        return;
    }
    // The original may have had a word of the fixed message by chance. That is still in the output.
    if let Ok(Some(ending)) = oracle.show(reduced) {
        *signature = signature.quoting_only(&ending.output);
    }
}
