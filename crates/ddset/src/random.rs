//! Seeded randomness, with a stream for each purpose so that one cannot shift another.

use std::hash::{Hash, Hasher};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

#[derive(Clone, Copy, Hash)]
pub(crate) enum Purpose {
    Instances,
    Search,
    Neighbours,
}

pub(crate) fn stream(seed: u64, purpose: Purpose) -> ChaCha8Rng {
    let (mut rng, mut hasher) = (ChaCha8Rng::seed_from_u64(seed), rustc_hash::FxHasher::default());
    purpose.hash(&mut hasher);
    rng.set_stream(hasher.finish());
    rng
}
