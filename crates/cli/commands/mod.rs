//! One file for each command.

pub(crate) mod generalize;
pub(crate) mod generate;
pub(crate) mod grammar;
pub(crate) mod learn;
pub(crate) mod manual;
pub(crate) mod matching;
pub(crate) mod parse;
pub(crate) mod reduce;
pub(crate) mod triage;
pub(crate) mod validate;
