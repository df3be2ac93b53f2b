//! Which parts of a folder are not reduced: what `.gitignore`, `CACHEDIR.TAG` or the user's globs cover.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use ddset_io::files;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::error::Error;

/// How a `CACHEDIR.TAG` starts, by its specification.
const CACHE_SIGNATURE: &[u8] = b"Signature: 8a477f597d28d172789f06886806bc55";
const MAX_TAG_BYTES: usize = 1 << 20;
const REPOSITORIES: [&str; 4] = [".git", ".hg", ".jj", ".svn"];

pub(super) struct Ignoring {
    /// The user's globs, which come before all else.
    globs: Gitignore,
    /// The rules of the folders around the last path, the outermost first.
    rules: Vec<Gitignore>,
    /// The ignored folder around the last path, which was entered for its tracked files.
    entered: Option<PathBuf>,
    tracked: OnceCell<HashSet<PathBuf>>,
}

fn rules_of(folder: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    // Git, too, passes over a file or a line that it cannot read.
    _ = builder.add(folder.join(".gitignore"));
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The files that Git tracks below `root`, and the folders above them. Without Git or a repository there are none.
fn tracked_in(root: &Path) -> HashSet<PathBuf> {
    // A repository's settings could name a program as its monitor.
    let listed = Command::new("git").args(["-c", "core.fsmonitor=", "ls-files", "-z"]).current_dir(root).output();
    let names = listed.map(|output| output.stdout).unwrap_or_default();
    let mut tracked = HashSet::new();
    for name in names.split(|&byte| byte == 0) {
        tracked.extend(Path::new(OsStr::from_bytes(name)).ancestors().map(|path| root.join(path)));
    }
    tracked
}

fn is_cache(folder: &Path) -> bool {
    let tag = folder.join("CACHEDIR.TAG");
    tag.is_file() && files::read(&tag, MAX_TAG_BYTES).is_ok_and(|text| text.starts_with(CACHE_SIGNATURE))
}

impl Ignoring {
    /// `root` is the folder's real path. Rules from above it do not count: they may well cover all of it.
    pub(super) fn new(root: &Path, globs: &[String]) -> Result<Self, Error> {
        let refusal = |error: ignore::Error| Error::Options(format!("cannot use --exclude: {error}"));
        let mut builder = GitignoreBuilder::new(root);
        for glob in globs {
            // Shells complete a path to `./target/`.
            let (negation, path) = glob.split_at(usize::from(glob.starts_with('!')));
            let anchored = path.strip_prefix("./").map(|rest| format!("{negation}/{rest}"));
            builder.add_line(None, anchored.as_ref().unwrap_or(glob)).map_err(refusal)?;
        }
        Ok(Self {
            globs: builder.build().map_err(refusal)?,
            rules: Vec::new(),
            entered: None,
            tracked: OnceCell::new(),
        })
    }

    /// Paths come in the order of a walk, which starts with the root and does not enter what is covered.
    pub(super) fn covers(&mut self, path: &Path, is_folder: bool) -> bool {
        while self.rules.pop_if(|rules| !path.starts_with(rules.path())).is_some() {}
        self.entered.take_if(|folder| !path.starts_with(folder));
        let is_covered = path != self.globs.path() && self.decide(path, is_folder);
        if is_folder && !is_covered && path.join(".gitignore").is_file() {
            self.rules.push(rules_of(path));
        }
        is_covered
    }

    fn decide(&mut self, path: &Path, is_folder: bool) -> bool {
        let by_user = self.globs.matched(path, is_folder);
        if !by_user.is_none() {
            return by_user.is_ignore();
        }
        if REPOSITORIES.iter().any(|name| path.ends_with(name)) {
            return true;
        }
        let rule = self.rules.iter().rev().map(|rules| rules.matched(path, is_folder)).find(|found| !found.is_none());
        if self.entered.is_none() {
            match rule {
                None => return is_folder && is_cache(path),
                Some(rule) if rule.is_whitelist() => return false,
                Some(_) => {}
            }
        }
        // Ignore rules do not hold for what Git tracks.
        let is_tracked = self.tracked.get_or_init(|| tracked_in(self.globs.path())).contains(path);
        if is_tracked && is_folder {
            self.entered.get_or_insert_with(|| path.to_owned());
        }
        !is_tracked
    }
}
