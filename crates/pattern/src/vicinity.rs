//! Random texts near the examples of a family. Whether it matches them plays no part.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::stock::{Maker, Stock};
use crate::syntax::frames::Frames;
use crate::syntax::neighbours::{Neighbour, alone, neighbour};
use crate::syntax::parsed::Parsed;

/// An example with one change in a fragment.
pub struct Nearby {
    pub parsed: Parsed,
    /// The example with only the new part in place of the fragment. Unless that passes, the part has a fault of its own,
    /// and a failure of the whole says nothing about this bug.
    pub control: Option<Parsed>,
}

impl Maker<'_> {
    /// Not every try gives a text.
    pub fn nearby(self, frames: &Frames, stock: &Stock, rng: &mut ChaCha8Rng) -> Option<Nearby> {
        let example = stock.any_example(rng)?;
        let (old, core) = (&example.parsed, *example.found.cores.choose(rng)?);
        let Neighbour { parsed, part } = neighbour(self.syntax, frames, old, old.outermost(core), rng)?;
        let control = part.and_then(|part| alone(self.syntax, old, core, &part));
        Some(Nearby { parsed, control: control.filter(|control| self.family.find(self.syntax, control).is_none()) })
    }
}
