//! What a hypothesis says about single examples: which of their nodes it needs, and which are the reasons for its parts.

use std::hash::BuildHasher;

use ddset_grammar::NodeId;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::clause::Clause;
use super::matching::Matcher;
use super::term::{Depth, Kind, Term};
use super::weights::build;
use super::widening::{with_fewer_ties, with_less_around, without_a_part};
use crate::examples::{ExampleId, Examples};

/// Words of so many different builds are taken for different forms of one limited hole.
const BUILDS_OF_A_WORD: u64 = 6;

/// What the nodes of an example are to a clause that matches it.
pub(crate) struct Roles {
    /// Those of the fragments.
    pub(crate) cores: Vec<NodeId>,
    /// An outer one comes before those inside it.
    pub(crate) parts: Vec<Part>,
}

/// A node that a part of the clause has matched.
pub(crate) struct Part {
    pub(crate) node: NodeId,
    /// The same in all examples that have this part.
    pub(crate) id: u64,
    /// It is a hole that takes any text.
    pub(crate) is_free: bool,
}

/// For each of `ids`, the roles under the first clause that matches it.
pub(crate) fn roles(examples: &Examples, clauses: &[Clause], ids: &[ExampleId]) -> Vec<Option<Roles>> {
    let matcher = Matcher::new(examples);
    let mark = |term: &Term| if term.label.is_construct() { term.marked() } else { term.clone() };
    let marked: Vec<Clause> = clauses.iter().map(|clause| clause.mapped(&mark)).collect();
    let roles_in = |&id: &ExampleId| {
        let way = marked.iter().find_map(|clause| matcher.first_way(clause, id))?;
        let (example, nodes) = (&examples.all[id], &examples.all[id].nodes);
        let mut roles = Roles { cores: way.cores.iter().map(|&core| nodes[core].id).collect(), parts: Vec::new() };
        for (index, (term, node)) in way.trail.iter().enumerate() {
            let form = if matches!(term.kind, Kind::Like(_)) {
                FxBuildHasher.hash_one(build(example.text_of(*node))) % BUILDS_OF_A_WORD
            } else {
                0
            };
            let is_free = term.is_free_hole() && !way.cores.contains(node);
            roles.parts.push(Part { node: nodes[*node].id, id: FxBuildHasher.hash_one((term.model, form)), is_free });
            if let (Kind::Deep(Depth::Only(_)), Some((_, inner))) = (&term.kind, way.trail.get(index + 1)) {
                for step in examples.way_up(example, *inner, *node).collect::<Vec<_>>().into_iter().rev() {
                    let id = FxBuildHasher.hash_one((term.model, examples.position(example, step)));
                    roles.parts.extend(nodes[step].owner.map(|wrapper| Part {
                        node: nodes[wrapper].id,
                        id,
                        is_free: false,
                    }));
                }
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
        let mut wider = [with_less_around(examples, clause), with_fewer_ties(examples, clause)].concat();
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
