//! GTR, after "Automatically Reducing Tree-Structured Test Inputs": each template on each level of the labelled tree.
//! The grammar is not asked whether a candidate is valid.

use ddset_grammar::{Kind, NodeId, Tree};
use ddset_oracle::Stop;

use crate::ddmin::dropped;
use crate::draft::{Draft, Edit};
use crate::engine::Engine;
use crate::labelled::Labelled;
use crate::minimizers::{Spanned, prune, transform};
use crate::model::Model;
use crate::plan::Plan;

/// A way to transform a node. A new one is a function, and an entry in `TEMPLATES`.
pub(crate) enum Template {
    /// At most one candidate for a node, so delta debugging finds where to apply it.
    Single(&'static str, fn(Labelled, Option<&Model>, NodeId) -> Option<Edit>),
    /// Any number of nodes to stand in its place, among which the backtracking search chooses.
    Several(&'static str, fn(Labelled, Option<&Model>, NodeId) -> Vec<NodeId>),
}

pub(crate) const TEMPLATES: [Template; 2] =
    [Template::Single("delete", deletion), Template::Several("substitute", substitute_by_child)];

fn deletion(view: Labelled, model: Option<&Model>, node: NodeId) -> Option<Edit> {
    model.is_none_or(|model| model.allows_deleting(view, node)).then(|| Edit::delete(view.tree.span(node)))
}

/// The items of a repetition hang on one edge, so together they are a child too. Where the model refuses a child,
/// its own children are offered, or there would be no way past a step that the corpus happens to lack.
fn substitute_by_child(view: Labelled, model: Option<&Model>, node: NodeId) -> Vec<NodeId> {
    let is_allowed = |child: NodeId| model.is_none_or(|model| model.allows_in_place_of(view, child, node));
    let (mut found, mut pending) = (Vec::new(), vec![node]);
    while let Some(parent) = pending.pop() {
        let (allowed, refused): (Vec<NodeId>, Vec<NodeId>) =
            view.children(parent).into_iter().partition(|&child| is_allowed(child));
        found.extend(
            allowed.into_iter().chain(view.lists(parent).filter(|&list| view.tree.children(list).all(is_allowed))),
        );
        pending.extend(refused);
    }
    found
}

pub(crate) fn run(engine: &mut Engine, draft: Draft, plan: &Plan) -> Result<(), Stop> {
    run_with(engine, draft, plan, &TEMPLATES)
}

pub(crate) fn run_with(engine: &mut Engine, draft: Draft, plan: &Plan, templates: &[Template]) -> Result<(), Stop> {
    let (tree, mut draft, model) = (draft.tree.clone(), draft.unchecked(), plan.model.as_deref());
    let view = Labelled { grammar: draft.grammar, tree: &tree };
    let mut level = vec![Tree::ROOT];
    while !level.is_empty() {
        for template in templates {
            match *template {
                Template::Single(name, edit_of) => {
                    let edits = level.iter().filter_map(|&node| Some((node, edit_of(view, model, node)?)));
                    let (nodes, edits): (Vec<NodeId>, Vec<Edit>) = edits.unzip();
                    let (pruned, kept) = prune(engine, draft, &edits, plan.ddmin, name)?;
                    let gone: Vec<NodeId> = dropped(nodes.len(), &kept).into_iter().map(|index| nodes[index]).collect();
                    level.retain(|node| gone.binary_search(node).is_err());
                    draft = pruned;
                }
                Template::Several(name, candidates_of) => {
                    let spanned = |node: NodeId| (tree.span(node), node);
                    let smaller = |(_, node): &Spanned<NodeId>, (current, _): &Spanned<NodeId>| {
                        let all = candidates_of(view, model, *node).into_iter().map(spanned);
                        all.filter(|(span, _)| span.len() < current.len()).collect()
                    };
                    let nodes: Vec<Spanned<NodeId>> = level.into_iter().map(spanned).collect();
                    (draft, level) = transform(engine, draft, &nodes, &smaller, name)?;
                }
            }
        }
        let children = |node: NodeId| {
            if tree.kind(node) == Kind::List { tree.children(node).collect() } else { view.children(node) }
        };
        level = level.into_iter().flat_map(children).collect();
    }
    Ok(())
}
