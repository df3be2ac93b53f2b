//! Facts computed from the rule set alone.

pub(crate) mod lookahead;
pub(crate) mod shape;
