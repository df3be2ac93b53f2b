//! Patterns of format 1, in which holes are places in the reduced input. They are read and used, but no longer made.

mod drawing;
pub(super) mod file;
mod fills;
mod guide;
mod hole;
mod matching;
mod places;
mod restriction;
mod routes;
pub(super) mod shape;
mod text;
