//! The algorithms of the papers, one to a file.

pub(crate) mod ddmin;
pub(crate) mod gtr;
pub(crate) mod hdd;
pub(crate) mod hddh;
pub(crate) mod hddr;
pub(crate) mod hoist;
pub(crate) mod perses;
pub(crate) mod prepared;
