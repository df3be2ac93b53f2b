//! Puts a level's text into other frames, and asks the test about that.

use ddset_grammar::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bench::Answer;
use super::search::{Miss, Search, Variant};
use super::study::Study;
use crate::syntax::frames::{Filling, Frame, Root};
use crate::syntax::parsed::Parsed;

/// The base of a study, with a frame in the place of one level and another level inside that.
pub(super) struct Probe {
    pub(super) parsed: Parsed,
    /// The lowest matches of rules with the words of the frame, and with those of the level inside it.
    pub(super) outer: NodeId,
    pub(super) inner: NodeId,
}

/// Which level is framed, and in the place of which.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) place: usize,
    pub(super) level: usize,
}

pub(super) fn lowest(parsed: &Parsed, node: NodeId) -> NodeId {
    parsed.chain(node).last().map_or(node, |(lowest, _)| lowest)
}

/// Frames in an order in which a few of them are already diverse: in turns by the side on which the framed text stands,
/// and by the rule of the construct that each adds. Where `plainest_first` holds, that is within each depth.
pub(super) fn diverse(frames: Vec<Frame>, plainest_first: bool) -> Vec<Frame> {
    let (mut seen, mut counts) = (FxHashSet::default(), FxHashMap::default());
    let mut rank = |frame: &Frame| {
        let new: Vec<_> = frame.constructs().filter(|step| seen.insert(step.number)).collect();
        let depth = if plainest_first { frame.depth() } else { 0 };
        let turn = counts
            .entry((depth, new.first().map(|step| step.owner), frame.side()))
            .and_modify(|count| *count += 1)
            .or_insert(0);
        (depth, *turn)
    };
    let mut ranked: Vec<_> = frames.into_iter().map(|frame| (rank(&frame), frame)).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, frame)| frame).collect()
}

impl Search<'_, '_> {
    /// The frames for a move, the plainest first.
    pub(super) fn frames_for(&self, study: &Study, Move { place, level }: Move) -> Vec<Frame> {
        let root = Root::at(&self.syntax, &study.base, study.levels[place].top);
        root.map(|root| study.frames.between(root, &study.rules(level))).unwrap_or_default()
    }

    /// The probe with `inner` in the frame, if that and the frame are then nodes.
    pub(super) fn framed(
        &self,
        study: &Study,
        place: usize,
        frame: &Frame,
        inner: &[u8],
        filling: Filling,
    ) -> Option<Probe> {
        let range = study.base.extent(study.levels[place].top);
        let framed = frame.put(&self.syntax, study.base.text(), range, inner, filling);
        let Variant { parsed, node } = self.located(&study.base, &framed.text, framed.outer)?;
        let inner = parsed.node_in(framed.inner)?;
        Some(Probe { outer: lowest(&parsed, node), inner: lowest(&parsed, inner), parsed })
    }

    /// Asks about the first of `frames`, unless it gives no text or one that `complete` rejects. An invalid text is tried
    /// again with the other filling, and then with a construct in between.
    pub(super) fn try_frame(
        &mut self,
        study: &Study,
        Move { place, level }: Move,
        frames: &[Frame],
        miss: Miss,
        complete: &dyn Fn(&Self, Probe) -> Option<Probe>,
    ) -> Option<(Probe, Answer)> {
        let make = |search: &Self, frame: &Frame, inner: &[u8], filling: Filling| {
            complete(search, search.framed(study, place, frame, inner, filling)?)
        };
        let (text, filling) = (study.text(level), self.filling());
        let first = make(self, &frames[0], &text, filling)?;
        let later = frames[1..].iter().take(self.bench.horizon());
        let later: Vec<Probe> = later.filter_map(|frame| make(self, frame, &text, filling)).collect();
        self.bench.foresee(later.iter().map(|probe| probe.parsed.text()));
        let answer = self.run(&first.parsed, miss);
        if answer != Answer::Invalid {
            return Some((first, answer));
        }
        let refilled = self.other_filling().and_then(|filling| make(self, &frames[0], &text, filling));
        if let Some(probe) = refilled.filter(|probe| probe.parsed.text() != first.parsed.text()) {
            let answer = self.run(&probe.parsed, miss);
            self.note_retry(answer);
            if answer != Answer::Invalid {
                return Some((probe, answer));
            }
        }
        let wrapped = study.levels[level]
            .wrapped
            .first()
            .filter(|_| frames[0].depth() == 1)
            .and_then(|inner| make(self, &frames[0], inner, filling));
        Some(wrapped.map_or((first, answer), |probe| {
            let answer = self.run(&probe.parsed, miss);
            (probe, answer)
        }))
    }

    /// A probe, if the family does not match it yet.
    pub(super) fn if_new(&self, probe: Probe) -> Option<Probe> {
        (!self.matches(&probe.parsed)).then_some(probe)
    }
}
