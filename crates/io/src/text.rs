//! Texts for messages.

use std::ffi::OsStr;

use bstr::ByteSlice;

fn acts_on_terminal(c: char) -> bool {
    let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() && !matches!(c, '\n' | '\t') || reorders_text
}

/// The same JSON value, with an escape for each character that a terminal would act on.
pub fn harmless_json(json: &str) -> String {
    let mut shown = String::new();
    for c in json.chars() {
        if acts_on_terminal(c) {
            shown += &format!("\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// `text` with nothing left that a terminal would act on.
pub fn harmless(text: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in text.replace("\r\n", "\n").utf8_chunks() {
        for c in chunk.valid().chars() {
            if acts_on_terminal(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
        }
        shown += &chunk.invalid().escape_ascii().to_string();
    }
    shown
}

/// "1 test run", "2 test runs".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A word as a shell would have to be given it.
pub fn quoted(word: impl AsRef<OsStr>) -> String {
    shlex::try_quote(&word.as_ref().to_string_lossy()).unwrap_or_default().into_owned()
}

/// A command as it would be typed, with its `{}` left bare.
pub fn command_line(words: &[impl AsRef<OsStr>]) -> String {
    let is_plain = |word: &str| {
        word == "{}" || !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_+=,./:@".contains(c))
    };
    let shown = |word: &OsStr| word.to_str().filter(|word| is_plain(word)).map_or_else(|| quoted(word), str::to_owned);
    words.iter().map(|word| shown(word.as_ref())).collect::<Vec<_>>().join(" ")
}
