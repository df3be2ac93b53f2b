//! The exit status.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    Done = 0,
    NegativeAnswer = 1,
    Error = 2,
    Interrupted = 130,
}
