//! The input of a command, and its language.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ddset::Language;
use ddset::internal::{definition_for_file, definition_of, from_definition, grammar_of};
use ddset_grammar::{Encoding, Grammar, Tree, line_and_column, to_text};
use ddset_oracle::{Candidate, Entry};

use crate::args::GrammarArgs;
use crate::console::{Console, counted};
use crate::{files, folders};

pub(crate) struct Input {
    /// For standard input, `input` with the language's extension.
    pub(crate) path: PathBuf,
    /// The path, unless it is standard input.
    pub(crate) source: Option<PathBuf>,
    pub(crate) content: Candidate,
    /// For a folder, the language that was asked for, or the generic one.
    pub(crate) language: Language,
    /// The language of each extension in a folder.
    by_extension: HashMap<OsString, Language>,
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
        let language = load_language(grammar, path.filter(|path| !path.is_dir()).unwrap_or(Path::new("")), console)?;
        let source = path.filter(|path| *path != Path::new("-")).map(|path| path.components().collect::<PathBuf>());
        let extension = grammar_of(&language).definition().extensions().first().cloned().unwrap_or_default();
        let mut path = source.clone().unwrap_or_else(|| Path::new("input").with_extension(extension));
        if path.file_name().is_none() {
            path = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        }
        let name = Path::new(path.file_name().unwrap_or("input".as_ref()));
        let content = Candidate::new(match &source {
            Some(folder) if folder.is_dir() => folders::read(folder, name)?,
            Some(file) => vec![Entry::file(name, files::read(file)?)],
            None => vec![Entry::file(name, files::read_from(std::io::stdin(), "standard input")?)],
        });
        let mut input = Self { path, source, content, language, by_extension: HashMap::new() };
        input.load_languages_of_folder(!grammar.grammars.is_empty())?;
        Ok(input)
    }

    /// A given grammar serves the files with its extensions or, if it names none, those without a built-in language.
    fn load_languages_of_folder(&mut self, has_grammar: bool) -> Result<()> {
        let own = grammar_of(&self.language).definition().extensions();
        for file in self.content.entries().iter().skip(1).filter(|entry| entry.is_file()) {
            let extension = file.path.extension().unwrap_or_default();
            if !self.by_extension.contains_key(extension) {
                let builtin = definition_for_file(&file.path)?;
                let is_own = own.iter().any(|own| extension.eq_ignore_ascii_case(own))
                    || builtin.is_generic() && (own.is_empty() || !has_grammar);
                self.by_extension.insert(
                    extension.to_owned(),
                    if is_own { self.language.clone() } else { from_definition(builtin)? },
                );
            }
        }
        Ok(())
    }

    pub(crate) fn grammar_for(&self, file: &Path) -> &Grammar {
        grammar_of(self.by_extension.get(file.extension().unwrap_or_default()).unwrap_or(&self.language))
    }

    /// Refuses a file that leaves its grammar, or only warns of it.
    pub(crate) fn check_syntax(&self, is_strict: bool, console: &Console) -> Result<()> {
        for file in
            self.content.entries().iter().filter(|entry| entry.is_file() && (is_strict || !self.content.is_folder()))
        {
            let (grammar, (_, text)) = (self.grammar_for(&file.path), Encoding::decode(&file.bytes));
            if is_strict {
                grammar.parse_strict(&self.path.with_file_name(&file.path).to_string_lossy(), &text)?;
            } else if !grammar.is_valid(&text) {
                self.report_errors(&grammar.parse(&text), console);
            }
        }
        Ok(())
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
        &self.content.entries()[0].path
    }

    /// `NAME.reduced.EXT` beside the input.
    pub(crate) fn reduced_path(&self) -> PathBuf {
        if self.content.is_folder() {
            return files::with_suffix(&self.path, ".reduced");
        }
        let mut extension = OsString::from("reduced");
        extension.extend(self.path.extension().into_iter().flat_map(|old| [".".as_ref(), old]));
        self.path.with_extension(extension)
    }
}
