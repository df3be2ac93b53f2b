//! The job of checking a fix.

use std::path::Path;
use std::time::Instant;

use ddset_io::files::{folder_of, is_same_file};
use ddset_io::text::counted;
use ddset_oracle::{Candidate, Entry, Oracle, Stop, Verdict, find_program, has_placeholder};
use ddset_reducer::{Plan, Progress};

use super::outcome::{Outcome, Reason};
use super::outputs;
use super::setup::Setup;
use super::test::{Kind, Test};
use crate::error::Error;
use crate::events::Event;
use crate::input::{Input, folders};
use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::validation::{Baseline, Terms, Validation, validate};

/// How many of the smallest instances that still fail are reduced. More would mostly give the same results.
pub(super) const REDUCED_SURVIVORS: usize = 3;

/// The input that a pattern was made from, as far as it can be trusted.
///
/// In a view, instances stand at the original's path. A pattern file may be a stranger's, and could name the test's
/// own program as its original. So the file must have the hash, and the test must have no other use for it.
pub(super) fn input_of(pattern: &Pattern, test: &Test) -> Result<Input, Error> {
    let beside = pattern.findings.source.as_deref().map_or(Path::new(""), folder_of).join(pattern.input_name());
    let mut input = Input::new(&beside, &pattern.reduced_input());
    if pattern.findings.is_executable {
        input = input.holding(&Candidate::new(vec![Entry::program(input.name(), input.bytes())]));
    }
    let (program, arguments) = match &test.kind {
        Kind::Closure(_) => return Ok(input),
        Kind::Script { path, .. } => (path.as_os_str(), &test.arguments[..]),
        Kind::Command(words) => words.split_first().map_or(("".as_ref(), &[][..]), |(first, rest)| (&**first, rest)),
    };
    let is_named = |path: &Path| arguments.iter().any(|word| is_same_file(word.as_ref(), path));
    let is_given_otherwise =
        !matches!(test.kind, Kind::Command(_)) || arguments.iter().any(|word| has_placeholder(word));
    let is_trusted = |path: &&Path| {
        let is_program =
            is_same_file(program.as_ref(), path) || find_program(program).is_some_and(|own| is_same_file(&own, path));
        path.ends_with(pattern.input_name()) && !is_program && !(is_named(path) && is_given_otherwise)
    };
    let original = pattern.findings.originals.first().filter(|original| original.content().is_some());
    match original.and_then(|original| original.path.as_deref()).filter(is_trusted) {
        Some(path) => Ok(input.standing_for(path.to_owned())),
        None if is_named(&beside) && !is_given_otherwise => Err(Error::Options(format!(
            "the command names {}, and the pattern does not show that it was made from that file; \
             write {{}} where the instances go",
            beside.display()
        ))),
        None => Ok(input),
    }
}

/// Without them, no run of a command could count as a failure.
pub(super) fn expect_conditions(setup: &Setup, oracle: &Oracle, pattern: &Pattern) -> Result<(), Error> {
    let is_hang = setup.test.timeout_is_failure || pattern.findings.limits.hang_seconds.is_some();
    if !is_hang && oracle.conditions().is_some_and(|conditions| !conditions.is_given()) {
        return Err(Error::Options(
            "the pattern does not say what a failure of this command is, as when it comes from a script; \
             give --exit-code, --signal or --output-matches"
                .to_owned(),
        ));
    }
    Ok(())
}

fn telling(setup: &Setup) -> impl FnMut(Progress) -> Result<(), Stop> {
    |Progress { pass, counts, .. }: Progress| {
        setup.audience.tell(Event::Progress { step: pass, counts, best: None });
        Ok(())
    }
}

/// What the build that had the bug does. `input` has its companions.
pub(super) fn baseline(
    setup: &Setup,
    oracle: &mut Oracle,
    (pattern, input): (&Pattern, &Input),
    terms: &Terms,
) -> Result<Baseline, Error> {
    let mut lab = Lab { oracle, base: input.content.clone(), observer: &mut telling(setup) };
    let baseline = terms.baseline(pattern, &mut lab)?;
    if baseline.failing.is_empty() {
        return Err(Error::Test("no instance fails on the old build, so --before does not show this bug".to_owned()));
    }
    Ok(baseline)
}

/// Checks the fix, and reduces `to_reduce` of the inputs that fail. `input` has its companions.
pub(super) fn run(
    setup: &Setup,
    oracle: &mut Oracle,
    (pattern, input): (&Pattern, &Input),
    terms: &Terms,
    to_reduce: usize,
) -> Result<Outcome<Validation>, Error> {
    let _locks = outputs::lock(setup)?;
    let keeper = setup.audience.keeper(&pattern.findings.source);
    let (started, mut observer) = (Instant::now(), telling(setup));
    let mut lab = Lab { oracle, base: input.content.clone(), observer: &mut observer };
    let (mut validation, mut stop) = validate(pattern, &mut lab, terms);
    let smallest: Vec<_> = validation.survivors().into_iter().take(to_reduce).map(|text| lab.candidate(text)).collect();
    let plan = Plan { keeps_names: true, ..Plan::default() };
    for mut survivor in smallest {
        if stop.is_none() {
            let reduction = ddset_reducer::reduce(&survivor, &|_| pattern.grammar(), &plan, oracle, &mut observer);
            (survivor, stop) = (reduction.best, reduction.stop);
        }
        if let Some(folder) = &setup.options.files.result {
            folders::save_by_content(&keeper, folder, &survivor)?;
        }
        validation.add_reduced(survivor.bytes());
    }
    if let Some(folder) = &setup.options.files.result {
        for (_, instance) in validation.endings(Verdict::OtherCrash) {
            folders::save_by_content(&keeper, folder, &input.content.with_bytes(0, instance))?;
        }
    }
    let summary = format!("Ran {}", counted(validation.results().count(), "instance"));
    let (counts, elapsed) = (oracle.counts().clone(), started.elapsed());
    Ok(Outcome {
        value: validation,
        reason: Reason::of(stop),
        is_confirmed: true,
        counts,
        elapsed,
        summary,
        command: None,
    })
}
