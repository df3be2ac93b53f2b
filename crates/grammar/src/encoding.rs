//! The encodings of files.

use std::borrow::Cow;

/// The text of a grammar, language or pattern file, however an editor saved it.
pub fn to_text(bytes: &[u8]) -> String {
    let fallback = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let text = fallback.decode(bytes).0;
    // pest ends a comment only at a line feed.
    if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") }
}

/// How the bytes of an input relate to the text that grammars read.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    /// They are read as they are: as UTF-8 where they are that, and otherwise as Latin-1.
    #[default]
    Bytes,
    /// UTF-16 with a byte-order mark, low byte first.
    Utf16Le,
    /// UTF-16 with a byte-order mark, high byte first.
    Utf16Be,
}

impl Encoding {
    /// The encoding of `bytes`, and the text in them. Encoding the text gives the same bytes again.
    pub fn decode(bytes: &[u8]) -> (Self, Cow<'_, [u8]>) {
        let (encoding, decoder) = match bytes {
            [0xff, 0xfe, ..] => (Self::Utf16Le, encoding_rs::UTF_16LE),
            [0xfe, 0xff, ..] => (Self::Utf16Be, encoding_rs::UTF_16BE),
            _ => return (Self::Bytes, bytes.into()),
        };
        match decoder.decode_without_bom_handling_and_without_replacement(bytes) {
            Some(text) => (encoding, text.into_owned().into_bytes().into()),
            None => (Self::Bytes, bytes.into()),
        }
    }

    /// The bytes of a file that holds `text`.
    pub fn encode(self, text: &[u8]) -> Cow<'_, [u8]> {
        let unit = match self {
            Self::Bytes => return text.into(),
            Self::Utf16Le => u16::to_le_bytes,
            Self::Utf16Be => u16::to_be_bytes,
        };
        String::from_utf8_lossy(text).encode_utf16().flat_map(unit).collect()
    }
}

/// Whether `bytes` are data and not text. A stray NUL or two do not make them so.
pub fn is_binary(bytes: &[u8]) -> bool {
    let controls =
        bytes.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace() && **byte != 0x1b).count();
    controls > 2 && controls * 25 > bytes.len()
}
