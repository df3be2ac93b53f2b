//! Chooses the folders that a view lays an overlay on. All else is read-only in it.
//!
//! One overlay on `/` would do, but the kernel allows none on a folder that has mounts below it.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

/// A test has no business writing here, and each overlay costs time. `/run` has the sockets of servers, which cannot be
/// reached through an overlay.
const SYSTEM_FOLDERS: [&str; 16] = [
    "/bin", "/boot", "/dev", "/etc", "/gnu", "/lib", "/lib32", "/lib64", "/libx32", "/nix", "/proc", "/run", "/sbin",
    "/snap", "/sys", "/usr",
];

fn mount_points(mountinfo: &[u8]) -> Vec<PathBuf> {
    let unescaped = |field: &[u8]| {
        let path = field.replace(r"\040", " ").replace(r"\011", "\t").replace(r"\012", "\n").replace(r"\134", r"\");
        PathBuf::from(OsStr::from_bytes(&path))
    };
    mountinfo.lines().filter_map(|line| line.split_str(" ").nth(4)).map(unescaped).collect()
}

/// For each of `wanted`, the highest folder at or above it that can have an overlay.
fn highest(wanted: &[PathBuf], mounts: &[PathBuf]) -> Vec<PathBuf> {
    let can_have_one = |folder: &&Path| {
        !SYSTEM_FOLDERS.iter().any(|system| *folder == Path::new(system))
            && !mounts.iter().any(|mount| mount != folder && mount.starts_with(folder))
    };
    let mut roots = Vec::new();
    for folder in wanted {
        roots.extend(folder.ancestors().take_while(can_have_one).last().map(Path::to_owned));
    }
    roots.sort();
    roots.dedup();
    roots
}

/// The folders at the top that hold anything, and those that cover the real folders `wanted`.
pub(super) fn roots(wanted: &[PathBuf]) -> Vec<PathBuf> {
    let mut all = wanted.to_vec();
    for entry in fs::read_dir("/").into_iter().flatten().flatten() {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_folder && fs::read_dir(entry.path()).is_ok_and(|mut entries| entries.next().is_some()) {
            all.push(entry.path());
        }
    }
    highest(&all, &mount_points(&fs::read("/proc/self/mountinfo").unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlay_lies_as_high_as_mounts_and_system_folders_allow() {
        let mounts =
            mount_points(b"1 0 8:1 / / rw\n2 1 0:5 / /proc rw\n3 1 0:9 / /home/a\\040b/cloud rw\n4 1 0:7 / /tmp rw\n");
        let wanted = ["/home/a b/work/x", "/home/a b", "/usr/src/app", "/usr", "/tmp/x", "/tmp", "/var/tmp"];
        let roots = highest(&wanted.map(PathBuf::from), &mounts);
        assert_eq!(roots, ["/home/a b/work", "/tmp", "/usr/src", "/var"].map(PathBuf::from));
    }
}
