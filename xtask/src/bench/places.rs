//! Where the benchmarks find and keep their files.

use std::path::PathBuf;

use anyhow::{Context, Result};
use tempfile::TempDir;

pub(super) const HOME_VARIABLE: &str = "DDSET_BENCH_HOME";

/// The folder for what is installed. The cases' tests work it out in the same way.
pub(super) fn home() -> Result<PathBuf> {
    let chosen = std::env::var_os(HOME_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
    let home = chosen.or_else(|| Some(std::env::home_dir()?.join(".cache/ddset-bench")));
    home.filter(|home| home.is_absolute()).with_context(|| format!("set {HOME_VARIABLE} to an absolute path"))
}

pub(super) fn scratch() -> Result<TempDir> {
    tempfile::Builder::new().prefix("ddset-bench-").tempdir().context("cannot make a temporary folder")
}
