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
use std::ops::Range;
use std::path::Path;

use ddset_grammar::{Encoding, MAX_INPUT_BYTES, to_text};
use ddset_io::files;
use ddset_io::text::counted;
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::evidence::Evidence;
use self::findings::Findings;
use self::shape::Shape;
use self::text::Piece;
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

    /// Reads a pattern file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let read = Self::from_yaml(&to_text(&files::read(path, MAX_INPUT_BYTES)?));
        let mut pattern = read.map_err(|error| Error::Pattern(format!("{}: {error}", path.display())))?;
        pattern.findings.source = Some(path.to_owned());
        Ok(pattern)
    }

    /// Where the holes are in the text that the pattern displays as.
    pub fn hole_spans(&self) -> Vec<Range<usize>> {
        let (mut spans, mut at) = (Vec::new(), 0);
        for piece in self.shape.pieces() {
            let (Piece::Concrete(text) | Piece::Hole(text, _)) = &piece;
            if matches!(piece, Piece::Hole(..)) {
                spans.push(at..at + text.len());
            }
            at += text.len();
        }
        spans
    }

    /// Sentences on the pattern's context and evidence, for people.
    pub fn remarks(&self) -> Vec<String> {
        let evidence = self.evidence();
        let mut remarks: Vec<String> =
            self.context().map(|context| format!("It fails wherever it stands: as {context}.")).into_iter().collect();
        if self.is_partial() {
            remarks.push(
            "The pattern is partial: the search was cut short, so its instances use only fills that were seen to fail."
                .to_owned(),
        );
        } else if self.shape.holes.is_empty() {
            remarks.push("The pattern is weak: no part of the input was found that can vary.".to_owned());
        } else {
            remarks.push(format!(
                "Evidence: of {}, {} valid and {} failing; the precision is at least {:.0}% (95% confidence).",
                counted(evidence.tried, "further instance"),
                evidence.valid,
                evidence.failing,
                (100.0 * evidence.least_precision()).floor()
            ));
            remarks.extend(evidence.is_weak().then(|| {
                "The pattern is weak: too few of its instances are known to be valid and to fail.".to_owned()
            }));
        }
        remarks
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

    /// Whether too few of its instances are known to fail for a lack of failures to show a fix.
    pub fn is_weak(&self) -> bool {
        self.shape.holes.is_empty() || self.evidence().is_weak()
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
