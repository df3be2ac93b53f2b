//! The order of the work: holes from the top down, links and bounds from the bottom up, the context, further items,
//! the joint check, and the evidence. A hole that the check refutes sends its parts through all that again.

use std::collections::BTreeSet;

use ddset_grammar::{NodeId, Tree};
use ddset_oracle::Stop;

use super::checking::{BATCH, Finding};
use super::screening::Outcome;
use super::state::{Counterexample, State, Studied, Tester};
use crate::pattern::hole::{Hole, Role, Site};
use crate::pattern::shape::Shape;

/// What has been found, and the work that is left.
#[derive(Clone)]
pub(super) struct Agenda {
    pub(super) state: State,
    to_screen: Vec<NodeId>,
    to_link: BTreeSet<NodeId>,
    to_bound: BTreeSet<NodeId>,
    /// These two are listed when their turn comes.
    fragments: Option<Vec<NodeId>>,
    extensions: Option<Vec<Site>>,
    extended: Vec<Site>,
    /// The holes outside the fragment, in case its context is refuted.
    set_aside: Vec<Studied>,
    checks: usize,
    checks_left: usize,
    batches: usize,
    is_measured: bool,
}

impl Agenda {
    pub(super) fn new(shape: Shape, seed: u64, checks: usize) -> Self {
        let (to_link, to_bound, fragments, extensions, extended, set_aside) = Default::default();
        let (state, to_screen) = (State::new(shape, seed), vec![Tree::ROOT]);
        Self {
            state,
            to_screen,
            to_link,
            to_bound,
            fragments,
            extensions,
            extended,
            set_aside,
            checks,
            checks_left: checks,
            batches: 0,
            is_measured: false,
        }
    }

    /// Does the next piece of work, unless there is none.
    pub(super) fn step(&mut self, tester: &mut dyn Tester) -> Result<bool, Stop> {
        let state = &mut self.state;
        if let Some(node) = self.to_screen.pop() {
            self.screen(tester, node)?;
        } else if let Some(node) = self.to_link.pop_last() {
            let twins = state.twins(node);
            self.to_link.retain(|node| !twins.contains(node));
            state.link(tester, twins)?;
        } else if let Some(node) = self.to_bound.pop_first() {
            if !state.is_in_hole(node) {
                state.bound(tester, node)?;
            }
        } else if let Some(fragment) = self.next_fragment() {
            if let Some(outside) = self.state.surround(tester, fragment)? {
                (self.set_aside, self.extensions) = (outside, None);
            }
        } else if let Some(site) = self.extensions.get_or_insert_with(|| self.state.extensions()).pop() {
            if !self.extended.contains(&site) {
                self.extended.push(site.clone());
                self.state.screen(tester, Hole::new(vec![site]), None)?;
            }
        } else if self.checks_left > 0 {
            self.check(tester)?;
        } else if !self.is_measured {
            self.is_measured = true;
            self.state.measure(tester, self.short_series())?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// How many instances confirm a changed pattern, or measure the last. Both follow other checks, so half will do.
    fn short_series(&self) -> usize {
        self.checks.div_ceil(2)
    }

    fn next_fragment(&mut self) -> Option<NodeId> {
        let fragments = self.fragments.get_or_insert_with(|| self.state.fragments());
        if self.state.shape.context().is_none() { fragments.pop() } else { None }
    }

    fn screen(&mut self, tester: &mut dyn Tester, node: NodeId) -> Result<(), Stop> {
        let (grammar, tree) = (self.state.shape.grammar.clone(), self.state.shape.tree.clone());
        let Some(site) = Site::at(&tree, node, Role::Replaces)
            .filter(|site| grammar.constant(site.rule).is_none() && !site.range.is_empty())
        else {
            self.descend(node);
            return Ok(());
        };
        let above = tree.ancestors(node).take_while(|&above| tree.span(above) == site.range);
        let known =
            above.filter_map(|above| self.state.refused.get(&above)?.as_ref()).map(|passed| passed.fill.clone()).next();
        if let Outcome::Refused(counterexample) =
            self.state.screen(tester, Hole::new(vec![site.clone()]), known.as_deref())?
        {
            self.refuse(&site, counterexample);
        }
        Ok(())
    }

    fn descend(&mut self, node: NodeId) {
        let first = self.to_screen.len();
        self.to_screen.extend(self.state.shape.tree.children(node));
        self.to_screen[first..].reverse();
    }

    fn refuse(&mut self, site: &Site, counterexample: Option<Counterexample>) {
        let (grammar, tree) = (&self.state.shape.grammar, &self.state.shape.tree);
        self.state.refused.insert(site.node, counterexample);
        self.to_link.insert(site.node);
        // Below a rule that is no more than a token, the same fills would be tried again.
        if site.token(grammar).is_some() && tree.leaves_in(site.range.clone()).len() == 1 {
            self.to_bound.insert(site.node);
        } else {
            self.descend(site.node);
        }
    }

    fn check(&mut self, tester: &mut dyn Tester) -> Result<(), Stop> {
        let (clean, finding) = self.state.check(tester, self.batches, self.checks_left.min(BATCH))?;
        self.batches += 1;
        self.checks_left -= clean;
        if !matches!(finding, Finding::Clean) {
            // What was run so far also speaks for the holes that stay.
            self.checks_left = self.checks_left.max(self.short_series());
        }
        let Finding::Dropped(studied, counterexample) = finding else { return Ok(()) };
        let (hole, _) = *studied;
        self.state.has_lost_holes |= hole.role() == Role::Replaces;
        match hole.role() {
            Role::Extends(_) => return Ok(()),
            Role::Surrounds => {
                for studied in self.set_aside.drain(..) {
                    self.state.add(studied);
                }
            }
            Role::Replaces if hole.restriction.bounds.is_some() => return Ok(()),
            Role::Replaces if hole.is_linked() => {
                // A link of the parts may still hold.
                let tree = &self.state.shape.tree;
                let is_inside = |&node: &NodeId| node != hole.site().node && tree.contains(hole.site().node, node);
                self.to_link.extend(self.state.refused.keys().copied().filter(is_inside));
            }
            Role::Replaces => self.refuse(hole.site(), Some(counterexample)),
        }
        self.extensions = None;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, fails_if};
    use super::*;

    fn run(state: &mut State, tester: &mut dyn Tester) -> Result<(), Stop> {
        let mut agenda = Agenda::new(state.shape.clone(), state.seed, BATCH);
        while agenda.step(tester)? {}
        *state = agenda.state;
        Ok(())
    }

    #[test]
    fn the_highest_node_that_can_vary_is_the_hole() {
        check(
            "x=(1+2);",
            fails_if(|text| text.starts_with("x=") && text.matches(';').count() == 1),
            run,
            expect!["x=<expr>; (runs: 40)"],
        );
    }

    #[test]
    fn refused_twins_are_linked_and_then_lose_their_context() {
        let is_own_quotient = |rest: &str| {
            rest.split_once(')')
                .and_then(|(inside, _)| inside.split_once('/'))
                .is_some_and(|(left, right)| left == right)
        };
        check(
            "x=(y/y);",
            fails_if(|text| text.split('(').any(is_own_quotient)),
            run,
            expect!["(<$NAME1>/<$NAME1>) as any expr (runs: 58)"],
        );
    }

    #[test]
    fn an_input_that_fails_alone_stays_concrete() {
        check("x=1;", fails_if(|text| text == "x=1;"), run, expect!["x=1; (runs: 14)"]);
    }
}
