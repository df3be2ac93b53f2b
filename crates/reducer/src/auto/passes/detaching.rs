//! Cuts a value off from all that made it, by taking it from a parameter.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `detach` | `int f() { double a; if (1) -g(a); }` | `int z(double p) { -g(p); }`, if the language file has `parameter` |

use bstr::ByteSlice;
use ddset_grammar::{NodeId, Parameter};
use indexmap::IndexSet;

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::structure::{nearest_below, weight};

/// What crashes a compiler is a short expression. Longer ones have been hoisted or stay.
const MAX_TOKENS: usize = 24;
/// A type stands within so many nodes above the name that it is given to.
const MAX_CLIMB: usize = 6;
/// Each costs a run for every operand.
const MAX_TYPES: usize = 3;

/// The types that an operand may have: those that it names, and those with which its names are defined.
fn types_for<'a>(view: &'a View, form: &Parameter, operand: NodeId) -> IndexSet<&'a [u8]> {
    let (tree, names) = (&*view.tree, &view.names);
    let is_type = |node: NodeId| tree.rule(node) == Some(form.of_type);
    let mut types = IndexSet::new();
    // The last name of `a.b.c()` says the most about its value.
    for used in names.occurrences[names.within(tree.span(operand))].iter().rev() {
        let binding = &names.bindings[used.binding];
        let is_alone =
            |leaf: NodeId| tree.ancestors(leaf).take_while(|&node| tree.span(node) == tree.span(leaf)).any(is_type);
        if names.uses(binding).any(|other| is_alone(other.leaf)) {
            types.insert(view.text(used.range.clone()));
        } else if !binding.is_foreign {
            let declared =
                tree.ancestors(names.definition(binding).leaf).map(|node| nearest_below(tree, node, is_type));
            let nearest = declared.take(MAX_CLIMB).find_map(|found| found.last().copied());
            types.extend(nearest.map(|node| tree.text_of(node)));
        }
    }
    types
}

pub(super) fn detach(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let Some(form) = view.grammar.parameter() else { return Vec::new() };
    let (tree, mut moves) = (&*view.tree, Vec::new());
    let is_value = |node: NodeId| tree.rule(node) == Some(form.value);
    let Some(name) = b"pqrstuvw"
        .chunks(1)
        .find(|letter| view.names.occurrences.iter().all(|one| view.text(one.range.clone()) != *letter))
    else {
        return moves;
    };
    for value in view.nodes(0).into_iter().filter(|&node| is_value(node) && weight(tree, node) <= MAX_TOKENS) {
        let Some(item) = view.elements_around(value).last() else { continue };
        for operand in tree.subtree(value).filter(|&node| is_value(node) && tree.span(node) != tree.span(value)) {
            let (span, own) = (tree.span(value), tree.span(operand));
            let text = [view.text(span.start..own.start), name, view.text(own.end..span.end)].concat();
            for (rank, of_type) in types_for(view, form, operand).into_iter().take(MAX_TYPES).enumerate() {
                let function = form.function(name, of_type.trim(), &text);
                let is_near = tree.parent(operand) == Some(value);
                moves.push(Move::new((rank, is_near), [Edit::replace(tree.span(item), function)]));
            }
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{TAUGHT, check, check_in};

    const TEXT: &str = "int f() { double a; if (1) return -a; 2; }";

    #[test]
    fn an_operand_becomes_a_parameter_of_its_type() {
        check_in(
            &TAUGHT,
            "detach",
            TEXT,
            expect![[r#"
            int z(double p) { -p; }
        "#]],
        );
    }

    #[test]
    fn a_grammar_alone_has_no_parameters() {
        check("detach", TEXT, expect![""]);
    }
}
