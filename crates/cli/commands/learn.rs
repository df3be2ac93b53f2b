//! `ddset learn`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ddset::Model;
use ddset_io::files;
use ddset_io::keeper::Lock;
use ddset_io::text::counted;
use walkdir::WalkDir;

use crate::args::Learn;
use crate::console::Console;
use crate::input::{load_language, read_file, settle_start};
use crate::status::Status;

pub(crate) fn run(args: &Learn, console: &Console) -> Result<Status> {
    // Each file, and whether it was named itself.
    let mut found: Vec<(PathBuf, bool)> = Vec::new();
    for entry in args.paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        let entry = entry.context("cannot read the corpus")?;
        found.extend(entry.path().is_file().then(|| (entry.path().to_owned(), entry.depth() == 0)));
    }
    let language = load_language(&args.grammar, commonest_kind(&found))?;
    let extensions = language.extensions();
    let is_own = |path: &Path| {
        extensions.iter().any(|own| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(own)))
    };
    found.retain(|(path, is_named)| *is_named || extensions.is_empty() || is_own(path));
    files::check_output(&args.output, found.iter().filter(|(_, is_named)| *is_named).map(|(path, _)| &**path))?;
    ensure!(!args.output.is_dir(), "cannot write {}: it is a folder", args.output.display());
    let _lock = Lock::on(&args.output)?;
    let first = found.first().and_then(|(path, _)| read_file(path).ok()).unwrap_or_default();
    let language = settle_start(&args.grammar, &language, &first, console)?;
    let (mut model, mut learnt) = (Model::new(&language), 0);
    for (path, _) in &found {
        if read_file(path).is_ok_and(|bytes| model.learn(&language, &bytes).is_ok()) {
            learnt += 1;
        }
    }
    let name = language.name();
    ensure!(learnt > 0, "there is nothing to learn from: of {}, none parses as {name}", counted(found.len(), "file"));
    console.keeper(found.iter().map(|(path, _)| path)).write(&args.output, model.to_yaml().as_bytes())?;
    console.note(format_args!(
        "Learnt {name} from {}, and skipped {} that did not parse: {}",
        counted(learnt, "file"),
        found.len() - learnt,
        args.output.display()
    ));
    Ok(Status::Done)
}

/// A file with the commonest extension.
fn commonest_kind(files: &[(PathBuf, bool)]) -> &Path {
    let mut paths: Vec<&Path> = files.iter().map(|(path, _)| &**path).collect();
    paths.sort_by_key(|path| path.extension());
    let kinds = paths.chunk_by(|left, right| left.extension() == right.extension());
    kinds.max_by_key(|kind| kind.len()).map_or(Path::new(""), |kind| kind[0])
}
