//! The files and folders that a test finds beside the input.

use std::fs;
use std::path::{Path, PathBuf};

use ddset_io::files::{FileError, folder_of};
use ddset_oracle::{Candidate, Entry, MAX_HELD_BYTES, Source};
use indexmap::IndexMap;

use super::Input;

/// A larger companion is lent, since what is held is hashed for each candidate.
const MAX_SMALL_BYTES: usize = 1 << 20;

fn real_path(path: &Path) -> Result<PathBuf, FileError> {
    fs::canonicalize(path).map_err(FileError::while_trying("read", path))
}

/// The path of a companion beside the candidate: as it lies below `home`, the input's folder, or else its name.
pub(crate) fn place_of(companion: &Path, home: &Path) -> Result<PathBuf, FileError> {
    let real = real_path(companion)?;
    let unfollowed = |name| Ok(real_path(folder_of(companion))?.join(name));
    let path = companion.file_name().map_or(Ok(real), unfollowed)?;
    Ok(path.strip_prefix(real_path(home)?).unwrap_or(path.file_name().unwrap_or_default().as_ref()).to_owned())
}

fn read(companion: &Path, place: &Path, input: &Input) -> Result<Vec<Entry>, FileError> {
    let source = Source::whole(companion, place);
    // In a folder that is reduced, only a loan stays as it is.
    if !place.starts_with(input.name())
        && let Some(small) = source.read(MAX_SMALL_BYTES, &mut |_, _| false)?
    {
        return Ok(small);
    }
    let input_path = real_path(folder_of(input.path()))?.join(input.name());
    let entries = source.read(MAX_HELD_BYTES, &mut |path, _| !input_path.starts_with(path))?;
    entries.ok_or_else(|| source.too_large("give --with only the parts that the test needs"))
}

/// The input, followed by its companions.
pub(crate) fn with_companions(input: &Input, companions: &[PathBuf]) -> Result<Candidate, FileError> {
    let own = input.content.own_entries().map(|entry| (entry.path.clone(), entry.clone()));
    let mut entries: IndexMap<PathBuf, Entry> = own.collect();
    for companion in companions {
        let place = place_of(companion, folder_of(input.path()))?;
        let is_inside = place != input.name() && place.starts_with(input.name());
        if place.ancestors().any(|path| entries.get(path).is_some_and(Entry::is_loan)) {
            continue;
        }
        let found = read(companion, &place, input)?;
        if let Some(index) = entries.get_index_of(&place).filter(|_| is_inside) {
            entries.retain(|path, _| !path.starts_with(&place));
            found.into_iter().for_each(|loan| _ = entries.shift_insert(index, place.clone(), loan));
            continue;
        }
        let mut above: Vec<&Path> = place.ancestors().skip(1).collect();
        above.reverse();
        for entry in
            above.into_iter().map(Entry::folder).chain(found).filter(|entry| !entry.path.as_os_str().is_empty())
        {
            match entries.get_full(&entry.path) {
                // A companion folder may hold the input itself.
                _ if input.content.owns(&entry) && place != input.name() => {}
                Some((1.., _, known)) if known == &entry || known.is_folder() && entry.is_folder() => {}
                Some(_) => {
                    let (named, second) = (companion.display(), entry.path.display());
                    let why = format!("--with {named} would give the test a second {second}");
                    return Err(FileError::new(companion, why));
                }
                None => _ = entries.insert(entry.path.clone(), entry),
            }
        }
    }
    Ok(Candidate::new(entries.into_values().collect()))
}
