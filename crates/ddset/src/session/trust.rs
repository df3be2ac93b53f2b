//! Whether the commands that a pattern remembers may be run. A pattern file may be a stranger's.
//!
//! The file cannot vouch for itself, so the user's state folder has an empty file for each pattern that they have made.

use std::path::PathBuf;

use ddset_oracle::Conditions;
use etcetera::BaseStrategy;

use super::failure;
use super::test::Test;
use crate::environment::Environment;
use crate::error::Error;
use crate::pattern::Pattern;
use crate::pattern::original::hash_of;

/// Those of the commands that the user has not typed, without values from the environment.
fn borrowed(test: &Test, conditions: &Conditions) -> Vec<String> {
    let environment = Environment::current();
    let own = test.valid_if.iter().chain(&test.differs_from).chain(&test.output_rejected_by);
    let own: Vec<String> = own.map(|line| environment.with_names(line)).collect();
    conditions.commands().map(|line| environment.with_names(line)).filter(|line| !own.contains(line)).collect()
}

/// A command may run its input, so the mark holds for the commands together with the reduced input.
fn mark_of(pattern: &Pattern) -> Option<PathBuf> {
    let commands: Vec<&String> = pattern.findings.failure.iter().flat_map(Conditions::commands).collect();
    if commands.is_empty() {
        return None;
    }
    let name = hash_of(&serde_json::to_vec(&(commands, hash_of(&pattern.findings.reduced))).ok()?);
    Some(etcetera::choose_base_strategy().ok()?.state_dir()?.join("ddset/own-patterns").join(name))
}

/// Notes that the pattern is the user's, if they have given all its commands in `test`.
pub(super) fn note_as_own(test: &Test, pattern: &Pattern) {
    let is_own = pattern.findings.failure.as_ref().is_some_and(|failure| borrowed(test, failure).is_empty());
    if let Some(mark) = mark_of(pattern).filter(|_| is_own) {
        // Without the mark, `validate` only asks for more.
        _ = mark.parent().map(std::fs::create_dir_all);
        _ = std::fs::write(mark, "");
    }
}

/// What to tell the user of the commands that the pattern adds to `test`. It is an error if they may be someone else's.
pub(super) fn admit(test: &Test, pattern: &Pattern, is_trusted: bool) -> Result<Option<String>, Error> {
    let commands = borrowed(test, &failure::conditions(test, pattern.findings.failure.as_ref())?);
    if commands.is_empty() {
        return Ok(None);
    }
    let commands = commands.iter().map(|line| format!("`{line}`")).collect::<Vec<_>>().join(" and ");
    if !is_trusted && !mark_of(pattern).is_some_and(|mark| mark.exists()) {
        return Err(Error::Options(format!(
            "the pattern asks to run {commands}, and you have not made it on this machine. \
             If that is safe to run on its inputs, add --trust-commands"
        )));
    }
    Ok(Some(format!("As the pattern says, each input also gets {commands}.")))
}
