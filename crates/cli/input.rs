//! The input of a command, and its language.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ddset::Language;
use ddset::internal::{definition_for_file, definition_of, from_definition, grammar_of};
use ddset_grammar::{Tree, line_and_column, to_text};

use crate::args::GrammarArgs;
use crate::console::{Console, counted};
use crate::files;

pub(crate) struct Input {
    /// For standard input, `input` with the language's extension.
    pub(crate) path: PathBuf,
    /// The path, unless it is standard input.
    pub(crate) source: Option<PathBuf>,
    pub(crate) bytes: Vec<u8>,
    pub(crate) language: Language,
}

pub(crate) fn load_language(args: &GrammarArgs, input: &Path, console: &Console) -> Result<Language> {
    let mut definition =
        if args.grammars.is_empty() { definition_for_file(input)? } else { definition_of(&args.grammars)? };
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
        let language = load_language(grammar, path.unwrap_or(Path::new("")), console)?;
        let source = path.filter(|path| *path != Path::new("-"));
        let (path, bytes) = match source {
            Some(path) => (path.to_owned(), files::read(path)?),
            None => {
                let extension = grammar_of(&language).definition().extensions().first().cloned().unwrap_or_default();
                (Path::new("input").with_extension(extension), files::read_from(std::io::stdin(), "standard input")?)
            }
        };
        Ok(Self { path, source: source.map(Path::to_owned), bytes, language })
    }

    /// Says where the input leaves its grammar, if it does.
    pub(crate) fn report_errors(&self, tree: &Tree, console: &Console) {
        let Some(first) = tree.errors().first() else { return };
        let (line, column) = line_and_column(tree.text(), first.start);
        console.warn(format_args!(
            "{}:{line}:{column}: the input leaves the grammar of {} here ({} in all, {} of {} bytes); there, brackets, lines and tokens are used",
            self.path.display(),
            grammar_of(&self.language).definition().name(),
            counted(tree.errors().len(), "place"),
            tree.errors().iter().map(ExactSizeIterator::len).sum::<usize>(),
            tree.text().len(),
        ));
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
