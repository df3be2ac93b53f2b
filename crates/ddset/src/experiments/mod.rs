//! Experiments only propose inputs. Each kind is a file, and a row of [`KINDS`].

mod afar;
mod agenda;
mod bound;
mod claim;
mod comment;
mod cross;
mod drop;
mod enclose;
mod fill;
mod graft;
mod grow;
mod instead;
mod kit;
mod place;
mod rename;
mod reorder;
mod replace;
mod scene;
mod shadow;
mod sites;
mod spell;
mod styles;
mod table;
#[cfg(test)]
mod testing;
mod together;
mod token;

pub(crate) use self::agenda::{Agenda, Proposal, Ticket};
pub(crate) use self::kit::Kit;
pub(crate) use self::scene::Stage;
pub(crate) use self::sites::{Site, all_over, in_matches, sites};
pub(crate) use self::table::Source;
