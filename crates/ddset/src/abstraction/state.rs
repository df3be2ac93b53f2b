//! What the search has found so far.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use ddset_grammar::NodeId;
use ddset_oracle::{Stop, Verdict};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::learning::Experience;
use crate::pattern::Pattern;
use crate::pattern::evidence::{Evidence, NearMiss};
use crate::pattern::findings::Findings;
use crate::pattern::hole::{Hole, Role};
use crate::pattern::shape::Shape;

/// Gives verdicts, real or guessed.
pub(super) trait Tester {
    /// `guess` is the verdict that is expected. It only serves to keep idle jobs busy.
    fn test(&mut self, phase: &'static str, text: &[u8], guess: Verdict) -> Result<Verdict, Stop>;
}

/// A hole with what has been learnt about it.
pub(super) type Studied = (Hole, Experience);

/// A fill with which the test passed.
#[derive(Clone)]
pub(super) struct Counterexample {
    pub(super) fill: String,
    pub(super) instance: Vec<u8>,
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) shape: Shape,
    /// For each hole of the shape.
    pub(super) experience: Vec<Experience>,
    /// The nodes that were tried as holes and are none.
    pub(super) refused: BTreeMap<NodeId, Option<Counterexample>>,
    pub(super) evidence: Evidence,
    pub(super) seed: u64,
    /// A hole was given up although some of its fills failed.
    pub(super) has_lost_holes: bool,
    /// The hashes of the instances that were run.
    tried: FxHashSet<u64>,
}

impl State {
    pub(super) fn new(shape: Shape, seed: u64) -> Self {
        let (experience, refused, evidence, tried) = Default::default();
        Self { shape, experience, refused, evidence, seed, has_lost_holes: false, tried }
    }

    pub(super) fn test(
        &mut self,
        tester: &mut dyn Tester,
        phase: &'static str,
        text: &[u8],
        guess: Verdict,
    ) -> Result<Verdict, Stop> {
        self.tried.insert(FxBuildHasher.hash_one(text));
        tester.test(phase, text, guess)
    }

    pub(super) fn has_tried(&self, text: &[u8]) -> bool {
        self.tried.contains(&FxBuildHasher.hash_one(text))
    }

    /// Returns the hole's index.
    pub(super) fn add(&mut self, (hole, experience): Studied) -> usize {
        self.shape.holes.push(hole);
        self.experience.push(experience);
        self.experience.len() - 1
    }

    pub(super) fn remove(&mut self, index: usize) -> Studied {
        (self.shape.holes.remove(index), self.experience.remove(index))
    }

    pub(super) fn remove_all(&mut self, goes: impl Fn(&Hole) -> bool) -> Vec<Studied> {
        let going: Vec<usize> =
            (0..self.shape.holes.len()).rev().filter(|&index| goes(&self.shape.holes[index])).collect();
        going.into_iter().map(|index| self.remove(index)).collect()
    }

    pub(super) fn is_in_hole(&self, node: NodeId) -> bool {
        let mut sites = self.shape.holes.iter().flat_map(|hole| &hole.sites);
        sites.any(|site| site.role == Role::Replaces && self.shape.tree.contains(site.node, node))
    }

    /// The refused nodes that have no refused node inside them: what the failure hinges on.
    pub(super) fn essential(&self) -> impl Iterator<Item = NodeId> + '_ {
        let next = |node: NodeId| self.refused.range(node..).nth(1).map(|(&next, _)| next);
        self.refused
            .keys()
            .copied()
            .filter(move |&node| next(node).is_none_or(|next| !self.shape.tree.contains(node, next)))
    }

    pub(super) fn pattern(&self, findings: Findings, is_partial: bool) -> Pattern {
        let (tree, mut shape) = (&self.shape.tree, self.shape.clone());
        if is_partial {
            for hole in &mut shape.holes {
                hole.guide.daring = 0;
            }
        }
        let mut near_misses: Vec<NearMiss> = Vec::new();
        for (&node, counterexample) in
            self.refused.iter().rev().filter(|&(&node, _)| tree.contains(shape.fragment(), node))
        {
            let Some(Counterexample { instance, .. }) = counterexample else { continue };
            let (span, passes) = (tree.span(node), String::from_utf8_lossy(instance).into_owned());
            if near_misses.last().is_none_or(|last| (last.start..last.end) != span) {
                near_misses.push(NearMiss { start: span.start, end: span.end, passes });
            }
        }
        near_misses.reverse();
        let has_lost_holes = self.has_lost_holes || shape.holes.is_empty();
        Pattern {
            shape,
            findings: Findings { evidence: self.evidence, near_misses, is_partial, has_lost_holes, ..findings },
        }
    }
}
