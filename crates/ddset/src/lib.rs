//! ddset *reduces* a failing input to the smallest one that still fails, and *generalizes* that to a pattern.
//! The pattern explains the bug, produces new failing inputs, and shows whether a fix is complete.
//!
//! ```
//! use ddset::{Conclusion, Language, Options, Session, Verdict};
//!
//! fn has_doubled_parentheses(input: &[u8]) -> Verdict {
//!     let text = String::from_utf8_lossy(input);
//!     if text.contains("((") && text.contains("))") { Verdict::Fail } else { Verdict::Pass }
//! }
//!
//! let language = Language::load(&["expr"])?;
//! let mut session = Session::new(has_doubled_parentheses, Options::default());
//! let pattern = session.generalize(&language, b"1 + ((2 * 3 / 4))")?;
//! assert_eq!(pattern.to_string(), "((<expr>))");
//!
//! let mut fixed = Session::new(|_| Verdict::Pass, Options::default());
//! assert_eq!(fixed.validate(&pattern, 100)?.conclusion(), Conclusion::Fixed);
//! # Ok::<(), ddset::Error>(())
//! ```

mod abstraction;
mod error;
mod inspection;
mod lab;
mod language;
mod pattern;
mod random;
mod session;
mod validation;

pub use ddset_oracle::Verdict;
pub use ddset_reducer::{Algorithm, DdminOptions, Effort, Unit, ddmin};

pub use crate::error::Error;
pub use crate::language::Language;
pub use crate::pattern::Pattern;
pub use crate::pattern::evidence::Evidence;
pub use crate::session::{Options, Session};
pub use crate::validation::{Conclusion, Validation};

/// What the `ddset` command needs beyond the library. It is no part of the stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::abstraction::{concrete_pattern, concrete_pattern_file, generalize};
    pub use crate::inspection::{HoleView, Inspection, inspect};
    pub use crate::lab::Lab;
    pub use crate::language::{builtin_languages, definition_for_file, definition_of, from_definition, grammar_of};
    pub use crate::pattern::evidence::NearMiss;
    pub use crate::pattern::text::Piece;
    pub use crate::validation::validate;
}
