//! The notations in which grammars are written.

pub(crate) mod antlr;
pub(crate) mod display;
pub(crate) mod pest;
