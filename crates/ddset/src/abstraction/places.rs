//! Finds the cores of a study, and how far from their places they still fail. The levels on the way are dropped.

use super::bench::Answer;
use super::probes::{Move, Probe, diverse};
use super::search::{Miss, Search};
use super::study::{Kind, Study, WHOLE};
use crate::syntax::frames::{Frame, Side};
use crate::syntax::writing::replaced;
use crate::template::{Element, Hole};

/// So many frames around a level must fail before any is taken to.
const FRAMES: usize = 7;
/// Each step upwards from there needs fewer.
const LEAST_FRAMES: usize = 3;
/// One frame that passes is an exception, if more than so many fail.
const FAILING_PER_EXCEPTION: usize = 3;
/// More frames that pass are no exceptions.
const MAX_PASSING: usize = 5;
/// So many failing frames are also tried without the level.
const CONTROLS: usize = 1;
/// The number of a name that no frame has.
const CONTROL_NAME: usize = 9;
/// More fragments would make matching slow, and say less than their order does.
const MAX_FRAGMENTS: usize = 8;
/// After so many invalid frames, a place gives no further evidence.
const MAX_INVALID_FRAMES: usize = 6;

impl Search<'_, '_> {
    /// Turns the study's clause into fragments that may stand as freely as they were seen to.
    pub(super) fn find_places(&mut self, study: &mut Study) {
        self.bench.step = "places";
        for level in study.upwards() {
            if !study.levels[level].is_dropped {
                self.loosen(study, level);
            }
        }
        let (mut pending, mut cores) = (vec![study.heir(WHOLE)], Vec::new());
        while let Some(level) = pending.pop() {
            if cores.len() + pending.len() + study.levels[level].children.len() <= MAX_FRAGMENTS
                && self.can_split(study, level)
            {
                study.levels[level].is_dropped = true;
                pending.extend(study.levels[level].children.iter().rev().map(|&child| study.heir(child)));
            } else {
                cores.push(level);
            }
        }
        study.fragments = cores.into_iter().map(|core| self.enclose(study, core)).collect();
        let mut fragments = Vec::new();
        for &(core, enclosure) in &study.fragments {
            let rule = study.rules(core).pop().filter(|_| core != WHOLE).map(|rule| self.syntax.canonical(rule));
            let fragment = self.family.fragment(study.levels[core].set, rule);
            if let Some(enclosure) = enclosure {
                let mut template = self.family.sets[study.levels[enclosure].set][0].clone();
                template
                    .iter_mut()
                    .filter(|element| **element == Element::Deep(fragment.set))
                    .for_each(|deep| *deep = Element::Core);
                self.family.sets[fragment.inside].push(template);
            }
            fragments.push(fragment);
        }
        self.family.clauses[study.clause].fragments = fragments;
    }

    /// Whether a frame right around a level fails with a plain text in it too. Then it says nothing about the level.
    fn fails_without(&mut self, study: &Study, Move { place, level }: Move, frame: &Frame) -> bool {
        let plain = study.frames.filler(frame.target, self.filling(), CONTROL_NAME).filter(|_| place == level);
        let plain = plain.filter(|plain| plain.trim().as_bytes() != study.text(level).trim_ascii());
        let control =
            plain.and_then(|plain| self.if_new(self.framed(study, place, frame, plain.as_bytes(), self.filling())?));
        // The plain text may be of the very form that the level is.
        let is_alike =
            |control: &Probe| self.family.has(&self.syntax, study.levels[level].set, &control.parsed, control.inner);
        control
            .filter(|control| !is_alike(control))
            .is_some_and(|control| self.run(&control.parsed, Miss::Form) == Answer::Fails)
    }

    /// How many new frames fail, unless too many pass. The first that encloses the level counts twice. `evidence` have failed in the places below.
    fn failing_frames(&mut self, study: &Study, step: Move, evidence: usize) -> Option<usize> {
        let frames = diverse(self.frames_for(study, step), true);
        let wanted = FRAMES.saturating_sub(evidence).max(LEAST_FRAMES);
        // Only a fragment can name its exceptions. Below another level, each is a passing input that matches.
        let mut above = std::iter::successors(study.levels[step.place].parent, |&level| study.levels[level].parent);
        let may_be_fragment = step.place != step.level || above.all(|level| study.can_drop(level));
        let per_exception = if may_be_fragment { 1 } else { FAILING_PER_EXCEPTION };
        // The frames right around a level are tried in any case, as its wrappers. Above, each is a run of its own.
        let patience = if step.place == step.level { 2 } else { 1 };
        let (mut failing, mut passing, mut invalid) = (0, 0, 0);
        let (mut enclosure, mut misfits) = (None, Vec::new());
        let (own_rules, mut blamed) = (study.rules(step.place), Vec::new());
        let own_slot = study.base.tree.slot(study.levels[step.level].top);
        for (index, frame) in frames.iter().enumerate() {
            // Two forms of one rule, such as two kinds of function, are likely to pass for one reason.
            let owner = frame.constructs().next().map(|step| step.owner).filter(|owner| !own_rules.contains(owner));
            // A frame that ends as the level's own parent does shows nothing new.
            let is_known = step.place == step.level && frame.constructs().last().map(|last| last.slot) == own_slot;
            if is_known || owner.is_some() && blamed.contains(&owner) {
                continue;
            }
            match self.try_frame(study, step, &frames[index..], Miss::Place, &Self::if_new).map(|(_, answer)| answer) {
                Some(Answer::Fails) if failing < CONTROLS && self.fails_without(study, step, frame) => return None,
                Some(Answer::Fails) => {
                    failing += 1;
                    enclosure = enclosure.or((frame.side() == Side::Enclosed).then_some(frame));
                }
                Some(Answer::Passes) if passing < MAX_PASSING && passing <= failing + patience => {
                    passing += 1;
                    blamed.push(owner);
                }
                Some(Answer::Passes | Answer::Unknown) => return None,
                Some(Answer::Invalid) => invalid += 1,
                None => misfits.push(frame),
            }
            if failing >= wanted + passing * per_exception || invalid >= patience * MAX_INVALID_FRAMES + failing {
                break;
            }
        }
        let has_no_evidence = failing == 0 && invalid > 0 && evidence < LEAST_FRAMES;
        let mut count = failing + usize::from(enclosure.is_some());
        if let Some(enclosure) = enclosure.filter(|_| passing == 0 && evidence + count < LEAST_FRAMES) {
            count += usize::from(self.fails_enclosed(study, step, enclosure, &misfits));
        }
        ((passing == 0 || failing > passing * per_exception) && !has_no_evidence).then_some(count)
    }

    /// Whether the first of some frames that precedence keeps out of a place fails inside another, such as parentheses.
    fn fails_enclosed(&mut self, study: &Study, step: Move, enclosure: &Frame, misfits: &[&Frame]) -> bool {
        let probe = misfits.iter().find_map(|frame| {
            let inner = frame.put(&self.syntax, b"", 0..0, &study.text(step.level), self.filling()).text;
            self.if_new(self.framed(study, step.place, enclosure, &inner, self.filling())?)
        });
        probe.is_some_and(|probe| self.run(&probe.parsed, Miss::Place) == Answer::Fails)
    }

    /// Lets a level stand at any depth in the place of the highest level for which that holds.
    fn loosen(&mut self, study: &mut Study, level: usize) {
        let (mut place, mut evidence, mut reach) = (level, 0, None);
        while self.bench.room() > 0 {
            let Some(failing) = self.failing_frames(study, Move { place, level }, evidence) else { break };
            evidence += failing;
            reach = if evidence >= LEAST_FRAMES || place == WHOLE { Some(place) } else { reach };
            let Some(parent) = study.levels[place].parent.filter(|&parent| study.can_drop(parent)) else { break };
            place = parent;
        }
        let Some(reach) = reach else { return };
        study.levels[level].reach = Some(reach);
        let mut above = level;
        while let Some(parent) = study.levels[above].parent.filter(|_| above != reach) {
            study.levels[parent].is_dropped = true;
            above = parent;
        }
        let Some(holder) = study.levels[reach].parent else { return };
        let template = &mut self.family.sets[study.levels[holder].set][0];
        for element in template.iter_mut().filter(|element| **element == Element::Set(study.levels[reach].set)) {
            *element = Element::Deep(study.levels[level].set);
        }
    }

    fn has_link(&self, elements: &[Element]) -> bool {
        let sets = self.family.reached(elements.iter().filter_map(Element::set));
        let mut all = sets.into_iter().flat_map(|set| self.family.sets[set].iter().flatten()).chain(elements);
        all.any(|element| matches!(element, Element::Hole(Hole { link: Some(_), .. })))
    }

    /// Whether a level only holds several cores together, in any order.
    fn can_split(&mut self, study: &Study, level: usize) -> bool {
        let (own, base) = (&study.levels[level], &study.base);
        // A link keeps its parts in one scope, so the braces around them add nothing.
        let marks: &[u8] = if self.has_link(&self.family.sets[own.set][0]) { b",;{}" } else { b",;" };
        let is_item = |&child: &usize| {
            base.tree
                .parent(study.levels[child].top)
                .is_some_and(|parent| base.tree.kind(parent) == ddset_grammar::Kind::Item)
        };
        let says_nothing = |element: &Element| match element {
            Element::Text(text) => text.trim_ascii().iter().all(|byte| marks.contains(byte)),
            Element::Hole(hole) => hole.link.is_none(),
            Element::Gap(_) | Element::Deep(_) => true,
            Element::Set(set) => {
                own.children.iter().any(|child| study.levels[*child].set == *set && is_item(child))
                    && self.has_link(std::slice::from_ref(element))
            }
            Element::Core => false,
        };
        let [first, .., last] = own.children[..] else { return false };
        if own.is_closed || !self.family.sets[own.set][0].iter().all(says_nothing) {
            return false;
        }
        let [first, last] = [first, last].map(|child| study.levels[child].top);
        let changes = [(base.extent(first), &base.lifted(last)[..]), (base.extent(last), &base.lifted(first)[..])];
        let swapped = self.syntax.parse_like(&replaced(&self.syntax, base.text(), changes).0, base);
        match swapped.map_or(Answer::Invalid, |swapped| self.run(&swapped, Miss::Place)) {
            Answer::Fails => true,
            // Then only links say that the parts belong together, as a use does with its declaration.
            Answer::Invalid => {
                own.children.iter().all(|&child| self.has_link(&[Element::Set(study.levels[study.heir(child)].set)]))
            }
            Answer::Passes | Answer::Unknown => false,
        }
    }

    /// A level, or else the one core that stands at any depth in it, together with that level.
    fn enclose(&self, study: &Study, level: usize) -> (usize, Option<usize>) {
        let template = &self.family.sets[study.levels[level].set][0];
        let heirs = study.levels[level].children.iter().map(|&child| study.heir(child));
        let deep: Vec<usize> = heirs.filter(|&heir| study.levels[heir].reach.is_some()).collect();
        let &[core] = &deep[..] else { return (level, None) };
        // The links of a place are not joined with those of its fragment.
        let beside: Vec<Element> =
            template.iter().filter(|element| !matches!(element, Element::Deep(_))).cloned().collect();
        if self.has_link(&beside) || level == WHOLE || study.levels[core].kind == Kind::Link {
            (level, None)
        } else {
            (core, Some(level))
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, one_clause};

    #[test]
    fn the_way_to_a_core_is_dropped() {
        check(
            "print [~!1];",
            r"~!",
            one_clause,
            expect![[r#"
                ~!<expr>
                (30 runs)"#]],
        );
    }

    #[test]
    fn a_construct_that_is_needed_at_any_distance_is_an_enclosure() {
        check(
            "print ~1;",
            r"print[^;]*~",
            one_clause,
            expect![[r#"
                ~<expr>
                inside: print <_>;
                (24 runs)"#]],
        );
    }

    #[test]
    fn distant_cores_are_fragments_of_their_own() {
        check(
            "x=~1;y=#1;",
            r"~.*#|#.*~",
            one_clause,
            expect![[r#"
                ~<expr>
                and: #<expr>
                (51 runs)"#]],
        );
    }

    #[test]
    fn cores_whose_order_matters_stay_together() {
        check(
            "x=~1;y=#1;",
            r"~.*;.*#",
            one_clause,
            expect![[r#"
                ... <... ~<expr> ...> ... <... #<expr> ...> ...
                as: whole input
                (51 runs)"#]],
        );
    }
}
