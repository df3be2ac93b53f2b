//! Looks for other constructs that fail in the place of a level: other forms, other parents, and wrappers.

use ddset_grammar::{NodeId, RuleId};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bench::Answer;
use super::gaps::gaps_of;
use super::probes::{Move, Probe, lowest};
use super::search::{Miss, Search, Variant};
use super::study::{Kind, Study, WHOLE};
use crate::syntax::frames::{Form, Frame, Root, Step};
use crate::syntax::neighbours::alone;
use crate::syntax::parsed::Parsed;
use crate::syntax::writing::replaced;
use crate::template::extraction::{Skeleton, hole_for};
use crate::template::{Element, Hole, Limit, Template};

/// So many openings of a new member are tried. The others are taken to be gaps.
const OPENINGS_PER_MEMBER: usize = 3;
/// Once so many wrappers have failed, further ones are not suspected of a fault of their own.
const CONTROLLED_WRAPPERS: usize = 4;
/// How many texts are kept of a level inside a wrapper.
const MAX_WRAPPED: usize = 1;

/// A first round has one frame for each construct. A second returns to those that did not pass, with their
/// variants and with the wrappers that are known by then.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Round {
    First,
    Second,
}

fn words(texts: impl IntoIterator<Item = Vec<u8>>) -> Vec<Template> {
    texts.into_iter().map(|text| vec![Element::Text(text)]).collect()
}

impl Search<'_, '_> {
    /// The levels below one that take more than a word to describe, the largest first.
    pub(super) fn carriers(study: &Study, level: usize) -> Vec<usize> {
        let mut heirs: Vec<usize> = study.levels[level].children.iter().map(|&child| study.heir(child)).collect();
        heirs.retain(|&heir| study.levels[heir].kind != Kind::Word);
        heirs.sort_by_key(|&heir| std::cmp::Reverse(study.base.words_of(study.levels[heir].node).len()));
        heirs
    }

    /// The texts of a rule that fail in the place of a node, as a set or as a hole with exceptions.
    pub(super) fn failing_words(
        &mut self,
        parsed: &Parsed,
        node: NodeId,
        texts: &[String],
        rule: Option<RuleId>,
    ) -> Vec<Template> {
        let probes: Vec<(&String, Parsed)> =
            texts.iter().filter_map(|text| Some((text, self.variant(parsed, node, text.as_bytes())?.parsed))).collect();
        let (own, mut passing) = (parsed.lifted(node).trim_ascii().to_vec(), Vec::new());
        let (mut failing, mut is_complete) = (IndexSet::from([own.clone()]), true);
        for (index, (text, probe)) in probes.iter().enumerate().filter(|(_, (text, _))| text.as_bytes() != own) {
            self.bench.foresee(probes[index + 1..].iter().map(|(_, later)| later.text()));
            match self.run(probe, Miss::Form) {
                Answer::Fails => _ = failing.insert(text.as_bytes().to_vec()),
                Answer::Passes => passing.push(text.as_bytes().to_vec()),
                Answer::Invalid => self.unexplored.invalid += 1,
                Answer::Unknown => (is_complete, self.unexplored.untried) = (false, self.unexplored.untried + 1),
            }
        }
        match rule.filter(|_| is_complete && passing.len() + 1 < failing.len()) {
            Some(rule) => vec![vec![self.hole_except(rule, words(passing))]],
            None => words(failing),
        }
    }

    fn hole_except(&mut self, rule: RuleId, exceptions: Vec<Template>) -> Element {
        let limit = if exceptions.is_empty() { Limit::None } else { Limit::Except(self.family.add_set(exceptions)) };
        Element::Hole(Hole { rule: Some(self.syntax.canonical(rule)), link: None, limit })
    }

    /// A member for a failing text. Its operators and its openings are tried, since the text shows only one case.
    fn member(&mut self, study: &Study, parsed: &Parsed, mut skeleton: Skeleton) -> Template {
        let syntax = self.syntax.clone();
        for (node, element) in &mut skeleton.parts {
            let Element::Hole(Hole { rule: Some(rule), .. }) = *element else { continue };
            let Some(texts) = syntax.finite_texts(rule) else { continue };
            let last = texts.iter().rfind(|text| text.as_bytes() != parsed.tree.text_of(*node).trim_ascii());
            let last = last.and_then(|text| self.variant(parsed, *node, text.as_bytes()));
            if last.is_some_and(|last| self.run(&last.parsed, Miss::Form) == Answer::Passes) {
                let members = self.failing_words(parsed, *node, texts, Some(rule));
                *element = Element::Set(self.family.add_set(members));
            }
        }
        let kept = skeleton.parts.iter().filter(|(_, element)| element.set().is_some());
        let edges: Vec<usize> =
            kept.map(|(node, _)| parsed.words_of(*node)).flat_map(|words| [words.start, words.end]).collect();
        let (mut open, mut refuted, mut tried) = (skeleton.openings.clone(), FxHashSet::default(), 0);
        open.sort_by_key(|opening| !edges.contains(&opening.position));
        open.retain(|opening| {
            tried += 1;
            let passes = tried <= OPENINGS_PER_MEMBER
                && self.try_opening(&study.frames, parsed, opening, false) == Answer::Passes;
            refuted.extend(passes.then_some(opening.position));
            !passes
        });
        skeleton.template(parsed, &gaps_of(self, parsed, &skeleton, &open, &refuted))
    }

    /// Adds a member to a level, unless an input that passes would then match. If the level is a fragment, its rule must be one that the new member is too.
    pub(super) fn add_member(&mut self, study: &Study, level: usize, member: Template, parsed: &Parsed, node: NodeId) {
        let (set, syntax) = (study.levels[level].set, &self.syntax);
        let mut wider = self.family.clone();
        wider.sets[set].push(member);
        if self.passing.values().any(|passing| wider.find(syntax, passing).is_some() && !self.matches(passing)) {
            return;
        }
        self.family = wider;
        let fits =
            |wanted: RuleId| parsed.chain(parsed.outermost(node)).any(|(_, found)| syntax.can_fill(wanted, found));
        for fragment in self.family.clauses[study.clause].fragments.iter_mut().filter(|fragment| fragment.set == set) {
            let Some(old) = fragment.rule.filter(|&rule| !fits(rule)) else { continue };
            let wider = study.rules(level).into_iter().rfind(|&rule| syntax.can_fill(rule, old) && fits(rule));
            fragment.rule = Some(wider.map_or(old, |rule| syntax.canonical(rule)));
        }
    }

    /// Whether the forms of a rule are tried one by one, because the level is one of them or it only leads to others.
    fn is_opened(&self, study: &Study, level: usize, rule: RuleId) -> bool {
        let grammar = &self.syntax.grammar;
        let leads_on =
            grammar.stand_ins(grammar.body(rule)).iter().any(|&inner| inner != rule && !grammar.is_token(inner));
        !grammar.is_token(rule) && (leads_on || study.rules(level).contains(&rule))
    }

    fn forms(&self, study: &Study, level: usize, root: Root) -> Vec<Form> {
        let inner = self
            .syntax
            .grammar
            .stand_ins(root.place)
            .iter()
            .copied()
            .filter(|&rule| self.is_opened(study, level, rule));
        let roots = std::iter::once(root).chain(inner.map(|rule| Root::of_rule(&self.syntax, rule)));
        let mut forms = IndexMap::new();
        for form in roots.flat_map(|root| study.frames.forms(root)) {
            forms.entry(form.text(self.filling()).to_vec()).or_insert(form);
        }
        let mut forms: Vec<Form> = forms.into_values().collect();
        forms.sort_by_key(|form| form.is_rare);
        forms
    }

    fn try_form(&mut self, study: &Study, top: NodeId, forms: &[Form]) -> Option<(Variant, Answer)> {
        let make = |search: &Self, form: &Form, filling| {
            search.variant(&study.base, top, form.text(filling)).filter(|probe| !search.matches(&probe.parsed))
        };
        let first = make(self, &forms[0], self.filling())?;
        let later: Vec<Variant> =
            forms[1..].iter().take(self.bench.horizon()).filter_map(|form| make(self, form, self.filling())).collect();
        self.bench.foresee(later.iter().map(|probe| probe.parsed.text()));
        let answer = self.run(&first.parsed, Miss::Form);
        let other = self
            .other_filling()
            .filter(|_| answer == Answer::Invalid)
            .and_then(|filling| make(self, &forms[0], filling));
        let Some(other) = other.filter(|other| other.parsed.text() != first.parsed.text()) else {
            return Some((first, answer));
        };
        let answer = self.run(&other.parsed, Miss::Form);
        self.note_retry(answer);
        Some((other, answer))
    }

    /// Tries each form that may stand where a level does. If most fail, the level becomes a hole with exceptions.
    pub(super) fn find_forms(&mut self, study: &Study, level: usize) {
        let (syntax, own) = (self.syntax.clone(), &study.levels[level]);
        let Some(root) = Root::at(&syntax, &study.base, own.top) else { return };
        let (forms, mut passing, mut is_complete) = (self.forms(study, level, root), IndexSet::new(), true);
        for index in 0..forms.len() {
            if self.bench.room() == 0 {
                self.unexplored.untried += forms.len() - index;
                return;
            }
            let Some((Variant { parsed, node }, answer)) = self.try_form(study, own.top, &forms[index..]) else {
                continue;
            };
            let is_opened =
                |node: NodeId| parsed.tree.rule(node).is_some_and(|rule| self.is_opened(study, level, rule));
            let closed = parsed
                .chain(node)
                .map(|(inner, _)| inner)
                .find(|&inner| !is_opened(inner) && hole_for(&syntax, &parsed, inner).is_some());
            let skeleton = Skeleton::of_form(&syntax, &parsed, closed.unwrap_or(lowest(&parsed, node)), is_opened);
            match answer {
                Answer::Fails => {
                    let member = self.member(study, &parsed, skeleton);
                    self.add_member(study, level, member, &parsed, node);
                }
                Answer::Passes => _ = passing.insert(skeleton.open_template(&syntax, &parsed)),
                Answer::Invalid => self.unexplored.invalid += 1,
                Answer::Unknown => (is_complete, self.unexplored.untried) = (false, self.unexplored.untried + 1),
            }
        }
        let is_fragment = study.fragments.iter().any(|&(core, _)| core == level);
        let is_shorter = is_complete && !is_fragment && passing.len() + 1 < self.family.sets[own.set].len();
        if let Some(rule) = study.base.tree.rule(own.top).filter(|_| is_shorter) {
            let complement = vec![self.hole_except(rule, passing.into_iter().collect())];
            let mut shorter = self.family.clone();
            shorter.sets[own.set] = vec![complement];
            if self.keeps_examples(&shorter) {
                self.family = shorter;
            }
        }
    }

    /// The probe with the other carriers in the first of its parts that can take them, and the nodes of all carriers.
    fn with_carriers(&self, study: &Study, probe: &Probe, others: &[usize]) -> Option<(Probe, Vec<NodeId>)> {
        let (parsed, texts): (_, Vec<Vec<u8>>) =
            (&probe.parsed, others.iter().map(|&other| study.text(other)).collect());
        let mut parts = Skeleton::around(&self.syntax, parsed, probe.outer, probe.inner, &Element::Core).parts;
        let mut changes = vec![(probe.inner, parsed.lifted(probe.inner))];
        for (&other, text) in others.iter().zip(texts) {
            let rules = study.rules(other);
            let takes = |(_, element): &(NodeId, Element)| matches!(element, Element::Hole(Hole { rule: Some(rule), .. }) if rules.iter().any(|&own| self.syntax.can_fill(*rule, own)));
            changes.push((parts.remove(parts.iter().position(takes)?).0, text));
        }
        let mut order: Vec<usize> = (0..changes.len()).collect();
        order.sort_by_key(|&index| changes[index].0);
        let pieces = order.iter().map(|&index| (parsed.extent(changes[index].0), &changes[index].1[..]));
        let (text, places) = replaced(&self.syntax, parsed.text(), pieces);
        let outer = parsed.extent(probe.outer);
        let new =
            self.located(parsed, &text, outer.start..(outer.end + text.len()).checked_sub(parsed.text().len())?)?;
        let place_of = |index: usize| {
            Some(lowest(&new.parsed, new.parsed.node_in(places[order.iter().position(|&at| at == index)?].clone())?))
        };
        let nodes: Vec<NodeId> = (0..changes.len()).map(place_of).collect::<Option<_>>()?;
        Some((Probe { outer: lowest(&new.parsed, new.node), inner: nodes[0], parsed: new.parsed }, nodes))
    }

    /// Tries frames in the place of a level, with `carried` in them. That is the level itself, or those below it.
    pub(super) fn find_frames(&mut self, study: &mut Study, level: usize, carried: &[usize], round: Round) {
        let (step, others) = (Move { place: level, level: carried[0] }, &carried[1..]);
        let (frames, is_wrapper) = (self.frames_for(study, step), carried == [level]);
        let inner_rules = study.rules(carried[0]);
        // The wrappers of what is carried have been tried already.
        let rewraps =
            |frame: &Frame| !is_wrapper && frame.constructs().skip(1).any(|step| inner_rules.contains(&step.owner));
        let mut groups: IndexMap<_, Vec<Frame>> = IndexMap::new();
        for frame in frames {
            // All forms of a rule such as `array` are one construct.
            let construct = |step: &Step| (step.owner, self.is_opened(study, level, step.owner).then_some(step.number));
            let group = groups.entry(frame.constructs().next().map(construct)).or_default();
            if group.is_empty() || !rewraps(&frame) && frame.depth() <= group[0].depth() + 1 {
                group.push(frame);
            }
        }
        let complete = |search: &Self, probe: Probe| {
            search.if_new(if others.is_empty() { probe } else { search.with_carriers(study, &probe, others)?.0 })
        };
        let has_passed = |search: &Self, frame: &Frame| {
            let probe = search.framed(study, level, frame, &study.text(carried[0]), search.filling());
            probe
                .and_then(|probe| complete(search, probe))
                .is_some_and(|probe| search.passing.contains_key(probe.parsed.text()))
        };
        let frames: Vec<Frame> = match round {
            Round::First => groups.into_values().filter_map(|group| group.into_iter().next()).collect(),
            Round::Second => groups.into_values().filter(|group| !has_passed(self, &group[0])).flatten().collect(),
        };
        let mut wrapped = Vec::new();
        for index in 0..frames.len() {
            if self.bench.room() == 0 {
                self.unexplored.untried += frames.len() - index;
                break;
            }
            match self.try_frame(study, step, &frames[index..], Miss::Form, &complete) {
                Some((probe, Answer::Fails)) => {
                    if wrapped.len() < CONTROLLED_WRAPPERS && self.has_own_fault(study, level, &probe) {
                        continue;
                    }
                    if self.is_strict && !is_wrapper && !self.has_same_cause(study, step, &frames[index]) {
                        continue;
                    }
                    wrapped.extend(is_wrapper.then(|| probe.parsed.lifted(probe.outer)));
                    self.add_frame(study, level, carried, &probe);
                }
                Some((_, Answer::Invalid)) => self.unexplored.invalid += 1,
                _ => {}
            }
        }
        let known = &mut study.levels[level].wrapped;
        known.extend(wrapped.into_iter().take(MAX_WRAPPED.saturating_sub(known.len())));
    }

    /// Whether a frame fails or is rejected even without the levels above it, while the level that it replaces passes so.
    fn has_own_fault(&mut self, study: &Study, level: usize, probe: &Probe) -> bool {
        let (base, node) = (&study.base, study.levels[level].node);
        let mut cores = study.fragments.iter().map(|&(core, _)| core).filter(|&core| core != level && core != WHOLE);
        let Some(core) = cores.find(|&core| base.tree.contains(study.levels[core].node, node)) else { return false };
        let mut answer = |part: &[u8]| {
            let control =
                alone(&self.syntax, base, study.levels[core].node, part).filter(|control| !self.matches(control));
            control.map(|control| self.bench.ask(control.text()))
        };
        answer(&study.text(level)) == Some(Answer::Passes)
            && matches!(answer(&probe.parsed.lifted(probe.outer)), Some(Answer::Fails | Answer::Invalid))
    }

    fn add_frame(&mut self, study: &Study, level: usize, carried: &[usize], probe: &Probe) {
        let (parsed, tree) = (&probe.parsed, &probe.parsed.tree);
        let element = |&carrier: &usize| match study.levels[carrier].reach {
            Some(_) => Element::Deep(study.levels[carrier].set),
            None => Element::Set(study.levels[carrier].set),
        };
        let mut kept: FxHashMap<NodeId, Element> = FxHashMap::from_iter([(probe.inner, element(&carried[0]))]);
        for other in &carried[1..] {
            let (text, beside) =
                (study.text(*other), |node: &NodeId| !tree.contains(probe.inner, *node) && !kept.contains_key(node));
            let found = tree
                .subtree(probe.outer)
                .filter(beside)
                .rfind(|&node| tree.rule(node).is_some() && parsed.lifted(node) == text);
            kept.extend(found.map(|node| (node, element(other))));
        }
        if probe.outer == probe.inner && carried == [level] {
            return;
        }
        let skeleton = Skeleton::new(&self.syntax, parsed, probe.outer, |node| match kept.get(&node) {
            None if kept.keys().any(|&inner| tree.contains(node, inner)) => None,
            element => element.cloned().or_else(|| hole_for(&self.syntax, parsed, node)),
        });
        let member = self.member(study, parsed, skeleton);
        self.add_member(study, level, member, parsed, probe.outer);
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, with_siblings};

    #[test]
    fn the_operators_that_fail_are_a_set() {
        check(
            "x=(1+2);",
            r"^x=\(1[-+]2\);$",
            with_siblings,
            expect![[r#"
                x=(1 <`+` | `-`> 2);
                as: whole input
                (55 runs)"#]],
        );
    }

    #[test]
    fn other_forms_and_other_parents_are_found() {
        check(
            "x=!#1;",
            r"[!~][#&]",
            with_siblings,
            expect![[r#"
                <`!` | `~`> <`#` | `&`> <expr>
                (46 runs)"#]],
        );
    }

    #[test]
    fn a_wrapper_may_be_repeated() {
        check(
            "x=~#1;",
            r"~!*#",
            with_siblings,
            expect![[r#"
                ~<A>
                where A = #<expr>
                        | !<A>
                (47 runs)"#]],
        );
    }

    #[test]
    fn if_most_forms_fail_the_others_are_named() {
        check(
            "x=~#1;",
            r"~[^!\[]",
            with_siblings,
            expect![[r#"
                ~<expr except A>
                where A = [...]
                        | !<expr>
                        | [... <expr> ...]
                (47 runs)"#]],
        );
    }
}
