//! Tells, in the first few runs, a broken set-up from a bug.

use bstr::ByteSlice;
use ddset_oracle::{Oracle, Program};

use super::missing;
use super::setup::Setup;
use crate::complaints::complaints;
use crate::input::Input;

/// Why the first run's error is not the bug, if it is about a file that the user has.
pub(super) fn missing_companion(oracle: &Oracle, program: &Program, input: &Input) -> Option<String> {
    let (line, path) = missing::named_in_output(oracle, program, input)?;
    Some(format!(
        "the command fails because it misses a file:\n  {line}\nIt runs in a fresh folder that holds only the input; {}. \
         If this is the failure that you mean, give it with --output-matches",
        missing::cure(&[path])
    ))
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
