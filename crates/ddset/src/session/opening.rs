//! The first runs of a job, which check that the input fails, and find the folder in which it does.

use ddset_io::keeper::Keeper;
use ddset_io::text::counted;
use ddset_oracle::{Oracle, Status, Stop, Verdict};

use super::setup::{Expectation, Setup};
use super::{diagnosis, soundness};
use crate::error::Error;
use crate::input::Input;

/// An oracle that has seen the input fail.
pub(super) struct Opened {
    /// With the place that has served, unless that is the usual one.
    pub(super) setup: Setup,
    pub(super) oracle: Oracle,
    /// Why the job is over already, if it is.
    pub(super) stop: Option<Stop>,
    /// The runs in places that did not serve.
    pub(super) earlier_tests: usize,
}

/// Tries each place for the runs in turn. If none serves, the error and the `diagnosis` are about the likeliest.
pub(super) fn open_somewhere(
    setup: &Setup,
    input: &Input,
    keeper: &Keeper,
    diagnosis: &mut Option<String>,
) -> Result<Opened, Error> {
    let mut likeliest: Option<(Oracle, Error)> = None;
    let mut earlier_tests = 0;
    for place in setup.places(input)? {
        let setup = Setup { place: likeliest.is_some().then_some(place), ..setup.clone() };
        let mut oracle = setup.oracle(input, Expectation::Fails)?;
        let error = match open(&setup, &mut oracle, input, keeper) {
            Ok(stop) => return Ok(Opened { setup, oracle, stop, earlier_tests }),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => error,
        };
        earlier_tests += oracle.counts().tests;
        let has_timed_out = oracle.opening_ending().is_some_and(|ending| ending.status == Status::Cut);
        likeliest.get_or_insert((oracle, error));
        if has_timed_out {
            break;
        }
    }
    let Some((mut oracle, error)) = likeliest else { return Err(Error::DoesNotFail) };
    if let (Error::DoesNotFail, Some(program)) = (&error, setup.program(input)?) {
        let verdict = oracle.peek(&input.content).unwrap_or(Verdict::Pass);
        *diagnosis = Some(diagnosis::explain(&mut oracle, verdict, &program, input, setup, &setup.sandbox(input)?));
    }
    Err(error)
}

/// Checks that the input fails, and that this is no accident of the set-up. Until then no file is touched. Returns why
/// the job is over already, if it is.
pub(super) fn open(setup: &Setup, oracle: &mut Oracle, input: &Input, keeper: &Keeper) -> Result<Option<Stop>, Error> {
    let resumption = resume(setup, oracle, input, keeper)?;
    let learns_signature = oracle.conditions().is_some_and(|conditions| !conditions.is_given());
    let verdict = oracle.open(&input.content).map_err(|stop| match stop {
        Stop::Interrupted | Stop::File(_) => Error::from(stop),
        _ => Error::Test(format!("cannot tell whether the input fails: {stop}")),
    })?;
    if verdict != Verdict::Fail {
        return Err(Error::DoesNotFail);
    }
    // A job that has left a journal has been through these checks already.
    let is_replay = oracle.counts().executed == 0;
    let sandbox = setup.sandbox(input)?;
    if let Some(why) = soundness::refusal_as_failure(oracle, &sandbox) {
        return Err(Error::Test(why));
    }
    let program = setup.program(input)?.filter(|_| learns_signature);
    if let Some(why) = program.and_then(|program| soundness::missing_companion(oracle, &program, input)) {
        return Err(Error::Test(why));
    }
    // The run on the empty input may still correct the signature.
    let empty_fails = empty_input_fails(setup, oracle, input);
    if matches!(empty_fails, Ok(true)) && !setup.options.allow_empty && !is_replay {
        soundness::objection_to_empty(setup, oracle, &sandbox).map_or(Ok(()), |why| Err(Error::Test(why)))?;
    }

    if let Some(sentence) = resumption {
        setup.audience.note(sentence);
    }
    if let Some(signature) = oracle.conditions().filter(|conditions| learns_signature && conditions.is_given()) {
        setup.audience.note(format_args!("The failure to keep: {signature}"));
    }
    if matches!(empty_fails, Ok(true)) {
        setup.audience.warn("an empty input fails too, so the failure does not depend on the input");
    }
    if let Some(journal) = &setup.options.files.journal {
        oracle.keep_journal(journal, &input.content, keeper)?;
    }
    Ok(empty_fails.err())
}

/// Takes over an earlier journal if that is wanted. Returns a sentence on what became of it.
fn resume(setup: &Setup, oracle: &mut Oracle, input: &Input, keeper: &Keeper) -> Result<Option<String>, Stop> {
    let wanted = &setup.options.files;
    Ok(match (wanted.journal.as_ref().filter(|journal| journal.exists()), wanted.resume) {
        (Some(journal), true) => {
            let runs = oracle.resume(journal, &input.content)?;
            keeper.adopt(journal);
            Some(format!("Resuming after {}.", counted(runs, "recorded test run")))
        }
        (Some(_), false) => Some("Starting again; --resume would have gone on from an earlier run's journal.".into()),
        (None, true) => Some("There is no journal to resume from, so this run starts at the beginning.".into()),
        (None, false) => None,
    })
}

/// A closure is handed the candidate, so only a process can be looking elsewhere.
fn empty_input_fails(setup: &Setup, oracle: &mut Oracle, input: &Input) -> Result<bool, Stop> {
    let original = &input.content;
    let empty = match original.is_folder() {
        true => original.keeping(|entry| !original.owns(entry) || entry.path == input.name()),
        false => original.with_bytes(0, b""),
    };
    if setup.test.is_closure() || empty.is(original) {
        return Ok(false);
    }
    oracle.contrast_with(&empty);
    Ok(oracle.verdict(&empty)? == Verdict::Fail)
}
