//! The library's one error type.

use ddset_oracle::Stop;

/// Why a job could not be done. Each message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A grammar, a language file, a model or an input cannot be read.
    #[error("{0}")]
    Language(String),
    /// A pattern file is damaged, or a pattern has no instances.
    #[error("{0}")]
    Pattern(String),
    /// The test cannot be run, or was stopped before there was any result.
    #[error("{0}")]
    Test(String),
    /// The test does not fail on the input.
    #[error("the input does not fail")]
    DoesNotFail,
}

impl From<ddset_grammar::Error> for Error {
    fn from(error: ddset_grammar::Error) -> Self {
        Self::Language(error.to_string())
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::Test(stop.to_string())
    }
}
