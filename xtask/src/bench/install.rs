//! Gets a case ready to run. Other people's files are fetched from their registries, never committed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use super::case::{Case, Registry, Source};
use super::places::{self, HOME_VARIABLE};
use crate::{debian, process};

/// Installs what `case` needs, and returns the path of its input.
pub(super) fn prepare(case: &Case) -> Result<PathBuf> {
    let install = || {
        debian::require(&case.debian)?;
        if let Some(setup) = &case.setup {
            process::run(Command::new(case.folder.join(setup)).env(HOME_VARIABLE, places::home()?))?;
        }
        let input = case.source.as_ref().map_or_else(|| Ok(case.folder.join(&case.input)), fetch)?;
        ensure!(input.is_file(), "{} is missing", input.display());
        Ok(input)
    };
    install().with_context(|| format!("cannot set up {}", case.name()))
}

fn fetch(source: &Source) -> Result<PathBuf> {
    let folder = places::home()?.join("inputs");
    let kept = folder.join(&source.sha256);
    if fs::read(&kept).is_ok_and(|bytes| sha256(&bytes) == source.sha256) {
        return Ok(kept);
    }
    eprintln!("Fetching {}", source.package);
    let scratch = places::scratch()?;
    unpack(source, scratch.path())?;
    let file = format!("{} of {}", source.path.display(), source.package);
    let bytes = fs::read(scratch.path().join(&source.path)).with_context(|| format!("cannot read {file}"))?;
    let found = sha256(&bytes);
    ensure!(found == source.sha256, "{file} has the SHA-256 {found}, not {}", source.sha256);
    fs::create_dir_all(folder)?;
    fs::write(&kept, bytes)?;
    Ok(kept)
}

/// Downloads and unpacks a package, without running any of its code.
fn unpack(source: &Source, folder: &Path) -> Result<()> {
    let (download, extract) = match source.registry {
        Registry::Debian => ("apt-get download -qq", "dpkg-deb --extract ./*.deb ."),
        // Old archives have hundreds of headers that tar warns of.
        Registry::Npm => ("npm pack --silent --ignore-scripts", "tar -xzf ./*.tgz 2>/dev/null"),
        Registry::Pypi => {
            ("python3 -m pip download --quiet --no-deps --only-binary :all:", "python3 -m zipfile --extract ./*.whl .")
        }
    };
    let line = format!("{download} -- \"$1\" && {extract}");
    process::run(Command::new("sh").current_dir(folder).args(["-c", &line, "fetch", &source.package]))
        .with_context(|| format!("cannot fetch {} with `{download}`", source.package))
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
