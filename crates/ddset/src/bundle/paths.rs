//! The full paths in a command's words, and copies beside the input that stand for them.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use ddset_io::files::FileError;
use ddset_oracle::{Candidate, Entry, MAX_HELD_BYTES, Source};
use indexmap::IndexMap;

use crate::environment::is_system_path;
use crate::input::Input;

/// The user's full path at the end of a word, as in `/a`, `-I/a`, `--x=/a`, `-Wl,-rpath,/a` and `@/a`.
pub(super) fn outside_path(word: &OsStr) -> Option<&Path> {
    let bytes = word.as_bytes();
    let (start, path) = bytes.split_at(bytes.find_byte(b'/')?);
    let is_glued = matches!(start, [b'-', letters @ ..] if letters.iter().all(u8::is_ascii_alphabetic));
    let is_marked = matches!(start, [] | [b'@'] | [.., b'=' | b',']) && !start.contains(&b' ');
    let path = Path::new(OsStr::from_bytes(path));
    // A regular expression or a URL has slashes too.
    let is_real = path.ancestors().any(|above| above.parent().is_some() && above.exists());
    ((is_glued || is_marked) && is_real && !is_system_path(path)).then_some(path)
}

pub(super) fn is_text(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
    read.is_ok() && !start.contains(&0)
}

/// Whether a word is the path of a compiled program of the user's.
pub(super) fn is_built_program(word: &OsStr) -> bool {
    let can_run = |path: &Path| rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok();
    outside_path(word).is_some_and(|path| path == word && path.is_file() && can_run(path) && !is_text(path))
}

/// The user's files and folders that a command names, each with a place beside the input.
#[derive(Default)]
pub(super) struct Copies {
    places: IndexMap<PathBuf, PathBuf>,
    entries: Vec<Entry>,
}

impl Copies {
    /// A name beside the input that is still free, and as near to that of `path` as can be.
    fn free_place(&self, path: &Path, input: &Input) -> PathBuf {
        // The home folder is named after its user.
        let is_home = std::env::home_dir().is_some_and(|home| home == path);
        let name = if is_home { "home".as_ref() } else { path.file_name().unwrap_or_default() };
        let numbered = (2..).map(|number| PathBuf::from(OsString::from_iter([format!("{number}-").as_ref(), name])));
        let is_free = |place: &PathBuf| {
            !self.places.values().any(|taken| taken == place)
                && !input.content.entries().iter().any(|entry| entry.path == *place)
        };
        std::iter::once(name.into()).chain(numbered).find(is_free).unwrap_or_default()
    }

    /// The word with the path of a copy in place of its outside path. What does not exist is taken for an output.
    pub(super) fn redirect(&mut self, word: &OsStr, input: &Input) -> Result<OsString, FileError> {
        let Some(path) = outside_path(word) else { return Ok(word.to_owned()) };
        if !self.places.contains_key(path) {
            let place = self.free_place(path, input);
            if let Ok(real) = path.canonicalize() {
                let source = Source::whole(&real, &place);
                if !source.fits(MAX_HELD_BYTES)? {
                    return Err(source.too_large("it cannot be copied"));
                }
                self.entries.push(Entry::loan(&place, &real, "".as_ref()));
            }
            self.places.insert(path.to_owned(), place);
        }
        let start = &word.as_bytes()[..word.len() - path.as_os_str().len()];
        let new = OsString::from_vec([start, input.beside(&self.places[path]).as_os_str().as_bytes()].concat());
        Ok(new)
    }

    /// The candidate, with the copies beside its input.
    pub(super) fn added_to(&self, candidate: &Candidate) -> Candidate {
        Candidate::new([candidate.entries(), &self.entries].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_found_wherever_options_have_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        for start in ["", "-I", "-isystem", "--x=", "-Wl,-rpath,", "@", "NAME="] {
            assert_eq!(outside_path(format!("{start}{}", path.display()).as_ref()), Some(&*path), "{start}");
        }
        for word in ["a/b", "{}/src", "-I/usr/include", "/dev/null", "--x=/no-such-root/a", "s/a/b/"] {
            assert_eq!(outside_path(word.as_ref()), None, "{word}");
        }
    }
}
