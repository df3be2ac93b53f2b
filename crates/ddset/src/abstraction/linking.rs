//! Makes one hole of equal parts that cannot vary alone.

use ddset_grammar::NodeId;
use ddset_oracle::Stop;

use super::screening::Outcome;
use super::state::{State, Tester};
use crate::pattern::hole::{Hole, Role, Site};

/// Larger groups are only tried whole, since splitting costs a screening for each member.
const MAX_SPLIT: usize = 5;
/// The fewest twins that make two links.
const TWO_PAIRS: usize = 4;
/// The fewest twins that make a link when one is left out.
const PAIR_AND_ONE: usize = 3;

impl State {
    /// The refused nodes with the rule and the text of `node`, if they hold no hole but one that has all their text.
    pub(super) fn twins(&self, node: NodeId) -> Vec<NodeId> {
        let tree = &self.shape.tree;
        let is_plain = |twin: NodeId| {
            let mut inner =
                self.shape.holes.iter().filter(|hole| hole.sites.iter().any(|site| tree.contains(twin, site.node)));
            inner.all(|hole| hole.is_linked() && tree.text_of(hole.site().node) == tree.text_of(twin))
        };
        let alike = self
            .refused
            .keys()
            .copied()
            .filter(|&twin| tree.rule(twin) == tree.rule(node) && tree.text_of(twin) == tree.text_of(node));
        alike
            .filter(|&twin| !self.is_in_hole(twin) && tree.contains(self.shape.fragment(), twin) && is_plain(twin))
            .collect()
    }

    fn try_link(&mut self, tester: &mut dyn Tester, nodes: &[NodeId]) -> Result<bool, Stop> {
        let sites = nodes.iter().filter_map(|&node| Site::at(&self.shape.tree, node, Role::Replaces)).collect();
        Ok(nodes.len() > 1 && matches!(self.screen(tester, Hole::new(sites), None)?, Outcome::Holds))
    }

    /// Links as many of `twins` as can be, in groups as small as can be.
    pub(super) fn link(&mut self, tester: &mut dyn Tester, twins: Vec<NodeId>) -> Result<(), Stop> {
        let tree = self.shape.tree.clone();
        let around = |site: &Site| twins.iter().copied().find(|&twin| tree.contains(twin, site.node));
        // The twins that hold a link may widen it, as from a name to any expression.
        let narrow = self.remove_all(|hole| hole.is_linked() && hole.sites.iter().all(|site| around(site).is_some()));
        let has_lower_level = twins.iter().any(|&twin| {
            self.refused.range(twin..).nth(1).is_some_and(|(&next, _)| tree.span(next) == tree.span(twin))
        });
        if has_lower_level {
            for studied in narrow {
                let wider: Vec<NodeId> = studied.0.sites.iter().filter_map(around).collect();
                if !self.try_link(tester, &wider)? {
                    self.add(studied);
                }
            }
            return Ok(());
        }
        let without = |gone: &[NodeId]| twins.iter().copied().filter(|twin| !gone.contains(twin)).collect::<Vec<_>>();
        if (TWO_PAIRS..=MAX_SPLIT).contains(&twins.len()) {
            for &other in &twins[1..] {
                if self.try_link(tester, &[twins[0], other])? {
                    return self.link(tester, without(&[twins[0], other]));
                }
            }
        }
        if !self.try_link(tester, &twins)? && (PAIR_AND_ONE..=MAX_SPLIT).contains(&twins.len()) {
            for &twin in &twins {
                if self.try_link(tester, &without(&[twin]))? {
                    break;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, fails_if, nodes};
    use super::*;

    /// Links the names `x`, none of which could vary alone.
    fn link(state: &mut State, tester: &mut dyn Tester) -> Result<(), Stop> {
        let names = nodes(state, "NAME", "x");
        state.refused.extend(names.iter().map(|&name| (name, None)));
        state.link(tester, state.twins(names[0]))
    }

    /// A test that fails if the names at each pair of positions are the same.
    fn same(pairs: &[(usize, usize)]) -> impl Fn(&str) -> ddset_oracle::Verdict {
        fails_if(move |text| {
            let names: Vec<&str> = text.split(['=', ';']).collect();
            pairs.iter().all(|&(left, right)| names[left] == names[right])
        })
    }

    #[test]
    fn names_that_must_be_equal_are_linked() {
        check("x=x;", same(&[(0, 1)]), link, expect!["<$NAME1>=<$NAME1>; (runs: 4)"]);
    }

    #[test]
    fn names_whose_spelling_matters_are_not() {
        check("x=x;", fails_if(|text| text == "x=x;"), link, expect!["x=x; (runs: 1)"]);
    }

    #[test]
    fn independent_pairs_get_a_link_each() {
        check("x=x;x=x;", same(&[(0, 2), (1, 3)]), link, expect!["<$NAME1>=<$NAME2>;<$NAME1>=<$NAME2>; (runs: 9)"]);
    }

    #[test]
    fn a_twin_that_must_stay_is_left_out() {
        let is_copy = |text: &str| text.trim_end_matches(';').split_once('=').is_some_and(|(to, from)| to == from);
        check(
            "x=1;x=x;",
            fails_if(|text| text.strip_prefix("x=1;").is_some_and(is_copy)),
            link,
            expect!["x=1;<$NAME1>=<$NAME1>; (runs: 5)"],
        );
    }
}
