//! `ddset validate`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ddset::{Check, Conclusion, Outcome, Pattern, Reason, Role, Validation, Verdict};
use ddset_io::files;
use ddset_io::keeper::Lock;
use ddset_io::text::counted;

use crate::args::{Common, Validate};
use crate::console::{Console, MAX_PRINTED_BYTES, write_text};
use crate::junit;
use crate::session::{in_session, run_options, test_of};
use crate::status::Status;

/// With several patterns, a survivor of any outweighs an error, and an error outweighs a fix.
pub(crate) fn run(args: &Validate, common: Common, console: &Console) -> Result<Status> {
    let mut suites = Vec::new();
    let mut worst = Status::Done;
    if let Some(report) = &args.junit {
        let sources = args.patterns.iter().chain(&args.before).chain(&args.test.test);
        files::check_output(report, sources.map(PathBuf::as_path))?;
        ensure!(!report.is_dir(), "cannot write {}: it is a folder", report.display());
    }
    let _lock = args.junit.as_deref().map(Lock::on).transpose()?;
    let keeper = console.keeper(&args.patterns);
    for path in &args.patterns {
        if args.patterns.len() > 1 {
            console.note(format_args!("{}:", path.display()));
        }
        let folder = args.out_dir.clone().unwrap_or_else(|| path.with_extension("").with_extension("survivors"));
        let status = match check(args, path, &folder, common, console) {
            Ok((pattern, outcome)) => {
                suites.push(junit::suite(path, &pattern, &outcome.value));
                tell(&outcome, &folder, console)?
            }
            Err(error) if args.junit.as_ref().is_some_and(|report| is_about(&error, report)) => return Err(error),
            Err(error) => {
                suites.push(junit::unchecked(path, &format!("{error:#}")));
                console.error(format_args!("{error:#}"));
                let is_cancelled = matches!(error.downcast_ref(), Some(ddset::Error::Cancelled));
                if is_cancelled { Status::Interrupted } else { Status::Error }
            }
        };
        if let Some(report) = &args.junit {
            keeper.write(report, junit::report(&suites)?.as_bytes())?;
        }
        match status {
            Status::Interrupted => return Ok(status),
            Status::NegativeAnswer => worst = status,
            Status::Error if worst == Status::Done => worst = status,
            _ => {}
        }
    }
    Ok(worst)
}

fn is_about(error: &anyhow::Error, file: &Path) -> bool {
    matches!(error.downcast_ref(), Some(ddset::Error::File { path, .. }) if path == file)
}

fn check(
    args: &Validate,
    path: &Path,
    folder: &Path,
    common: Common,
    console: &Console,
) -> Result<(Pattern, Outcome<Validation>)> {
    let pattern = Pattern::read(path)?;
    let mut options = run_options(&args.test, common);
    options.files.result = Some(folder.to_owned());
    options.files.protected.extend(args.patterns.iter().chain(&args.before).cloned());
    options.files.reserved.extend(args.junit.clone());
    let mut check = Check::default();
    check.count = args.count.map(|count| count as usize);
    check.before = args.before.as_ref().map(|old| test_of(&args.test, Some(old), console));
    check.rejection_is_fix = args.rejection_is_fix;
    let outcome = in_session(&args.test, options, console, |session| session.check(&pattern, &check))?;
    Ok((pattern, outcome))
}

/// Prints the verdict on one pattern.
fn tell(outcome: &Outcome<Validation>, folder: &Path, console: &Console) -> Result<Status> {
    let validation = &outcome.value;
    let total = counted(validation.results().count(), "instance");
    tell_failures(validation, folder, console)?;
    for remark in validation.remarks() {
        console.note(remark);
    }
    for caveat in validation.caveats() {
        console.note(caveat);
    }
    if matches!(outcome.reason, Reason::Cancelled) {
        console.note(format_args!("Interrupted after {total}, of which {} failed.", validation.count(Verdict::Fail)));
        return Ok(Status::Interrupted);
    }
    match validation.conclusion() {
        Conclusion::StillFails | Conclusion::OtherCrash => Ok(Status::NegativeAnswer),
        Conclusion::Fixed => {
            let (passed, invalid) = (validation.count(Verdict::Pass), validation.count(Verdict::Invalid));
            console.note(format_args!("Fixed: none of {total} fails; {passed} passed and {invalid} invalid."));
            Ok(Status::Done)
        }
        _ => {
            for doubt in validation.doubts() {
                console.error(format_args!("inconclusive: {doubt}"));
            }
            Ok(Status::Error)
        }
    }
}

fn tell_failures(validation: &Validation, folder: &Path, console: &Console) -> Result<()> {
    let show = |input: &[u8]| match input.len() <= MAX_PRINTED_BYTES {
        true => console.output(|out| write_text(out, input)),
        false => Ok(()),
    };
    let total = counted(validation.results().count(), "instance");
    let folder = folder.display();
    for survivor in validation.reduced_survivors() {
        show(survivor)?;
    }
    let failing = validation.runs().iter().filter(|run| run.verdict == Verdict::Fail);
    let controls = failing.clone().filter(|run| run.role == Role::Control).count();
    if !validation.survivors().is_empty() {
        let count = validation.count(Verdict::Fail);
        console.note(format_args!("Not fixed: {count} of {total} still fail. The smallest, reduced, are in {folder}"));
    }
    for run in failing {
        if let Role::Original(name) = &run.role {
            console.note(format_args!("{name}, which the pattern was made from, still fails."));
        }
    }
    if controls > 0 {
        console.note(format_args!("The failure now shows on {} that passed before.", counted(controls, "input")));
    }
    for (ending, input) in validation.endings(Verdict::OtherCrash) {
        console.note(format_args!("Another crash: {ending}. Its smallest input:"));
        show(input)?;
    }
    let crashes = validation.runs().iter().filter(|run| run.verdict == Verdict::OtherCrash).count();
    if crashes > 0 {
        console.note(format_args!(
            "Not fixed: the subject crashes in another way on {}. The smallest are in {folder}. If that is how it \
             rejects an input, give --invalid-matches.",
            counted(crashes, "input")
        ));
    }
    Ok(())
}
