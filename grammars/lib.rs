//! The grammar and language files that are built into ddset.
//!
//! This crate is a part of ddset. The interface that stays stable is that of the `ddset` crate.

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!($name))),*] };
}

/// The name and the text of each file.
pub const FILES: &[(&str, &str)] = files!["expr.pest"];

/// The text of the file called `name`.
pub fn file(name: &str) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}
