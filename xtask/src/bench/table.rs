//! Markdown tables, printed row by row because rows are slow to come.

use std::io::Write;

use anyhow::Result;

pub(super) fn header(titles: &[impl AsRef<str>]) -> Result<()> {
    row(titles)?;
    row(&(0..titles.len()).map(|column| if column == 0 { "---" } else { "---:" }).collect::<Vec<_>>())
}

pub(super) fn row(cells: &[impl AsRef<str>]) -> Result<()> {
    let cells: Vec<String> = cells.iter().map(|cell| cell.as_ref().replace('|', "\\|")).collect();
    Ok(writeln!(std::io::stdout(), "| {} |", cells.join(" | "))?)
}

/// A paragraph after a table.
pub(super) fn note(text: &str) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "\n{text}")?)
}
