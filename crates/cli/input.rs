//! The input of a command, and its language.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use ddset::{Input, Language, Pattern};
use ddset_grammar::{Grammar, MAX_INPUT_BYTES, to_text};
use ddset_io::files;

use crate::args::GrammarArgs;
use crate::console::Console;

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    Ok(files::read(path, MAX_INPUT_BYTES)?)
}

pub(crate) fn read_standard_input() -> Result<Vec<u8>> {
    Ok(files::read_from(std::io::stdin(), "standard input".as_ref(), MAX_INPUT_BYTES)?)
}

fn replacements(args: &GrammarArgs) -> Result<Vec<(String, String)>> {
    let Some(path) = &args.replacements else { return Ok(Vec::new()) };
    let texts: BTreeMap<String, String> = serde_json::from_str(&to_text(&read_file(path)?))
        .with_context(|| format!("{} must be a JSON object from rule names to texts", path.display()))?;
    Ok(texts.into_iter().collect())
}

fn note_guessed_start(args: &GrammarArgs, rule: &str, console: &Console) {
    if args.grammars.iter().any(|path| path.is_file()) {
        console.note(format_args!("Starting at the rule `{rule}`; --start chooses another."));
    }
}

pub(crate) fn load_language(args: &GrammarArgs, input: &Path) -> Result<Language> {
    // A pattern file carries its grammar.
    if let ([path], None, None) = (&args.grammars[..], &args.start, &args.replacements)
        && path.is_file()
        && let Ok(pattern) = Pattern::read(path)
    {
        return Ok(pattern.language());
    }
    Ok(Language::load_with(&args.grammars, input, args.start.as_deref(), &replacements(args)?)?)
}

/// If the start rule is a guess, takes one that parses `input`, and names it.
pub(crate) fn settle_start(
    args: &GrammarArgs,
    language: &Language,
    input: &[u8],
    console: &Console,
) -> Result<Language> {
    let suited = language.suited_to(input)?;
    if language.guessed_start().is_some() {
        note_guessed_start(args, suited.start(), console);
    }
    Ok(suited)
}

/// For the commands that show a grammar's insides, and run no test.
pub(crate) fn load_grammar(args: &GrammarArgs, input: &Path) -> Result<Grammar> {
    Ok(Grammar::new(ddset_grammars::choose(&args.grammars, input, args.start.as_deref(), &replacements(args)?)?)?)
}

/// As [`settle_start`].
pub(crate) fn settle_grammar(args: &GrammarArgs, grammar: Grammar, text: &[u8], console: &Console) -> Result<Grammar> {
    let is_guess = grammar.guessed_start().is_some();
    let suited = grammar.suited_to(text)?.unwrap_or(grammar);
    if is_guess {
        note_guessed_start(args, suited.name(suited.start()), console);
    }
    Ok(suited)
}

/// The path whose extension tells the language.
pub(crate) fn telling_path(path: Option<&Path>) -> &Path {
    path.filter(|path| !path.is_dir()).unwrap_or(Path::new(""))
}

/// Standard input is called `input`, with the first of the language's `extensions`.
pub(crate) fn read_input(path: Option<&Path>, extensions: &[String], excluded: &[String]) -> Result<Input> {
    if let Some(path) = path.filter(|path| *path != Path::new("-")) {
        return Ok(Input::read_excluding(path, excluded)?);
    }
    let name = Path::new("input").with_extension(extensions.first().map_or("", String::as_str));
    Ok(Input::new(name, &read_standard_input()?))
}
