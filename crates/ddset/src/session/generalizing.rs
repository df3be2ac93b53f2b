//! The job of finding a pattern.

use std::cell::Cell;
use std::path::Path;

use ddset_io::files;
use ddset_io::text::counted;
use ddset_oracle::Candidate;
use ddset_reducer::{Plan, Progress};

use super::events::Event;
use super::job::{Job, live_output};
use super::outcome::Outcome;
use super::test::Kind;
use crate::abstraction::{concrete_pattern, concrete_pattern_file, generalize};
use crate::error::Error;
use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::pattern::findings::{Findings, Limits};
use crate::pattern::hole::Role;

pub(super) fn run(mut job: Job, plan: &Plan) -> Result<Outcome<Pattern>, Error> {
    let (language, test) = (job.languages.given.clone(), &job.setup.test);
    let hang_seconds = test.timeout.filter(|_| test.timeout_is_failure).map(|time| time.as_secs_f64());
    let known = Findings {
        failure: job.oracle.conditions().filter(|conditions| **conditions != Default::default()).cloned(),
        limits: Limits { hang_seconds, memory_bytes: test.memory_limit },
        ..Findings::default()
    };
    let save =
        |path: &Path, best: &Candidate| files::write(path, concrete_pattern_file(&language, best, &known).as_bytes());
    job.reduce(Some(plan).filter(|_| job.setup.options.reduce_first), &save)?;
    let pattern = find_pattern(&mut job, &known);
    if let Some(output) = job.final_output() {
        files::write(output, pattern.to_yaml().as_bytes())?;
    }
    if let Kind::Script { is_persistent, .. } = job.setup.test.kind
        && job.oracle.counts().invalid == 0
        && pattern.findings.has_lost_holes
    {
        let how = if is_persistent { "answer `invalid`" } else { "exit with 125" };
        job.setup.audience.warn(format_args!(
            "the test never called an input invalid. If the subject rejects some, the script should {how} for them, \
             or they count as passes and holes are lost"
        ));
    }
    let shown = pattern.shape.holes.iter().filter(|hole| hole.role() == Role::Replaces).count();
    job.finish(pattern.clone(), &format!("Found a pattern with {}", counted(shown, "hole")), Some(&pattern))
}

fn find_pattern(job: &mut Job, known: &Findings) -> Pattern {
    let (setup, output, mut runs) = (job.setup, Cell::new(None), job.oracle.counts().tests);
    let mut observer = |Progress { pass, counts, .. }: Progress| {
        setup.audience.tell(Event::Progress { step: pass, counts, best: None });
        job.passes.entry(pass).or_default().tests += counts.tests - runs;
        runs = counts.tests;
        output.set(live_output(setup, counts));
        Ok(())
    };
    let mut keep = |partial: &Pattern| match output.get() {
        Some(path) => Ok(files::write(path, partial.to_yaml().as_bytes())?),
        None => Ok(()),
    };
    let mut lab = Lab { oracle: job.oracle, base: job.best.clone(), observer: &mut observer };
    if job.stop.is_some() {
        return concrete_pattern(&job.languages.given, &lab, known);
    }
    let pattern;
    (pattern, job.stop) =
        generalize(&job.languages.given, &mut lab, known, setup.options.seed, setup.options.checks, &mut keep);
    pattern
}
