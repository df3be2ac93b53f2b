//! One failing text as a tree of levels, from which a clause is made.
//!
//! A *level* is a construct that the failure needs. It has a set, whose first member is the construct itself with holes,
//! gaps and the sets of the levels below. Later steps add members, drop levels, and say where the rest may stand.

use std::collections::BTreeMap;

use ddset_grammar::{ExprId, NodeId, RuleId, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bench::Answer;
use super::gaps::gaps_of;
use super::holes::Holes;
use super::search::{Miss, Search};
use crate::syntax::frames::Frames;
use crate::syntax::parsed::Parsed;
use crate::syntax::writing::replaced;
use crate::template::extraction::{Skeleton, hole_for};
use crate::template::{Clause, Element, SetId};

/// The index of the level that is the whole input.
pub(super) const WHOLE: usize = 0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Construct,
    /// One of a few fixed texts, such as an operator.
    Word,
    Token,
    Link,
    /// A hole of one of the rules that may stand there, such as any function where an expression may.
    Hole,
}

pub(super) struct Level {
    pub(super) kind: Kind,
    /// The highest and the lowest match of a rule that have its words.
    pub(super) top: NodeId,
    pub(super) node: NodeId,
    pub(super) set: SetId,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    /// With some further item of one of its lists, the text passes.
    pub(super) is_closed: bool,
    /// It is only one of many ways to reach a level below.
    pub(super) is_dropped: bool,
    /// If it may stand at any depth in the place of a level, that level. It may be this one.
    pub(super) reach: Option<usize>,
    /// Further failing texts of the level, which have it inside another construct.
    pub(super) wrapped: Vec<Vec<u8>>,
}

pub(super) struct Study {
    pub(super) base: Parsed,
    pub(super) frames: Frames,
    /// Each comes before those below it.
    pub(super) levels: Vec<Level>,
    pub(super) clause: usize,
    /// For each fragment of the clause its level, and the level that it must be inside.
    pub(super) fragments: Vec<(usize, Option<usize>)>,
}

impl Study {
    /// The rules that a level is a match of, the outermost first.
    pub(super) fn rules(&self, level: usize) -> Vec<RuleId> {
        let Level { top, node, .. } = self.levels[level];
        self.base.chain(top).take_while(|&(inner, _)| inner <= node).map(|(_, rule)| rule).collect()
    }

    pub(super) fn text(&self, level: usize) -> Vec<u8> {
        self.base.lifted(self.levels[level].node)
    }

    /// Whether a level may turn out to be only the way to the one below it.
    pub(super) fn can_drop(&self, level: usize) -> bool {
        self.levels[level].children.len() == 1 && !self.levels[level].is_closed
    }

    /// The levels that are left, those below first.
    pub(super) fn upwards(&self) -> Vec<usize> {
        (0..self.levels.len()).rev().filter(|&level| level != WHOLE && !self.levels[level].is_dropped).collect()
    }

    /// The level that has taken the place of this one, which is itself unless it was dropped.
    pub(super) fn heir(&self, mut level: usize) -> usize {
        while let (true, &[child]) = (self.levels[level].is_dropped, &self.levels[level].children[..]) {
            level = child;
        }
        level
    }
}

impl Search<'_, '_> {
    fn level(&mut self, kind: Kind, top: NodeId, node: NodeId, parent: Option<usize>) -> Level {
        let (set, (children, wrapped)) = (self.family.add_set(Vec::new()), Default::default());
        Level { kind, top, node, set, parent, children, is_closed: false, is_dropped: false, reach: None, wrapped }
    }

    /// What kind of level a node is, if it is one.
    fn kind_of(&self, Holes { base, holes, linked, .. }: &Holes, node: NodeId) -> Option<Kind> {
        if linked.contains(&node) {
            return Some(Kind::Link);
        }
        if holes.contains_key(&node) {
            let above = base
                .owner(node)
                .filter(|&(owner, _)| owner != Tree::ROOT && base.words_of(owner) == base.words_of(node));
            return above.map(|_| Kind::Hole);
        }
        let (rule, _) = base.tree.rule(node).zip(hole_for(&self.syntax, base, node))?;
        if self.syntax.finite_texts(rule).is_some() {
            return Some(Kind::Word);
        }
        let is_lowest = base.chain(node).skip(1).all(|(inner, _)| hole_for(&self.syntax, base, inner).is_none());
        is_lowest.then_some(if self.syntax.grammar.is_token(rule) { Kind::Token } else { Kind::Construct })
    }

    /// The levels of a text, each with its parts.
    fn levels(&mut self, holes: &Holes) -> (Vec<Level>, Vec<Skeleton>) {
        let (base, syntax, mut skeletons) = (&holes.base, self.syntax.clone(), Vec::new());
        let mut levels = vec![self.level(Kind::Construct, Tree::ROOT, Tree::ROOT, None)];
        while let Some(&Level { kind, node: own, .. }) = levels.get(skeletons.len()) {
            let (index, mut below) = (skeletons.len(), BTreeMap::new());
            skeletons.push(Skeleton::new(&syntax, base, own, |node| {
                let kind = if node == own || kind != Kind::Construct { None } else { self.kind_of(holes, node) };
                let Some(kind) = kind else { return holes.holes.get(&node).cloned().map(Element::Hole) };
                let top =
                    base.chain(base.outermost(node)).find(|&(top, _)| top != Tree::ROOT).map_or(node, |(top, _)| top);
                let level = self.level(kind, top, node, Some(index));
                let set = level.set;
                below.insert(node, level);
                Some(Element::Set(set))
            }));
            levels[index].children = (levels.len()..levels.len() + below.len()).collect();
            levels.extend(below.into_values());
        }
        (levels, skeletons)
    }

    /// The text with what the grammar merely lets it leave out, such as a semicolon, if it then still fails. Otherwise a
    /// statement and its expression would be one level.
    fn spelt_out(&mut self, input: &Parsed) -> Parsed {
        let (frames, tree) = (Frames::new(&self.syntax, input), &input.tree);
        let endings: FxHashMap<ExprId, &[u8]> =
            frames.steps().iter().rev().map(|step| (step.slot, step.ending())).collect();
        let lacking = |node: NodeId| {
            let (words, (owner, _)) = (input.words_of(node), input.owner(node)?);
            let ending = endings.get(&tree.slot(node)?).filter(|ending| !ending.is_empty() && !words.is_empty())?;
            let end = input.bytes_of(words.clone()).end;
            (input.words_of(owner).end == words.end && tree.rule(node).is_some()).then_some((end..end, *ending))
        };
        let mut changes: Vec<_> = tree.nodes().filter_map(lacking).collect();
        changes.sort_by_key(|(place, _)| place.start);
        let full = self.syntax.parse_like(&replaced(&self.syntax, input.text(), changes).0, input);
        full.filter(|full| full.text() != input.text() && self.run(full, Miss::Form) == Answer::Fails)
            .unwrap_or_else(|| input.clone())
    }

    /// Adds a clause for a failing text: the whole of it, with holes and gaps.
    pub(super) fn study(&mut self, input: &Parsed) -> Study {
        self.remember(input, Answer::Fails);
        let input = self.spelt_out(input);
        let holes = self.find_holes(&input);
        let (mut levels, skeletons) = self.levels(&holes);
        let Holes { base, differ, .. } = holes;
        let (frames, mut refuted, mut open) = (Frames::new(&self.syntax, &base), FxHashSet::default(), Vec::new());
        self.bench.step = "gaps";
        for (level, skeleton) in levels.iter_mut().zip(&skeletons) {
            let mut openings = skeleton.openings.clone();
            openings.retain(|opening| {
                let answer = if self.bench.room() > 0 {
                    self.try_opening(&frames, &base, opening, true)
                } else {
                    Answer::Unknown
                };
                level.is_closed |= matches!(answer, Answer::Passes | Answer::Unknown);
                refuted.extend((answer == Answer::Passes).then_some(opening.position));
                answer == Answer::Fails || answer == Answer::Invalid && opening.is_repeated
            });
            open.push(openings);
        }
        for ((level, skeleton), open) in levels.iter().zip(&skeletons).zip(&open) {
            self.family.sets[level.set] =
                vec![skeleton.template(&base, &gaps_of(self, &base, skeleton, open, &refuted))];
        }
        let whole = self.family.fragment(levels[WHOLE].set, None);
        self.family.clauses.push(Clause { fragments: vec![whole], differ });
        Study { base, frames, levels, clause: self.family.clauses.len() - 1, fragments: vec![(WHOLE, None)] }
    }
}
