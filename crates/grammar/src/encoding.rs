//! The encodings of files.

/// The text of a grammar, language or pattern file, however an editor saved it.
pub fn to_text(bytes: &[u8]) -> String {
    let fallback = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    fallback.decode(bytes).0.into_owned()
}
