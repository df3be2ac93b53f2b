//! What `reduce` and `abstract` share: the opening checks, the journal, the best result so far, and the summary.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ddset::internal::grammar_of;
use ddset_grammar::{Encoding, to_text};
use ddset_oracle::{Candidate, Counts, Entry, Oracle, Stop, Verdict};
use ddset_reducer::{Algorithm, Model, PassStats, Plan, Progress};
use indexmap::IndexMap;
use serde::Serialize;

use crate::args::{JobArgs, PlanArgs};
use crate::console::{Console, counted};
use crate::input::Input;
use crate::progress::{Meter, bytes_of};
use crate::status::Status;
use crate::testing::{self, Extras};
use crate::{diagnosis, files};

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

fn plan_of(args: &PlanArgs, input: &Input, console: &Console) -> Result<Plan> {
    let read_model = |path: &PathBuf| {
        ensure!(args.algorithm.contains(&Algorithm::Gtr), "--model is only for --algorithm gtr");
        let model =
            Model::from_yaml(&to_text(&files::read(path)?)).map_err(|why| anyhow!("{}: {why}", path.display()))?;
        let language = grammar_of(&input.language).definition().name();
        if model.language() != language {
            console.warn(format_args!(
                "{} is a model of {}, and the input is {language}",
                path.display(),
                model.language()
            ));
        }
        Ok(Arc::new(model))
    };
    let mut plan = Plan {
        algorithms: args.algorithm.clone(),
        once: args.once,
        unit: args.unit,
        model: args.model.as_ref().map(read_model).transpose()?,
        effort: args.effort,
        keeps_names: args.no_rename,
        keep: args.keep.clone(),
        ..Plan::default()
    };
    plan.ddmin.split_factor = usize::try_from(args.split_factor).unwrap_or(usize::MAX);
    (plan.ddmin.subsets, plan.ddmin.backward) = (!args.no_subsets, args.backward);
    Ok(plan)
}

impl<'a> Job<'a> {
    /// Checks all that can be checked, and that the input fails. Until then no file is touched.
    pub(crate) fn open(input: Input, output: PathBuf, args: &'a JobArgs, console: &'a Console) -> Result<Self> {
        let sources = input.source.iter().chain(&args.test.test).chain(&args.grammar.grammars).chain(&args.plan.model);
        for path in args.stats.iter().chain([&output]) {
            files::check_output(path, sources.clone().map(PathBuf::as_path))?;
        }
        let (grammar, (_, text)) = (grammar_of(&input.language), Encoding::decode(&input.bytes));
        if args.strict {
            grammar.parse_strict(&input.path.to_string_lossy(), &text)?;
        } else if !grammar.is_valid(&text) {
            input.report_errors(&grammar.parse(&text), console);
        }
        let plan = plan_of(&args.plan, &input, console)?;
        let also_interesting = args.also_interesting.map(|code| (code, input.path.with_extension("interesting")));
        let extras = Extras { input: input.source.as_deref(), also_interesting, ..Extras::default() };
        let oracle = testing::oracle(&args.test, extras, console)?;
        let original = Candidate::new(vec![Entry::file(input.name(), &input.bytes[..])]);
        let journal = (!files::is_special(&output)).then(|| files::with_suffix(&output, ".journal"));
        let (best, passes, meter) = (original.clone(), IndexMap::new(), Meter::new(console));
        let mut job =
            Self { args, console, input, output, journal, plan, oracle, original, best, passes, meter, stop: None };
        job.expect_failure()?;
        Ok(job)
    }

    fn expect_failure(&mut self) -> Result<()> {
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
            let program = testing::program(&self.args.test, self.input.source.as_deref())?;
            bail!(diagnosis::explain(oracle, verdict, &program, &self.original, self.input.source.as_deref()));
        }
        if let Some(signature) = oracle.conditions().filter(|conditions| learns_signature && conditions.is_given()) {
            console.note(format_args!("The failure to keep: {signature}"));
        }
        Ok(self.journal.iter().try_for_each(|journal| oracle.keep_journal(journal, &self.original))?)
    }

    fn warn_if_empty_input_fails(&mut self) -> Result<(), Stop> {
        if !self.original.bytes().is_empty()
            && self.oracle.verdict(&self.original.with_bytes(0, b""), &[])? == Verdict::Fail
        {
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
        let (meter, output, grammar) = (&mut self.meter, &self.output, grammar_of(&self.input.language));
        meter.update(&Progress { pass: "start", counts: self.oracle.counts(), best: Some(&self.original) });
        let mut observer = |progress: Progress| {
            meter.update(&progress);
            let best = progress.best.filter(|_| keeps_up(progress.counts, output));
            best.map_or(Ok(()), |best| save(output, best)).map_err(|error| Stop::Broken(format!("{error:#}")))
        };
        let reduction =
            ddset_reducer::reduce(&self.original, &|_| grammar, &self.plan, &mut self.oracle, &mut observer);
        (self.best, self.passes, self.stop) = (reduction.best, reduction.passes, reduction.stop);
        Ok(())
    }

    /// Whether the result in hand is at least as good as what an earlier run has left in the output.
    pub(crate) fn has_caught_up(&self) -> bool {
        self.stop.is_none() || self.oracle.counts().executed > 0 || !self.output.exists()
    }

    /// Ends the run with `summary`, and if it has finished, with the hint `next`.
    pub(crate) fn finish(self, summary: &str, next: &str) -> Result<Status> {
        let (counts, seconds) = (self.oracle.counts(), self.meter.elapsed().as_secs_f64());
        if let Some(path) = &self.args.stats {
            let (input_bytes, output_bytes) = (bytes_of(&self.original), bytes_of(&self.best));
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
        self.console.note(format_args!(
            "{summary}, in {} and {seconds:.1} s: {}",
            counted(counts.tests, "test run"),
            self.output.display()
        ));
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
