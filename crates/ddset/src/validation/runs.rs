//! One input of a validation, and how it fared.

use ddset_oracle::Verdict;

/// Why an input was run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The pattern was made from it. This is its path, or a word on why it has none.
    Original(String),
    /// It is expected to have failed on the build with the bug.
    Instance,
    /// It passed on the build with the bug, and shows whether the new one works at all.
    Control,
}

/// An input, and what the test made of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// Why it was run.
    pub role: Role,
    /// Its bytes.
    pub input: Vec<u8>,
    /// The test's verdict.
    pub verdict: Verdict,
    /// How the test ended, such as `exit status 127`.
    pub ending: String,
    /// That of a command which passed.
    pub(super) exit_code: Option<i32>,
}
