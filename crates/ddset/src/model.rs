//! Learning from example files, for generalized tree reduction.

use ddset_grammar::Encoding;

use crate::error::Error;
use crate::language::Language;

/// What example files show about a language. [`Options::model`](crate::Options::model) takes its text.
#[derive(Clone, Debug)]
pub struct Model(ddset_reducer::Model);

impl Model {
    /// A model that has seen no file yet.
    pub fn new(language: &Language) -> Self {
        Self(ddset_reducer::Model::new(&language.grammar))
    }

    /// Takes in one file, unless it leaves the grammar.
    pub fn learn(&mut self, language: &Language, file: &[u8]) -> Result<(), Error> {
        let tree = language.grammar.parse_strict("example", &Encoding::decode(file).1)?;
        self.0.learn(&language.grammar, &tree);
        Ok(())
    }

    /// The name of the language that it was learnt for.
    pub fn language(&self) -> &str {
        self.0.language()
    }

    /// The text of a model file.
    pub fn to_yaml(&self) -> String {
        self.0.to_yaml()
    }

    /// Reads the text of a model file.
    pub fn from_yaml(yaml: &str) -> Result<Self, Error> {
        ddset_reducer::Model::from_yaml(yaml).map(Self).map_err(|why| Error::Language(why.into()))
    }
}
