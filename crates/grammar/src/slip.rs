//! Faults in the selectors and templates of a language file, and where in that file they are.

use crate::error::{Error, ErrorKind};

/// What is wrong at an offset in one text of a language file.
pub(crate) struct Slip {
    text: String,
    offset: usize,
    why: String,
}

impl Slip {
    pub(crate) fn new(text: &str, offset: usize, why: impl Into<String>) -> Self {
        Self { text: text.to_owned(), offset, why: why.into() }
    }
}

/// The names and texts of the language files that a definition was read from. They are no part of what it means.
#[derive(Clone, Debug, Default)]
pub(crate) struct LanguageFiles(pub(crate) Vec<(String, String)>);

impl PartialEq for LanguageFiles {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl LanguageFiles {
    /// Points into the last file that has the slip's text under `key`. YAML's reader keeps no places, so the text is
    /// sought; if escapes or folded lines hide it, it is shown on its own.
    pub(crate) fn error(&self, key: &str, slip: &Slip) -> Error {
        let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric() && c != '_');
        let find = |file: &str| {
            let from = file.find(&format!("\n{key}:")).unwrap_or(0);
            let mut starts = file[from..].match_indices(&slip.text).map(|(start, _)| from + start);
            let ends_value = |start: usize| file[start + slip.text.len()..].starts_with(|c| "\"',:]}\r\n".contains(c));
            starts.find(|&start| is_edge(file[..start].chars().next_back()) && ends_value(start))
        };
        let found = self.0.iter().rev().find_map(|(name, file)| Some((name.as_str(), file, find(file)?)));
        let (name, text, start) = found.unwrap_or((key, &slip.text, 0));
        Error::at(ErrorKind::Grammar, name, text.as_bytes(), start + slip.offset, &slip.why)
    }
}
