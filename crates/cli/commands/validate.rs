//! `ddset validate`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ddset::{Check, Conclusion, Kinship, Language, Outcome, Pattern, Reason, Validation, Verdict, validation_page};
use ddset_io::files;
use ddset_io::keeper::Lock;
use ddset_io::text::counted;

use crate::args::{Common, Validate};
use crate::console::{Console, MAX_PRINTED_BYTES, write_text};
use crate::session::{in_session, run_options, test_of};
use crate::status::Status;
use crate::{hints, junit};

/// With several patterns, a survivor of any outweighs an error, and an error outweighs a fix.
pub(crate) fn run(args: &Validate, common: Common, console: &Console) -> Result<Status> {
    let (mut suites, mut checked) = (Vec::new(), Vec::new());
    let mut worst = Status::Done;
    let (reports, mut locks) = (args.junit.iter().chain(&args.report), Vec::new());
    for report in reports.clone() {
        let sources = args.patterns.iter().chain(&args.known).chain(&args.before).chain(&args.test.test);
        files::check_output(report, sources.map(PathBuf::as_path))?;
        ensure!(!report.is_dir(), "cannot write {}: it is a folder", report.display());
        ensure!(
            locks.is_empty() || args.junit != args.report,
            "cannot write {}: it is named for two outputs",
            report.display()
        );
        locks.push(Lock::on(report)?);
    }
    let known: Vec<Pattern> = args.known.iter().map(Pattern::read).collect::<Result<_, _>>()?;
    let keeper = console.keeper(&args.patterns);
    for path in &args.patterns {
        if args.patterns.len() > 1 {
            console.note(format_args!("{}:", path.display()));
        }
        let folder = args.out_dir.clone().unwrap_or_else(|| path.with_extension("").with_extension("survivors"));
        let status = match check(args, path, &known, &folder, common, console) {
            Ok((pattern, outcome)) => {
                suites.push(junit::suite(path, &pattern, &outcome.value));
                let mut status = tell(&outcome, &folder, console)?;
                if !args.bisect {
                    suggest_abstract(args, (path, &pattern), &outcome.value, console);
                } else if status == Status::NegativeAnswer && outcome.value.conclusion() != Conclusion::StillFails {
                    // An old commit may lack a feature or have another crash, which says nothing about this bug.
                    status = Status::Error;
                }
                checked.push((path.to_string_lossy(), pattern, outcome.value));
                status
            }
            Err(error) if reports.clone().any(|report| is_about(&error, report)) => return Err(error),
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
        if let Some(report) = &args.report {
            let checks: Vec<_> =
                checked.iter().map(|(name, pattern, validation)| (&**name, pattern, validation)).collect();
            keeper.write(report, validation_page(&checks)?.as_bytes())?;
        }
        match status {
            Status::Interrupted => return Ok(status),
            Status::NegativeAnswer if args.bisect => return Ok(status),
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
    known: &[Pattern],
    folder: &Path,
    common: Common,
    console: &Console,
) -> Result<(Pattern, Outcome<Validation>)> {
    let pattern = Pattern::read(path)?;
    let mut options = run_options(&args.test, common);
    options.files.result = Some(folder.to_owned());
    options.files.protected.extend(args.patterns.iter().chain(&args.known).chain(&args.before).cloned());
    options.files.reserved.extend(args.junit.iter().chain(&args.report).cloned());
    options.corpus.clone_from(&args.corpus);
    let mut check = Check::default();
    check.count = args.count.map(|count| count as usize);
    check.before = args.before.as_ref().map(|old| test_of(&args.test, Some(old), console));
    check.rejection_is_fix = args.rejection_is_fix;
    check.known = known.to_vec();
    check.trusts_commands = args.trust_commands;
    check.is_brief = args.bisect;
    let outcome = in_session(&args.test, options, console, |session| session.check(&pattern, &check))?;
    Ok((pattern, outcome))
}

/// Prints the verdict on one pattern.
fn tell(outcome: &Outcome<Validation>, folder: &Path, console: &Console) -> Result<Status> {
    let validation = &outcome.value;
    for section in validation.sections() {
        console.note(&section.text);
        for input in section.inputs.iter().filter(|input| input.len() <= MAX_PRINTED_BYTES) {
            console.output(|out| write_text(out, input))?;
        }
    }
    if validation.objections().next().is_some() {
        console.note(format_args!("These inputs are in {}", folder.display()));
    }
    if matches!(outcome.reason, Reason::Cancelled) {
        let total = counted(validation.results().count(), "instance");
        console.note(format_args!("Interrupted after {total}, of which {} failed.", validation.count(Verdict::Fail)));
        return Ok(Status::Interrupted);
    }
    for doubt in validation.doubts() {
        console.error(format_args!("inconclusive: {doubt}"));
    }
    Ok(match validation.conclusion() {
        Conclusion::StillFails | Conclusion::Regression | Conclusion::OtherCrash => Status::NegativeAnswer,
        Conclusion::Fixed => Status::Done,
        _ => Status::Error,
    })
}

/// Prints the command that makes a pattern with the survivors as inputs: on the old build together with the original, or
/// else on the new one.
fn suggest_abstract(args: &Validate, (path, pattern): (&Path, &Pattern), validation: &Validation, console: &Console) {
    let (test, related) = (
        &args.test,
        validation.distinct_survivors().iter().filter(|one| matches!(one.kinship, Kinship::Form | Kinship::Beside)),
    );
    let survivors: Vec<&Path> =
        related.filter_map(|survivor| survivor.path.as_deref()).filter(|path| path.is_file()).collect();
    if survivors.is_empty() {
        return;
    }
    let mut words: Vec<OsString> = vec!["ddset".into(), "abstract".into()];
    words.extend(pattern.originals().filter(|_| args.before.is_some()).chain(survivors).map(OsString::from));
    if !Language::for_file(pattern.input_name()).is_ok_and(|usual| usual.name() == pattern.language().name()) {
        words.extend(["--grammar".into(), path.into()]);
    }
    words.extend(["--output".into(), path.with_extension("").with_extension("next.pattern.yaml").into()]);
    words.extend(test.persistent.then(|| "--persistent".into()));
    match &test.test {
        Some(script) => words.extend(["--test".into(), args.before.as_ref().unwrap_or(script).into()]),
        None => {
            let mut own = hints::failure_options(test);
            if own.is_empty() {
                own.extend(pattern.failure_options().into_iter().map(OsString::from));
            }
            words.extend(own.into_iter().chain(["--".into()]));
            words.extend(
                args.before
                    .iter()
                    .map(OsString::from)
                    .chain(test.command.iter().skip(usize::from(args.before.is_some())).cloned()),
            );
        }
    }
    let Ok(line) = shlex::bytes::try_join(words.iter().map(|word| word.as_bytes())) else { return };
    let purpose = if args.before.is_some() { "that takes them in" } else { "of what is left" };
    console.note(format_args!("For a pattern {purpose}: {}", String::from_utf8_lossy(&line)));
}
