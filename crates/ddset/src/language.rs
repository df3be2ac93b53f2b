//! Choosing and loading a language.

use std::path::Path;
use std::sync::Arc;

use ddset_grammar::{Definition, Encoding, Grammar};
use ddset_grammars::{definition_for_file, definition_of};

use crate::error::Error;

/// A grammar, ready for use. Clones share it.
#[derive(Clone)]
pub struct Language {
    pub(crate) grammar: Arc<Grammar>,
}

impl Language {
    pub(crate) fn new(definition: Definition) -> Result<Self, Error> {
        Ok(Self { grammar: Arc::new(Grammar::new(definition)?) })
    }

    /// Loads a `.pest` file, `.g4` files, a language file, or the built-in language of this name.
    pub fn load(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        Self::new(definition_of(paths)?)
    }

    /// The built-in language for the extension of `path`, or else the generic one, which suits any input.
    pub fn for_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(definition_for_file(path.as_ref())?)
    }

    /// Reads a grammar from a string. The extension of `file_name`, `.pest` or `.g4`, tells its notation.
    pub fn from_text(file_name: &str, text: &str) -> Result<Self, Error> {
        Self::new(Definition::from_text(file_name, text))
    }

    /// The same language, with inputs that match `rule`.
    pub fn starting_at(&self, rule: &str) -> Result<Self, Error> {
        let mut definition = self.grammar.definition().clone();
        definition.set_start(rule);
        Self::new(definition)
    }

    /// The same language, with a start rule that parses `input`, if ddset had to guess one and that does not. A session
    /// does this by itself.
    pub fn suited_to(&self, input: &[u8]) -> Result<Self, Error> {
        let grammar = self.grammar.suited_to(&Encoding::decode(input).1)?;
        Ok(grammar.map_or_else(|| self.clone(), |grammar| Self { grammar: Arc::new(grammar) }))
    }

    /// Loads the files as [`Self::load`] does, or with none, the language for `input`. `start` is the rule that a whole
    /// input matches, and `minimal` gives rules the texts that stand in for them when they are deleted.
    pub fn load_with(
        paths: &[impl AsRef<Path>],
        input: impl AsRef<Path>,
        start: Option<&str>,
        minimal: &[(String, String)],
    ) -> Result<Self, Error> {
        Self::new(ddset_grammars::choose(paths, input.as_ref(), start, minimal)?)
    }

    /// Its name, such as `javascript`.
    pub fn name(&self) -> &str {
        self.grammar.definition().name()
    }

    /// The extensions of its files, without the dot.
    pub fn extensions(&self) -> &[String] {
        self.grammar.definition().extensions()
    }

    /// The rule that a whole input matches.
    pub fn start(&self) -> &str {
        self.grammar.name(self.grammar.start())
    }

    /// The rule that a whole input matches, if ddset had to guess it.
    pub fn guessed_start(&self) -> Option<&str> {
        self.grammar.guessed_start()
    }
}

impl std::fmt::Debug for Language {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Language").field(&self.grammar.definition().name()).finish()
    }
}
