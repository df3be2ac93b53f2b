//! Tells, in the first few runs, a broken set-up from a bug.

use bstr::ByteSlice;
use ddset_oracle::{Mechanism, Oracle, Program, Sandbox};

use super::refusals;
use super::setup::Setup;
use crate::complaints::complaints;
use crate::input::Input;
use crate::missing;

/// Why the first run's error is not the bug, if it is about a file that the user has.
pub(super) fn missing_companion(oracle: &Oracle, program: &Program, input: &Input) -> Option<String> {
    let (line, path) = missing::named_in_output(oracle, program, input)?;
    Some(format!(
        "the command fails because it misses a file:\n  {line}\nTo give it that, {}. \
         If this is the failure that you mean, give it with --output-matches",
        missing::cure(&[path])
    ))
}

/// Why the first run's failure is not the bug, if the sandbox seems to have caused it.
pub(super) fn refusal_as_failure(oracle: &Oracle, sandbox: &Sandbox) -> Option<String> {
    if oracle.conditions().is_some_and(|conditions| conditions.output_matches.is_some()) {
        return None;
    }
    let refusal = refusals::find(&oracle.opening_ending()?.output, sandbox)?;
    let is_signature = oracle.conditions().is_some_and(|kept| refusals::mentions_refusal(&kept.to_string(), sandbox));
    let is_mere_error = oracle.conditions().is_some() && !oracle.opened_with_crash();
    (refusal.is_last || is_signature || is_mere_error)
        .then(|| format!("the input may fail only because {}", refusal.explain(sandbox)))
}

/// Why the job makes no sense, given that an empty input fails too. A real crash on an empty input is a result.
pub(super) fn objection_to_empty(setup: &Setup, oracle: &Oracle, sandbox: &Sandbox) -> Option<String> {
    let complaint = oracle.opening_ending().and_then(|ending| complaints(&ending.output).next());
    let cause = match (complaint, setup.test.memory_limit) {
        (Some(line), _) => {
            format!("It misses a file, so it may never get to the candidate:\n  {}", line.trim().as_bstr())
        }
        (_, Some(_)) => "The subject may not be able to start under --memory-limit: sanitizers and virtual machines \
                         reserve far more than they use. Raise the limit or leave it out; AddressSanitizer has its \
                         own, in ASAN_OPTIONS=hard_rss_limit_mb=N."
            .to_owned(),
        // Under Landlock, a program that cannot write at its start may crash on everything.
        _ if oracle.opened_with_crash() && !matches!(sandbox.mechanism(), Ok(Mechanism::Landlock)) => return None,
        _ => "Either it asks for too little, or it does not read the candidate. That is in the test's working folder \
              under the input's name, and its path is a script's first argument, or {} in a command."
            .to_owned(),
    };
    let unseen = refusals::unseen(sandbox);
    Some(format!(
        "the test cannot tell the input from an empty input. {cause}{unseen}\nIf an empty result is what you mean, add --allow-empty."
    ))
}
