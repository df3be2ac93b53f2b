//! What may stand around the reduced input and between its parts.

use ddset_grammar::{NodeId, Tree};
use ddset_oracle::Stop;

use super::screening::Outcome;
use super::state::{State, Studied, Tester};
use crate::pattern::hole::{Hole, Role, Site};

/// Each fragment costs a screening, so of a long chain only the innermost and the outermost are tried.
const MAX_FRAGMENTS: usize = 6;
/// Each place for further items costs a screening, so only the outermost are tried.
const MAX_EXTENSIONS: usize = 12;

impl State {
    /// The nodes that hold all that the failure hinges on, and so may fail wherever they stand. The smallest is last.
    pub(super) fn fragments(&self) -> Vec<NodeId> {
        let (tree, essential) = (&self.shape.tree, self.essential().collect::<Vec<_>>());
        let Some((&first, &last)) = essential.first().zip(essential.last()) else { return Vec::new() };
        if !tree.errors().is_empty() {
            return Vec::new();
        }
        let around = std::iter::once(first).chain(tree.ancestors(first)).filter(|&node| tree.contains(node, last));
        // A lone token says too little about where it stands.
        let is_fragment = |&node: &NodeId| {
            tree.rule(node).is_some() && tree.size(node) > 1 && !self.is_in_hole(node) && node != Tree::ROOT
        };
        let mut fragments: Vec<NodeId> = around.filter(is_fragment).collect();
        if fragments.len() > MAX_FRAGMENTS {
            fragments.drain(MAX_FRAGMENTS / 2..fragments.len() - MAX_FRAGMENTS / 2);
        }
        fragments.reverse();
        fragments
    }

    /// If `fragment` fails in other surroundings, returns the holes outside it, which then have no use.
    pub(super) fn surround(&mut self, tester: &mut dyn Tester, fragment: NodeId) -> Result<Option<Vec<Studied>>, Stop> {
        let tree = self.shape.tree.clone();
        let Some(site) = Site::at(&tree, fragment, Role::Surrounds) else { return Ok(None) };
        let outside = self.remove_all(|hole| hole.sites.iter().any(|site| !tree.contains(fragment, site.node)));
        if matches!(self.screen(tester, Hole::new(vec![site]), None)?, Outcome::Holds) {
            return Ok(Some(outside));
        }
        for studied in outside.into_iter().rev() {
            self.add(studied);
        }
        Ok(None)
    }

    /// The places in the fragment where a list could get further items. The outermost is last.
    pub(super) fn extensions(&self) -> Vec<Site> {
        let (grammar, tree) = (&*self.shape.grammar, &*self.shape.tree);
        let lists = tree.subtree(self.shape.fragment()).filter(|&node| !self.is_in_hole(node));
        let mut sites: Vec<Site> = lists.flat_map(|node| Site::extending(grammar, tree, node)).collect();
        sites.retain(|site| !grammar.is_guarded(site.body(grammar)));
        sites.sort_by_cached_key(|site| tree.ancestors(site.node).count());
        sites.truncate(MAX_EXTENSIONS);
        sites.reverse();
        sites
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, fails_if, hole, nodes};
    use super::*;

    /// Surrounds the smallest fragment that holds the operator `/`, while the name `x` is a hole.
    fn surround(state: &mut State, tester: &mut dyn Tester) -> Result<Option<Vec<Studied>>, Stop> {
        state.add((hole(state, "NAME", "x"), Default::default()));
        state.refused.insert(nodes(state, "op", "/")[0], None);
        state.refused.insert(nodes(state, "NUMBER", "0")[0], None);
        state.surround(tester, state.fragments().pop().unwrap())
    }

    fn extend(state: &mut State, tester: &mut dyn Tester) -> Result<(), Stop> {
        for site in state.extensions() {
            state.screen(tester, Hole::new(vec![site]), None)?;
        }
        Ok(())
    }

    #[test]
    fn a_fragment_that_fails_anywhere_loses_its_context() {
        check("x=(1/0);", fails_if(|text| text.contains("/0")), surround, expect!["(1/0) as any expr (runs: 12)"]);
    }

    #[test]
    fn a_context_that_matters_stays_with_its_holes() {
        check("x=(1/0);", fails_if(|text| text.starts_with("x=(1/0)")), surround, expect!["<NAME>=(1/0); (runs: 1)"]);
    }

    #[test]
    fn a_list_grows_only_where_the_failure_allows() {
        check(
            "x=[1];",
            fails_if(|text| text.starts_with("x=[1")),
            extend,
            expect!["x=[1<expr*>];<statement+> (runs: 10)"],
        );
    }
}
