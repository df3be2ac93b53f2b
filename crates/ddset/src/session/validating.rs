//! The job of checking a fix.

use std::path::Path;
use std::time::Instant;

use ddset_io::files::{folder_of, is_same_file};
use ddset_io::text::counted;
use ddset_oracle::{Candidate, Entry, Oracle, Stop, find_program, has_placeholder};
use ddset_reducer::Progress;

use super::check::Check;
use super::outcome::{Outcome, Reason};
use super::outputs;
use super::setup::Setup;
use super::test::{Kind, Test};
use crate::error::Error;
use crate::events::Event;
use crate::input::{Input, corpus, folders};
use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::validation::{Terms, Validation, validate};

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
    if !is_hang && oracle.conditions().is_some_and(|conditions| !conditions.is_given() && !conditions.compares()) {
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

/// Checks the fix. `input` has its companions, and `old` is the oracle for the build with the bug, with its own such input.
pub(super) fn run(
    setup: &Setup,
    oracle: &mut Oracle,
    (pattern, input): (&Pattern, &Input),
    old: Option<(&mut Oracle, &Input)>,
    check: &Check,
) -> Result<Outcome<Validation>, Error> {
    let _locks = outputs::lock(setup)?;
    let terms = Terms {
        count: check.count,
        seed: setup.options.seed,
        rejection_is_fix: check.rejection_is_fix,
        known: &check.known,
        corpus: corpus::read(&setup.options.corpus, &pattern.body.syntax, pattern.input_name())?,
        is_brief: check.is_brief,
    };
    let (started, mut observer, mut old_observer) = (Instant::now(), telling(setup), telling(setup));
    let mut lab = Lab { oracle, base: input.content.clone(), observer: &mut observer };
    let mut old = old.map(|(oracle, input)| Lab { oracle, base: input.content.clone(), observer: &mut old_observer });
    let (mut validation, stop) = validate(pattern, &mut lab, old.as_mut(), &terms)?;
    if let Some(folder) = &setup.options.files.result {
        let keeper = setup.audience.keeper(&pattern.findings.source);
        let save = |bytes: &[u8]| folders::save_by_content(&keeper, folder, &input.content.with_bytes(0, bytes));
        for survivor in validation.survivors.iter_mut().filter(|survivor| survivor.counts()) {
            survivor.path = Some(save(&survivor.input)?);
        }
        let known = |input: &&[u8]| validation.distinct_survivors().iter().any(|survivor| survivor.input == *input);
        for input in validation.sections().into_iter().flat_map(|section| section.inputs).filter(|input| !known(input))
        {
            save(input)?;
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
