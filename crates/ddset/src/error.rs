//! The library's one error type.

use std::path::PathBuf;

use ddset_grammar::{Fault, Place};
use ddset_io::files::FileError;
use ddset_oracle::Stop;

/// Why a job could not be done. The variant is the kind, and each message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A grammar, a language file, a model or an input cannot be read.
    #[error("{0}")]
    Language(Fault),
    /// A pattern file is damaged, or a pattern has no instances.
    #[error("{0}")]
    Pattern(Fault),
    /// The test cannot be run, or was stopped before there was any result.
    #[error("{0}")]
    Test(String),
    /// The test does not fail on the input. [`Session::diagnosis`](crate::Session::diagnosis) has the likely cause.
    #[error("the input does not fail")]
    DoesNotFail,
    /// A file cannot be read, or cannot or must not be written.
    #[error("{message}")]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        message: String,
    },
    /// The options do not fit together, or not with the input.
    #[error("{0}")]
    Options(String),
    /// The job was cancelled before there was any result.
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    /// Where in a grammar, a language file, a pattern or an input the fault is, if it has a place.
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Language(fault) | Self::Pattern(fault) => fault.place.clone(),
            _ => None,
        }
    }
}

impl From<ddset_grammar::Error> for Error {
    fn from(error: ddset_grammar::Error) -> Self {
        Self::Language(error.into())
    }
}

impl From<FileError> for Error {
    fn from(FileError { path, message }: FileError) -> Self {
        Self::File { path, message }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::File(error) => error.into(),
            Stop::Interrupted => Self::Cancelled,
            _ => Self::Test(stop.to_string()),
        }
    }
}
