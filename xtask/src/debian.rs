//! Debian's packages.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::process;

/// Installs those of `packages` that are missing, or says how to.
pub(crate) fn require(packages: &[impl AsRef<str>]) -> Result<()> {
    let mut missing = Vec::new();
    for package in packages.iter().map(AsRef::as_ref) {
        let query = Command::new("dpkg-query").args(["--show", "--showformat=${db:Status-Status}", package]).output();
        match query {
            Ok(answer) if answer.stdout == b"installed" => {}
            Ok(_) => missing.push(package),
            Err(_) => eprintln!("This is not Debian: make sure that you have the programs of its package {package}."),
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    ensure!(rustix::process::geteuid().is_root(), "first run: sudo apt-get install {}", missing.join(" "));
    process::run(Command::new("apt-get").args(["update", "-qq"]))?;
    process::run(
        Command::new("apt-get")
            .env("DEBIAN_FRONTEND", "noninteractive")
            .args(["install", "-qq", "--no-install-recommends", "--"])
            .args(missing),
    )
}
