//! What counts as a failure of a command: what the user has given, and what a pattern remembers.

use std::ffi::OsString;
use std::path::Path;

use ddset_oracle::{Checks, Conditions, Program, find_program, signal_named};

use super::test::{Kind, Test};
use crate::environment::Environment;
use crate::error::Error;

/// Those of the test, and where it says nothing, those that are `known` from a pattern.
pub(super) fn conditions(test: &Test, known: Option<&Conditions>) -> Result<Conditions, Error> {
    if let Some(unknown) = test.signal.as_ref().filter(|name| signal_named(name).is_none()) {
        return Err(Error::Options(format!("--signal {unknown}: expected a signal such as SEGV, ABRT or 11")));
    }
    if test.differs_from.is_some() && test.output_rejected_by.is_some() {
        return Err(Error::Options("give either --differs-from or --output-rejected-by".to_owned()));
    }
    let given = Conditions {
        exit_code: test.exit_code,
        signal: test.signal.clone(),
        ignored_frames: test.ignored_frames.clone(),
        output_matches: test.output_matches.clone(),
        invalid_matches: test.invalid_matches.clone(),
        valid_if: test.valid_if.clone(),
        differs_from: test.differs_from.clone(),
        output_rejected_by: test.output_rejected_by.clone(),
        ..Conditions::default()
    };
    let is_command = matches!(test.kind, Kind::Command(_));
    if !is_command && given.commands().next().is_some() {
        let options = "--valid-if, --differs-from and --output-rejected-by";
        return Err(Error::Options(format!("{options} are for a command, and not for a script or a closure")));
    }
    let Some(mut known) = known.filter(|_| is_command).cloned() else { return Ok(given) };
    let environment = Environment::current();
    for command in known.commands_mut() {
        *command = environment.with_values(command);
    }
    let valid_if = if given.valid_if.is_empty() { known.valid_if.clone() } else { given.valid_if.clone() };
    let judged = if given.compares() { &given } else { &known };
    let (differs_from, output_rejected_by) = (judged.differs_from.clone(), judged.output_rejected_by.clone());
    // What was learnt from one kind of test says nothing about another.
    let is_same_kind = differs_from.is_some() == known.differs_from.is_some()
        && output_rejected_by.is_some() == known.output_rejected_by.is_some();
    let rest = match given.is_given() || !is_same_kind {
        true => given,
        false => Conditions { invalid_matches: given.invalid_matches.or(known.invalid_matches.clone()), ..known },
    };
    Ok(Conditions { valid_if, differs_from, output_rejected_by, ..rest })
}

/// The further commands, ready to be started. They find the files that they name where those are, other than `input`.
pub(super) fn checks(conditions: &Conditions, input: Option<&Path>) -> Result<Checks, Error> {
    let copies = &Vec::from_iter(input.map(|path| (path.into(), "{}".into())));
    let words = |line: &String| -> Result<Vec<OsString>, Error> {
        let typed = shlex::split(line).filter(|words| !words.is_empty());
        let typed = typed.ok_or_else(|| Error::Options(format!("`{line}` is no command with its quotes closed")))?;
        let program = Program::command(&typed.iter().map(OsString::from).collect::<Vec<_>>(), copies);
        // A project's own program is found in the run's folder.
        if !typed[0].contains('/') && find_program(typed[0].as_ref()).is_none() {
            let why = format!("cannot start `{line}`: there is no program {}", typed[0]);
            return Err(Error::Test(Environment::current().with_names(&why)));
        }
        Ok(program.own_words().to_vec())
    };
    Ok(Checks {
        valid_if: conditions.valid_if.iter().map(words).collect::<Result<_, _>>()?,
        reference: conditions.differs_from.as_ref().map(words).transpose()?,
        reader: conditions.output_rejected_by.as_ref().map(words).transpose()?,
        ..Checks::default()
    })
}
