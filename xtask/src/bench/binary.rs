//! The `ddset` under measurement.

use std::path::PathBuf;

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
