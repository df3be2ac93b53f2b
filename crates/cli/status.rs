//! The exit status.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    Done = 0,
    NegativeAnswer = 1,
    Error = 2,
    /// What `git bisect run` takes for a commit that it must skip.
    CannotTell = 125,
    Interrupted = 130,
}
