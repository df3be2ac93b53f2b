//! Opens and packs gzip files, so that their content can be reduced.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use ddset_grammar::MAX_INPUT_BYTES;
use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

/// The content of a whole and sound gzip file, unless it is larger than an input may be.
pub fn unpacked(bytes: &[u8]) -> Option<Vec<u8>> {
    if !is_packed(bytes) {
        return None;
    }
    let mut content = Vec::new();
    MultiGzDecoder::new(bytes).take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut content).ok()?;
    (content.len() <= MAX_INPUT_BYTES).then_some(content)
}

/// The name that tells the language of a file's content: `a.json` for `a.json.gz`.
pub fn unpacked_name(path: &Path) -> PathBuf {
    if path.extension().is_some_and(|extension| extension == "gz") { path.with_extension("") } else { path.to_owned() }
}

pub(crate) fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b\x08")
}

pub(crate) fn packed(content: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content).and_then(|()| encoder.finish()).expect("writing to memory does not fail")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_archive_is_opened() {
        let archive = packed(b"boom\n");
        assert_eq!(unpacked(&archive).unwrap(), b"boom\n");
        assert_eq!(unpacked(&archive[..archive.len() - 1]), None);
        assert_eq!(unpacked(b"boom\n"), None);
        assert_eq!(unpacked(b""), None);
    }
}
