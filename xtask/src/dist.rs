//! What is published: an archive with the binary, its man pages, completions, manual and licences; and a wheel.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::build::{in_repository, release_binary};
use crate::{notices, process};

const COMPLETIONS: [(&str, &str); 3] = [("bash", "ddset.bash"), ("fish", "ddset.fish"), ("zsh", "_ddset")];

pub(crate) fn run() -> Result<()> {
    let name = format!("ddset-{}-{}-{}", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH, std::env::consts::OS);
    let stage = tempfile::tempdir()?;
    let (folder, dist) = (stage.path().join(&name), in_repository("dist"));
    let binary = folder.join("ddset");
    fs::create_dir_all(folder.join("completions"))?;
    fs::copy(release_binary()?, &binary)?;
    let texts = ["README.md", "ARCHITECTURE.md", "LICENSE-APACHE", "LICENSE-MIT", "docs"].map(in_repository);
    process::run(Command::new("cp").arg("-R").args(texts).arg(&folder))?;
    fs::write(folder.join(notices::FILE_NAME), notices::text()?)?;
    process::run(Command::new(&binary).args(["man", "--out-dir"]).arg(folder.join("man")))?;
    for (shell, file) in COMPLETIONS {
        let script = File::create(folder.join("completions").join(file))?;
        ensure!(
            Command::new(&binary).args(["completions", shell]).stdout(script).status()?.success(),
            "no completions for {shell}"
        );
    }
    fs::create_dir_all(&dist)?;
    let archive = dist.join(format!("{name}.tar.gz"));
    process::run(Command::new("tar").arg("-czf").arg(&archive).arg("-C").arg(stage.path()).arg(&name))?;
    println!("{}", archive.display());
    Ok(())
}

/// maturin gives the wheel the oldest manylinux tag that the binary meets, and takes in every `LICENSE-*`.
pub(crate) fn wheel(profile: &str, folder: &Path) -> Result<()> {
    let file = in_repository(notices::FILE_NAME);
    fs::write(&file, notices::text()?)?;
    let mut maturin = Command::new("maturin");
    maturin.args(["build", "--profile", profile, "--manifest-path"]).arg(in_repository("Cargo.toml"));
    let built = process::run(maturin.arg("--out").arg(folder));
    fs::remove_file(file)?;
    built.map(drop)
}
