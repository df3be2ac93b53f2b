//! `ddset validate`.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use ddset::internal::{Lab, inspect, validate};
use ddset::{Conclusion, Pattern, Validation, Verdict};
use ddset_oracle::{Candidate, Entry, Oracle, Stop};
use ddset_reducer::{Plan, Progress};
use indexmap::IndexMap;

use crate::args::{Common, Validate};
use crate::console::{Console, counted, write_text};
use crate::progress::Meter;
use crate::status::Status;
use crate::testing::{self, Subject};
use crate::{files, folders, junit};

/// How many of the smallest instances that still fail are reduced and saved.
const SAVED: usize = 3;

pub(crate) fn run(args: &Validate, common: Common, console: &Console) -> Result<Status> {
    let (pattern, home) = (files::read_pattern(&args.pattern)?, files::folder_of(&args.pattern));
    args.junit.iter().try_for_each(|path| {
        files::check_output(path, args.test.test.as_deref().into_iter().chain([&*args.pattern]))
    })?;
    let original =
        folders::with_companions(Entry::file(pattern.input_name(), pattern.reduced_input()), &args.test.with, home)?;
    let source = home.join(pattern.input_name());
    let subject = Subject {
        original: &original,
        source: Some(&source),
        home,
        must_fail: false,
        remembered: inspect(&pattern).failure,
        also_interesting: None,
    };
    let mut oracle = testing::oracle(&args.test, &subject, console)?;
    ensure!(
        args.test.runs.timeout_is_failure || oracle.conditions().is_none_or(|conditions| conditions.is_given()),
        "the pattern was made with a script, so it does not know what a failure of this command is; \
         give --exit-code, --signal or --output-matches"
    );
    let mut meter = Meter::new(console);
    let mut observer = |progress: Progress| {
        meter.update(&progress);
        Ok(())
    };
    let mut lab = Lab { oracle: &mut oracle, base: original.clone(), observer: &mut observer };
    let (validation, mut stop) = validate(&pattern, &mut lab, args.count as usize, common.seed);
    let doubt = doubt(&validation, args.rejection_is_fix, stop.as_ref());
    if let Some(path) = &args.junit {
        let report = junit::report(
            &args.pattern.to_string_lossy(),
            &pattern,
            &validation,
            args.rejection_is_fix,
            doubt.as_deref(),
        )?;
        files::write(path, report.as_bytes())?;
    }
    let folder = args.out_dir.clone().unwrap_or_else(|| args.pattern.with_extension("").with_extension("survivors"));
    let smallest = validation.survivors().into_iter().take(SAVED).map(|text| original.with_bytes(0, text)).collect();
    let survivors = save_reduced(smallest, &pattern, &folder, (&mut oracle, &mut stop), &mut observer)?;
    console.clear_status();
    console.output(|out| survivors.iter().try_for_each(|survivor| write_text(out, survivor.bytes())))?;

    let (total, count) =
        (counted(validation.results().count(), "instance"), |verdict: Verdict| validation.count(verdict));
    if !survivors.is_empty() {
        console.note(format_args!(
            "Not fixed: {} of {total} still fail. The smallest, reduced, are in {}",
            count(Verdict::Fail),
            folder.display()
        ));
    }
    match (stop, doubt) {
        (Some(Stop::Interrupted), _) => {
            console.note(format_args!("Interrupted after {total}, of which {} failed.", count(Verdict::Fail)));
            Ok(Status::Interrupted)
        }
        _ if !survivors.is_empty() => Ok(Status::NegativeAnswer),
        (Some(stop @ Stop::Broken(_)), _) => Err(stop.into()),
        (_, Some(doubt)) => bail!("inconclusive: {doubt}"),
        (_, None) => {
            console.note(format_args!(
                "Fixed: none of {total} fails; {} passed and {} invalid.",
                count(Verdict::Pass),
                count(Verdict::Invalid)
            ));
            Ok(Status::Done)
        }
    }
}

/// Why a lack of failures proves nothing, if it does not.
fn doubt(validation: &Validation, rejection_is_fix: bool, stop: Option<&Stop>) -> Option<String> {
    let total = counted(validation.results().count(), "instance");
    match (validation.conclusion(), stop) {
        (Conclusion::Rejected, _) if !rejection_is_fix => Some(format!(
            "{} of {total} are invalid; if refusing them is the fix, add --rejection-is-fix",
            validation.count(Verdict::Invalid)
        )),
        (Conclusion::Inconclusive, Some(stop)) => Some(format!("{stop} after {total}")),
        (Conclusion::Inconclusive, None) => {
            Some(format!("{} of {total} timed out", validation.count(Verdict::Timeout)))
        }
        _ => None,
    }
}

/// Reduces each survivor as far as `stop` allows, and saves the different results.
fn save_reduced(
    survivors: Vec<Candidate>,
    pattern: &Pattern,
    folder: &Path,
    (oracle, stop): (&mut Oracle, &mut Option<Stop>),
    observer: ddset_reducer::Observer,
) -> Result<Vec<Candidate>> {
    let (plan, grammar, mut saved) =
        (Plan { keeps_names: true, ..Plan::default() }, inspect(pattern).grammar, IndexMap::new());
    for mut survivor in survivors {
        if stop.is_none() {
            let reduction = ddset_reducer::reduce(&survivor, &|_| grammar, &plan, oracle, observer);
            (survivor, *stop) = (reduction.best, reduction.stop);
        }
        files::save_by_content(folder, &survivor)?;
        saved.insert(survivor.id(), survivor);
    }
    Ok(saved.into_values().collect())
}
