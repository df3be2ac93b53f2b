//! The licences of the crates that the binary links, which must go along wherever it does.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::build::in_repository;

pub(crate) const FILE_NAME: &str = "LICENSE-THIRD-PARTY";
/// How the names of files with licences and notices start.
const STEMS: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    /// The crates of this repository have none.
    source: Option<String>,
    manifest_path: PathBuf,
}

fn cargo(arguments: &[&str]) -> Result<String> {
    let output = Command::new("cargo").args(arguments).arg("--locked").current_dir(in_repository("")).output()?;
    ensure!(output.status.success(), "cargo {} failed: {}", arguments[0], String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_file() && STEMS.iter().any(|stem| name.starts_with(stem)) {
            texts.push(String::from_utf8_lossy(&fs::read(path)?).trim().to_owned());
        }
    }
    Ok(texts)
}

/// Each crate with its licence, and then each different text with the crates that carry it.
pub(crate) fn text() -> Result<String> {
    let tree = cargo(&["tree", "--package", "ddset-cli", "--edges", "normal,no-proc-macro", "--prefix", "none"])?;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
    let metadata: Metadata = serde_json::from_str(&cargo(&["metadata", "--format-version", "1"])?)?;
    let (mut notices, mut carriers) = ("ddset links these crates.\n\n".to_owned(), BTreeMap::<_, Vec<_>>::new());
    for Package { name, version, license, repository, source, manifest_path } in metadata.packages {
        if source.is_some() && linked.contains(&vec![&*name, &format!("v{version}")]) {
            let texts = licence_texts(manifest_path.parent().unwrap_or(&manifest_path))?;
            ensure!(license.is_some() || !texts.is_empty(), "{name} has no licence");
            let license = license.as_deref().unwrap_or("see below");
            writeln!(notices, "{name} {version}: {license} {}", repository.unwrap_or_default())?;
            for text in texts {
                carriers.entry(text).or_default().push(name.clone());
            }
        }
    }
    for (text, names) in carriers {
        write!(notices, "\n======== {}\n\n{text}\n", names.join(", "))?;
    }
    Ok(notices)
}
