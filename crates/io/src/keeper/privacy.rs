//! Who may read an output: nobody who cannot read all that it is made from.

use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::files::folder_of;

const OWNER: u32 = 0o700;
const OWNER_AND_GROUP: u32 = 0o770;
const ALL: u32 = 0o777;
/// The bits for others. Those of the group are three further left.
const READ: u32 = 0o4;
const SEARCH: u32 = 0o1;
const SET_GROUP_ID: u32 = 0o2000;

/// Shuts out all but the owner and, if there is one, this group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Barrier(Option<u32>);

#[derive(Default)]
pub(super) struct Privacy {
    of_sources: HashSet<Barrier>,
    /// For each folder above a source.
    of_folders: HashMap<PathBuf, Option<Barrier>>,
}

fn barrier(file: &Metadata, right: u32) -> Option<Barrier> {
    let group = (file.mode() & (right << 3) != 0).then(|| file.gid());
    (file.mode() & right == 0).then_some(Barrier(group))
}

/// The group that a new file in `folder` gets.
fn group_in(folder: &Path) -> u32 {
    match fs::metadata(folder) {
        Ok(folder) if folder.mode() & SET_GROUP_ID != 0 => folder.gid(),
        _ => rustix::process::getegid().as_raw(),
    }
}

impl Privacy {
    pub(super) fn add(&mut self, source: &Path) {
        let (Ok(path), Ok(file)) = (fs::canonicalize(source), fs::metadata(source)) else { return };
        self.of_sources.extend(barrier(&file, READ));
        for folder in path.ancestors().skip(1) {
            if self.of_folders.contains_key(folder) {
                break;
            }
            let found = fs::metadata(folder).ok().and_then(|folder| barrier(&folder, SEARCH));
            self.of_folders.insert(folder.to_owned(), found);
        }
    }

    /// The permissions that an output with this real path may have.
    pub(super) fn allowed_at(&self, place: &Path) -> u32 {
        // A private folder that holds the output too hides it already.
        let left = self.of_folders.iter().filter(|(folder, _)| !place.starts_with(folder));
        let mut allowed = ALL;
        for Barrier(group) in left.filter_map(|(_, barrier)| barrier.as_ref()).chain(&self.of_sources) {
            allowed &= if *group == Some(group_in(folder_of(place))) { OWNER_AND_GROUP } else { OWNER };
        }
        allowed
    }

    /// Makes `folder` fit to be put at `place`. One that is closed enough keeps all its modes.
    pub(super) fn restrict_folder(&self, folder: &Path, place: &Path) -> io::Result<()> {
        let allowed = self.allowed_at(place);
        if fs::metadata(folder)?.mode() & ALL & !allowed == 0 {
            return Ok(());
        }
        for entry in WalkDir::new(folder) {
            let entry = entry?;
            if !entry.path_is_symlink() {
                fs::set_permissions(entry.path(), Permissions::from_mode(entry.metadata()?.mode() & allowed))?;
            }
        }
        Ok(())
    }
}
