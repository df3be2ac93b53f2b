//! The input of a command, and its language.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ddset::Language;
use ddset::internal::{definition_of, from_definition, grammar_of};
use ddset_grammar::to_text;

use crate::args::GrammarArgs;
use crate::console::Console;
use crate::files;

pub(crate) struct Input {
    /// For standard input, `input` with the language's extension.
    pub(crate) path: PathBuf,
    pub(crate) bytes: Vec<u8>,
    pub(crate) language: Language,
}

pub(crate) fn load_language(args: &GrammarArgs, console: &Console) -> Result<Language> {
    ensure!(!args.grammars.is_empty(), "name a grammar with --grammar");
    let mut definition = definition_of(&args.grammars)?;
    args.start.iter().for_each(|rule| definition.set_start(rule));
    if let Some(path) = &args.replacements {
        let replacements: BTreeMap<String, String> = serde_json::from_str(&to_text(&files::read(path)?))
            .with_context(|| format!("{} must be a JSON object from rule names to texts", path.display()))?;
        replacements.iter().for_each(|(rule, text)| definition.set_minimal(rule, text));
    }
    let is_start_given = definition.start().is_some();
    let language = from_definition(definition)?;
    let grammar = grammar_of(&language);
    if !is_start_given && args.grammars.iter().any(|path| path.is_file()) {
        console
            .note(format_args!("Starting at the rule `{}`; --start chooses another.", grammar.name(grammar.start())));
    }
    Ok(language)
}

impl Input {
    pub(crate) fn read(path: Option<&Path>, grammar: &GrammarArgs, console: &Console) -> Result<Self> {
        let language = load_language(grammar, console)?;
        let (path, bytes) = match path.filter(|path| *path != Path::new("-")) {
            Some(path) => (path.to_owned(), files::read(path)?),
            None => {
                let extension = grammar_of(&language).definition().extensions().first().cloned().unwrap_or_default();
                (Path::new("input").with_extension(extension), files::read_from(std::io::stdin(), "standard input")?)
            }
        };
        Ok(Self { path, bytes, language })
    }

    pub(crate) fn name(&self) -> &Path {
        Path::new(self.path.file_name().unwrap_or("input".as_ref()))
    }

    /// `NAME.reduced.EXT` beside the input.
    pub(crate) fn reduced_path(&self) -> PathBuf {
        let mut extension = OsString::from("reduced");
        extension.extend(self.path.extension().into_iter().flat_map(|old| [".".as_ref(), old]));
        self.path.with_extension(extension)
    }
}
