//! What reducing and generalizing share: the best result so far, and the summary.

use std::ffi::OsString;
use std::path::Path;
use std::time::Instant;

use ddset_io::files::{self, FileError};
use ddset_io::keeper::Keeper;
use ddset_io::text::counted;
use ddset_oracle::{Candidate, Counts, Oracle, Program, Stop};
use ddset_reducer::{Algorithm, PassStats, Plan, Progress};
use indexmap::IndexMap;
use serde::Serialize;

use super::outcome::{Outcome, Reason};
use super::pacing::{Pace, width_advice};
use super::setup::Setup;
use super::sharing;
use crate::bundle;
use crate::error::Error;
use crate::events::Event;
use crate::input::Input;
use crate::input::languages::Languages;
use crate::pattern::Pattern;
use crate::report::Course;

/// From this size of an input on, the summary says how much the test has had to read.
const LARGE_BYTES: usize = 1_000_000;

/// Writes a best result to the result's file.
pub(super) type Save<'a> = &'a dyn Fn(&Path, &Candidate) -> Result<(), FileError>;

pub(super) struct Job<'a> {
    pub(super) setup: &'a Setup,
    pub(super) oracle: &'a mut Oracle,
    /// With its companions.
    pub(super) input: Input,
    pub(super) languages: Languages,
    pub(super) best: Candidate,
    pub(super) passes: IndexMap<&'static str, PassStats>,
    /// Why the work ended early, if it did.
    pub(super) stop: Option<Stop>,
    /// The runs that it took to find the folder in which the test works.
    pub(super) earlier_tests: usize,
    /// What is left of the command, if that was reduced too.
    pub(super) command: Option<Vec<OsString>>,
    /// Writes every output.
    pub(super) keeper: Keeper,
    /// Kept only for a report.
    course: Option<Course>,
    started: Instant,
}

#[derive(Serialize)]
struct Stats<'a> {
    #[serde(flatten)]
    counts: &'a Counts,
    seconds: f64,
    input_bytes: usize,
    output_bytes: usize,
    confirmed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<Vec<String>>,
    passes: &'a IndexMap<&'static str, PassStats>,
}

/// The result's file, if it is to be written now. While a journal is replayed, it is already further on.
pub(super) fn live_output<'a>(setup: &'a Setup, counts: &Counts) -> Option<&'a Path> {
    let output = setup.options.files.result.as_deref()?;
    (!files::is_special(output) && (counts.executed > 0 || !output.exists())).then_some(output)
}

impl<'a> Job<'a> {
    pub(super) fn new(
        setup: &'a Setup,
        oracle: &'a mut Oracle,
        input: Input,
        languages: Languages,
        keeper: Keeper,
        stop: Option<Stop>,
    ) -> Self {
        let (best, passes) = (input.content.clone(), IndexMap::new());
        let course =
            setup.options.files.report.as_ref().map(|_| Course::new(&best, setup.options.files.report_original));
        Self {
            setup,
            oracle,
            input,
            languages,
            best,
            passes,
            stop,
            earlier_tests: 0,
            command: None,
            keeper,
            course,
            started: Instant::now(),
        }
    }

    /// Reduces if there is a plan, and hands each new best result to `save`, the original first.
    pub(super) fn reduce(&mut self, plan: Option<&Plan>, save: Save) -> Result<(), Error> {
        if let Some(output) = live_output(self.setup, self.oracle.counts()) {
            save(output, &self.best)?;
        }
        if self.stop.is_some() {
            return Ok(());
        }
        let Some(plan) = plan else {
            self.stop = self.oracle.confirm(&self.best).err();
            return Ok(());
        };
        let (setup, input) = (self.setup, &self.input);
        setup.audience.tell(Event::Progress { step: "start", counts: self.oracle.counts(), best: Some(input) });
        let (mut pace, mut unsaved, started) = (Pace::new(), None, self.started);
        let mut may_widen =
            setup.options.width.is_none() && self.oracle.width() == 1 && plan.algorithms.contains(&Algorithm::Auto);
        let mut observer = |Progress { pass, counts, best }: Progress| {
            if let Some(advice) = width_advice(setup.options.jobs, counts, started.elapsed()).filter(|_| may_widen) {
                setup.audience.note(advice);
                may_widen = false;
            }
            if let Some((course, best)) = self.course.as_mut().zip(best) {
                course.add(counts.tests, best);
            }
            unsaved = best.cloned().or(unsaved.take());
            if let Some((best, output)) = unsaved.as_ref().and_then(|best| Some((best, live_output(setup, counts)?)))
                && pace.write(|| save(output, best))?
            {
                unsaved = None;
            }
            setup.audience.tell(Event::Progress {
                step: pass,
                counts,
                best: best.map(|best| input.holding(best)).as_ref(),
            });
            Ok(())
        };
        let grammar_for = |path: &Path| self.languages.grammar_for(path);
        let reduction = ddset_reducer::reduce(&self.best, &grammar_for, plan, self.oracle, &mut observer);
        (self.best, self.passes, self.stop) = (reduction.best, reduction.passes, reduction.stop);
        Ok(())
    }

    /// The result's file, unless an earlier run has left a better result there than the one in hand.
    pub(super) fn final_output(&self) -> Option<&'a Path> {
        let output = self.setup.options.files.result.as_deref()?;
        (self.stop.is_none() || self.oracle.counts().executed > 0 || !output.exists()).then_some(output)
    }

    /// The bundle and the report mix all files, so from here on the most private one counts.
    pub(super) fn derive_from_all_files(&self) {
        self.keeper.derive_from(&self.setup.test.with);
        if let Some(source) = self.input.source() {
            let held = self.input.content.entries().iter().filter(|entry| entry.is_file());
            self.keeper.derive_from(held.map(|entry| files::folder_of(source).join(&entry.path)));
        }
    }

    /// Writes the bundle, if one is wanted and the job has ended in good order.
    pub(super) fn write_bundle(&mut self, pattern: Option<&Pattern>) -> Result<(), Error> {
        let is_cut_off = !matches!(self.stop, None | Some(Stop::OutOfTests | Stop::OutOfTime));
        let folder = self.setup.options.files.bundle.as_deref().filter(|_| !is_cut_off);
        let (Some(folder), Some(program)) = (folder, self.setup.program(&self.input)?) else { return Ok(()) };
        let order = bundle::Order {
            folder,
            program: self.best.command().map_or(program, Program::Command),
            input: self.input.holding(&self.best),
            is_reduced: self.stop.is_none(),
            failure: sharing::failure(self.oracle),
            memory_limit: self.setup.test.memory_limit,
            pattern,
        };
        bundle::write(order, self.oracle, &self.keeper, &self.setup.audience)
    }

    /// Writes the statistics and the report. `summary` says what was found.
    pub(super) fn finish<T>(self, value: T, summary: &str, pattern: Option<&Pattern>) -> Result<Outcome<T>, Error> {
        let (wanted, elapsed) = (&self.setup.options.files, self.started.elapsed());
        let mut counts = self.oracle.counts().clone();
        counts.tests += self.earlier_tests;
        counts.executed += self.earlier_tests;
        let counts = &counts;
        let (seconds, is_confirmed) = (elapsed.as_secs_f64(), self.oracle.is_confirmed(&self.best));
        if let Some(path) = &wanted.stats {
            let (input_bytes, output_bytes) = (self.input.size(), self.best.size());
            let command =
                self.command.as_ref().map(|words| words.iter().map(|word| word.display().to_string()).collect());
            let stats = Stats {
                counts,
                seconds,
                input_bytes,
                output_bytes,
                confirmed: is_confirmed,
                command,
                passes: &self.passes,
            };
            self.keeper
                .write(path, &serde_json::to_vec_pretty(&stats).map_err(FileError::while_trying("write", path))?)?;
        }
        let timeouts = if counts.timeouts > 0 { format!(" ({} timed out)", counts.timeouts) } else { String::new() };
        let megabytes = counts.tested_bytes / 1_000_000;
        let read = if self.input.size() >= LARGE_BYTES { format!(" on {megabytes} MB") } else { String::new() };
        let summary = format!("{summary}, in {}{read}{timeouts} and {seconds:.1} s", counted(counts.tests, "test run"));
        if let Some((path, course)) = wanted.report.as_ref().zip(self.course.as_ref()) {
            let page = course.page(&self.input.name().to_string_lossy(), &summary, counts, &self.passes, pattern);
            self.keeper.write(path, page.map_err(FileError::while_trying("write", path))?.as_bytes())?;
        }
        if let Some(journal) = wanted.journal.as_ref().filter(|_| self.stop.is_none()) {
            self.keeper.remove(journal);
            self.keeper.discard_receipt();
        }
        self.keeper.remove_needless_backups();
        Ok(Outcome {
            value,
            reason: Reason::of(self.stop),
            is_confirmed,
            counts: counts.clone(),
            elapsed,
            summary,
            command: self.command,
        })
    }
}
