//! Moves a file of a folder into the files that name it: a header into its includer, or a module into its parent.

use std::cmp::Reverse;
use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;
use ddset_grammar::{Encoding, Grammar, Include};
use ddset_oracle::{Candidate, Entry, Stop};
use indexmap::IndexMap;

use crate::engine::{Engine, Proposal};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The statements that name one file, by the index of the file in which they stand.
type Mentions = IndexMap<usize, Vec<Include>>;

/// The file that a statement in `from` names. Of several with such a path, it is the nearest.
fn target(files: &[(usize, &Entry)], from: &Path, include: &Include) -> Option<usize> {
    let is_name = |part: &Component| matches!(part, Component::Normal(_));
    let ending = |ending: &String| Path::new(ending).components().filter(is_name).collect::<PathBuf>();
    let endings: Vec<PathBuf> = include.endings.iter().map(ending).collect();
    // The modules of `a.rs` are in the folder `a`.
    let home = from.with_extension("");
    let distance = |path: &Path| {
        let shared = path.components().zip(home.components()).take_while(|(left, right)| left == right).count();
        (Reverse(shared), path.components().count())
    };
    let is_named = |file: &Entry| file.path != from && endings.iter().any(|ending| file.path.ends_with(ending));
    files
        .iter()
        .filter(|(_, file)| is_named(file))
        .min_by_key(|(_, file)| distance(&file.path))
        .map(|&(index, _)| index)
}

/// The entries without the file of this index. Its content stands at the first mention in each other file.
fn joined(best: &Candidate, index: usize, mentions: &Mentions) -> Vec<Entry> {
    let (_, content) = Encoding::decode(&best.entries()[index].bytes);
    let content = content.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&content).trim();
    let mut entries = best.entries().to_vec();
    for (&file, includes) in mentions {
        let (encoding, old) = Encoding::decode(&best.entries()[file].bytes);
        let (mut text, mut copied) = (Vec::new(), 0);
        for (number, include) in includes.iter().enumerate() {
            text.extend(old.get(copied..include.range.start).unwrap_or_default());
            text.extend(if number == 0 { include.with_content(content) } else { Vec::new() });
            copied = copied.max(include.range.end);
        }
        text.extend(&old[copied..]);
        entries[file].set_bytes(&encoding.encode(&text));
    }
    entries.remove(index);
    entries
}

/// The files that others name, by their indices.
fn named_files<'g>(
    best: &Candidate,
    grammar_for: &dyn Fn(&Path) -> &'g Grammar,
    must_stay: &dyn Fn(&Entry) -> bool,
) -> IndexMap<usize, Mentions> {
    let files: Vec<(usize, &Entry)> = best.own_entries().enumerate().filter(|(_, entry)| entry.is_file()).collect();
    let mut named: IndexMap<usize, Mentions> = IndexMap::new();
    for &(index, file) in &files {
        let mut includes = grammar_for(&file.path).includes(&Encoding::decode(&file.bytes).1);
        includes.sort_by_key(|include| include.range.start);
        for include in includes {
            if let Some(target) = target(&files, &file.path, &include) {
                named.entry(target).or_default().entry(index).or_default().push(include);
            }
        }
    }
    named.retain(|&index, _| !must_stay(&best.entries()[index]));
    named
}

/// Joins files for as long as the failure stays. Each step takes one file away, so that ends.
pub(crate) fn join_files<'g>(
    engine: &mut Engine,
    grammar_for: &dyn Fn(&Path) -> &'g Grammar,
    must_stay: &dyn Fn(&Entry) -> bool,
) -> Result<(), Stop> {
    let mut tried: Vec<PathBuf> = Vec::new();
    loop {
        let best = engine.best.clone();
        let mut open = named_files(&best, grammar_for, must_stay).into_iter();
        let Some((index, mentions)) = open.find(|(index, _)| !tried.contains(&best.entries()[*index].path)) else {
            return Ok(());
        };
        tried.push(best.entries()[index].path.clone());
        let entries = joined(&best, index, &mentions);
        // Copies are worth it only of a file that does little more than to pass another on.
        let grows = entries.iter().map(|entry| entry.bytes.len()).sum::<usize>() > best.size();
        if mentions.len() == 1 || !grows {
            engine.attempt(Proposal::entries(entries, "join-files"))?;
        }
    }
}
