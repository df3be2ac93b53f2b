//! Errors that point at a place in a file.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use bstr::ByteSlice;

/// Why a grammar, a language file or an input could not be read.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    place: Option<Place>,
    message: String,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A grammar or a language file is missing, or cannot be opened.
    Unreadable,
    /// A grammar or a language file is wrong, or exceeds a limit.
    Grammar,
    /// An input does not follow the grammar, or the parser gave up on it.
    Input,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The name under which the file was given.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

/// What is wrong with a text, and where. It can be used as its message.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// It shows the line, if there is a place.
    pub message: String,
    /// Where the fault is, if it has a place.
    pub place: Option<Place>,
}

impl Fault {
    /// The same, with a further line.
    #[must_use]
    pub fn and(self, line: &str) -> Self {
        Self { message: format!("{}\n{line}", self.message), ..self }
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self { message, place: None }
    }
}

impl From<Error> for Fault {
    fn from(Error { message, place, .. }: Error) -> Self {
        Self { message, place }
    }
}

impl std::ops::Deref for Fault {
    type Target = str;

    fn deref(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error {
    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where the fault is, if it has a place. Of several faults, this is the first that is shown.
    pub fn place(&self) -> Option<Place> {
        self.place.clone()
    }

    pub(crate) fn unreadable(message: String) -> Self {
        Self { kind: ErrorKind::Unreadable, place: None, message }
    }

    /// A fault of a language as a whole.
    pub(crate) fn grammar(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Grammar, place: None, message: message.into() }
    }

    /// Several faults of a grammar, shown one below the other.
    pub(crate) fn joined(errors: &[Self]) -> Self {
        let messages: Vec<&str> = errors.iter().map(|error| error.message.as_str()).collect();
        Self { place: errors.first().and_then(Self::place), ..Self::grammar(messages.join("\n")) }
    }

    /// An error that shows the line of `text` around `offset`.
    pub(crate) fn at(kind: ErrorKind, file: &str, text: &[u8], offset: usize, message: &str) -> Self {
        let (line, column) = line_and_column(text, offset);
        let place = Place { file: file.to_owned(), line, column };
        let offset = offset.min(text.len());
        let line_start = text[..offset].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
        let line_end = text[offset..].find_byte(b'\n').map_or(text.len(), |length| offset + length);
        let before = text[line_start..offset].to_str_lossy();
        let line = format!("{before}{} ", text[offset..line_end].to_str_lossy().trim_end());
        let snippet = Snippet::source(&line)
            .path(file)
            .line_start(place.line)
            .annotation(AnnotationKind::Primary.span(before.len()..before.len()));
        let report = [Level::ERROR.no_name().primary_title(message).element(snippet)];
        Self { kind, place: Some(place), message: Renderer::plain().render(&report) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// A fault at `offset` in `text`.
pub fn pointing_at(file: &str, text: &str, offset: usize, message: &str) -> Fault {
    Error::at(ErrorKind::Input, file, text.as_bytes(), offset, message).into()
}

/// The line and the column of a byte offset, both counted from 1.
pub fn line_and_column(text: &[u8], offset: usize) -> (usize, usize) {
    let before = &text[..offset.min(text.len())];
    let line_start = before.rfind_byte(b'\n').map_or(0, |newline| newline + 1);
    (before.find_iter("\n").count() + 1, before[line_start..].chars().count() + 1)
}
