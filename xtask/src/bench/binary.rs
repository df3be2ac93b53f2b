//! The `ddset` under measurement.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::build::release_binary;

#[derive(clap::Args)]
pub(super) struct Binary {
    /// The binary to measure [default: a release build of this checkout]
    #[arg(long, value_name = "BINARY")]
    ddset: Option<PathBuf>,
}

impl Binary {
    /// An absolute path, after a build if need be.
    pub(super) fn path(&self) -> Result<PathBuf> {
        match &self.ddset {
            Some(path) => path.canonicalize().with_context(|| format!("cannot find {}", path.display())),
            None => release_binary(),
        }
    }
}

/// A command for `ddset` whose test may keep its tally in a scratch folder.
pub(super) fn counting(ddset: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(ddset);
    command.env("DDSET_WRITABLE", std::env::temp_dir());
    command
}
