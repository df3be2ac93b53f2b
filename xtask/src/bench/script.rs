//! Test scripts that count their own runs, so that no reducer's word is taken for it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// `test.sh` in some folder, and a tally beside it that grows by one byte for each run.
pub(super) struct CountedTest {
    pub(super) path: PathBuf,
    pub(super) tally: PathBuf,
}

impl CountedTest {
    /// The shell code `body` finds the tally's path in `$tally`.
    pub(super) fn new(folder: &Path, body: &str) -> Result<Self> {
        Self::write(folder, &format!("echo >>\"$tally\"\n{body}"))
    }

    /// For `--persistent`: a run is a line that `server` is given.
    pub(super) fn persistent(folder: &Path, server: &Path) -> Result<Self> {
        let relay = r#"while IFS= read -r path; do echo >>"$tally"; printf '%s\n' "$path"; done"#;
        Self::write(folder, &format!("{relay} | {}", quoted(server)?))
    }

    fn write(folder: &Path, body: &str) -> Result<Self> {
        let (path, tally) = (folder.join("test.sh"), folder.join("tally"));
        fs::write(&tally, "")?;
        fs::write(&path, format!("#!/bin/sh\ntally={}\n{body}\n", quoted(&tally)?))?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755))?;
        Ok(Self { path, tally })
    }

    pub(super) fn runs(&self) -> u64 {
        fs::metadata(&self.tally).map_or(0, |tally| tally.len())
    }
}

/// `path` as one word of shell code.
pub(super) fn quoted(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    let text = path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?;
    Ok(shlex::try_quote(text)?.into_owned())
}
