//! Deletes whole files and folders, from the top down.

use std::path::Path;

use ddset_oracle::{Entry, Stop};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::ddmin::{Ddmin, DdminOptions};
use crate::engine::{Engine, Proposal, Search};

#[derive(Clone)]
struct Deleting<'a> {
    entries: &'a [Entry],
    /// For each entry, the number of the path that it goes with, if it may go.
    owners: &'a [Option<usize>],
    paths: usize,
    search: Ddmin,
}

impl Search for Deleting<'_> {
    fn propose(&mut self) -> Option<Proposal> {
        let mut stays = vec![false; self.paths];
        self.search.next()?.into_iter().for_each(|path| stays[path] = true);
        let kept = self.entries.iter().zip(self.owners).filter(|(_, owner)| owner.is_none_or(|path| stays[path]));
        Some(Proposal::entries(kept.map(|(entry, _)| entry.clone()).collect(), "files"))
    }

    fn advance(&mut self, fails: bool) {
        self.search.advance(fails);
    }
}

/// Deletes as many of `paths` as it can, each with all that it holds.
pub(crate) fn delete_paths<'p>(engine: &mut Engine, paths: impl Iterator<Item = &'p Path>) -> Result<(), Stop> {
    let (best, paths) = (engine.best.clone(), paths.collect::<IndexSet<&Path>>());
    let search = Ddmin::new(paths.len(), DdminOptions { subsets: false, ..DdminOptions::default() });
    let owner = |entry: &Entry| entry.path.ancestors().find_map(|path| paths.get_index_of(path));
    let owners: Vec<Option<usize>> = best.entries().iter().map(owner).collect();
    engine.run(Deleting { entries: best.entries(), owners: &owners, paths: paths.len(), search }).map(drop)
}

/// Deletes the entries that `may_go` holds for, unless they hold one that `must_stay` holds for.
pub(crate) fn delete_entries(
    engine: &mut Engine,
    may_go: &dyn Fn(&Entry) -> bool,
    must_stay: &dyn Fn(&Entry) -> bool,
) -> Result<(), Stop> {
    for depth in 2.. {
        let best = engine.best.clone();
        let protected: FxHashSet<&Path> =
            best.entries().iter().filter(|entry| must_stay(entry)).flat_map(|entry| entry.path.ancestors()).collect();
        let mut level = best.entries().iter().filter(|entry| entry.path.components().count() == depth).peekable();
        if level.peek().is_none() {
            break;
        }
        let going = level.filter(|entry| may_go(entry) && !protected.contains(&*entry.path));
        delete_paths(engine, going.map(|entry| &*entry.path))?;
    }
    Ok(())
}
