//! The folder in which tests run, and the process that clears up after ddset however that ends.

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::Stop;

/// Every process of a test inherits this variable, even one that leaves its group. Its value lies in the scratch folder.
pub(super) const MARK: &str = "DDSET_SCRATCH";

/// Waits for the end of its input, which `kill -9` of ddset brings about too.
const JANITOR: &str = r#"
trap '' HUP INT TERM
read -r _
[ -d "$1" ] || exit
for file in "$1"/*.group; do read -r group < "$file" && [ "${group:-0}" -gt 1 ] && kill -s KILL -- "-$group"; done
for file in "$1"/*.launcher; do read -r group < "$file" && [ "${group:-0}" -gt 1 ] && kill -s TERM -- "-$group"; done
for file in $(grep -lsaF "DDSET_SCRATCH=$1" /proc/[0-9]*/environ); do file=${file%/*}; kill -KILL "${file##*/}"; done
rm -rf "$1" || { chmod -R u+rwx "$1"; rm -rf "$1"; }
"#;

pub(crate) struct Scratch {
    root: PathBuf,
    names: AtomicUsize,
    janitor: Child,
}

/// A folder that is removed with all that a test has left in it.
pub(super) struct Folder(pub(super) PathBuf);

impl Scratch {
    pub(crate) fn new() -> Result<Self, Stop> {
        let temp = std::env::temp_dir();
        // Candidates may be as private as the input. Views and Landlock go by real paths.
        let private = fs::Permissions::from_mode(0o700);
        let make = |real: PathBuf| tempfile::Builder::new().prefix("ddset-").permissions(private).tempdir_in(real);
        let folder = temp.canonicalize().and_then(make);
        let folder = folder.map_err(Stop::while_trying(format!("make a scratch folder in {}", temp.display())))?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", JANITOR, "ddset-janitor"]).arg(folder.path()).process_group(0);
        let janitor = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let janitor = janitor.map_err(Stop::while_trying("start /bin/sh"))?;
        Ok(Self { root: folder.keep(), names: AtomicUsize::new(0), janitor })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// A path that has not been used yet.
    pub(crate) fn fresh(&self, extension: &str) -> PathBuf {
        self.root.join(format!("{}.{extension}", self.names.fetch_add(1, Ordering::Relaxed)))
    }

    pub(super) fn folder(&self, extension: &str) -> Result<Folder, Stop> {
        Folder::new(self.fresh(extension))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes its input.
        _ = self.janitor.wait();
    }
}

impl Folder {
    pub(super) fn new(path: PathBuf) -> Result<Self, Stop> {
        /// The kernel lets one thread at a time change a folder, and the others would spin.
        static MAKING: Mutex<()> = Mutex::new(());
        let _turn = MAKING.lock();
        fs::create_dir(&path)
            .map_err(Stop::while_trying(format_args!("make the scratch folder {}", path.display())))?;
        Ok(Self(path))
    }

    /// A test may have put a link in its place.
    fn expect_folder(&self) -> io::Result<()> {
        if fs::symlink_metadata(&self.0)?.is_dir() { Ok(()) } else { Err(io::ErrorKind::NotADirectory.into()) }
    }

    pub(super) fn move_to(&mut self, path: &Path) -> io::Result<()> {
        self.expect_folder()?;
        fs::rename(&self.0, path)?;
        path.clone_into(&mut self.0);
        Ok(())
    }

    /// Frees its files and its name, which is quicker than removing it. If it holds more than files, it is removed.
    pub(super) fn vacate(mut self) -> Option<Self> {
        self.expect_folder().ok()?;
        fs::read_dir(&self.0).ok()?.try_for_each(|entry| fs::remove_file(entry?.path())).ok()?;
        self.move_to(&self.0.with_extension("vacated")).ok()?;
        Some(self)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        remove_folder(&self.0);
    }
}

/// Removes a folder of ddset's own, even if parts of it are read-only.
pub(super) fn remove_folder(path: &Path) {
    if fs::remove_dir(path).or_else(|_| fs::remove_dir_all(path)).is_err() {
        _ = Command::new("chmod").args(["-R", "u+rwx", "--"]).arg(path).stderr(Stdio::null()).status();
        _ = fs::remove_dir_all(path);
    }
}
