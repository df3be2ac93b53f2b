//! Paths in commands.

pub(super) mod paths;
