//! The job of sorting findings into bugs.

use std::path::Path;
use std::time::{Duration, Instant};

use ddset_io::files::{self, FileError};
use ddset_io::keeper::{Keeper, Lock};
use ddset_io::text::counted;
use ddset_oracle::{Candidate, Counts, Oracle};

use super::generalizing::findings_of;
use super::outcome::{Outcome, Reason};
use super::outputs::{self, Product};
use super::setup::{Expectation, Setup};
use super::sharing;
use super::trust;
use crate::error::Error;
use crate::input::Input;
use crate::language::Language;
use crate::pattern::{Pattern, findings};
use crate::report::triage_page;
use crate::triage::findings::Findings;
use crate::triage::ledger::Ledger;
use crate::triage::listing::Triage;
use crate::triage::{Commission, Host, Use, triage};

/// Findings differ too much in size for the first run to set the time of the others.
const SORTING_TIMEOUT: Duration = Duration::from_secs(30);

struct SessionHost<'a> {
    setup: &'a Setup,
    keeper: Keeper,
    started: Instant,
}

impl Host for SessionHost<'_> {
    fn input(&self, name: &Path, bytes: &[u8]) -> Result<Input, Error> {
        self.setup.with_companions(&Input::new(name, bytes))
    }

    fn oracle(&self, input: &Input, purpose: Use, spent: &Counts) -> Result<Oracle, Error> {
        let mut setup = self.setup.clone();
        setup.options.max_tests = setup.options.max_tests.map(|most| most.saturating_sub(spent.tests));
        setup.options.max_time = setup.options.max_time.map(|most| most.saturating_sub(self.started.elapsed()));
        if purpose == Use::OneKind {
            return setup.oracle(input, Expectation::Fails);
        }
        setup.test.timeout = Some(self.sorting_timeout());
        setup.oracle(input, Expectation::Failed(&Default::default()))
    }

    fn sorting_timeout(&self) -> Duration {
        self.setup.test.timeout.unwrap_or(SORTING_TIMEOUT)
    }

    fn findings(&self, oracle: &mut Oracle, reduced: &Candidate) -> findings::Findings {
        let mut known = findings_of(self.setup, oracle, &Input::new(&reduced.entries()[0].path, reduced.bytes()));
        sharing::forget_original(&mut known.failure, oracle, reduced);
        known
    }

    fn publish(&self, triage: &Triage) -> Result<(), FileError> {
        let Some(path) = &self.setup.options.files.report else { return Ok(()) };
        self.keeper.write(path, triage_page(triage).map_err(FileError::while_trying("write", path))?.as_bytes())
    }
}

pub(super) fn run(
    setup: &Setup,
    language: Option<&Language>,
    paths: &[impl AsRef<Path>],
    known: &[Pattern],
) -> Result<Outcome<Triage>, Error> {
    // All that can be checked is, before the first run.
    let (started, options, plan) = (Instant::now(), &setup.options, setup.options.plan()?.for_pattern());
    let out_dir = options
        .files
        .result
        .as_deref()
        .ok_or_else(|| Error::Options("a triage needs a folder for its result".to_owned()))?;
    let findings = Findings::gather(paths, out_dir, language)?;
    for error in &findings.unreadable {
        setup.audience.warn(format_args!("skipped a file: {error}"));
    }
    outputs::check(setup, &[Input::new("input", b"")], Product::Collection)?;
    options.files.report.iter().try_for_each(|report| files::check_output(report, findings.paths()))?;
    files::make_folder(out_dir)?;
    // The folder above may be one that cannot be written.
    let _locks = (outputs::lock(setup)?, Lock::on(&Ledger::path(out_dir))?);
    let keeper = setup.audience.keeper(findings.paths());
    let commission = Commission {
        host: &SessionHost { setup, keeper: keeper.clone(), started },
        audience: &setup.audience,
        keeper: &keeper,
        out_dir,
        language,
        plan: &plan,
        seed: options.seed,
        checks: options.checks,
        resumes: options.files.resume,
    };
    let (triage, counts, stop) = triage(commission, findings, known)?;
    for bug in &triage.bugs {
        trust::note_as_own(&setup.test, &bug.pattern);
    }
    let (members, elapsed) = (triage.bugs.iter().map(|bug| bug.members.len()).sum(), started.elapsed());
    let summary = format!(
        "Sorted {} into {}, in {} and {:.1} s",
        counted(members, "finding"),
        counted(triage.bugs.len(), "bug"),
        counted(counts.tests, "test run"),
        elapsed.as_secs_f64()
    );
    Ok(Outcome { value: triage, reason: Reason::of(stop), is_confirmed: true, counts, elapsed, summary, command: None })
}
