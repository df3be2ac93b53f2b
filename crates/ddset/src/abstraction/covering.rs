//! Widens the family until it matches an input that it is made from.

use ddset_reducer::Plan;

use super::bench::Answer;
use super::probes::lowest;
use super::search::Search;
use super::siblings::Round;
use super::study::Study;
use crate::syntax::parsed::Parsed;
use crate::template::extraction::Skeleton;
use crate::template::{Element, Family, Hole, SetId, Template};

/// So many wrappers and clauses are added for the sake of one input.
const MAX_REPAIRS: usize = 3;
/// A reduction that must keep clear of the family may stall far from the end.
const MAX_REDUCTION_RUNS: usize = 300;
/// A longer text is costly to reduce.
const MAX_SMALL_BYTES: usize = 1000;
/// A longer text would give a clause that nobody reads, and that matches little else.
const MAX_CLAUSE_BYTES: usize = 300;
/// A reduced input is small. In one that is not, looking at each node would be slow.
const MAX_NODES_TO_WRAP: usize = 300;
/// Of a clause's room, so many times as much is there for its holes.
const ROOMS_FOR_HOLES: usize = 3;

/// The family in which the members of `sets` may stand at any depth, instead of inside their wrappers.
fn deepened(family: &Family, sets: &[SetId]) -> Family {
    let mut deep = family.clone();
    for &set in sets {
        deep.sets[set].retain(|member| !member.contains(&Element::Set(set)));
        deep.sets
            .iter_mut()
            .flatten()
            .flatten()
            .filter(|element| **element == Element::Set(set))
            .for_each(|element| *element = Element::Deep(set));
    }
    deep
}

impl Search<'_, '_> {
    /// The smallest text found that fails as this one does, and that the family still does not match.
    pub(super) fn reduce_unmatched(&mut self, plan: &Plan, text: &[u8]) -> Parsed {
        let (syntax, family) = (&self.syntax, &self.family);
        let is_unmatched = |text: &[u8]| family.find(syntax, &syntax.parse(text)).is_none();
        syntax.parse(&self.bench.reduce(&syntax.grammar, plan, text, &is_unmatched, MAX_REDUCTION_RUNS))
    }

    /// Makes the family match a reduced input by one more wrapper, if that takes in nothing that is known to pass. That
    /// finds the wrappers whose other parts must be of some kind, which plain fills are not.
    pub(super) fn add_wrapper_for(&mut self, missed: &Parsed) -> bool {
        let (syntax, tree) = (self.syntax.clone(), &missed.tree);
        let fragments: Vec<SetId> = self.family.fragments().map(|fragment| fragment.set).collect();
        let sets: Vec<SetId> =
            self.family.reached(fragments.clone()).into_iter().filter(|set| !fragments.contains(set)).collect();
        let nodes = tree.nodes().rev().filter(|&node| tree.rule(node).is_some() && lowest(missed, node) == node);
        for (inner, &set) in nodes.take(MAX_NODES_TO_WRAP).flat_map(|node| sets.iter().map(move |set| (node, set))) {
            let Some((outer, _)) =
                missed.owner(missed.outermost(inner)).filter(|_| self.family.has(&syntax, set, missed, inner))
            else {
                continue;
            };
            let mut wider = self.family.clone();
            wider.sets[set]
                .push(Skeleton::around(&syntax, missed, outer, inner, &Element::Set(set)).template(missed, &[]));
            let is_taken_in = |parsed: &Parsed| wider.find(&syntax, parsed).is_some() && !self.matches(parsed);
            if is_taken_in(missed) && !self.passing.values().any(is_taken_in) {
                self.family = wider;
                self.remember(missed, Answer::Fails);
                return true;
            }
        }
        false
    }

    /// Makes the family match an input by taking the wrappers of one set, or else of all, for examples of any depth.
    /// A use of a name counts as wrapped.
    fn deepen_for(&mut self, missed: &Parsed) -> bool {
        let may_be_deep = |set: SetId, member: &Template| {
            member.contains(&Element::Set(set)) || matches!(&member[..], [Element::Hole(Hole { link: Some(_), .. })])
        };
        let is_wrapped = |&set: &SetId| self.family.sets[set].iter().any(|member| may_be_deep(set, member));
        let sets: Vec<SetId> = self
            .family
            .reached(self.family.fragments().map(|fragment| fragment.set))
            .into_iter()
            .filter(is_wrapped)
            .collect();
        let taken_in =
            |deep: &Family| self.passing.values().filter(|parsed| deep.find(&self.syntax, parsed).is_some()).count();
        let all = sets.chunks(1).chain([&sets[..]]).map(|sets| deepened(&self.family, sets));
        let best = all.filter(|deep| deep.find(&self.syntax, missed).is_some()).min_by_key(taken_in);
        best.map(|deep| self.family = deep).is_some()
    }

    /// `history` has ever smaller failing texts, from the input down. Each new clause gets `room` for its siblings.
    pub(super) fn cover(&mut self, plan: &Plan, history: &[Parsed], room: usize) -> Vec<Study> {
        let (mut studies, input) = (Vec::new(), &history[0]);
        for repair in 0..MAX_REPAIRS {
            let is_done = self.bench.stop.is_some() || self.matches(input);
            let Some(missed) = history.iter().rfind(|text| !is_done && !self.matches(text)) else { return studies };
            if missed.text().len() > MAX_SMALL_BYTES && self.deepen_for(input) {
                break;
            }
            let reduced = self.reduce_unmatched(plan, missed.text());
            // One missing wrapper is an accident. A second shows that the known ones are only some of many.
            if repair == 0 && self.add_wrapper_for(&reduced) || self.deepen_for(input) || self.add_wrapper_for(&reduced)
            {
                continue;
            }
            if reduced.text().len() > MAX_CLAUSE_BYTES.max(self.inputs.last().map_or(0, |first| 2 * first.text().len()))
            {
                break;
            }
            self.bench.allow(room * ROOMS_FOR_HOLES);
            let mut study = self.begin_clause(&reduced);
            self.bench.allow(room);
            self.widen(&mut study, Round::First);
            studies.push(study);
        }
        if !self.matches(input) {
            self.deepen_for(input);
        }
        studies
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, with_siblings};

    #[test]
    fn an_input_that_is_missed_gets_a_clause() {
        check(
            "x=~~1;",
            r"~~|\[\]",
            |search, input| {
                search.begin_clause(input);
                let other = search.syntax.parse(b"y=(1+[]);print ~2;");
                search.cover(&Default::default(), &[other], 200);
            },
            expect![[r#"
                ~~<expr>
                or: []
                (58 runs)"#]],
        );
    }

    #[test]
    fn a_wrapper_that_plain_fills_do_not_show_is_taken_from_the_input() {
        let steps = |search: &mut super::Search, input: &_| {
            with_siblings(search, input);
            let other = search.syntax.parse(b"y=~(7+#1);");
            search.cover(&Default::default(), &[other], 200);
        };
        check(
            "x=~#1;",
            r"~(\(7.)?#",
            steps,
            expect![[r#"
            ~#<expr>
            or: ~(7 <op>#<expr>)
            (126 runs)"#]],
        );
    }
}
