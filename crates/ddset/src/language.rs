//! Choosing and loading a language.

use std::path::Path;
use std::sync::Arc;

use ddset_grammar::{Definition, Grammar};

use crate::error::Error;

/// A grammar, ready for use. Clones share it.
#[derive(Clone)]
pub struct Language {
    pub(crate) grammar: Arc<Grammar>,
}

impl Language {
    /// Loads a `.pest` file, `.g4` files, a language file, or the built-in language of this name.
    pub fn load(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        from_definition(definition_of(paths)?)
    }

    /// The built-in language for the extension of `path`, or else the generic one, which suits any input.
    pub fn for_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        from_definition(definition_for_file(path.as_ref())?)
    }

    /// Reads a grammar from a string. The extension of `file_name`, `.pest` or `.g4`, tells its notation.
    pub fn from_text(file_name: &str, text: &str) -> Result<Self, Error> {
        from_definition(Definition::from_text(file_name, text))
    }

    /// The same language, with inputs that match `rule`.
    pub fn starting_at(&self, rule: &str) -> Result<Self, Error> {
        let mut definition = self.grammar.definition().clone();
        definition.set_start(rule);
        from_definition(definition)
    }
}

impl std::fmt::Debug for Language {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Language").field(&self.grammar.definition().name()).finish()
    }
}

/// Reads grammar files, or finds the built-in language of this name.
pub fn definition_of(paths: &[impl AsRef<Path>]) -> Result<Definition, Error> {
    Ok(Definition::load(paths, &ddset_grammars::file)?)
}

/// Checks and compiles a definition.
pub fn from_definition(definition: Definition) -> Result<Language, Error> {
    Ok(Language { grammar: Arc::new(Grammar::new(definition)?) })
}

/// The grammar of a language.
pub fn grammar_of(language: &Language) -> &Grammar {
    &language.grammar
}

/// The file and the extensions of each built-in language.
pub fn builtin_languages() -> impl Iterator<Item = (&'static str, Vec<String>)> {
    let languages = ddset_grammars::FILES.iter().filter(|(name, _)| !name.ends_with(".g4"));
    languages.map(|&(name, text)| (name, Definition::extensions_in(text)))
}

/// The built-in language for the extension of `path`, or else the generic one.
pub fn definition_for_file(path: &Path) -> Result<Definition, Error> {
    let wanted = path.extension().unwrap_or_default();
    match builtin_languages().find(|(_, extensions)| extensions.iter().any(|known| wanted.eq_ignore_ascii_case(known)))
    {
        Some((file, _)) => Ok(Definition::builtin(file, &ddset_grammars::file)?),
        None => Ok(Definition::generic()),
    }
}
