//! The ddset commands whose speed is measured. Their tests cost one start of awk, and whatever sleep is added.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use super::places;
use super::script::CountedTest;
use crate::build::in_repository;
use crate::process::Group;

const PROGRAM: &str = "corpus/bench/reduce/c-gcc-unroll-div/input.c";
/// Five names that lie far apart in the program.
const PROGRAM_TEST: &str = r#"exec awk '
    /l_98/ { a = 1 } /l_175/ { b = 1 } /l_219/ { c = 1 } /l_278/ { d = 1 } /l_86/ { e = 1 }
    END { exit !(a && b && c && d && e) }' "$1""#;
const EXPRESSION_CASE: &str = "corpus/truth/double-parens";
const FIXED_TEST: &str = r#"exec awk 'END { exit 1 }' "$1""#;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Workload {
    Perses,
    Reduce,
    Abstract,
    Validate,
}

/// A workload in a folder of its own, ready to run once.
pub(super) struct Prepared {
    pub(super) command: Command,
    pub(super) test: CountedTest,
    pub(super) folder: TempDir,
}

impl Workload {
    pub(super) const ALL: [Self; 4] = [Self::Perses, Self::Reduce, Self::Abstract, Self::Validate];

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Perses => "reduce --algorithm perses",
            Self::Reduce => "reduce",
            Self::Abstract => "abstract",
            Self::Validate => "validate",
        }
    }

    pub(super) fn prepare(self, ddset: &Path, sleep: Duration) -> Result<Prepared> {
        let (folder, case) = (places::scratch()?, in_repository(EXPRESSION_CASE));
        let mut command = Command::new(ddset);
        command.current_dir(&folder).args(self.title().split(' '));
        let check = match self {
            Self::Perses | Self::Reduce => {
                command.arg(in_repository(PROGRAM)).args(["--output", "result"]);
                PROGRAM_TEST.to_owned()
            }
            Self::Abstract => {
                command.arg(case.join("input.txt")).arg("--grammar").arg(case.join("grammar.pest"));
                command.args(["--output", "result"]);
                fs::read_to_string(case.join("test.sh"))?
            }
            Self::Validate => {
                let mut earlier = Self::Abstract.prepare(ddset, Duration::ZERO)?;
                Group::spawn(earlier.command.args(["--jobs", "1"]))?.finish()?;
                fs::copy(earlier.folder.path().join("result"), folder.path().join("pattern.yaml"))?;
                command.arg("pattern.yaml");
                FIXED_TEST.to_owned()
            }
        };
        let pause = if sleep.is_zero() { String::new() } else { format!("sleep {}\n", sleep.as_secs_f64()) };
        let test = CountedTest::new(folder.path(), &(pause + &check))?;
        command.arg("--test").arg(&test.path).arg("--writable").arg(&test.tally);
        Ok(Prepared { command, test, folder })
    }
}

impl Prepared {
    /// What the command wrote. `validate` writes nothing when the fix holds.
    pub(super) fn result(&self) -> Option<Vec<u8>> {
        fs::read(self.folder.path().join("result")).ok()
    }
}
