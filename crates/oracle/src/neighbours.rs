//! The files that a script finds beside itself, and that must travel with it.

use std::path::Path;

use bstr::ByteSlice;
use ddset_io::files::{self, FileError, folder_of};
use indexmap::IndexMap;

use crate::disk::{MAX_HELD_BYTES, Source};
use crate::entry::Entry;

/// What is larger is rather the subject or its build than a part of the test.
const MAX_BYTES: usize = 16 << 20;

/// The words of a text that follow a slash or a quote, as in `"$HERE/words"` or `parent / 'words'`.
fn names_in(text: &[u8]) -> Vec<&str> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-.+".contains(c);
    let starts = text.split(|byte| b"/\"'".contains(byte)).skip(1).filter_map(|rest| rest.utf8_chunks().next());
    let names = starts.filter_map(|rest| rest.valid().split(|c: char| !is_in_name(c)).next());
    names.filter(|name| name.contains(char::is_alphanumeric)).collect()
}

/// The script, and then what lies in its folder and is named in it, or in a file that it names.
pub fn with_neighbours(script: &Path) -> Result<Vec<Entry>, FileError> {
    let name = Path::new(script.file_name().unwrap_or_default());
    let mut found = IndexMap::from([(name.to_owned(), Entry::program(name, files::read(script, MAX_HELD_BYTES)?))]);
    let (mut room, mut visited) = (MAX_BYTES, 0);
    while let Some((_, entry)) = found.get_index(visited) {
        let text = Some(entry.bytes.clone()).filter(|bytes| entry.is_file() && bytes.find_byte(0).is_none());
        for name in names_in(text.as_deref().unwrap_or_default()).into_iter().map(Path::new) {
            let path = folder_of(script).join(name);
            if !found.contains_key(name) && path.exists() {
                let entries = Source::whole(&path, name).read(room, &mut |_, _| false).ok().flatten();
                for entry in entries.unwrap_or_default() {
                    room = room.saturating_sub(entry.bytes.len());
                    found.insert(entry.path.clone(), entry);
                }
            }
        }
        visited += 1;
    }
    Ok(found.into_values().collect())
}
