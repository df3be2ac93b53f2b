//! Expands the macros that are part of the grammar, where the language file names their rules.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `macro-calls`, `macro-call` | `macro m { ($x) => (-$x) }` `m!(1);` | `-1;` |

use std::ops::Range;

use ddset_grammar::{Binding, MacroForm, NodeId, Role};

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;

/// The indices of the leaves that open and close the bracket with which a node ends.
fn last_bracket(view: &View, node: NodeId) -> Option<(usize, usize)> {
    let close = view.leaves_before(view.span(node).end).checked_sub(1)?;
    Some((view.opening(close)?, close))
}

/// The body of a case with the arguments of a call, if it has as many parameters.
fn expanded(view: &View, case: NodeId, arguments: &[Range<usize>]) -> Option<Vec<u8>> {
    let (names, (open, close)) = (&view.names, last_bracket(view, case)?);
    let body = view.span_of_leaves(open..open + 1).end..view.span_of_leaves(close..close + 1).start;
    let head = &names.occurrences[names.within(view.span(case).start..body.start)];
    let defining =
        head.iter().filter(|one| one.declared.as_ref().is_some_and(|declared| declared.role == Role::Definition));
    let parameters: Vec<usize> = defining.map(|one| one.binding).collect();
    if parameters.len() != arguments.len() {
        return None;
    }
    let (mut text, mut copied) = (Vec::new(), body.start);
    for used in &names.occurrences[names.within(body.clone())] {
        if let Some(index) = parameters.iter().position(|&parameter| parameter == used.binding) {
            text.extend(view.text(copied..used.range.start));
            text.extend(view.text(view.span_of_leaves(arguments[index].clone())));
            copied = used.range.end;
        }
    }
    text.extend(view.text(copied..body.end));
    Some(text.trim_ascii().to_vec())
}

/// The expansion of each call of a binding, by the first case that fits. A call that none fits has no edit.
fn expansions(view: &View, form: MacroForm, binding: &Binding, owner: NodeId) -> Vec<Option<Edit>> {
    let tree = &*view.tree;
    let cases: Vec<NodeId> = tree.subtree(owner).filter(|&node| tree.rule(node) == Some(form.case)).collect();
    let expansion = |leaf: NodeId| {
        let call = tree.ancestors(leaf).find(|&node| tree.rule(node) == Some(form.call))?;
        let arguments = view.arguments(last_bracket(view, call)?.0)?;
        Some(Edit::replace(tree.span(call), cases.iter().find_map(|&case| expanded(view, case, &arguments))?))
    };
    let outside = view.names.uses(binding).filter(|used| !cases.is_empty() && !tree.contains(owner, used.leaf));
    outside.map(|used| expansion(used.leaf)).collect()
}

fn moves(view: &View, also_alone: bool) -> Vec<Move> {
    let (Some(form), mut moves) = (view.grammar.macros(), Vec::new()) else { return Vec::new() };
    for binding in view.used_bindings() {
        let Some(owner) = view.owner(view.names.definition(binding)) else { continue };
        let calls = expansions(view, form, binding, owner);
        moves.extend(calls.iter().flatten().filter(|_| also_alone).map(|edit| Move::new("alone", [edit.clone()])));
        let all: Option<Vec<Edit>> = calls.into_iter().collect();
        if let Some((edits, deletion)) =
            all.filter(|all| !all.is_empty()).and_then(|all| Some((all, view.deleting([owner])?)))
        {
            moves.push(Move::new("all", edits.into_iter().chain(deletion)));
        }
    }
    moves
}

/// Expands all calls of a macro, and deletes it.
pub(super) fn all_calls(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    moves(view, false)
}

/// The same, and each call alone.
pub(super) fn any_call(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    moves(view, true)
}
