//! Errors that point at a place in a file.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use bstr::ByteSlice;

/// Why a grammar, a language file or an input could not be read.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }

    /// An error that shows the line of `text` around `offset`.
    pub(crate) fn at(file: &str, text: &[u8], offset: usize, message: &str) -> Self {
        let offset = offset.min(text.len());
        let line_start = text[..offset].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
        let line_end = text[offset..].find_byte(b'\n').map_or(text.len(), |length| offset + length);
        let before = text[line_start..offset].to_str_lossy();
        let line = format!("{before}{} ", text[offset..line_end].to_str_lossy().trim_end());
        let snippet = Snippet::source(&line)
            .path(file)
            .line_start(line_and_column(text, offset).0)
            .annotation(AnnotationKind::Primary.span(before.len()..before.len()));
        let report = [Level::ERROR.no_name().primary_title(message).element(snippet)];
        Self::new(Renderer::plain().render(&report))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The line and the column of a byte offset, both counted from 1.
pub fn line_and_column(text: &[u8], offset: usize) -> (usize, usize) {
    let before = &text[..offset.min(text.len())];
    let line_start = before.rfind_byte(b'\n').map_or(0, |newline| newline + 1);
    (before.find_iter("\n").count() + 1, before[line_start..].chars().count() + 1)
}
