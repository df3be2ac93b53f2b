//! The algorithms of the papers, one to a file.

pub(crate) mod ddmin;
pub(crate) mod perses;
