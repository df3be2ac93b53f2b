//! Perses: the largest node first, delta debugging on repetitions, and replacement by compatible descendants.

use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use ddset_grammar::{Kind, NodeId, Tree};

use crate::ddmin::{Ddmin, DdminOptions, dropped};
use crate::draft::{Draft, Edit};
use crate::engine::{Engine, Outlook, Proposal, Search};
use crate::plan::Plan;
use crate::structure::{Chain, Sequence, fits, fits_as_list, nearest_below, weight};
use ddset_oracle::Stop;

/// The items of a longer list are not tried one by one in the place of what holds it. Deletion gets there sooner.
const MAX_SIBLINGS: usize = 16;
/// Replacements with this many candidates left, or more, are one kind, so that each kind gets enough verdicts.
const MANY_CANDIDATES: usize = 3;

pub(crate) fn run(engine: &mut Engine, draft: Draft, plan: &Plan) -> Result<(), Stop> {
    let queue = BinaryHeap::from([(0, Tree::ROOT, Tree::ROOT)]);
    engine.run(Perses { draft, options: plan.ddmin, queue, task: Task::Idle, proposed: None }).map(drop)
}

#[derive(Clone)]
struct Perses<'a> {
    draft: Draft<'a>,
    options: DdminOptions,
    /// A node with its weight, and the node whose place it has taken.
    queue: BinaryHeap<(usize, NodeId, NodeId)>,
    task: Task,
    proposed: Option<Draft<'a>>,
}

#[derive(Clone)]
enum Task {
    Idle,
    Delete {
        node: NodeId,
        sequence: Arc<Sequence>,
        search: Ddmin,
    },
    /// Recursion is a repetition in Perses' normal form.
    Unchain {
        chain: Arc<Chain>,
        search: Ddmin,
    },
    /// The candidates are tried from the last, which is the smallest.
    Replace {
        node: NodeId,
        place: NodeId,
        candidates: Vec<NodeId>,
    },
}

impl<'a> Perses<'a> {
    fn begin(&mut self, node: NodeId, place: NodeId) -> Task {
        let (grammar, tree) = (self.draft.grammar, &*self.draft.tree);
        if tree.kind(node) == Kind::List {
            let sequence = Arc::new(Sequence::of(grammar, tree, node));
            return Task::Delete { node, search: Ddmin::new(sequence.elements.len(), self.options), sequence };
        }
        let can_replace =
            |inner: NodeId| fits(grammar, tree, place, inner) || fits_as_list(grammar, tree, place, inner);
        let mut candidates = nearest_below(tree, node, can_replace);
        let is_crowded = |inner: NodeId| {
            let mut lists = tree
                .ancestors(inner)
                .take_while(|&above| above != node)
                .filter(|&above| tree.kind(above) == Kind::List);
            lists.any(|list| tree.children(list).nth(MAX_SIBLINGS).is_some())
        };
        candidates.retain(|&inner| !is_crowded(inner));
        candidates.sort_by_key(|&inner| std::cmp::Reverse((weight(tree, inner), inner)));
        Task::Replace { node, place, candidates }
    }

    fn enqueue_children(&mut self, node: NodeId) {
        let tree = &self.draft.tree;
        self.queue.extend(
            tree.children(node).filter(|&child| tree.size(child) > 1).map(|child| (weight(tree, child), child, child)),
        );
        self.task = Task::Idle;
    }

    /// Goes on with the parts of a chain, since its inner nodes do not exist in the normal form.
    fn enqueue_links(&mut self, chain: &Chain) {
        let tree = &self.draft.tree;
        let parts = chain.links.iter().flat_map(|link| tree.children(link.node).filter(|&child| child != link.inner));
        self.queue.extend(parts.chain([chain.core]).map(|part| (weight(tree, part), part, part)));
        self.task = Task::Idle;
    }

    fn kind(&self) -> u64 {
        match &self.task {
            Task::Delete { search, .. } | Task::Unchain { search, .. } => search.kind(),
            Task::Replace { candidates, .. } => candidates.len().min(MANY_CANDIDATES) as u64,
            Task::Idle => 0,
        }
    }

    fn span(&self, node: NodeId) -> Range<usize> {
        self.draft.tree.span(node)
    }
}

impl Search for Perses<'_> {
    fn propose(&mut self) -> Option<Proposal> {
        loop {
            let (edits, pass) = match &self.task {
                Task::Idle => {
                    let (_, node, place) = self.queue.pop()?;
                    if !self.draft.is_gone(node) {
                        self.task = self.begin(node, place);
                    }
                    continue;
                }
                Task::Delete { node, sequence, search } => match search.next() {
                    Some(kept) => (sequence.delete(&self.draft, &dropped(sequence.elements.len(), &kept)), "delete"),
                    None => {
                        self.enqueue_children(*node);
                        continue;
                    }
                },
                Task::Unchain { chain, search } => match search.next() {
                    Some(kept) => {
                        let gone = dropped(chain.links.len(), &kept).into_iter();
                        (Some(gone.map(|index| Edit::delete(chain.links[index].range.clone())).collect()), "delete")
                    }
                    None => {
                        self.enqueue_links(&chain.clone());
                        continue;
                    }
                },
                Task::Replace { node, candidates, .. } => match candidates.last() {
                    Some(&inner) => {
                        (Some(Edit::hoist(&self.draft.tree, self.span(*node), self.span(inner))), "replace")
                    }
                    None => {
                        match Chain::of(&self.draft.tree, *node).map(Arc::new) {
                            Some(chain) => {
                                self.task = Task::Unchain { search: Ddmin::new(chain.links.len(), self.options), chain }
                            }
                            None => self.enqueue_children(*node),
                        }
                        continue;
                    }
                },
            };
            self.proposed = edits.map(|edits| self.draft.with(edits));
            match self.proposed.as_ref().and_then(Draft::checked_text) {
                Some(text) => return Some(Proposal::text(text, pass).with(Outlook::Kind(self.kind()))),
                None => self.advance(false),
            }
        }
    }

    fn advance(&mut self, fails: bool) {
        if let Some(accepted) = self.proposed.take().filter(|_| fails) {
            self.draft = accepted;
        }
        match &mut self.task {
            Task::Idle => {}
            Task::Delete { search, .. } | Task::Unchain { search, .. } => search.advance(fails),
            Task::Replace { place, candidates, .. } => {
                if let Some(inner) = candidates.pop().filter(|_| fails) {
                    self.queue.push((weight(&self.draft.tree, inner), inner, *place));
                    self.task = Task::Idle;
                }
            }
        }
    }
}
