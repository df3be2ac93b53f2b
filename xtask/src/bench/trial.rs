//! One reducer on one case.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::case::Case;
use super::script::{CountedTest, quoted};
use super::{parse_seconds, places, size_of_file};
use crate::process::Group;

#[derive(Clone, Copy, clap::Args)]
pub(super) struct Caps {
    /// Stop a reducer after this many test runs
    #[arg(long, value_name = "N")]
    max_tests: Option<u64>,
    /// Stop a reducer after this time
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    max_time: Option<Duration>,
}

pub(super) struct Outcome {
    pub(super) text: Vec<u8>,
    pub(super) runs: u64,
    pub(super) time: Duration,
    pub(super) is_capped: bool,
}

pub(super) struct Trial<'a> {
    case: &'a Case,
    original: &'a Path,
    scratch: TempDir,
    test: CountedTest,
}

impl<'a> Trial<'a> {
    pub(super) fn new(case: &'a Case, original: &'a Path) -> Result<Self> {
        let scratch = places::scratch()?;
        let folder = scratch.path();
        for inner in ["work", "stage", "failing", "tmp"] {
            fs::create_dir(folder.join(inner))?;
        }
        // Reducers differ in how they hand over a candidate, so the case's test gets it in one way, on a stage.
        // Each one that fails is kept under the number of its run, in case the reducer has to be stopped.
        let (root, name, test) = (quoted(folder)?, quoted(&case.input)?, quoted(case.test())?);
        let body = format!(
            r#"name={name}
cp -- "${{1:-$name}}" {root}/stage/"$name" && cd {root}/stage || exit 1
{test} "$PWD/$name" <"$name" >/dev/null 2>&1 || exit
mv -- "$name" ../failing/$(($(wc -c <"$tally")))"#
        );
        let test = CountedTest::new(&folder.join("work"), &body)?;
        let trial = Self { case, original, scratch, test };
        trial.check(original).context("the input does not fail the test")?;
        fs::write(trial.input(), fs::read(original)?)?;
        Ok(trial)
    }

    /// Holds `test.sh` and a copy of the input.
    pub(super) fn folder(&self) -> PathBuf {
        self.scratch.path().join("work")
    }

    pub(super) fn input(&self) -> PathBuf {
        self.folder().join(&self.case.input)
    }

    pub(super) fn test(&self) -> &Path {
        &self.test.path
    }

    /// `reducer` leaves its result in `output`.
    pub(super) fn run(&self, reducer: &mut Command, output: &Path, caps: Caps) -> Result<Outcome> {
        let most_runs = caps.max_tests.unwrap_or(u64::MAX);
        let started = Instant::now();
        let group = Group::spawn(reducer.env("TMPDIR", self.scratch.path().join("tmp")))?;
        let has_ended = group
            .wait_unless(|| self.test.runs() > most_runs || caps.max_time.is_some_and(|cap| started.elapsed() > cap))?;
        let (time, runs) = (started.elapsed(), self.test.runs());
        let is_capped = !has_ended || runs > most_runs;
        let runs = runs.min(most_runs);
        let result = if is_capped {
            drop(group);
            self.smallest_within(runs)?
        } else {
            group.finish()?;
            output.to_owned()
        };
        self.check(&result).context("the result does not fail the test")?;
        Ok(Outcome { text: fs::read(result)?, runs, time, is_capped })
    }

    fn smallest_within(&self, runs: u64) -> Result<PathBuf> {
        let mut smallest = (size_of_file(self.original)?, self.original.to_owned());
        let kept = (1..=runs).map(|run| self.scratch.path().join(format!("failing/{run}")));
        for candidate in kept.filter(|path| path.exists()) {
            smallest = smallest.min((size_of_file(&candidate)?, candidate));
        }
        Ok(smallest.1)
    }

    /// Runs the case's own test, which is not counted.
    fn check(&self, file: &Path) -> Result<()> {
        let folder = places::scratch()?;
        let copy = folder.path().join(&self.case.input);
        fs::copy(file, &copy).with_context(|| format!("cannot read {}", file.display()))?;
        let mut test = Command::new(self.case.test());
        let ran = test.arg(&copy).stdin(fs::File::open(&copy)?).current_dir(&folder).output();
        let status = ran.with_context(|| format!("cannot start {}", self.case.test().display()))?.status;
        ensure!(status.success(), "test.sh ended with {status}");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reduces a case with a shell script, and gives the result, the runs and whether it was capped.
    fn reduce_with(script: &str, max_tests: Option<u64>) -> Result<(String, u64, bool)> {
        let case = Case::load(&crate::build::in_repository("corpus/truth/double-parens"))?;
        let original = case.folder.join(&case.input);
        let trial = Trial::new(&case, &original)?;
        let mut reducer = Command::new("sh");
        reducer
            .current_dir(trial.folder())
            .args(["-c", &format!("try() {{ echo $1 >out; ./test.sh out; }}; {script}")]);
        let outcome = trial.run(&mut reducer, &trial.folder().join("out"), Caps { max_tests, max_time: None })?;
        Ok((String::from_utf8(outcome.text)?, outcome.runs, outcome.is_capped))
    }

    #[test]
    fn a_capped_reducer_gets_no_credit_for_later_runs() {
        let script = "try '((12))'; try 1; try '((1))'";
        assert_eq!(reduce_with(script, None).unwrap(), ("((1))\n".into(), 3, false));
        assert_eq!(reduce_with(script, Some(2)).unwrap(), ("((12))\n".into(), 2, true));
    }

    #[test]
    fn a_result_that_lost_the_failure_is_an_error() {
        assert!(reduce_with("echo 1 >out", None).is_err());
    }
}
