//! The job of finding a pattern.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use ddset_grammar::Encoding;
use ddset_io::files;
use ddset_io::text::counted;
use ddset_oracle::{Candidate, Oracle, Stop, Verdict};
use ddset_reducer::{Plan, Progress};

use super::job::{Job, live_output};
use super::outcome::Outcome;
use super::pacing::Pace;
use super::setup::Setup;
use super::test::Kind;
use super::{sharing, trust};
use crate::error::Error;
use crate::events::Event;
use crate::input::{Input, corpus};
use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::pattern::findings::{Findings, Limits};
use crate::pattern::original::Original;
use crate::search::{Task, generalize};
use ddset_pattern::body::Body;
use ddset_pattern::syntax::Syntax;

/// With a lower recall, a test that calls nothing invalid is the first suspect.
const FAIR_RECALL: f64 = 0.8;

fn text_of(candidate: &Candidate) -> Vec<u8> {
    Encoding::decode(candidate.bytes()).1.into_owned()
}

/// What a pattern remembers of its input and of its test.
pub(super) fn findings_of(setup: &Setup, oracle: &Oracle, input: &Input) -> Findings {
    let hang_seconds = setup.test.timeout.filter(|_| setup.test.timeout_is_failure).map(|time| time.as_secs_f64());
    Findings {
        input_name: input.name().to_string_lossy().into_owned(),
        encoding: Encoding::decode(input.bytes()).0,
        is_executable: input.content.entries()[0].is_program(),
        failure: sharing::failure(oracle),
        limits: Limits { hang_seconds, memory_bytes: setup.test.memory_limit, repeat: None, place: setup.place },
        ..Findings::default()
    }
}

/// `others` are further inputs of the same bug.
pub(super) fn run(mut job: Job, others: &[Input], plan: &Plan) -> Result<Outcome<Pattern>, Error> {
    let syntax = Arc::new(Syntax::new(job.languages.given.grammar.clone()));
    let mut known = findings_of(job.setup, job.oracle, &job.input);
    known.source = job.setup.options.files.result.clone().filter(|path| !files::is_special(path));
    for input in std::iter::once(&job.input).chain(others) {
        known.originals.push(Original::new(input.source(), input.bytes()));
    }
    expect_failures(&mut job, others)?;
    let originals: Vec<Vec<u8>> =
        std::iter::once(&job.input).chain(others).map(|input| text_of(&input.content)).collect();
    let concrete = |best: &Candidate| {
        let findings = Findings { reduced: text_of(best), is_partial: true, ..known.clone() };
        Pattern::new(Body::concrete(syntax.clone(), &findings.reduced), findings)
    };
    let corpus = corpus::read(&job.setup.options.corpus, &syntax, job.input.name())?;
    let keeper = job.keeper.clone();
    keeper.derive_from(others.iter().filter_map(Input::source));
    let save = |path: &Path, best: &Candidate| keeper.write(path, concrete(best).to_yaml().as_bytes());
    job.oracle.keep_answers();
    job.reduce(Some(plan).filter(|_| job.setup.options.reduce_first), &save)?;
    let pattern = if job.stop.is_some() {
        concrete(&job.best).checked_against_originals()
    } else {
        let inputs = originals.iter().map(|text| syntax.parse(text)).collect();
        let mut known = Findings { reduced: text_of(&job.best), ..known.clone() };
        sharing::forget_original(&mut known.failure, job.oracle, &job.best);
        let (known, options) = (&known, &job.setup.options);
        find_pattern(
            &mut job,
            &Task {
                syntax: syntax.clone(),
                inputs,
                corpus,
                known,
                plan,
                seed: options.seed,
                checks: options.checks,
                rivals: None,
            },
        )
    };
    trust::note_as_own(&job.setup.test, &pattern);
    if let Some(output) = job.final_output() {
        keeper.write(output, pattern.to_yaml().as_bytes())?;
    }
    if let Kind::Script { is_persistent, .. } = job.setup.test.kind
        && job.oracle.counts().invalid == 0
        && is_poor(&pattern)
    {
        let how = if is_persistent { "answer `invalid`" } else { "exit with 125" };
        job.setup.audience.warn(format_args!(
            "the test never called an input invalid. If the subject rejects some, the script should {how} for them, \
             or they count as passes and holes are lost"
        ));
    }
    let clauses = pattern.body.family.clauses.len();
    let summary = if clauses > 1 {
        format!("Found a pattern with {}", counted(clauses, "clause"))
    } else {
        "Found a pattern".to_owned()
    };
    job.derive_from_all_files();
    job.write_bundle(Some(&pattern))?;
    job.finish(pattern.clone(), &summary, Some(&pattern))
}

/// Whether a finished pattern is known to miss much, or to match inputs that pass.
fn is_poor(pattern: &Pattern) -> bool {
    let misses_an_input = !pattern.unexplained().is_empty();
    let misses_neighbours = pattern.evidence().recall().is_some_and(|recall| recall < FAIR_RECALL);
    let matches_passes = pattern.evidence().passing_matched > 0;
    !pattern.is_partial() && (pattern.is_weak() || misses_an_input || misses_neighbours || matches_passes)
}

/// Each further input must show the failure of the first, under its name.
fn expect_failures(job: &mut Job, others: &[Input]) -> Result<(), Error> {
    for other in others.iter().take_while(|_| job.stop.is_none()).collect::<Vec<_>>() {
        let how = match job.oracle.verdict(&job.best.with_bytes(0, other.bytes())) {
            Ok(Verdict::Fail) => continue,
            Ok(Verdict::Pass) => "passes",
            Ok(Verdict::OtherCrash) => "crashes in another way",
            Ok(Verdict::Timeout) => "times out",
            Ok(_) => "is rejected",
            Err(stop @ (Stop::OutOfTests | Stop::OutOfTime)) => {
                return Err(Error::Test(format!("cannot tell whether each input fails: {stop}")));
            }
            Err(stop) => return Err(stop.into()),
        };
        let (other, first) = (other.path().display(), job.input.path().display());
        return Err(Error::Test(format!(
            "{other} does not fail as {first} does: it {how}. Give only inputs of one bug"
        )));
    }
    Ok(())
}

fn find_pattern(job: &mut Job, task: &Task) -> Pattern {
    let (setup, output, mut runs) = (job.setup, Cell::new(None), job.oracle.counts().tests);
    let mut observer = |Progress { pass, counts, .. }: Progress| {
        setup.audience.tell(Event::Progress { step: pass, counts, best: None });
        job.passes.entry(pass).or_default().tests += counts.tests - runs;
        runs = counts.tests;
        output.set(live_output(setup, counts));
        Ok(())
    };
    let mut pace = Pace::new();
    let mut keep = |partial: &dyn Fn() -> Pattern| match output.get() {
        Some(path) => Ok(pace.write(|| job.keeper.write(path, partial().to_yaml().as_bytes())).map(drop)?),
        None => Ok(()),
    };
    let mut lab = Lab { oracle: job.oracle, base: job.best.clone(), observer: &mut observer };
    let learnt = generalize(task, &mut lab, &mut keep);
    job.stop = learnt.stop;
    learnt.pattern
}
