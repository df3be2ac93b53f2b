//! The `ddset` under measurement.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::places::in_repository;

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
            None => build(),
        }
    }
}

fn build() -> Result<PathBuf> {
    let built = Command::new(env!("CARGO"))
        .current_dir(in_repository(""))
        .args(["build", "--release", "--bin", "ddset", "--message-format", "json-render-diagnostics"])
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    ensure!(built.status.success(), "ddset does not build");
    serde_json::Deserializer::from_slice(&built.stdout)
        .into_iter::<serde_json::Value>()
        .find_map(|message| message.ok()?["executable"].as_str().map(PathBuf::from))
        .context("cargo did not say where the binary is")
}
