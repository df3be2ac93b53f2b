//! A pattern: the family of inputs that fail in the same way.

pub(crate) mod drawing;
pub(crate) mod evidence;
pub(crate) mod file;
pub(crate) mod fills;
pub(crate) mod findings;
pub(crate) mod guide;
pub(crate) mod hole;
mod matching;
mod places;
pub(crate) mod restriction;
mod routes;
pub(crate) mod shape;
pub(crate) mod text;

use std::fmt;
use std::hash::BuildHasher;

use ddset_grammar::{Encoding, MAX_INPUT_BYTES};
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::evidence::Evidence;
use self::findings::Findings;
use self::shape::Shape;
use crate::error::Error;
use crate::random::{Purpose, stream};

/// A failing input with holes where the failure does not depend on its text. It displays as `((<expr>))`.
#[derive(Clone)]
pub struct Pattern {
    pub(crate) shape: Shape,
    pub(crate) findings: Findings,
}

/// How often an instance is drawn again because it is a repeat.
const REDRAWS: usize = 8;

impl Pattern {
    /// Reads the text of a pattern file. No command is run and no other file is read.
    pub fn from_yaml(yaml: &str) -> Result<Self, Error> {
        file::read(yaml).map(|(shape, findings)| Self { shape, findings })
    }

    /// The text of a pattern file, which includes the grammar.
    pub fn to_yaml(&self) -> String {
        file::write(&self.shape, &self.findings)
    }

    /// The input from which the pattern was made, after reduction.
    pub fn reduced_input(&self) -> Vec<u8> {
        self.findings.encoding.encode(self.shape.tree.text()).into_owned()
    }

    /// The name of the file in which tests expect an instance.
    pub fn input_name(&self) -> &str {
        &self.findings.input_name
    }

    /// How the instances fared when the pattern was made.
    pub fn evidence(&self) -> Evidence {
        self.findings.evidence
    }

    /// If the pattern is a fragment that fails wherever it stands, the places that this means, as in `any term`.
    pub fn context(&self) -> Option<String> {
        self.shape.context().map(|hole| self.shape.label(hole))
    }

    /// Whether a budget or an interruption cut the search short. Instances then use only fills that were seen to fail.
    pub fn is_partial(&self) -> bool {
        self.findings.is_partial
    }

    /// Whether `input` belongs to the pattern. No test is run.
    pub fn matches(&self, input: &[u8]) -> bool {
        input.len() <= MAX_INPUT_BYTES
            && self.shape.find(&self.shape.grammar.parse(&Encoding::decode(input).1)).is_some()
    }

    /// Endless instances, the same for the same seed. They repeat only when new ones are hard to find.
    pub fn instances(&self, seed: u64) -> impl Iterator<Item = Vec<u8>> + '_ {
        let (mut rng, mut seen) = (stream(seed, Purpose::Instances), FxHashSet::default());
        std::iter::repeat_with(move || {
            let mut instance = Vec::new();
            for _ in 0..REDRAWS {
                instance = self.shape.guided_instance(&mut rng);
                if seen.insert(FxBuildHasher.hash_one(&instance)) {
                    break;
                }
            }
            self.findings.encoding.encode(&instance).into_owned()
        })
    }

    /// The instance with the shortest text in each hole.
    pub fn minimal_instance(&self) -> Vec<u8> {
        self.findings.encoding.encode(&self.shape.minimal_instance()).into_owned()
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
