//! Puts what is in a module or a class in its place, and takes its name from the uses.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `dissolve` | `module m { int a; } m::a;` | `int a; a;` |

use std::ops::Range;

use ddset_grammar::{Binding, Bracket, NodeId, Occurrence};

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::references::{extent, row_of};
use crate::auto::view::View;
use crate::draft::Edit;

pub(super) fn dissolve(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let bindings = view.names.bindings.iter().filter(|binding| binding.is_certain());
    bindings.filter_map(|binding| dissolving(view, binding)).collect()
}

/// What is between the last braces of an element, if that defines something.
fn contents(view: &View, element: NodeId) -> Option<Range<usize>> {
    let last = view.leaves_before(view.span(element).end).checked_sub(1)?;
    let close = last - usize::from(view.word(last) == view.marks().terminator.as_bytes());
    let open = view.opening(close).filter(|&open| view.opens(open) == Some(Bracket::Body) && open + 1 < close)?;
    Some(view.span_of_leaves(open + 1..close))
        .filter(|inside| view.names.within(inside.clone()).any(|index| view.names.defines(index)))
}

fn dissolving(view: &View, binding: &Binding) -> Option<Move> {
    let (names, definition) = (&view.names, view.names.definition(binding));
    // The body of a function is left to inlining.
    if definition.declared.as_ref()?.owner.is_none() || row_of(view, definition, Bracket::Call).is_some() {
        return None;
    }
    let is_attached = |name: &&Occurrence| name.declared.as_ref().is_some_and(|declared| declared.owner.is_some());
    let owners = names.mentions(binding).filter(is_attached).filter_map(|name| view.owner(name));
    let bodies: Vec<(NodeId, Range<usize>)> = owners.filter_map(|one| Some((one, contents(view, one)?))).collect();
    let mut edits: Vec<Edit> =
        bodies.iter().flat_map(|(owner, inside)| Edit::hoist(&view.tree, view.span(*owner), inside.clone())).collect();
    let unwrapping = Move::new((), edits.iter().cloned());
    if edits.is_empty() {
        return None;
    }
    let mut elements = Vec::new();
    for name in names.mentions(binding).filter(|name| !unwrapping.touches(name.range.start)) {
        let whole = extent(view, definition, name);
        let next = view.leaves_before(whole.end);
        if view.marks().qualifies(view.word(next)) && !is_attached(&name) {
            let start = view.span(name.leaf).start;
            edits.push(Edit::delete(start..view.span_of_leaves(next..next + 1).end));
        } else {
            elements.extend(view.owner(name));
        }
    }
    for member in bodies.iter().flat_map(|(_, inside)| names.defined_in(inside.clone())) {
        edits.extend(names.uses(member).filter_map(|used| without_receiver(view, used)));
    }
    Some(Move::new(definition.context, edits.into_iter().chain(view.deleting(elements)?)))
}

/// Makes `f` of `x.f`.
fn without_receiver(view: &View, used: &Occurrence) -> Option<Edit> {
    let (tree, start) = (&view.tree, view.span(used.leaf).start);
    let mark = view.leaves_before(start).checked_sub(1)?;
    let access = tree.parent(tree.leaves()[mark]).filter(|&access| tree.contains(access, used.leaf))?;
    let is_member = used.declared.as_ref()?.is_member && !view.marks().qualifies(view.word(mark));
    let has_receiver = tree.children(access).next().is_some_and(|first| tree.rule(first) == tree.rule(access));
    (is_member && has_receiver && view.opens(mark).is_none()).then(|| Edit::delete(tree.span(access).start..start))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{MODULAR, check_in};

    #[test]
    fn a_module_goes_with_its_qualifiers_and_exports() {
        check_in(&MODULAR, "dissolve", "module m { int a; } module m { int b; } export m; m::a + m::b;", expect![]);
    }

    #[test]
    fn a_function_is_not_dissolved() {
        check_in(&MODULAR, "dissolve", "int f() { int a; } f();", expect![""]);
    }
}
