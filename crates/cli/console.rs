//! All that is printed: results on standard output, the rest on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use console::{Term, style, truncate_str};
use ddset_io::keeper::Keeper;
use ddset_io::text::harmless;
use indicatif::{ProgressBar, ProgressStyle};

/// A longer result is only in its file.
pub(crate) const MAX_PRINTED_BYTES: usize = 4000;

/// Clones share the status line.
#[derive(Clone)]
pub(crate) struct Console {
    is_quiet: bool,
    is_verbose: bool,
    status: ProgressBar,
}

impl Console {
    pub(crate) fn new(is_quiet: bool, is_verbose: bool) -> Self {
        if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            console::set_colors_enabled(false);
            console::set_colors_enabled_stderr(false);
        }
        let is_live = !is_quiet && !is_verbose && std::env::var_os("CI").is_none();
        let status = if is_live { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        Self { is_quiet, is_verbose, status }
    }

    pub(crate) fn is_verbose(&self) -> bool {
        self.is_verbose
    }

    /// Whether there is a terminal for a live status.
    pub(crate) fn has_status(&self) -> bool {
        !self.status.is_hidden()
    }

    /// `preview` is harmless already.
    pub(crate) fn show_status(&self, status: &str, preview: &str) {
        if !self.has_status() || self.status.is_finished() {
            return;
        }
        if self.status.message().is_empty() {
            ProgressStyle::with_template("{spinner} {elapsed} {msg}")
                .into_iter()
                .for_each(|style| self.status.set_style(style));
            self.status.enable_steady_tick(Duration::from_millis(200));
        }
        let width = usize::from(Term::stderr().size().1).saturating_sub(8).max(1);
        let lines = preview.lines().map(|line| {
            style(truncate_str(&format!("  {}", line.replace('\t', "  ")), width, "…")).dim().for_stderr().to_string()
        });
        self.status.set_message(
            std::iter::once(truncate_str(status, width, "…").into_owned()).chain(lines).collect::<Vec<_>>().join("\n"),
        );
    }

    pub(crate) fn clear_status(&self) {
        self.status.finish_and_clear();
    }

    fn say(&self, label: impl Display, message: impl Display) {
        let line = format!("{label}{}\n", harmless(message.to_string().as_bytes()));
        self.status.suspend(|| _ = io::stderr().write_all(line.as_bytes()));
    }

    pub(crate) fn note(&self, message: impl Display) {
        if !self.is_quiet {
            self.say("", message);
        }
    }

    pub(crate) fn warn(&self, message: impl Display) {
        if !self.is_quiet {
            self.say(style("warning: ").yellow().for_stderr(), message);
        }
    }

    /// A keeper for outputs that are made from `sources`, which warns here of its backups.
    pub(crate) fn keeper(&self, sources: impl IntoIterator<Item = impl AsRef<Path>>) -> Keeper {
        let console = self.clone();
        let keeper = Keeper::new(move |message| console.warn(message));
        keeper.derive_from(sources);
        keeper
    }

    /// A warning without which the result would mislead, so that even --quiet shows it.
    pub(crate) fn caution(&self, message: impl Display) {
        self.say(style("warning: ").yellow().for_stderr(), message);
    }

    pub(crate) fn error(&self, message: impl Display) {
        self.clear_status();
        self.say(style("error: ").red().for_stderr(), message);
    }

    /// Passes on a piece of a test's output.
    pub(crate) fn relay(&self, bytes: &[u8]) {
        _ = io::stderr().write_all(harmless(bytes).as_bytes());
    }

    /// Writes results. A reader that has had enough, such as `head`, is no error.
    pub(crate) fn output(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        }
    }
}

/// Writes a user's text and ends its line. A pipe gets the exact bytes, and a terminal harmless ones.
pub(crate) fn write_text(out: &mut dyn Write, text: &[u8]) -> io::Result<()> {
    if io::stdout().is_terminal() {
        out.write_all(harmless(text).as_bytes())?
    } else {
        out.write_all(text)?
    }
    if text.ends_with(b"\n") { Ok(()) } else { writeln!(out) }
}
