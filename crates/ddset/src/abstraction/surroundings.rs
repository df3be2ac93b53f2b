//! Tries a fragment in all kinds of places: for other constructs that it may be inside, and for those that hide it.

use ddset_grammar::{NodeId, is_word_byte};
use rustc_hash::FxHashSet;

use super::bench::Answer;
use super::probes::{Move, Probe, diverse, lowest};
use super::search::{Miss, Search};
use super::study::{Study, WHOLE};
use crate::syntax::frames::{Frame, Frames, Root, Step};
use crate::syntax::parsed::Parsed;
use crate::template::extraction::Skeleton;
use crate::template::{Element, Template};

/// The node above a probe's inner one that stands in the slot of a step.
fn node_of(probe: &Probe, step: &Step) -> Option<NodeId> {
    let tree = &probe.parsed.tree;
    std::iter::once(probe.inner).chain(tree.ancestors(probe.inner)).find(|&node| tree.slot(node) == Some(step.slot))
}

impl Search<'_, '_> {
    /// The construct in which a node stands, with holes and gaps, and with that node marked.
    pub(super) fn construct_around(&self, parsed: &Parsed, node: NodeId) -> Option<Template> {
        let (owner, _) = parsed.owner(parsed.outermost(node))?;
        let skeleton = Skeleton::around(&self.syntax, parsed, owner, lowest(parsed, node), &Element::Core);
        Some(skeleton.open_template(&self.syntax, parsed))
    }

    /// Adds the other constructs that a fragment fails inside. They get the optional keywords of the known one.
    pub(super) fn find_enclosures(&mut self, study: &Study, index: usize) {
        let (level, Some(enclosure)) = study.fragments[index] else { return };
        let (base, own) = (&study.base, &study.levels[enclosure]);
        let is_keyword = |element: &Element| match element {
            Element::Text(word) if word.iter().all(|&byte| is_word_byte(byte)) => Some(word.clone()),
            _ => None,
        };
        let keywords = self.family.sets[own.set][0].iter().filter_map(is_keyword).collect();
        let frames = Frames::new(&self.syntax, base).with_keywords(keywords);
        let Some(root) = Root::at(&self.syntax, base, own.top) else { return };
        let mut frames = frames.between(root, &study.rules(level));
        let has_keyword = |frame: &Frame| frame.constructs().any(|step| step.has_keyword);
        let (needs_keyword, mut seen) = (frames.iter().any(has_keyword), FxHashSet::default());
        let decisive = |frame: &Frame| {
            frame.constructs().rfind(|step| step.has_keyword).or(frame.constructs().next()).map(|step| step.number)
        };
        frames.sort_by_key(Frame::is_rare);
        frames.retain(|frame| has_keyword(frame) == needs_keyword && seen.insert(decisive(frame)));
        let inside = self.family.clauses[study.clause].fragments[index].inside;
        for (at, frame) in frames.iter().enumerate() {
            let tried =
                self.try_frame(study, Move { place: enclosure, level }, &frames[at..], Miss::Place, &Self::if_new);
            let Some((probe, Answer::Fails)) = tried else { continue };
            let step = frame.constructs().find(|step| Some(step.number) == decisive(frame));
            let Some(node) = step.and_then(|step| node_of(&probe, step)) else { continue };
            let member = self.construct_around(&probe.parsed, node);
            self.family.sets[inside].extend(member);
        }
    }

    /// Tries up to `most` further places for a fragment, and excepts the constructs that make it pass.
    pub(super) fn find_exclusions(&mut self, study: &Study, index: usize, most: usize) {
        let (level, _) = study.fragments[index];
        let Some(place) = study.levels[level].reach.filter(|_| level != WHOLE) else { return };
        let step = Move { place, level };
        let (frames, limit) = (diverse(self.frames_for(study, step), false), self.bench.asked() + most);
        let if_matched = |search: &Self, probe: Probe| search.matches(&probe.parsed).then_some(probe);
        let (mut harmless, mut passing) = (FxHashSet::default(), Vec::new());
        for (at, frame) in frames.iter().enumerate() {
            if self.bench.asked() >= limit || self.bench.room() == 0 && at >= most {
                self.unexplored.untried += frames.len() - at;
                break;
            }
            match self.try_frame(study, step, &frames[at..], Miss::Place, &if_matched) {
                Some((_, Answer::Fails)) => harmless.extend(frame.constructs().map(|step| step.slot)),
                Some((probe, Answer::Passes)) => passing.push((frame, probe)),
                Some((_, Answer::Invalid)) => self.unexplored.invalid += 1,
                Some((_, Answer::Unknown)) => self.unexplored.untried += 1,
                None => {}
            }
        }
        let fragment = self.family.clauses[study.clause].fragments[index].clone();
        for (frame, probe) in passing {
            let suspects = frame.constructs().filter(|step| !harmless.contains(&step.slot));
            for node in suspects.filter_map(|step| node_of(&probe, step)).collect::<Vec<_>>() {
                let Some(mut member) =
                    self.construct_around(&probe.parsed, node).filter(|_| self.matches(&probe.parsed))
                else {
                    continue;
                };
                // The narrower exception is the one that says nothing of depths that were not tried.
                let is_direct = probe.parsed.words_of(node) == probe.parsed.words_of(probe.inner);
                // A keyword that the fragment needs around it must not look optional here.
                let needed = self.family.sets[fragment.inside].iter().flatten();
                member.retain(|element| !matches!(element, Element::Gap(Some(word)) if needed.clone().any(|own| *own == Element::Text(word.clone().into_bytes()))));
                let mut narrower = self.family.clone();
                narrower.sets[if is_direct { fragment.not_in } else { fragment.not_inside }].push(member);
                self.adopt_if_sound(narrower, &probe.parsed);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, check_with, with_siblings};

    #[test]
    fn other_enclosures_are_found() {
        check(
            "loop x=~1;",
            r"(loop|twice)[^}]*~",
            with_siblings,
            expect![[r#"
                ~<expr>
                inside: <`loop` | `twice`> <_>
                (41 runs)"#]],
        );
    }

    #[test]
    fn a_place_that_hides_the_failure_is_excepted() {
        let fails = |text: &str| text.replace("#~", "").contains('~');
        check_with(
            "x=~1;",
            fails,
            |search, input| {
                let study = search.begin_clause(input);
                search.find_exclusions(&study, 0, 100);
            },
            expect![[r#"
                ~<expr>
                not in: #<_>
                (33 runs)"#]],
        );
    }
}
