//! One file for each command.

pub(crate) mod generalize;
pub(crate) mod generate;
pub(crate) mod grammar;
pub(crate) mod parse;
pub(crate) mod reduce;
pub(crate) mod validate;

/// The exit status.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    Done = 0,
    NegativeAnswer = 1,
    Error = 2,
}
