//! How many of the published ANTLR grammars ddset reads, and how many of their examples it accepts.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use ddset_grammar::{Definition, Grammar};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use regex::Regex;
use walkdir::WalkDir;

const SENTENCES: usize = 50;

#[derive(Default)]
struct Tally {
    grammars: usize,
    accepting_all: usize,
    generating: usize,
    examples: usize,
    accepted: usize,
}

fn files_below(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|extension| wanted.iter().any(|one| extension == *one))
}

/// The collection keeps expected trees, errors and notices beside the examples.
fn examples(folder: &Path) -> Vec<PathBuf> {
    let is_example = |path: &PathBuf| {
        !has_extension(path, &["errors", "tree", "trq", "md"])
            && !["LICENSE", "COPYING", "README"].iter().any(|notice| path.file_stem() == Some(notice.as_ref()))
            && !Path::new(&format!("{}.errors", path.display())).exists()
    };
    files_below(&folder.join("examples"), usize::MAX).filter(is_example).collect()
}

fn load(folder: &Path, entry_point: &Regex) -> Result<Grammar> {
    let files: Vec<PathBuf> = files_below(folder, 1).filter(|path| has_extension(path, &["g4"])).collect();
    let mut definition = Definition::load(&files, &|_| None)?;
    let settings =
        ["desc.xml", "pom.xml"].map(|name| fs::read_to_string(folder.join(name)).unwrap_or_default()).concat();
    entry_point.captures(&settings).into_iter().for_each(|found| definition.set_start(&found[1]));
    Ok(Grammar::new(definition)?)
}

pub(crate) fn run(checkout: &Path) -> Result<()> {
    let entry_point = Regex::new(r"<entry(?:-point|Point)>\s*(\w+)")?;
    let grammar_files = files_below(checkout, usize::MAX).filter(|path| has_extension(path, &["g4"]));
    let folders: std::collections::BTreeSet<PathBuf> =
        grammar_files.filter_map(|file| Some(file.parent()?.to_owned())).collect();
    let (mut tallies, mut unread) = ([Tally::default(), Tally::default()], 0);
    println!("grammar\tload ms\taccepted\texamples\tsentences of {SENTENCES}");
    for folder in folders.iter().filter(|folder| folder.join("examples").is_dir()) {
        let (name, started) = (folder.strip_prefix(checkout)?.display(), Instant::now());
        let grammar = match load(folder, &entry_point) {
            Ok(grammar) => grammar,
            Err(error) => {
                println!("{name}\tnot read: {}", error.to_string().lines().next().unwrap_or_default());
                unread += 1;
                continue;
            }
        };
        let (load_ms, examples) = (started.elapsed().as_millis(), examples(folder));
        let accepted = examples.iter().filter(|path| fs::read(path).is_ok_and(|text| grammar.is_valid(&text))).count();
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let sentences = (0..SENTENCES)
            .map_while(|_| grammar.sentence(120, &mut rng))
            .filter(|text| grammar.parse_strict("", text.as_bytes()).is_ok())
            .count();
        println!("{name}\t{load_ms}\t{accepted}\t{}\t{sentences}", examples.len());
        let tally = &mut tallies[usize::from(!grammar.ignored().is_empty())];
        tally.grammars += 1;
        tally.accepting_all += usize::from(accepted == examples.len());
        tally.generating += usize::from(sentences == SENTENCES);
        tally.examples += examples.len();
        tally.accepted += accepted;
    }
    ensure!(
        tallies.iter().any(|tally| tally.grammars > 0),
        "{} has no grammar with an `examples` folder",
        checkout.display()
    );
    for (kind, Tally { grammars, accepting_all, generating, examples, accepted }) in
        ["plain", "with embedded code"].iter().zip(tallies)
    {
        println!(
            "{kind}: {grammars} grammars, {accepting_all} accept all examples ({accepted} of {examples}), {generating} generate"
        );
    }
    println!("not read: {unread}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notices_and_expected_outputs_are_not_examples() {
        let folder = tempfile::tempdir().unwrap();
        let inside = folder.path().join("examples");
        fs::create_dir(&inside).unwrap();
        for name in ["a.c", "a.c.tree", "bad.c", "bad.c.errors", "LICENSE", "README.txt"] {
            fs::write(inside.join(name), "").unwrap();
        }
        assert_eq!(examples(folder.path()), [inside.join("a.c")]);
    }
}
