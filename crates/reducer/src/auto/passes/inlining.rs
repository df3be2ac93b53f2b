//! Replaces the uses of a name by a part of its definition: a type, a value, or a function's body.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `inline` | `int a = 1 + 2; return a;` | `return 1 + 2;` |
//! | `inline` | `int f(int a) { return a + 1; } f(2);` | `2 + 1;` |

use std::ops::Range;

use ddset_grammar::{Binding, Bracket, NodeId, Occurrence};

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::structure::{fits, fits_as_list, nearest_below, weight};

/// Parameters or arguments, as ranges of leaves.
type Row = Vec<Range<usize>>;

/// Each use gets a copy, so with more the text would hardly get smaller.
const MAX_USES: usize = 12;
/// How many parts of one definition are tried. The largest come first, and are the likeliest to be its value.
const MAX_PARTS: usize = 3;
/// Inlining may save few bytes itself, but it opens the way for other moves.
const MIN_WORTH: f32 = 4.0;
/// How many rules above a use may have its text. Grammars nest one for each level of precedence.
const MAX_CLIMB: usize = 12;
/// The name, and the `=` or the keyword after it.
const LEAVES_BEFORE_VALUE: usize = 2;
/// No brackets.
const BARE: [&[u8]; 2] = [b"", b""];

pub(super) fn inline(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let bindings = view.used_bindings().filter(|binding| binding.uses.len() <= MAX_USES);
    bindings.filter_map(|binding| inlinings(view, binding)).flatten().collect()
}

fn inlinings(view: &View, binding: &Binding) -> Option<Vec<Move>> {
    let (tree, owners) = (&*view.tree, view.owners(binding)?);
    // Of a prototype and its function, the longer one.
    let (definition, &owner) = binding.definitions().zip(&owners).max_by_key(|&(_, &owner)| tree.span(owner).len())?;
    let definition = &view.names.occurrences[definition];
    let uses: Vec<&Occurrence> = view.names.uses(binding).filter(|used| !view.is_inside(&owners, used)).collect();
    let (deletion, first_use) = (view.deleting(owners)?, *uses.first()?);
    let index = |one: &Occurrence| view.leaves_before(one.range.start);
    let is_call = |at: usize| view.opens(at + 1) == Some(Bracket::Call);
    let (name, owned) =
        (index(definition), view.leaves_before(tree.span(owner).start)..view.leaves_before(tree.span(owner).end));
    let parameters = view.arguments(name + 1).filter(|_| is_call(name));
    let body_start = parameters.as_ref().and(view.closing(name + 1)).unwrap_or(name) + 1;

    // What a part replaces at a use: the name with its arguments, or the whole element there.
    let call = |used: &Occurrence| {
        let last = parameters.as_ref().and(view.closing(index(used) + 1)).unwrap_or(index(used));
        view.span_of_leaves(index(used)..last + 1)
    };
    let element = |used: &Occurrence| view.elements_around(used.leaf).next();
    let moving = |kind: (&str, bool), part: Range<usize>, is_whole: bool, brackets: [&[u8]; 2]| {
        let replace = |used: &&Occurrence| {
            let target = element(used).filter(|_| is_whole).map_or_else(|| call(used), |element| tree.span(element));
            let text = substituted(view, part.clone(), parameters.as_ref().zip(view.arguments(index(used) + 1)));
            Edit::replace(target, [brackets[0], &text, brackets[1]].concat())
        };
        let all = Move::new((definition.context, kind), uses.iter().map(replace).chain(deletion.clone()));
        Move { worth: all.worth.max(MIN_WORTH), ..all }
    };

    let grouping = view.marks().brackets().find(|&(kind, ..)| kind == Bracket::Call);
    let wrappings = || [Some(BARE), grouping.map(|(_, opener, closer)| [opener, closer])].into_iter().flatten();
    if let Some(value) = definition.declared.as_ref().and_then(|declared| declared.value) {
        let wrappings = wrappings().take(if weight(tree, value) > 1 { 2 } else { 1 });
        return Some(wrappings.map(|pair| moving(("value", pair == BARE), tree.span(value), false, pair)).collect());
    }

    let is_in_body = |node: NodeId| view.leaves_before(tree.span(node).start) >= body_start;
    let places: Vec<NodeId> =
        tree.ancestors(first_use.leaf).take(MAX_CLIMB).filter(|&node| tree.span(node) == call(first_use)).collect();
    let mut values = nearest_below(tree, owner, |node| {
        is_in_body(node) && places.iter().any(|&place| fits(view.grammar, tree, place, node))
    });
    values.sort_by_key(|&node| std::cmp::Reverse(weight(tree, node)));
    let mut moves: Vec<Move> =
        values.iter().take(MAX_PARTS).map(|&node| moving(("value", true), tree.span(node), false, BARE)).collect();
    if let Some(place) = element(first_use).filter(|_| parameters.is_some()) {
        let is_body = |node: NodeId| {
            is_in_body(node) && (fits(view.grammar, tree, place, node) || fits_as_list(view.grammar, tree, place, node))
        };
        moves.extend(
            nearest_below(tree, owner, is_body).last().map(|&node| moving(("body", true), tree.span(node), true, BARE)),
        );
    }
    if parameters.is_none() && values.is_empty() {
        // As in `typedef TYPE name;`, `using name = TYPE;` and `CREATE VIEW name AS QUERY;`.
        let ends_with_mark = [view.marks().terminator.as_bytes(), b"\n"].contains(&view.word(owned.end - 1));
        let (before, after) =
            (owned.start + 1..name, name + LEAVES_BEFORE_VALUE..owned.end - usize::from(ends_with_mark));
        moves.extend((!before.is_empty()).then(|| moving(("before", true), view.span_of_leaves(before), false, BARE)));
        for brackets in wrappings().filter(|_| !after.is_empty()) {
            moves.push(moving(("after", brackets == BARE), view.span_of_leaves(after.clone()), false, brackets));
        }
    }
    Some(moves)
}

/// The text of `part`, with each parameter replaced by the argument in its position.
fn substituted(view: &View, part: Range<usize>, call: Option<(&Row, Row)>) -> Vec<u8> {
    let (names, mut text, mut at) = (&view.names, Vec::new(), part.start);
    for used in &names.occurrences[names.within(part.clone())] {
        let defined_at = names.definition(&names.bindings[used.binding]).range.start;
        let mut pairs = call.iter().flat_map(|(parameters, arguments)| parameters.iter().zip(arguments));
        if let Some((_, argument)) =
            pairs.find(|(parameter, _)| view.span_of_leaves((*parameter).clone()).contains(&defined_at))
        {
            text.extend([view.text(at..used.range.start), view.text(view.span_of_leaves(argument.clone()))].concat());
            at = used.range.end;
        }
    }
    text.extend(view.text(at..part.end));
    text
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::check;

    #[test]
    fn a_value_replaces_its_name() {
        check(
            "inline",
            "int a = 1 + 2; return a;",
            expect![[r#"
                return 1 + 2;
            "#]],
        );
    }

    #[test]
    fn arguments_replace_parameters() {
        check(
            "inline",
            "int f(int a) { return a + 1; } f(2);",
            expect![[r#"
                2 + 1;
                { return 2 + 1; }
            "#]],
        );
    }

    #[test]
    fn an_unused_name_is_not_inlined() {
        check("inline", "int a = 1; return 2;", expect![""]);
    }
}
