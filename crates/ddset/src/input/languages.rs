//! The language of each file of an input.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use ddset_grammar::{Encoding, Fault, Grammar, MAX_INPUT_BYTES};
use ddset_grammars::definition_for_file;
use ddset_reducer::{unpacked, unpacked_name};

use super::Input;
use crate::error::Error;
use crate::language::Language;

pub(crate) struct Languages {
    pub(crate) given: Language,
    /// For the files of a folder.
    by_extension: HashMap<OsString, Language>,
}

/// What the reducer works on: the content of a gzip file, or any other file as it is.
fn content(bytes: &[u8]) -> Cow<'_, [u8]> {
    unpacked(bytes).map_or(bytes.into(), Cow::Owned)
}

impl Languages {
    /// In a folder, `given` serves the files with its extensions or, if it names none, those without a built-in language.
    pub(crate) fn of(input: &Input, given: &Language) -> Result<Self, Error> {
        if !input.is_folder() && input.size() > MAX_INPUT_BYTES {
            let limit = MAX_INPUT_BYTES >> 20;
            return Err(Error::Language(format!("the input is larger than the limit of {limit} MiB").into()));
        }
        let given = &if input.is_folder() { given.clone() } else { given.suited_to(&content(input.bytes()))? };
        let (own, mut by_extension) = (given.extensions(), HashMap::new());
        let chooses_by_name = input.is_folder() || given.grammar.definition().is_generic();
        let unpacked_names: Vec<PathBuf> =
            input.content.entries().iter().map(|file| unpacked_name(&file.path)).collect();
        let packed = input.content.entries().iter().zip(&unpacked_names).filter(|(file, name)| file.path != **name);
        let inner = packed.map(|(_, name)| &**name).filter(|_| chooses_by_name);
        for path in input.files().map(|(path, _)| path).chain(inner) {
            let extension = path.extension().unwrap_or_default();
            if !by_extension.contains_key(extension) {
                let builtin = definition_for_file(path)?;
                let is_own =
                    own.iter().any(|own| extension.eq_ignore_ascii_case(own)) || builtin.is_generic() && own.is_empty();
                by_extension.insert(extension.to_owned(), if is_own { given.clone() } else { Language::new(builtin)? });
            }
        }
        Ok(Self { given: given.clone(), by_extension })
    }

    pub(crate) fn grammar_for(&self, file: &Path) -> &Grammar {
        &self.by_extension.get(file.extension().unwrap_or_default()).unwrap_or(&self.given).grammar
    }

    /// Refuses an input that leaves its grammar.
    pub(crate) fn insist_on_syntax(&self, input: &Input) -> Result<(), Error> {
        for file in input.content.entries().iter().filter(|entry| entry.is_file()) {
            let shown = input.path().with_file_name(&file.path);
            let grammar = self.grammar_for(&unpacked_name(&file.path));
            grammar.parse_strict(&shown.to_string_lossy(), &Encoding::decode(&content(&file.bytes)).1)?;
        }
        Ok(())
    }

    /// A pattern of a text that is mostly outside its grammar would be one of generic words.
    pub(crate) fn expect_mostly_parsed(&self, input: &Input) -> Result<(), Error> {
        if unpacked(input.bytes()).is_some() {
            let advice = "give its content instead, with a test that packs each candidate again";
            return Err(Error::Language(format!("a pattern cannot describe a gzip file: {advice}").into()));
        }
        let (grammar, (_, text)) = (&self.given.grammar, Encoding::decode(input.bytes()));
        let Err(error) = grammar.parse_strict(&input.path().to_string_lossy(), &text) else { return Ok(()) };
        let unparsed: usize = grammar.parse(&text).errors().iter().map(ExactSizeIterator::len).sum();
        if 2 * unparsed <= text.len() {
            return Ok(());
        }
        Err(Error::Language(Fault::from(error).and(&format!(
            "Most of the input does not follow the grammar of {}, from the rule `{}`, so a pattern would say \
             little. Give another --grammar or --start, or --grammar generic for a pattern of words and brackets",
            self.given.name(),
            self.given.start()
        ))))
    }

    /// Where a single file leaves its grammar, if it does.
    pub(crate) fn syntax_warning(&self, input: &Input) -> Option<String> {
        let content = content(input.bytes());
        let (grammar, (_, text)) = (self.grammar_for(&unpacked_name(input.name())), Encoding::decode(&content));
        if input.is_folder() || grammar.is_valid(&text) {
            return None;
        }
        grammar.describe_errors(&input.path().to_string_lossy(), &grammar.parse(&text))
    }
}
