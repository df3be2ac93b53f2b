//! The further commands of a test: those that an input must be valid for, a reference, and a reader of the output.

use std::ffi::OsString;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The words of each, in which `{}` stands for a path as it does in the command.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Checks {
    /// A candidate is invalid unless each of these exits with 0.
    pub valid_if: Vec<Vec<OsString>>,
    /// What the command's standard output and status are compared with.
    pub reference: Option<Vec<OsString>>,
    /// What is given the command's standard output.
    pub reader: Option<Vec<OsString>>,
    /// The command runs last, whatever it costs, since it is expected to hang.
    pub go_first: bool,
    /// A candidate that is known not to fail need not be checked.
    pub only_for_failures: bool,
}

impl Checks {
    pub(crate) fn commands(&self) -> impl Iterator<Item = &Vec<OsString>> {
        self.valid_if.iter().chain(&self.reference).chain(&self.reader)
    }
}

/// What the further commands have found. Without one, a run has the command's own status and output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    /// A check of validity or the reference has refused the candidate. The status and the output are of that command.
    Refusal,
    /// The command succeeds, and prints something else than the reference.
    OtherOutput,
    /// The same, and only the command prints an error message.
    ErrorMessage,
    /// The command ends badly, and the reference does not.
    OtherStatus,
    /// The reader rejects the command's output, and takes the candidate itself. The status and the output are the reader's.
    RejectedOutput,
    /// The reader rejects both. Either it is for another language, or the candidate is invalid.
    RejectedBoth,
}

impl Finding {
    /// Whether this is the kind of failure that is `kept`.
    pub(crate) fn is_like(self, kept: Self) -> bool {
        self == kept || (self, kept) == (Self::RejectedOutput, Self::RejectedBoth)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Refusal => "an invalid input",
            Self::OtherOutput => "another output than the reference",
            Self::ErrorMessage => "an error message, unlike the reference",
            Self::OtherStatus => "another status than the reference",
            Self::RejectedOutput | Self::RejectedBoth => "output that is rejected",
        })
    }
}
