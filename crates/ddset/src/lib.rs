//! ddset *reduces* a failing input to the smallest one that still fails, and *generalizes* that to a pattern.
//! The pattern explains the bug, produces new failing inputs, and shows whether a fix is complete.
//!
//! ```
//! use ddset::{Conclusion, Language, Options, Session, Verdict};
//!
//! fn has_doubled_parentheses(input: &[u8]) -> Verdict {
//!     let text = String::from_utf8_lossy(input).replace(' ', "");
//!     let mut open = Vec::new();
//!     for (at, c) in text.char_indices() {
//!         if c == '(' {
//!             open.push(at);
//!         } else if c == ')' {
//!             let follows_another = open.pop().is_some_and(|start| text[..start].ends_with('('));
//!             if follows_another && text[at..].starts_with("))") {
//!                 return Verdict::Fail;
//!             }
//!         }
//!     }
//!     Verdict::Pass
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

mod bundle;
mod complaints;
mod environment;
mod error;
mod events;
mod examples;
mod experiments;
mod input;
mod lab;
mod language;
mod learn;
mod missing;
mod model;
mod pattern;
mod random;
mod report;
mod search;
mod session;
mod triage;
mod validation;

pub use ddset_grammar::{Fault, Place};
pub use ddset_oracle::{Counts, Verdict};
pub use ddset_reducer::{Algorithm, DdminOptions, Effort, Unit, ddmin};

pub use crate::error::Error;
pub use crate::events::{Canceller, Event};
pub use crate::input::Input;
pub use crate::language::Language;
pub use crate::model::Model;
pub use crate::pattern::Pattern;
pub use crate::pattern::cover::Cover;
pub use crate::pattern::evidence::Evidence;
pub use crate::report::validation_page;
pub use crate::session::check::Check;
pub use crate::session::options::{Files, Options};
pub use crate::session::outcome::{Outcome, Reason};
pub use crate::session::test::Test;
pub use crate::session::{Session, serve_as_worker};
pub use crate::triage::listing::{Bug, Crash, Triage};
pub use crate::validation::{Caveat, Conclusion, Doubt, Kinship, Role, Run, Section, Survivor, Validation};
pub use ddset_pattern::occurrence::{Fill, Occurrence};
