//! `ddset validate`.

use anyhow::{Result, bail};
use ddset::{Conclusion, Outcome, Pattern, Reason, Validation, Verdict};
use ddset_io::files;
use ddset_io::text::counted;

use crate::args::{Common, Validate};
use crate::console::{Console, write_text};
use crate::junit;
use crate::session::{in_session, run_options};
use crate::status::Status;

pub(crate) fn run(args: &Validate, common: Common, console: &Console) -> Result<Status> {
    let pattern = Pattern::read(&args.pattern)?;
    let folder = args.out_dir.clone().unwrap_or_else(|| args.pattern.with_extension("").with_extension("survivors"));
    let mut options = run_options(&args.test, common);
    options.files.result = Some(folder.clone());
    options.files.protected.push(args.pattern.clone());
    options.files.reserved.extend(args.junit.clone());
    let Outcome { value: validation, reason, .. } =
        in_session(&args.test, options, console, |session| session.check_fix(&pattern, args.count as usize))?;
    let doubt = doubt(&pattern, &validation, args.rejection_is_fix, &reason);
    if let Some(path) = &args.junit {
        let name = args.pattern.to_string_lossy();
        let report = junit::report(&name, &pattern, &validation, args.rejection_is_fix, doubt.as_deref())?;
        files::write(path, report.as_bytes())?;
    }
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
