//! A pattern: the family of inputs that fail in the same way.

pub(crate) mod evidence;
mod file;
mod fills;
pub(crate) mod hole;
pub(crate) mod shape;
pub(crate) mod text;

use std::fmt;

use ddset_grammar::Encoding;
use rustc_hash::FxHashSet;

use self::evidence::Evidence;
use self::shape::Shape;
use crate::error::Error;
use crate::random::{Purpose, stream};

/// A failing input with holes where the failure does not depend on its text. It displays as `((<expr>))`.
#[derive(Clone)]
pub struct Pattern {
    pub(crate) shape: Shape,
    pub(crate) input_name: String,
    pub(crate) encoding: Encoding,
    pub(crate) evidence: Evidence,
}

/// How often an instance is drawn again because it is a repeat.
const REDRAWS: usize = 8;

impl Pattern {
    /// Reads the text of a pattern file. No command is run and no other file is read.
    pub fn from_yaml(yaml: &str) -> Result<Self, Error> {
        file::read(yaml)
    }

    /// The text of a pattern file, which includes the grammar.
    pub fn to_yaml(&self) -> String {
        file::write(self)
    }

    /// The input from which the pattern was made, after reduction.
    pub fn reduced_input(&self) -> Vec<u8> {
        self.encoding.encode(self.shape.tree.text()).into_owned()
    }

    /// The name of the file in which tests expect an instance.
    pub fn input_name(&self) -> &str {
        &self.input_name
    }

    /// How the instances fared when the pattern was made.
    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    /// Endless instances, the same for the same seed. They repeat only when new ones are hard to find.
    pub fn instances(&self, seed: u64) -> impl Iterator<Item = Vec<u8>> + '_ {
        let (mut rng, mut seen) = (stream(seed, Purpose::Instances), FxHashSet::default());
        std::iter::repeat_with(move || {
            let mut instance = self.shape.tree.text().to_vec();
            for _ in 0..REDRAWS {
                instance = self.shape.random_instance(&mut rng).map_or(instance, |(_, text)| text);
                if seen.insert(std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, &instance)) {
                    break;
                }
            }
            self.encoding.encode(&instance).into_owned()
        })
    }

    /// The instance with the shortest text in each hole.
    pub fn minimal_instance(&self) -> Vec<u8> {
        self.encoding.encode(&self.shape.minimal_instance(&mut stream(0, Purpose::Instances))).into_owned()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shape.text())
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pattern").field(&self.shape.text()).finish()
    }
}
