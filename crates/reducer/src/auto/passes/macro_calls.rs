//! Expands the macros that are part of the grammar, where the language file names their rules.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `macro-calls`, `macro-call` | `macro m { ($x) => (-$x) }` `m!(1);` | `-1;` |

use ddset_grammar::{Binding, MacroForm, NodeId};

use crate::auto::expansion::expanded;
use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;

/// The expansion of each call of a binding, by the first case that fits. A call that none fits has no edit.
fn expansions(view: &View, form: MacroForm, binding: &Binding, owner: NodeId) -> Vec<Option<Edit>> {
    let tree = &*view.tree;
    let cases: Vec<NodeId> = tree.subtree(owner).filter(|&node| tree.rule(node) == Some(form.case)).collect();
    let expansion = |leaf: NodeId| {
        let call = tree.ancestors(leaf).find(|&node| tree.rule(node) == Some(form.call))?;
        Some(Edit::replace(tree.span(call), cases.iter().find_map(|&case| expanded(view, form, case, call))?))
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
