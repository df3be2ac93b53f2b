//! Seeded randomness, with a stream for each purpose so that one cannot shift another.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Instances,
    /// The fills that screen the node of this index.
    Screening(usize),
    JointCheck,
}

pub(crate) fn stream(seed: u64, purpose: Purpose) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(match purpose {
        Purpose::Instances => 0,
        Purpose::JointCheck => 1,
        Purpose::Screening(node) => 1 << 32 | node as u64,
    });
    rng
}
