//! `ddset abstract`.

use std::path::Path;

use anyhow::{Result, ensure};
use ddset::Pattern;
use ddset::internal::{Lab, concrete_pattern_file, generalize, inspect};
use ddset_oracle::{Candidate, Stop};
use ddset_reducer::Progress;

use crate::args::{Abstract, Common};
use crate::console::{Console, counted};
use crate::input::Input;
use crate::job::Job;
use crate::status::Status;
use crate::{files, summary};

pub(crate) fn run(args: &Abstract, common: Common, console: &Console) -> Result<Status> {
    let is_folder = args.input.as_deref().is_some_and(Path::is_dir);
    ensure!(!is_folder, "a pattern describes one file; name that, and give the others with --with");
    let input = Input::read(args.input.as_deref(), &args.job.grammar, console)?;
    let output = args.output.clone().unwrap_or_else(|| input.path.with_extension("pattern.yaml"));
    let mut job = Job::open(input, output, &args.job, console)?;
    job.plan = job.plan.for_pattern();
    let (language, failure) = (job.input.language.clone(), job.oracle.conditions().cloned());
    job.reduce(!args.no_reduce, &|path: &Path, best: &Candidate| {
        files::write(path, concrete_pattern_file(&language, best, failure.as_ref()).as_bytes())
    })?;

    let pattern = find_pattern(&mut job, args, common);
    console.clear_status();
    if job.has_caught_up() {
        files::write(&job.output, pattern.to_yaml().as_bytes())?;
    }
    if !files::is_standard_output(&job.output) && pattern.reduced_input().len() <= files::MAX_PRINTED_BYTES {
        console.output(|out| summary::write_pattern(out, &pattern))?;
    }
    summary::remarks(&pattern).into_iter().for_each(|remark| console.note(remark));
    let inside = inspect(&pattern);
    if job.oracle.counts().invalid == 0 && args.job.test.test.is_some() && inside.has_lost_holes {
        let how = if args.job.test.persistent { "answer `invalid`" } else { "exit with 125" };
        console.warn(format_args!(
            "the test never called an input invalid. If the subject rejects some, the script should {how} for them, or they count as passes and holes are lost"
        ));
    }
    let shown = inside.holes.iter().filter(|hole| !hole.is_context && !hole.range.is_empty()).count();
    let next =
        format!("Next, to check a fix: {}", summary::command_line("validate", &job.output, None, &args.job.test));
    job.finish(&format!("Found a pattern with {}", counted(shown, "hole")), &next, Some(&pattern))
}

fn find_pattern(job: &mut Job, args: &Abstract, common: Common) -> Pattern {
    let (meter, passes, mut runs) = (&mut job.meter, &mut job.passes, job.oracle.counts().tests);
    // While a journal is replayed, the output is already further on.
    let is_live = std::cell::Cell::new(false);
    let mut observer = |progress: Progress| {
        meter.update(&progress);
        passes.entry(progress.pass).or_default().tests +=
            progress.counts.tests - std::mem::replace(&mut runs, progress.counts.tests);
        is_live.set(progress.counts.executed > 0 && !files::is_special(&job.output));
        Ok(())
    };
    let mut keep = |partial: &Pattern| {
        let written = is_live.get().then(|| files::write(&job.output, partial.to_yaml().as_bytes()));
        written.transpose().map(drop).map_err(|error| Stop::Broken(format!("{error:#}")))
    };
    let mut lab = Lab { oracle: &mut job.oracle, base: job.best.clone(), observer: &mut observer };
    if job.stop.is_some() {
        return ddset::internal::concrete_pattern(&job.input.language, &lab);
    }
    let pattern;
    (pattern, job.stop) = generalize(&job.input.language, &mut lab, common.seed, args.checks as usize, &mut keep);
    pattern
}
