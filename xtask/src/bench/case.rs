//! A case is a folder with `case.json`, `test.sh` and an input.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::build::in_repository;

const DESCRIPTION: &str = "case.json";

#[derive(Deserialize)]
pub(super) struct Case {
    #[serde(skip)]
    pub(super) folder: PathBuf,
    /// The name of the input file.
    pub(super) input: String,
    /// Only the peers are told, as ddset goes by the input's extension.
    #[serde(default)]
    pub(super) language: String,
    grammar: Option<PathBuf>,
    /// The packages that the test needs.
    #[serde(default)]
    pub(super) debian: Vec<String>,
    /// A script that installs whatever else it needs.
    pub(super) setup: Option<PathBuf>,
    /// Where the input comes from, if it is not in the folder.
    pub(super) source: Option<Source>,
    #[serde(flatten)]
    pub(super) truth: Truth,
    pub(super) paper: Option<Paper>,
}

#[derive(Deserialize)]
pub(super) struct Source {
    pub(super) registry: Registry,
    /// With its version, as the registry's client takes it.
    pub(super) package: String,
    pub(super) path: PathBuf,
    pub(super) sha256: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Registry {
    Debian,
    Npm,
    Pypi,
}

/// Inputs that tell a right pattern from a wrong one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Truth {
    pub(super) members: Vec<String>,
    pub(super) members_one_of: Vec<Vec<String>>,
    pub(super) non_members: Vec<String>,
    pub(super) wider_members: Vec<String>,
    /// Further inputs, which the test sorts into failing and passing ones.
    pub(super) family: Vec<String>,
    pub(super) near_misses: Vec<String>,
    /// More of them, as `FOLDER/*.EXTENSION` under the benchmarks' home.
    pub(super) unsorted: Option<PathBuf>,
}

/// The figures of "Abstracting Failure-Inducing Inputs" for the same bug.
#[derive(Deserialize)]
pub(super) struct Paper {
    pub(super) executions: f64,
    pub(super) valid_percent: f64,
    pub(super) fail_percent: f64,
}

impl Case {
    /// Each of `paths` is a case, a folder of cases, or the name of a case in the repository's folder `default`.
    pub(super) fn find(paths: &[PathBuf], default: &str) -> Result<Vec<Self>> {
        let default = in_repository(default);
        if paths.is_empty() {
            return Self::all_in(&default);
        }
        let mut cases = Vec::new();
        for path in paths {
            let by_name = default.join(path);
            cases.extend(Self::all_in(if !path.exists() && by_name.exists() { &by_name } else { path })?);
        }
        Ok(cases)
    }

    fn all_in(folder: &Path) -> Result<Vec<Self>> {
        if folder.join(DESCRIPTION).exists() {
            return Ok(vec![Self::load(folder)?]);
        }
        let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
        let mut folders: Vec<PathBuf> =
            entries.flatten().map(|entry| entry.path()).filter(|inner| inner.join(DESCRIPTION).exists()).collect();
        ensure!(!folders.is_empty(), "neither {} nor a folder in it has a {DESCRIPTION}", folder.display());
        folders.sort();
        folders.iter().map(|inner| Self::load(inner)).collect()
    }

    pub(super) fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(DESCRIPTION);
        let read = || -> Result<Self> {
            let case: Self = serde_json::from_slice(&fs::read(&path)?)?;
            ensure!(Path::new(&case.input).file_name() == Some(case.input.as_ref()), "`input` must be a file's name");
            Ok(Self { folder: folder.canonicalize()?, ..case })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub(super) fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().display().to_string()
    }

    pub(super) fn test(&self) -> PathBuf {
        self.folder.join("test.sh")
    }

    /// The test's form for `--persistent`, if it has one.
    pub(super) fn server(&self) -> Option<PathBuf> {
        Some(self.folder.join("server.sh")).filter(|path| path.exists())
    }

    pub(super) fn grammar_arguments(&self) -> Vec<PathBuf> {
        self.grammar.iter().flat_map(|file| ["--grammar".into(), self.folder.join(file)]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_case_has_a_test_and_either_an_input_or_a_source() {
        for folder in ["corpus/bench/reduce", "corpus/truth"] {
            for case in Case::find(&[], folder).unwrap() {
                assert!(case.test().exists(), "{}", case.name());
                assert_ne!(case.folder.join(&case.input).exists(), case.source.is_some(), "{}", case.name());
            }
        }
    }
}
