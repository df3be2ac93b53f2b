//! The grammar and language files that are built into ddset.
//!
//! This crate is a part of ddset. The interface that stays stable is that of the `ddset` crate.

use std::path::Path;

use ddset_grammar::{Definition, Error};

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!($name))),*] };
}

/// The name and the text of each file.
pub const FILES: &[(&str, &str)] = files![
    "C.g4",
    "c.yaml",
    "Clojure.g4",
    "clojure.yaml",
    "Cpp.g4",
    "cpp.yaml",
    "Css.g4",
    "css.yaml",
    "Csv.pest",
    "csv.yaml",
    "expr.pest",
    "Go.g4",
    "go.yaml",
    "Html.g4",
    "html.yaml",
    "Java.g4",
    "java.yaml",
    "JavaScriptLexer.g4",
    "JavaScriptParser.g4",
    "javascript.yaml",
    "Json.g4",
    "json.yaml",
    "Llvm.g4",
    "llvm.yaml",
    "Lua.g4",
    "lua.yaml",
    "Pdf.g4",
    "pdf.yaml",
    "python.yaml",
    "PythonLexer.g4",
    "PythonParser.g4",
    "Rust.g4",
    "rust.yaml",
    "Shell.pest",
    "shell.yaml",
    "SmtLib.g4",
    "smtlib.yaml",
    "Sql.g4",
    "sql.yaml",
    "toml.yaml",
    "TomlLexer.g4",
    "TomlParser.g4",
    "tsv.yaml",
    "tsx.yaml",
    "typescript.yaml",
    "Xml.g4",
    "xml.yaml",
    "Yaml.pest",
    "yaml.yaml"
];

/// The text of the file called `name`.
pub fn file(name: &str) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

/// The file and the extensions of each built-in language.
pub fn languages() -> impl Iterator<Item = (&'static str, Vec<String>)> {
    // A file with a capital letter is the grammar of a language file.
    let languages = FILES.iter().filter(|(name, _)| name.starts_with(|first: char| first.is_lowercase()));
    languages.map(|&(name, text)| (name, Definition::extensions_in(text)))
}

/// Reads grammar files, or finds the built-in language of this name.
pub fn definition_of(paths: &[impl AsRef<Path>]) -> Result<Definition, Error> {
    Definition::load(paths, &file)
}

/// The built-in language for the extension of `path`, or else the generic one.
pub fn definition_for_file(path: &Path) -> Result<Definition, Error> {
    let wanted = path.extension().unwrap_or_default();
    match languages().find(|(_, extensions)| extensions.iter().any(|known| wanted.eq_ignore_ascii_case(known))) {
        Some((name, _)) => Definition::builtin(name, &file),
        None => Ok(Definition::generic()),
    }
}

/// The definition in `paths` or, with none, that for `input`; with another start rule and minimal strings, if given.
pub fn choose(
    paths: &[impl AsRef<Path>],
    input: &Path,
    start: Option<&str>,
    minimal: &[(String, String)],
) -> Result<Definition, Error> {
    let mut definition = if paths.is_empty() { definition_for_file(input) } else { definition_of(paths) }?;
    if let Some(rule) = start {
        definition.set_start(rule);
    }
    for (rule, text) in minimal {
        definition.set_minimal(rule, text);
    }
    Ok(definition)
}
