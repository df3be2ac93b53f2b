//! Which parts of a folder are not reduced: what `.gitignore`, `CACHEDIR.TAG` or the user's globs cover.

use std::path::Path;

use ddset_io::files;
use ignore::Match;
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
}

fn rules_of(folder: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    // Git, too, passes over a file or a line that it cannot read.
    _ = builder.add(folder.join(".gitignore"));
    builder.build().unwrap_or_else(|_| Gitignore::empty())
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
            let anchored = glob.strip_prefix("./").map(|rest| format!("/{rest}"));
            builder.add_line(None, anchored.as_ref().unwrap_or(glob)).map_err(refusal)?;
        }
        Ok(Self { globs: builder.build().map_err(refusal)?, rules: Vec::new() })
    }

    /// Paths come in the order of a walk, which starts with the root and does not enter what is covered.
    pub(super) fn covers(&mut self, path: &Path, is_folder: bool) -> bool {
        while self.rules.pop_if(|rules| !path.starts_with(rules.path())).is_some() {}
        let all = std::iter::once(&self.globs).chain(self.rules.iter().rev());
        let is_covered = path != self.globs.path()
            && match all.map(|rules| rules.matched(path, is_folder)).find(|found| !found.is_none()) {
                Some(found) => matches!(found, Match::Ignore(_)),
                None => REPOSITORIES.iter().any(|name| path.ends_with(name)) || is_folder && is_cache(path),
            };
        if is_folder && !is_covered && path.join(".gitignore").is_file() {
            self.rules.push(rules_of(path));
        }
        is_covered
    }
}
