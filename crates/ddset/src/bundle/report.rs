//! The Markdown text of a bug report. All that comes from the user stands in code, where it is only text.

use std::fmt;
use std::path::Path;

use bstr::ByteSlice;
use ddset_grammar::{Encoding, is_binary};
use ddset_io::text::harmless;
use ddset_oracle::{Entry, Status};
use indexmap::IndexSet;

use super::trimming::package_folder;

/// Trackers take about 64 KB, and readers less.
const MAX_SHOWN_BYTES: usize = 6000;
const MAX_SHOWN_FILES: usize = 8;

pub(super) struct Report<'a> {
    /// What makes a command's run a failure.
    pub(super) failure: Option<Vec<u8>>,
    pub(super) input: &'a Path,
    pub(super) files: &'a [Entry],
    pub(super) script_name: &'a Path,
    /// How the script has ended, and its output.
    pub(super) run: Option<(Status, &'a [u8])>,
    pub(super) pattern: Option<String>,
}

/// More backticks than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn span(text: &[u8]) -> String {
    let text = harmless(text).replace('\n', "\\n");
    let (fence, space) = (fence(&text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}

fn name(path: &Path) -> String {
    span(path.as_os_str().as_encoded_bytes())
}

fn block(text: &[u8], language: &str) -> String {
    let text = harmless(text);
    let (fence, language) = (fence(&text, 3), language.replace(|c: char| !c.is_ascii_alphanumeric(), ""));
    format!("{fence}{language}\n{}\n{fence}\n", text.strip_suffix('\n').unwrap_or(&text))
}

fn write_file(f: &mut fmt::Formatter, file: &Entry) -> fmt::Result {
    let (text, extension) = (Encoding::decode(&file.bytes).1, file.path.extension().unwrap_or_default());
    if text.is_empty() {
        writeln!(f, "\n{} is empty.", name(&file.path))
    } else if text.len() > MAX_SHOWN_BYTES || is_binary(&text) {
        writeln!(f, "\n{} has {} bytes, and is attached.", name(&file.path), file.bytes.len())
    } else if harmless(&text).as_bytes() != &*file.bytes {
        // A block of code cannot hold a carriage return.
        let shown = block(&text.replace("\r", "\\r"), "text");
        write!(
            f,
            "\n{}, with escapes for what cannot be shown. The exact file is attached.\n\n{shown}",
            name(&file.path)
        )
    } else {
        write!(f, "\n{}:\n\n{}", name(&file.path), block(&text, &extension.to_string_lossy()))
    }
}

/// The start and the end of a long output.
fn shortened(output: &[u8]) -> Vec<u8> {
    if output.len() <= MAX_SHOWN_BYTES {
        return output.to_vec();
    }
    let (start, end) = (&output[..MAX_SHOWN_BYTES / 2], &output[output.len() - MAX_SHOWN_BYTES / 2..]);
    let start = start.rsplit_once_str("\n").map_or(start, |(lines, _)| lines);
    [start, b"\n[...]\n", end.split_once_str("\n").map_or(end, |(_, lines)| lines)].concat()
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "## A failure on {}", name(self.input))?;
        if let Some(failure) = self.failure.as_ref().filter(|failure| !failure.is_empty()) {
            writeln!(f, "\nThe failure: {}", span(failure))?;
        }
        let (scripts, files): (Vec<&Entry>, Vec<&Entry>) = self
            .files
            .iter()
            .filter(|entry| entry.is_file() && package_folder(&entry.path).is_none())
            .partition(|file| file.path == self.script_name);
        writeln!(f, "\n### Input")?;
        files.iter().take(MAX_SHOWN_FILES).try_for_each(|file| write_file(f, file))?;
        if files.len() > MAX_SHOWN_FILES {
            writeln!(f, "\n{} more files are attached.", files.len() - MAX_SHOWN_FILES)?;
        }
        let packages: IndexSet<&Path> = self.files.iter().filter_map(|entry| package_folder(&entry.path)).collect();
        for folder in packages.into_iter().take(MAX_SHOWN_FILES) {
            writeln!(f, "\nWhat is needed of {} is attached.", name(folder))?;
        }
        writeln!(f, "\n### To reproduce")?;
        scripts.into_iter().try_for_each(|script| write_file(f, script))?;
        match self.run {
            Some((status, [])) => writeln!(f, "\nIt ends with {status}, and prints nothing.")?,
            Some((status, output)) => {
                write!(f, "\nIt ends with {status}, and prints:\n\n{}", block(&shortened(output), "text"))?
            }
            None => writeln!(f, "\nThis script has not been seen to show the failure.")?,
        }
        if let Some(pattern) = &self.pattern {
            let pattern = block(&shortened(pattern.as_bytes()), "text");
            write!(
                f,
                "\n### Pattern\n\nInputs of this form fail too. What stands in angle brackets may vary.\n\n{pattern}"
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_end_its_code() {
        assert_eq!(block(b"a\n````\n<b>\x1b", "c`"), "`````c\na\n````\n<b>\\u{1b}\n`````\n");
        assert_eq!(span(b"`a\n# b"), "`` `a\\n# b ``");
    }
}
