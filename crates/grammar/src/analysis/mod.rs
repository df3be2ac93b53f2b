//! Facts computed from the grammar model alone.

pub(crate) mod lookahead;
pub(crate) mod shape;
