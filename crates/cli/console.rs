//! All that is printed: results on standard output, the rest on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};
use bstr::ByteSlice;

pub(crate) struct Console {
    quiet: bool,
}

/// `text` with nothing left that a terminal would act on.
pub(crate) fn harmless(text: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in text.replace("\r\n", "\n").utf8_chunks() {
        for c in chunk.valid().chars() {
            let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if c.is_control() && !matches!(c, '\n' | '\t') || reorders_text {
                shown.extend(c.escape_default())
            } else {
                shown.push(c)
            }
        }
        shown += &chunk.invalid().escape_ascii().to_string();
    }
    shown
}

/// "1 test run", "2 test runs".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Console {
    pub(crate) fn new(quiet: bool) -> Self {
        Self { quiet }
    }

    fn say(&self, label: &str, message: impl Display) {
        _ = writeln!(io::stderr(), "{label}{}", harmless(message.to_string().as_bytes()));
    }

    pub(crate) fn note(&self, message: impl Display) {
        if !self.quiet {
            self.say("", message);
        }
    }

    pub(crate) fn warn(&self, message: impl Display) {
        if !self.quiet {
            self.say("warning: ", message);
        }
    }

    pub(crate) fn error(&self, message: impl Display) {
        self.say("error: ", message);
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
