//! The two searches that the published tree algorithms run on a list of nodes.

use std::ops::Range;
use std::sync::Arc;

use ddset_oracle::Stop;

use crate::ddmin::{Ddmin, DdminOptions, dropped};
use crate::draft::{Draft, Edit};
use crate::engine::{Engine, Outlook, Proposal, Search};

#[derive(Clone)]
struct Pruning<'a, 'g> {
    draft: &'a Draft<'g>,
    removals: &'a [Edit],
    search: Ddmin,
    pass: &'static str,
}

impl<'g> Pruning<'_, 'g> {
    fn keeping(&self, kept: &[usize]) -> Draft<'g> {
        self.draft.with(dropped(self.removals.len(), kept).into_iter().map(|index| self.removals[index].clone()))
    }
}

impl Search for Pruning<'_, '_> {
    fn propose(&mut self) -> Option<Proposal> {
        loop {
            match self.keeping(&self.search.next()?).checked_text() {
                Some(text) => return Some(Proposal::text(text, self.pass).with(Outlook::Kind(self.search.kind()))),
                None => self.advance(false),
            }
        }
    }

    fn advance(&mut self, fails: bool) {
        self.search.advance(fails);
    }
}

/// Applies as many of `removals` as delta debugging can. Returns the indices of the others too.
pub(crate) fn prune<'g>(
    engine: &mut Engine,
    draft: Draft<'g>,
    removals: &[Edit],
    options: DdminOptions,
    pass: &'static str,
) -> Result<(Draft<'g>, Vec<usize>), Stop> {
    let done = engine.run(Pruning { draft: &draft, removals, search: Ddmin::new(removals.len(), options), pass })?;
    Ok((done.keeping(done.search.kept()), done.search.kept().to_vec()))
}

/// Something with a stretch of the tree's text.
pub(crate) type Spanned<T> = (Range<usize>, T);

/// Given a node and what stands in its place now, the things inside it to try there, in order.
pub(crate) type Transformation<'a, T> = &'a dyn Fn(&Spanned<T>, &Spanned<T>) -> Vec<Spanned<T>>;

#[derive(Clone)]
struct Transforming<'a, 'g, T> {
    draft: &'a Draft<'g>,
    nodes: &'a [Spanned<T>],
    transformation: Transformation<'a, T>,
    current: Arc<Vec<Spanned<T>>>,
    at: usize,
    /// The candidates for the node `at`, the next one last.
    untried: Option<Vec<Spanned<T>>>,
    /// How many nodes in a row have not changed.
    settled: usize,
    pass: &'static str,
}

impl<'g, T: Clone> Transforming<'_, 'g, T> {
    fn draft_with(&self, candidate: Option<&Spanned<T>>) -> Draft<'g> {
        let edits = self.nodes.iter().zip(&*self.current).enumerate().flat_map(|(index, ((outer, _), current))| {
            let (inner, _) = candidate.filter(|_| index == self.at).unwrap_or(current);
            if inner == outer { Vec::new() } else { Edit::hoist(&self.draft.tree, outer.clone(), inner.clone()) }
        });
        self.draft.with(edits)
    }
}

impl<T: Clone> Search for Transforming<'_, '_, T> {
    fn propose(&mut self) -> Option<Proposal> {
        while self.settled < self.nodes.len() {
            let candidates =
                || (self.transformation)(&self.nodes[self.at], &self.current[self.at]).into_iter().rev().collect();
            let Some(candidate) = self.untried.get_or_insert_with(candidates).last().cloned() else {
                (self.at, self.untried) = ((self.at + 1) % self.nodes.len(), None);
                self.settled += 1;
                continue;
            };
            match self.draft_with(Some(&candidate)).checked_text() {
                Some(text) => return Some(Proposal::text(text, self.pass)),
                None => self.advance(false),
            }
        }
        None
    }

    fn advance(&mut self, fails: bool) {
        if let Some(accepted) = self.untried.as_mut().and_then(Vec::pop).filter(|_| fails) {
            Arc::make_mut(&mut self.current)[self.at] = accepted;
            (self.untried, self.settled) = (None, 0);
        }
    }
}

/// TMIN, and the backtracking search of GTR: replaces nodes until no single further replacement works.
/// Returns what then stands in the place of each.
pub(crate) fn transform<'g, T: Clone>(
    engine: &mut Engine,
    draft: Draft<'g>,
    nodes: &[Spanned<T>],
    transformation: Transformation<T>,
    pass: &'static str,
) -> Result<(Draft<'g>, Vec<T>), Stop> {
    let current = Arc::new(nodes.to_vec());
    let done = engine.run(Transforming {
        draft: &draft,
        nodes,
        transformation,
        current,
        at: 0,
        untried: None,
        settled: 0,
        pass,
    })?;
    Ok((done.draft_with(None), done.current.iter().map(|(_, node)| node.clone()).collect()))
}
