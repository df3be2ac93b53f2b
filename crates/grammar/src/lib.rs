//! Grammars read at run time, and what ddset does with them: parsing to a lossless tree, and generating texts.
//!
//! This crate is a part of ddset. The interface that stays stable is that of the `ddset` crate.
//!
//! ```
//! use ddset_grammar::{Definition, Grammar, Tree};
//!
//! let grammar = Grammar::new(Definition::from_text("sum.pest", r#"sum = { "1" ~ ("+" ~ "1")* }"#))?;
//! let tree = grammar.parse_strict("input", b"1+1")?;
//! assert_eq!(tree.rule(Tree::ROOT), Some(grammar.start()));
//! assert_eq!(grammar.minimal(grammar.start()), Some("1"));
//! # Ok::<(), ddset_grammar::Error>(())
//! ```

mod analysis;
mod assemble;
mod charset;
mod compiled;
mod definition;
mod encoding;
mod error;
mod generate;
mod grammar;
mod grouper;
mod includes;
mod inside;
mod lexer;
mod limits;
mod load;
mod macro_form;
mod names;
mod notation;
mod parameter;
mod parser;
mod predicate;
mod punctuation;
mod rewrite;
mod rule_set;
mod selector;
mod slip;
mod tree;
pub mod yaml;

pub use crate::charset::is_word_byte;
pub use crate::definition::Definition;
pub use crate::encoding::{Encoding, is_binary, to_text};
pub use crate::error::{Error, ErrorKind, Fault, Place, line_and_column, pointing_at};
pub use crate::generate::Steer;
pub use crate::grammar::Grammar;
pub use crate::includes::Include;
pub use crate::inside::Automaton;
pub use crate::limits::MAX_INPUT_BYTES;
pub use crate::load::Builtins;
pub use crate::macro_form::MacroForm;
pub use crate::names::{Binding, Bindings, Declared, Occurrence, Role, Upkeep};
pub use crate::parameter::Parameter;
pub use crate::punctuation::{Bracket, Punctuation};
pub use crate::rewrite::{Rewrite, Stretch};
pub use crate::rule_set::{ExprId, RuleId};
pub use crate::tree::{Kind, NodeId, Tree};
