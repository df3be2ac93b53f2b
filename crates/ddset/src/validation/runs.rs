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
    /// It is a step or two from the pattern, and was made to find what a fix has missed or broken.
    Neighbour,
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
    /// That on the build with the bug, as far as it is known.
    pub before: Option<Verdict>,
    /// It has text of an original or of the corpus, which is not for other people.
    pub is_private: bool,
    /// How the test ended, such as `exit status 127`.
    pub ending: String,
    /// That of a command which passed.
    pub(super) exit_code: Option<i32>,
}

impl Run {
    /// Whether it shows the failure, and is not known to have passed before.
    pub(super) fn has_survived(&self) -> bool {
        self.verdict == Verdict::Fail && self.before != Some(Verdict::Pass)
    }

    /// Whether it has passed before, and now fails, crashes or is rejected.
    pub(super) fn has_regressed(&self) -> bool {
        self.before == Some(Verdict::Pass)
            && matches!(self.verdict, Verdict::Fail | Verdict::OtherCrash | Verdict::Invalid)
    }

    /// Whether it crashes in another way, and is not known to have passed or crashed so before.
    pub(super) fn is_new_crash(&self) -> bool {
        self.verdict == Verdict::OtherCrash && !matches!(self.before, Some(Verdict::Pass | Verdict::OtherCrash))
    }
}
