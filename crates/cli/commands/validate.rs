//! `ddset validate`.

use std::path::Path;

use anyhow::{Result, bail};
use ddset::{Conclusion, Outcome, Pattern, Reason, Validation, Verdict};
use ddset_io::files;
use ddset_io::text::counted;

use crate::args::{Common, Validate};
use crate::console::{Console, write_text};
use crate::junit;
use crate::session::{in_session, run_options, test_of};
use crate::status::Status;

/// With several patterns, a survivor of any outweighs an error, and an error outweighs a fix.
pub(crate) fn run(args: &Validate, common: Common, console: &Console) -> Result<Status> {
    let patterns = args.patterns.iter().map(Pattern::read).collect::<Result<Vec<_>, _>>()?;
    let (mut suites, mut status) = (Vec::new(), Status::Done);
    for (path, pattern) in args.patterns.iter().zip(&patterns) {
        if patterns.len() > 1 {
            console.note(format_args!("{}:", path.display()));
        }
        let folder = args.out_dir.clone().unwrap_or_else(|| path.with_extension("").with_extension("survivors"));
        let outcome = check(args, pattern, &folder, common, console)?;
        let doubt = doubt(pattern, &outcome.value, args.rejection_is_fix, &outcome.reason);
        if let Some(report) = &args.junit {
            suites.push(junit::suite(
                &path.to_string_lossy(),
                pattern,
                &outcome.value,
                args.rejection_is_fix,
                doubt.as_deref(),
            ));
            files::write(report, junit::report(&suites)?.as_bytes())?;
        }
        match tell(pattern, outcome, doubt, &folder, console) {
            Ok(Status::Done) => {}
            Ok(Status::Interrupted) => return Ok(Status::Interrupted),
            Ok(answer) => status = answer,
            Err(error) => {
                console.error(format_args!("{error:#}"));
                status = if status == Status::Done { Status::Error } else { status };
            }
        }
    }
    Ok(status)
}

fn check(
    args: &Validate,
    pattern: &Pattern,
    folder: &Path,
    common: Common,
    console: &Console,
) -> Result<Outcome<Validation>> {
    let (mut options, count) = (run_options(&args.test, common), args.count as usize);
    options.files.result = Some(folder.to_owned());
    options.files.protected.extend(args.patterns.iter().chain(&args.before).cloned());
    options.files.reserved.extend(args.junit.clone());
    in_session(&args.test, options, console, |session| match &args.before {
        Some(old) => session.compare_fix(pattern, count, &test_of(&args.test, Some(old), console)),
        None => session.check_fix(pattern, count),
    })
}

/// Prints the verdict on one pattern.
fn tell(
    pattern: &Pattern,
    outcome: Outcome<Validation>,
    doubt: Option<String>,
    folder: &Path,
    console: &Console,
) -> Result<Status> {
    let Outcome { value: validation, reason, .. } = outcome;
    let survivors: Vec<&[u8]> = validation.reduced_survivors().collect();
    console.output(|out| survivors.iter().try_for_each(|survivor| write_text(out, survivor)))?;

    let (total, count) =
        (counted(validation.results().count(), "instance"), |verdict: Verdict| validation.count(verdict));
    if !survivors.is_empty() {
        console.note(format_args!(
            "Not fixed: {} of {total} still fail. The smallest, reduced, are in {}",
            count(Verdict::Fail),
            folder.display()
        ));
    }
    validation.remarks().iter().for_each(|remark| console.note(remark));
    for (ending, instance) in validation.endings(Verdict::OtherCrash) {
        console.note(format_args!("Another crash: {ending}. Its smallest instance:"));
        console.output(|out| write_text(out, instance))?;
    }
    if count(Verdict::OtherCrash) > 0 {
        console.note(format_args!(
            "Not fixed: {} of {total} crash in another way. The smallest are in {}. If that is how the subject rejects \
             an input, give --invalid-matches.",
            count(Verdict::OtherCrash),
            folder.display()
        ));
    }
    let tried =
        format!("none of {total} fails; {} passed and {} invalid", count(Verdict::Pass), count(Verdict::Invalid));
    match (reason, doubt) {
        (Reason::Cancelled, _) => {
            console.note(format_args!("Interrupted after {total}, of which {} failed.", count(Verdict::Fail)));
            Ok(Status::Interrupted)
        }
        _ if !survivors.is_empty() || count(Verdict::OtherCrash) > 0 => Ok(Status::NegativeAnswer),
        (Reason::Broken(error), _) => Err(error.into()),
        (_, Some(doubt)) => bail!("inconclusive: {doubt}"),
        (_, None) if pattern.is_weak() => {
            console.caution(format_args!("{tried}. But the pattern is weak, so that is little evidence of a fix."));
            Ok(Status::Done)
        }
        (_, None) => {
            console.note(format_args!("Fixed: {tried}."));
            Ok(Status::Done)
        }
    }
}

/// Why a lack of failures proves nothing, if it does not.
fn doubt(pattern: &Pattern, validation: &Validation, rejection_is_fix: bool, reason: &Reason) -> Option<String> {
    let total = counted(validation.results().count(), "instance");
    match (validation.conclusion(), reason) {
        (Conclusion::Rejected, _) if !rejection_is_fix => Some(format!(
            "{} of {total} are invalid; if refusing them is the fix, add --rejection-is-fix",
            validation.count(Verdict::Invalid)
        )),
        (Conclusion::Inconclusive, Reason::Finished) => Some(match validation.endings(Verdict::NotRun).next() {
            Some((ending, _)) => {
                format!(
                    "the test could not run on {} of {total}: it ended with {ending}",
                    validation.count(Verdict::NotRun)
                )
            }
            None if validation.count(Verdict::Timeout) == 0 && pattern.is_partial() => {
                format!("none of {total} fails, but the pattern is partial; finish it with `ddset abstract --resume`")
            }
            None => format!("{} of {total} timed out", validation.count(Verdict::Timeout)),
        }),
        (Conclusion::Inconclusive, _) => Some(format!("{reason} after {total}")),
        _ => None,
    }
}
