//! Tells the contents of files and folders apart.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use blake3::Hasher;
use walkdir::WalkDir;

/// That of a plain file is the hash of its bytes.
pub(super) type Fingerprint = blake3::Hash;

/// There is none for what is missing or cannot be read. Links are not followed.
pub(super) fn fingerprint(path: &Path) -> Option<Fingerprint> {
    let hashed = if path.symlink_metadata().ok()?.is_file() { of_file(path) } else { of_tree(path) };
    hashed.ok()
}

fn of_file(path: &Path) -> io::Result<Fingerprint> {
    Ok(Hasher::new().update_reader(File::open(path)?)?.finalize())
}

fn of_tree(root: &Path) -> io::Result<Fingerprint> {
    let mut hasher = Hasher::new_derive_key("ddset folder");
    for entry in WalkDir::new(root).follow_root_links(false).sort_by_file_name() {
        let entry = entry?;
        hasher.update(&entry.metadata()?.mode().to_le_bytes());
        hasher.update(entry.path().strip_prefix(root).unwrap_or(entry.path()).as_os_str().as_encoded_bytes());
        hasher.update(b"\0");
        if entry.file_type().is_file() {
            hasher.update(of_file(entry.path())?.as_bytes());
        } else if entry.file_type().is_symlink() {
            hasher.update(fs::read_link(entry.path())?.as_os_str().as_encoded_bytes()).update(b"\0");
        }
    }
    Ok(hasher.finalize())
}
