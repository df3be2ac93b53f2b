//! Deletes whole files and folders of an input that is a folder, from the top down.

use std::path::Path;

use ddset_oracle::{Entry, Stop};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::ddmin::{Ddmin, DdminOptions};
use crate::engine::{Engine, Proposal, Search};
use crate::plan::Plan;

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

pub(crate) fn delete_entries(engine: &mut Engine, plan: &Plan) -> Result<(), Stop> {
    let is_protected = |entry: &&Entry| plan.keep.iter().any(|regex| regex.is_match(&entry.bytes));
    for depth in 2.. {
        let best = engine.best.clone();
        let entries = best.entries();
        let protected: FxHashSet<&Path> =
            entries.iter().filter(is_protected).flat_map(|entry| entry.path.ancestors()).collect();
        let mut level: Vec<&Path> =
            entries.iter().map(|entry| &*entry.path).filter(|path| path.components().count() == depth).collect();
        if level.is_empty() {
            break;
        }
        level.retain(|path| !protected.contains(path));
        let search = Ddmin::new(level.len(), DdminOptions { subsets: false, ..DdminOptions::default() });
        let level: IndexSet<&Path> = level.into_iter().collect();
        let owner = |entry: &Entry| entry.path.ancestors().find_map(|path| level.get_index_of(path));
        let owners: Vec<Option<usize>> = entries.iter().map(owner).collect();
        engine.run(Deleting { entries, owners: &owners, paths: level.len(), search })?;
    }
    Ok(())
}
