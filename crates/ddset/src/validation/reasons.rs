//! The reasons that go with a verdict. Each displays as a sentence that says what to do next.

use std::fmt;

use ddset_io::text::counted;

use super::forms::listed;

/// Why a lack of failures does not show that a bug is fixed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Doubt {
    /// A budget ran out, the job was cancelled, or the test broke.
    #[non_exhaustive]
    Stopped {
        /// Which of those it was.
        why: String,
        /// How many instances had been run.
        instances: usize,
    },
    /// The test could not be run on some inputs.
    #[non_exhaustive]
    NotRun {
        /// On how many.
        count: usize,
        /// How the first of those runs ended.
        ending: String,
    },
    /// The test misses a program or a file, whatever its input is.
    #[non_exhaustive]
    CannotStart {
        /// The line of its output that says so.
        complaint: String,
    },
    /// Some inputs timed out.
    #[non_exhaustive]
    TimedOut {
        /// How many.
        count: usize,
    },
    /// The search for the pattern was cut short.
    Partial,
    /// Far more instances are invalid than on the build with the bug.
    #[non_exhaustive]
    Rejected {
        /// How many are invalid.
        invalid: usize,
        /// How many were run.
        instances: usize,
    },
    /// An input that the pattern was made from is invalid now.
    #[non_exhaustive]
    OriginalRejected {
        /// Its path.
        name: String,
    },
    /// Inputs that passed on the build with the bug end in another way now.
    #[non_exhaustive]
    ControlsChanged {
        /// How many.
        count: usize,
        /// The first of them.
        input: Vec<u8>,
        /// How it ends now.
        ending: String,
    },
    /// No run succeeded, so the new build may refuse everything.
    NothingAccepted,
    /// Some clauses or members had no instance that passed.
    #[non_exhaustive]
    Untried {
        /// As the pattern spells them.
        forms: Vec<String>,
        /// Whether a larger count would have allowed more tries.
        is_count_too_small: bool,
    },
    /// Too few of the pattern's instances were seen to fail.
    Weak,
    /// The pattern does not describe some inputs that it was made from.
    #[non_exhaustive]
    Unexplained {
        /// Their paths.
        names: Vec<String>,
    },
}

/// Something that a verdict does not rest on. It does not change the verdict.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Caveat {
    /// An input that the pattern was made from could not be run.
    #[non_exhaustive]
    OriginalGone {
        /// Its path.
        name: String,
    },
    /// The pattern was written by hand, and its instances were never seen to fail.
    NoEvidence,
    /// The pattern's text has changed since its instances were seen to fail.
    Edited,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REFUSAL: &str = "if refusing such input is the fix, add --rejection-is-fix";
        match self {
            Self::Stopped { why, instances } => {
                write!(f, "{why} after {}; let it run to the end", counted(*instances, "instance"))
            }
            Self::NotRun { count, ending } => {
                let inputs = counted(*count, "input");
                write!(f, "the test could not run on {inputs}: it ended with {ending}; --verbose shows its output")
            }
            Self::CannotStart { complaint } => {
                write!(
                    f,
                    "the test may never reach the subject, so mend this, which it prints on each input: {complaint}"
                )
            }
            Self::TimedOut { count } => {
                write!(f, "{} timed out; raise --timeout, or look for a hang", counted(*count, "input"))
            }
            Self::Partial => {
                f.write_str("nothing fails, but the pattern is partial; finish it with `ddset abstract --resume`")
            }
            Self::Rejected { invalid, instances } => write!(
                f,
                "{invalid} of {} are invalid, which is more than the old build is known to reject; {REFUSAL}",
                counted(*instances, "instance")
            ),
            Self::OriginalRejected { name } => {
                write!(f, "{name}, which the pattern was made from, is invalid now; {REFUSAL}")
            }
            Self::ControlsChanged { count, input, ending } => write!(
                f,
                "{} that passed on the old build did not end in the same way, so check that the new one works; \
                 this one gives {ending}: {}",
                counted(*count, "input"),
                String::from_utf8_lossy(input.trim_ascii())
            ),
            Self::NothingAccepted => f.write_str(
                "the test ended with an error on every input, so the new build may not work at all; \
                 give --before, to compare it with the old one",
            ),
            Self::Untried { forms, is_count_too_small } => {
                let next = match is_count_too_small {
                    true => "raise --count, or leave it out",
                    false => "add a valid input of each under `examples` in the pattern file, or give --before",
                };
                write!(f, "no valid instance was run for {}; {next}", listed(forms))
            }
            Self::Weak => f.write_str(
                "nothing fails, but the pattern is weak: too few of its instances were seen to fail on the old build; \
                 run `ddset abstract` again, with more --checks or --effort",
            ),
            Self::Unexplained { names } => write!(
                f,
                "nothing fails, but the pattern covers only a part of the bug. Unexplained: {}; \
                 run `ddset abstract` again with more --effort, or widen the pattern's text",
                names.join(", ")
            ),
        }
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const COMPARE: &str = "--before checks that they fail on the old build";
        match self {
            Self::OriginalGone { name } => {
                write!(f, "The pattern was made from {name}, which is gone or has changed, so that was not run.")
            }
            Self::NoEvidence => write!(f, "The pattern has no evidence that its instances ever failed; {COMPARE}."),
            Self::Edited => write!(f, "The pattern was edited since its instances were seen to fail; {COMPARE}."),
        }
    }
}
