//! Tells whether a word, a text or a file in the output is the input's.

use std::cell::OnceCell;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

/// What interpreters call a program that they read from standard input.
const STANDARD_INPUT: [&str; 2] = ["<stdin>", "[stdin]"];

pub(super) struct Input<'a> {
    text: &'a [u8],
    name: &'a str,
    /// In lower case, since SQL engines and others fold names. Most runs never need them.
    words: OnceCell<FxHashSet<Vec<u8>>>,
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Input<'a> {
    pub(super) fn new(text: &'a [u8], name: &'a str) -> Self {
        Input { text, name: file_name(name), words: OnceCell::new() }
    }

    pub(super) fn name(&self) -> &str {
        self.name
    }

    pub(super) fn is_at(&self, path: &str) -> bool {
        !path.is_empty() && (file_name(path) == self.name || STANDARD_INPUT.contains(&path))
    }

    pub(super) fn contains(&self, text: &str) -> bool {
        self.text.contains_str(text)
    }

    pub(super) fn has_word(&self, word: &str) -> bool {
        let words = self.words.get_or_init(|| {
            let distinct: FxHashSet<&[u8]> = self.text.fields_with(|c| !is_word_character(c)).collect();
            distinct.into_iter().map(<[u8]>::to_ascii_lowercase).collect()
        });
        words.contains(word.to_ascii_lowercase().as_bytes())
    }
}
