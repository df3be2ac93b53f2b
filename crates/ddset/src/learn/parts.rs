//! What a hypothesis says about single examples: which of their nodes it needs, and which are the reasons for its parts.

use std::ops::Range;

use ddset_grammar::NodeId;
use ddset_pattern::syntax::parsed::Parsed;
use indexmap::IndexSet;

use super::clause::Clause;
use super::matching::Matcher;
use super::term::{Kind, Term};
use super::widening::{with_fewer_ties, with_less_around, without_a_part};
use crate::examples::{ExampleId, Examples};

/// What the nodes of an example are to a clause that matches it.
#[derive(Default)]
pub(crate) struct Roles {
    /// Those of the fragments.
    pub(crate) cores: Vec<NodeId>,
    /// Those that the clause spells out, limits or links.
    pub(crate) needed: Vec<NodeId>,
    /// Those in its plain holes.
    pub(crate) free: Vec<NodeId>,
}

impl Roles {
    /// For a text that no pattern describes: all that touches these bytes is needed.
    pub(crate) fn within(parsed: &Parsed, bytes: Range<usize>) -> Self {
        let tree = &parsed.tree;
        let touches = |&node: &NodeId| tree.span(node).start <= bytes.end && bytes.start <= tree.span(node).end;
        let needed: Vec<NodeId> = tree.nodes().filter(touches).collect();
        let cores = needed.iter().copied().filter(|&node| tree.rule(node).is_some()).collect();
        Self { cores, needed, free: Vec::new() }
    }
}

/// For each of `ids`, the roles under the first clause that matches it.
pub(crate) fn roles(examples: &Examples, clauses: &[Clause], ids: &[ExampleId]) -> Vec<Option<Roles>> {
    let matcher = Matcher::new(examples);
    let mark = |term: &Term| if term.label.is_construct() { term.marked() } else { term.clone() };
    let marked: Vec<Clause> = clauses.iter().map(|clause| clause.mapped(&mark)).collect();
    let roles_in = |&id: &ExampleId| {
        let way = marked.iter().find_map(|clause| matcher.first_way(clause, id))?;
        let nodes = &examples.all[id].nodes;
        let mut roles = Roles { cores: way.cores.iter().map(|&core| nodes[core].id).collect(), ..Roles::default() };
        for (term, node) in &way.trail {
            let is_free = term.is_free_hole() && !way.cores.contains(node);
            if is_free { &mut roles.free } else { &mut roles.needed }.push(nodes[*node].id);
            // A hole with exceptions may have more of them.
            if matches!(term.kind, Kind::Hole) && !is_free {
                roles.free.push(nodes[*node].id);
            }
        }
        Some(roles)
    };
    ids.iter().map(roles_in).collect()
}

/// For each part of the clauses, a failing example and a passing one that differs from it there.
pub(crate) fn reasons(examples: &Examples, clauses: &[Clause]) -> IndexSet<(ExampleId, ExampleId)> {
    let matcher = Matcher::new(examples);
    let mut excluded = examples.none();
    excluded.extend(examples.passing.ones().filter(|&id| !examples.all[id].origin.is_private));
    for clause in clauses {
        for id in matcher.covered(clause, &examples.passing) {
            excluded.remove(id);
        }
    }
    let mut pairs = IndexSet::new();
    for clause in clauses {
        let mut own = examples.by_size(matcher.covered(clause, &examples.failing));
        own.retain(|&id| !examples.all[id].origin.is_private);
        let mut wider = [with_less_around(clause), with_fewer_ties(clause)].concat();
        for path in clause.paths() {
            let terms = without_a_part(examples, clause.at(&path), clause.is_outermost(&path));
            wider.extend(terms.into_iter().map(|term| clause.with(&path, term)));
        }
        for without_part in wider {
            let passing = examples.by_size(matcher.covered(&without_part, &excluded));
            let with_parent =
                |&id: &ExampleId| Some((examples.all[id].origin.parent.filter(|parent| own.contains(parent))?, id));
            pairs.extend(passing.iter().find_map(with_parent).or(own.first().copied().zip(passing.first().copied())));
        }
    }
    pairs
}
