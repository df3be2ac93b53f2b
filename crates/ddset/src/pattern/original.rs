//! The inputs that a pattern was made from. Its file has their paths and hashes, and never their text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use ddset_grammar::{Encoding, MAX_INPUT_BYTES};
use ddset_io::files;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Original {
    /// In a file it is relative to that file. An input from a pipe or from memory has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) path: Option<PathBuf>,
    pub(crate) hash: String,
    /// The pattern's text did not describe it when the pattern was made.
    #[serde(default, rename = "unexplained", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_unexplained: bool,
    /// Known until the pattern goes through a file.
    #[serde(skip)]
    pub(crate) bytes: Option<Arc<[u8]>>,
}

/// Tells texts apart, whatever their encoding and their line ends, which a checkout may change.
pub(crate) fn hash_of(bytes: &[u8]) -> String {
    let text = Encoding::decode(bytes).1;
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text).replace("\r\n", "\n");
    ddset_oracle::Candidate::new(vec![ddset_oracle::Entry::file("", text)]).id()
}

impl Original {
    pub(crate) fn new(path: Option<&Path>, bytes: &[u8]) -> Self {
        // A pipe cannot be read again.
        let path = path.filter(|path| !files::is_special(path)).map(Path::to_owned);
        Self { path, hash: hash_of(bytes), is_unexplained: false, bytes: Some(bytes.into()) }
    }

    /// Its content, unless that is gone. A pattern file may name any path, so only the hash vouches for what is there.
    pub(crate) fn content(&self) -> Option<Arc<[u8]>> {
        if self.bytes.is_some() {
            return self.bytes.clone();
        }
        let path = self.path.as_ref().filter(|path| path.is_file())?;
        let bytes = files::read(path, MAX_INPUT_BYTES).ok()?;
        (hash_of(&bytes) == self.hash).then(|| bytes.into())
    }

    /// As a pattern file in `folder` names it. YAML has no way to write a path that is not UTF-8.
    pub(crate) fn relative_to(&self, folder: &Path) -> Self {
        let relative = |path: &Path| {
            let place = files::folder_of(path).canonicalize().ok()?.join(path.file_name()?);
            pathdiff::diff_paths(place, folder.canonicalize().ok()?).filter(|path| path.to_str().is_some())
        };
        Self { path: self.path.as_deref().and_then(relative), ..self.clone() }
    }

    /// What messages call it.
    pub(crate) fn name(&self) -> String {
        self.path.as_ref().map_or_else(|| "an input that has no path".to_owned(), |path| path.display().to_string())
    }
}
