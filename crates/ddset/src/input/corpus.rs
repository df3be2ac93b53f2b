//! Reads a corpus: further texts of a language, such as a subject's own tests.

use std::path::{Path, PathBuf};

use ddset_grammar::Encoding;
use ddset_io::files;
use ddset_pattern::syntax::Syntax;
use ddset_pattern::syntax::parsed::Parsed;

use crate::error::Error;

/// All of it is parsed and kept in memory. Larger files, and those that come after the limit, are left out.
const MAX_FILE_BYTES: usize = 64 << 10;
const MAX_BYTES: usize = 2 << 20;

/// The files at `paths`, and those in the folders there that have the extension of `input_name`.
pub(crate) fn read(paths: &[PathBuf], syntax: &Syntax, input_name: impl AsRef<Path>) -> Result<Vec<Parsed>, Error> {
    let (mut texts, mut bytes) = (Vec::new(), 0);
    for path in paths {
        let mut has_file = false;
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(|error| Error::Options(format!("cannot read the corpus: {error}")))?;
            let is_of_language = entry.depth() == 0 || entry.path().extension() == input_name.as_ref().extension();
            let is_small =
                entry.path().metadata().is_ok_and(|data| data.is_file() && data.len() <= MAX_FILE_BYTES as u64);
            has_file |= is_of_language && is_small;
            if is_of_language && is_small && bytes < MAX_BYTES {
                let content = files::read(entry.path(), MAX_FILE_BYTES)?;
                bytes += content.len();
                texts.push(syntax.parse(&Encoding::decode(&content).1));
            }
        }
        if !has_file {
            return Err(Error::Options(format!(
                "the corpus {} has no file of at most {} KiB with the input's extension",
                path.display(),
                MAX_FILE_BYTES >> 10
            )));
        }
    }
    Ok(texts)
}
