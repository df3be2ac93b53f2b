//! The benchmarks that run the `ddset` binary from outside. docs/benchmarks.md gives their methods.

pub(crate) mod grammars;
pub(crate) mod patterns;
pub(crate) mod reduction;
pub(crate) mod scale;
pub(crate) mod shapes;
pub(crate) mod speed;
pub(crate) mod triage;

mod binary;
mod case;
mod install;
mod peer;
mod places;
mod score;
mod script;
mod table;
mod trial;
mod usage;
mod workload;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

fn parse_seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn without_white_space(text: &[u8]) -> Vec<u8> {
    // Rust's ASCII white space lacks the vertical tab.
    text.iter().copied().filter(|byte| !byte.is_ascii_whitespace() && *byte != 0x0b).collect()
}

/// The size that the benchmarks report, which does not depend on how a reducer lays out its result.
fn size_of_file(path: &Path) -> Result<usize> {
    let text = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(without_white_space(&text).len())
}
