//! What reducing and generalizing share: the opening checks, the journal, the best result so far, and the summary.

use std::ffi::OsString;
use std::path::Path;
use std::time::Instant;

use ddset_io::files::{self, FileError};
use ddset_io::keeper::{Keeper, Lock};
use ddset_io::text::counted;
use ddset_oracle::{Candidate, Counts, Oracle, Stop, Verdict};
use ddset_reducer::{Algorithm, PassStats, Plan, Progress};
use indexmap::IndexMap;
use serde::Serialize;

use super::events::Event;
use super::outcome::{Outcome, Reason};
use super::outputs;
use super::pacing::{Pace, width_advice};
use super::setup::Setup;
use super::{diagnosis, soundness};
use crate::error::Error;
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
    /// What is left of the command, if that was reduced too.
    pub(super) command: Option<Vec<OsString>>,
    /// Writes every output.
    pub(super) keeper: Keeper,
    locks: Vec<Lock>,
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
    pub(super) fn new(setup: &'a Setup, oracle: &'a mut Oracle, input: Input, languages: Languages) -> Self {
        let (best, passes) = (input.content.clone(), IndexMap::new());
        let course = setup.options.files.report.as_ref().map(|_| Course::new(&best));
        let keeper = setup
            .audience
            .keeper(input.source().into_iter().chain(setup.options.files.protected.iter().map(AsRef::as_ref)));
        Self {
            setup,
            oracle,
            input,
            languages,
            best,
            passes,
            stop: None,
            command: None,
            keeper,
            locks: Vec::new(),
            course,
            started: Instant::now(),
        }
    }

    /// Takes hold of the outputs, and of what an earlier run has left in them if that is to be resumed.
    fn resume(&mut self) -> Result<(), Stop> {
        let (wanted, audience) = (&self.setup.options.files, &self.setup.audience);
        self.locks = outputs::lock(self.setup)?;
        if let Some(journal) = &wanted.journal {
            self.keeper.keep_receipt(journal, wanted.resume && journal.exists());
        }
        match (wanted.journal.as_ref().filter(|journal| journal.exists()), wanted.resume) {
            (Some(journal), true) => {
                let runs = self.oracle.resume(journal, &self.input.content)?;
                self.keeper.adopt(journal);
                audience.note(format_args!("Resuming after {}.", counted(runs, "recorded test run")));
            }
            (Some(_), false) => {
                audience.note("Starting again; --resume would have gone on from an earlier run's journal.")
            }
            (None, true) => audience.note("There is no journal to resume from, so this run starts at the beginning."),
            (None, false) => {}
        }
        Ok(())
    }

    /// Checks that the input fails, or else leaves the likely cause in `diagnosis`. Until then no file is touched.
    pub(super) fn expect_failure(&mut self, diagnosis: &mut Option<String>) -> Result<(), Error> {
        self.resume()?;
        let (oracle, original) = (&mut *self.oracle, &self.input.content);
        let learns_signature = oracle.conditions().is_some_and(|conditions| !conditions.is_given());
        let program = self.setup.program(&self.input)?;
        let verdict = oracle.open(original).map_err(|stop| match stop {
            Stop::Interrupted | Stop::File(_) => Error::from(stop),
            _ => Error::Test(format!("cannot tell whether the input fails: {stop}")),
        })?;
        if verdict != Verdict::Fail {
            let companions = &self.setup.test.with;
            *diagnosis = program.map(|program| diagnosis::explain(oracle, verdict, &program, &self.input, companions));
            return Err(Error::DoesNotFail);
        }
        let is_replay = oracle.counts().executed == 0;
        let program = program.filter(|_| learns_signature);
        if let Some(why) = program.and_then(|program| soundness::missing_companion(oracle, &program, &self.input)) {
            return Err(Error::Test(why));
        }
        // The run on the empty input may still correct the signature.
        let empty_fails = self.empty_input_fails();
        if let Some(signature) = self.oracle.conditions().filter(|conditions| learns_signature && conditions.is_given())
        {
            self.setup.audience.note(format_args!("The failure to keep: {signature}"));
        }
        match empty_fails {
            Ok(true) => self.judge_empty_input(is_replay)?,
            Ok(false) => {}
            Err(stop) => self.stop = Some(stop),
        }
        if let Some(journal) = &self.setup.options.files.journal {
            self.oracle.keep_journal(journal, &self.input.content, &self.keeper)?;
        }
        Ok(())
    }

    /// A closure is handed the candidate, so only a process can be looking elsewhere.
    fn empty_input_fails(&mut self) -> Result<bool, Stop> {
        let original = &self.input.content;
        let empty = match original.is_folder() {
            true => original.keeping(|entry| !original.owns(entry) || entry.path == self.input.name()),
            false => original.with_bytes(0, b""),
        };
        if self.setup.test.is_closure() || empty.is(original) {
            return Ok(false);
        }
        self.oracle.contrast_with(&empty);
        Ok(self.oracle.verdict(&empty)? == Verdict::Fail)
    }

    /// A job that has left a journal has been through this already.
    fn judge_empty_input(&self, is_replay: bool) -> Result<(), Error> {
        let objection = soundness::objection_to_empty(self.setup, self.oracle);
        if let Some(why) = objection.filter(|_| !self.setup.options.allow_empty && !is_replay) {
            return Err(Error::Test(why));
        }
        self.setup.audience.warn("an empty input fails too, so the failure does not depend on the input");
        Ok(())
    }

    /// Reduces if there is a plan, and hands each new best result to `save`, the original first. `note`
    /// hears of each new one, even while the result's file is not written.
    pub(super) fn reduce(&mut self, plan: Option<&Plan>, save: Save, note: &dyn Fn(&Candidate)) -> Result<(), Error> {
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
            best.into_iter().for_each(note);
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

    /// Writes the statistics and the report. `summary` says what was found.
    pub(super) fn finish<T>(self, value: T, summary: &str, pattern: Option<&Pattern>) -> Result<Outcome<T>, Error> {
        let (wanted, counts, elapsed) = (&self.setup.options.files, self.oracle.counts(), self.started.elapsed());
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
