//! The job of sorting findings into bugs.

mod claiming;
mod desk;
mod grouping;
mod sorting;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use ddset_io::files;
use ddset_io::keeper::Lock;
use ddset_io::text::counted;

use self::desk::{Desk, Halt};
use self::grouping::Depth;
use super::outcome::{Outcome, Reason};
use super::outputs::{self, Product};
use super::setup::Setup;
use crate::error::Error;
use crate::input::Input;
use crate::language::Language;
use crate::pattern::Pattern;
use crate::triage::findings::Findings;
use crate::triage::ledger::{Ledger, Owner, Standing};
use crate::triage::likeness::most_distinct_first;
use crate::triage::listing::{Patterns, Triage};
use ddset_pattern::syntax::Syntax;

pub(super) fn run(
    setup: &Setup,
    language: Option<&Language>,
    paths: &[impl AsRef<Path>],
    known: &[Pattern],
) -> Result<Outcome<Triage>, Error> {
    let mut desk = open(setup, language, paths, known)?;
    let stop = match work(&mut desk) {
        Ok(()) => None,
        Err(Halt::Stop(stop)) => Some(stop),
        Err(Halt::Error(error)) => {
            _ = desk.save();
            return Err(error);
        }
    };
    let (triage, elapsed) = (desk.save()?, desk.started.elapsed());
    let members: usize = triage.bugs.iter().map(|bug| bug.members.len()).sum();
    let summary = format!(
        "Sorted {} into {}, in {} and {:.1} s",
        counted(members, "finding"),
        counted(triage.bugs.len(), "bug"),
        counted(desk.counts.tests, "test run"),
        elapsed.as_secs_f64()
    );
    Ok(Outcome {
        value: triage,
        reason: Reason::of(stop),
        is_confirmed: true,
        counts: desk.counts,
        elapsed,
        summary,
        command: None,
    })
}

/// Checks all that can be checked before the first run.
fn open<'a>(
    setup: &'a Setup,
    language: Option<&Language>,
    paths: &[impl AsRef<Path>],
    known: &[Pattern],
) -> Result<Desk<'a>, Error> {
    let (started, wanted, plan) = (Instant::now(), &setup.options.files, setup.options.plan()?.for_pattern());
    let out_dir =
        wanted.result.as_deref().ok_or_else(|| Error::Options("a triage needs a folder for its result".to_owned()))?;
    let findings = Findings::gather(paths, out_dir)?;
    findings.unreadable.iter().for_each(|error| setup.audience.warn(format_args!("skipped a file: {error}")));
    let mut name = Path::new("input").with_extension(findings.extension());
    let language = language.cloned().map_or_else(|| Language::for_file(&name), Ok)?;
    if let Some(own) = language
        .extensions()
        .first()
        .filter(|_| !language.extensions().iter().any(|own| name.extension() == Some(own.as_ref())))
    {
        name.set_extension(own);
    }
    outputs::check(setup, &[Input::new(&name, b"")], Product::Collection)?;
    wanted.report.iter().try_for_each(|report| files::check_output(report, findings.paths()))?;
    files::make_folder(out_dir)?;
    let mut locks = outputs::lock(setup)?;
    // The folder above may be one that cannot be written.
    locks.push(Lock::on(&Ledger::path(out_dir))?);
    let keeper = setup.audience.keeper(findings.paths());
    keeper.keep_receipt(&Ledger::path(out_dir), true);
    let mut ledger = Ledger::open(out_dir)?;
    keeper.adopt(&Ledger::path(out_dir));
    ledger.follow(&findings);
    let patterns = patterns(&mut ledger, out_dir, known)?;
    keeper.derive_from(ledger.bugs.iter().map(|bug| bug.pattern_path(out_dir)));
    let (syntax, earlier_bugs) = (Arc::new(Syntax::new(language.grammar)), ledger.bugs.len());
    Ok(Desk {
        setup,
        syntax,
        plan,
        out_dir,
        keeper,
        _locks: locks,
        name,
        findings,
        ledger,
        patterns,
        earlier_bugs,
        counts: Default::default(),
        started,
    })
}

/// The findings of a pattern that is no longer given are pending again.
fn patterns(ledger: &mut Ledger, out_dir: &Path, known: &[Pattern]) -> Result<Patterns, Error> {
    let name = |(index, pattern): (usize, &Pattern)| {
        let source = pattern.findings.source.as_ref().map(|path| path.to_string_lossy().into_owned());
        (Owner::Known(source.unwrap_or_else(|| format!("pattern {}", index + 1))), pattern.clone())
    };
    let mut patterns: Patterns = known.iter().enumerate().map(name).collect();
    for (index, bug) in ledger.bugs.iter().enumerate() {
        patterns.insert(Owner::Bug(index), Pattern::read(bug.pattern_path(out_dir))?);
    }
    for record in ledger.records.values_mut() {
        if let Standing::Failing { owner, .. } = &mut record.standing {
            owner.take_if(|owner| !patterns.contains_key(owner));
        }
    }
    Ok(patterns)
}

/// Each kind gets its first bug before any gets a second, so that a run which is stopped early shows the most.
fn work(desk: &mut Desk) -> Result<(), Halt> {
    desk.sort()?;
    desk.save()?;
    let looks =
        |&kind: &usize| desk.ledger.kinds[kind].as_ref().map(ToString::to_string).unwrap_or_default().into_bytes();
    let kinds = most_distinct_first((0..desk.ledger.kinds.len()).collect(), looks);
    for depth in [Depth::FirstBug, Depth::All].into_iter().skip(usize::from(kinds.len() == 1)) {
        kinds.iter().try_for_each(|&kind| desk.group(kind, depth))?;
    }
    Ok(())
}
