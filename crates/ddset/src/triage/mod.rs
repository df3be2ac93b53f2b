//! Sorts a fuzzer's findings into bugs. This module has what is known of them; the session does the runs.

pub(crate) mod findings;
pub(crate) mod ledger;
pub(crate) mod likeness;
pub(crate) mod listing;
