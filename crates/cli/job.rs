//! What `reduce` and `abstract` share: the opening checks, the journal, the best result so far, and the summary.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ddset::Pattern;
use ddset::internal::grammar_of;
use ddset_oracle::{Candidate, Counts, Oracle, Stop, Verdict};
use ddset_reducer::{PassStats, Plan, Progress};
use indexmap::IndexMap;
use serde::Serialize;

use crate::args::JobArgs;
use crate::console::{Console, counted};
use crate::input::Input;
use crate::plan::plan_of;
use crate::progress::Meter;
use crate::report::Course;
use crate::status::Status;
use crate::testing::{self, Subject};
use crate::{diagnosis, files, folders};

pub(crate) struct Job<'a> {
    args: &'a JobArgs,
    console: &'a Console,
    pub(crate) input: Input,
    pub(crate) output: PathBuf,
    journal: Option<PathBuf>,
    pub(crate) plan: Plan,
    pub(crate) oracle: Oracle,
    pub(crate) original: Candidate,
    pub(crate) best: Candidate,
    pub(crate) passes: IndexMap<&'static str, PassStats>,
    pub(crate) meter: Meter,
    /// Kept only for a report.
    course: Option<Course>,
    /// Why the work ended early, if it did.
    pub(crate) stop: Option<Stop>,
}

#[derive(Serialize)]
struct Stats<'a> {
    #[serde(flatten)]
    counts: &'a Counts,
    seconds: f64,
    input_bytes: usize,
    output_bytes: usize,
    passes: &'a IndexMap<&'static str, PassStats>,
}

fn check_outputs(input: &Input, output: &Path, args: &JobArgs) -> Result<()> {
    let sources = input
        .source
        .iter()
        .chain(&args.test.test)
        .chain(&args.test.with)
        .chain(&args.grammar.grammars)
        .chain(&args.plan.model);
    let outputs: Vec<&Path> = args.stats.iter().chain(&args.report).map(PathBuf::as_path).chain([output]).collect();
    for (index, &path) in outputs.iter().enumerate() {
        files::check_output(path, sources.clone().map(PathBuf::as_path))?;
        ensure!(
            files::is_special(path) || !outputs[..index].contains(&path),
            "{} is named for two outputs",
            path.display()
        );
        ensure!(
            !path.is_dir() || path == output && input.content.is_folder(),
            "cannot write {}: it is a folder",
            path.display()
        );
        if input.content.is_folder() {
            folders::check_outside(path, &input.path)?;
        }
    }
    if input.content.is_folder() { folders::check_output(output, &input.path) } else { Ok(()) }
}

impl<'a> Job<'a> {
    /// Checks all that can be checked, and that the input fails. Until then no file is touched.
    pub(crate) fn open(input: Input, output: PathBuf, args: &'a JobArgs, console: &'a Console) -> Result<Self> {
        check_outputs(&input, &output, args)?;
        input.check_syntax(args.strict, console)?;
        let (plan, home) = (plan_of(&args.plan, grammar_of(&input.language), console)?, files::folder_of(&input.path));
        let original = match &args.test.with[..] {
            [] => input.content.clone(),
            _ if input.content.is_folder() => bail!("--with is for a single input; put those files into the folder"),
            companions => folders::with_companions(input.content.entries()[0].clone(), companions, home)?,
        };
        let also_interesting = args.also_interesting.map(|code| (code, input.path.with_extension("interesting")));
        let subject = Subject {
            original: &original,
            source: input.source.as_deref(),
            home,
            must_fail: true,
            remembered: None,
            also_interesting,
        };
        let (oracle, program) =
            (testing::oracle(&args.test, &subject, console)?, testing::program(&args.test, &subject)?);
        let course = args.report.as_ref().map(|_| Course::new(&original));
        let journal = (!files::is_special(&output)).then(|| files::with_suffix(&output, ".journal"));
        let (best, passes, meter) = (original.clone(), IndexMap::new(), Meter::new(console));
        let mut job = Self {
            args,
            console,
            input,
            output,
            journal,
            plan,
            oracle,
            original,
            best,
            passes,
            meter,
            course,
            stop: None,
        };
        job.expect_failure(&program)?;
        Ok(job)
    }

    fn expect_failure(&mut self, program: &ddset_oracle::Program) -> Result<()> {
        let (oracle, console) = (&mut self.oracle, self.console);
        match (self.journal.as_ref().filter(|journal| journal.exists()), self.args.resume) {
            (Some(journal), true) => {
                console.note(format_args!(
                    "Resuming after {}.",
                    counted(oracle.resume(journal, &self.original)?, "recorded test run")
                ));
            }
            (Some(_), false) => {
                console.note("Starting again; --resume would have gone on from an earlier run's journal.")
            }
            (None, true) => console.note("There is no journal to resume from, so this run starts at the beginning."),
            (None, false) => {}
        }
        let learns_signature = oracle.conditions().is_some_and(|conditions| !conditions.is_given());
        let verdict = oracle.open(&self.original).context("cannot tell whether the input fails")?;
        if verdict != Verdict::Fail {
            bail!(diagnosis::explain(oracle, verdict, program, &self.original, self.input.source.as_deref()));
        }
        if let Some(signature) = oracle.conditions().filter(|conditions| learns_signature && conditions.is_given()) {
            console.note(format_args!("The failure to keep: {signature}"));
        }
        Ok(self.journal.iter().try_for_each(|journal| oracle.keep_journal(journal, &self.original))?)
    }

    fn warn_if_empty_input_fails(&mut self) -> Result<(), Stop> {
        let empty = match self.original.is_folder() {
            true => Candidate::new(self.original.entries()[..1].to_vec()),
            false => self.original.with_bytes(0, b""),
        };
        if !empty.is(&self.original) && self.oracle.verdict(&empty)? == Verdict::Fail {
            self.console.warn(
                "an empty input \"fails\" too, so the test may not be reading the candidate, or asks for too little",
            );
        }
        Ok(())
    }

    /// Reduces, and hands each new best result to `save`, the original first.
    pub(crate) fn reduce(&mut self, is_wanted: bool, save: &dyn Fn(&Path, &Candidate) -> Result<()>) -> Result<()> {
        // While a journal is replayed, the output is already further on.
        let keeps_up =
            |counts: &Counts, output: &Path| !files::is_special(output) && (counts.executed > 0 || !output.exists());
        if keeps_up(self.oracle.counts(), &self.output) {
            save(&self.output, &self.best)?;
        }
        self.stop = self.warn_if_empty_input_fails().err();
        if self.stop.is_some() || !is_wanted {
            return Ok(());
        }
        let (meter, output, input) = (&mut self.meter, &self.output, &self.input);
        meter.update(&Progress { pass: "start", counts: self.oracle.counts(), best: Some(&self.original) });
        let mut observer = |progress: Progress| {
            meter.update(&progress);
            self.course
                .iter_mut()
                .zip(progress.best)
                .for_each(|(course, best)| course.add(progress.counts.tests, best));
            let best = progress.best.filter(|_| keeps_up(progress.counts, output));
            best.map_or(Ok(()), |best| save(output, best)).map_err(|error| Stop::Broken(format!("{error:#}")))
        };
        let reduction = ddset_reducer::reduce(
            &self.original,
            &|path| input.grammar_for(path),
            &self.plan,
            &mut self.oracle,
            &mut observer,
        );
        (self.best, self.passes, self.stop) = (reduction.best, reduction.passes, reduction.stop);
        Ok(())
    }

    /// Whether the result in hand is at least as good as what an earlier run has left in the output.
    pub(crate) fn has_caught_up(&self) -> bool {
        self.stop.is_none() || self.oracle.counts().executed > 0 || !self.output.exists()
    }

    /// Ends the run with `summary`, and if it has finished, with the hint `next`.
    pub(crate) fn finish(self, summary: &str, next: &str, pattern: Option<&Pattern>) -> Result<Status> {
        let (counts, seconds) = (self.oracle.counts(), self.meter.elapsed().as_secs_f64());
        if let Some(path) = &self.args.stats {
            let (input_bytes, output_bytes) = (self.original.size(), self.best.size());
            files::write(
                path,
                &serde_json::to_vec_pretty(&Stats {
                    counts,
                    seconds,
                    input_bytes,
                    output_bytes,
                    passes: &self.passes,
                })?,
            )?;
        }
        let summary = format!("{summary}, in {} and {seconds:.1} s", counted(counts.tests, "test run"));
        if let Some((path, course)) = self.args.report.as_ref().zip(self.course.as_ref()) {
            files::write(
                path,
                course.page(&self.input.name().to_string_lossy(), &summary, counts, &self.passes, pattern)?.as_bytes(),
            )?;
        }
        self.console.note(format_args!("{summary}: {}", self.output.display()));
        let go_on = "the same command with --resume goes on from here";
        match self.stop {
            None => {
                self.journal.iter().for_each(|journal| _ = std::fs::remove_file(journal));
                self.console.note(next);
                Ok(Status::Done)
            }
            Some(Stop::Broken(why)) => bail!("{why}\nOnce that is mended, {go_on}."),
            Some(Stop::Interrupted) => {
                self.console.note(format_args!("Interrupted; {go_on}."));
                Ok(Status::Interrupted)
            }
            Some(budget) => {
                self.console.note(format_args!("Stopped early: {budget}. With a larger one, {go_on}."));
                Ok(Status::Done)
            }
        }
    }
}
