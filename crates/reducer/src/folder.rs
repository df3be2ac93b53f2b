//! Deletes whole files and folders of an input that is a folder, from the top down.

use std::path::Path;

use ddset_oracle::{Entry, Stop};
use rustc_hash::FxHashSet;

use crate::ddmin::{Ddmin, DdminOptions, dropped};
use crate::engine::{Engine, Proposal, Search};
use crate::plan::Plan;

#[derive(Clone)]
struct Deleting<'a> {
    entries: &'a [Entry],
    /// The paths of one depth that may go.
    level: &'a [&'a Path],
    search: Ddmin,
}

impl Search for Deleting<'_> {
    fn propose(&mut self) -> Option<Proposal> {
        let gone: FxHashSet<&Path> =
            dropped(self.level.len(), &self.search.next()?).into_iter().map(|index| self.level[index]).collect();
        let kept = self.entries.iter().filter(|entry| !entry.path.ancestors().any(|path| gone.contains(path)));
        Some(Proposal::entries(kept.cloned().collect(), "files"))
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
        engine.run(Deleting { entries, level: &level, search })?;
    }
    Ok(())
}
