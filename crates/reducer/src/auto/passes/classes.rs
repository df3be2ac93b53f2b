//! Takes modules and classes apart.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `dissolve` | `module m { int a; } m::a;` | `int a; a;` |
//! | `lift` | `class c { int a; int b; } c x; x.a;` | `int a; class c { int b; } c x; a;` |
//! | `unwrap` | `class c { int a; } c x; x.a;` | `int x; x;` |
//! | `inherit` | `class b { int a; } class c : b { }` | `class c { int a; }` |

use std::ops::Range;

use ddset_grammar::{Binding, Bracket, NodeId, Occurrence};

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::references::{extent, leaves_of, pairs, qualified_start, replacing, row_of, substituted};
use crate::auto::upkeep;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::structure::{fits, nearest_below};

/// Such a move may save few bytes itself, but it opens the way for others.
const MIN_WORTH: f32 = 8.0;
/// How many nodes lie between a member and the type that holds it, at most.
const MAX_CLIMB: usize = 8;

/// A definition that has others between its braces.
struct Class<'a, 'g> {
    view: &'a View<'g>,
    binding: &'a Binding,
    name: &'a Occurrence,
    /// Each element that defines it or is attached to it, with what is between its braces.
    bodies: Vec<(NodeId, Range<usize>)>,
}

fn has_owner(name: &Occurrence) -> bool {
    name.owner().is_some()
}

fn is_member(name: &Occurrence) -> bool {
    name.declared.as_ref().is_some_and(|declared| declared.is_member)
}

fn worthwhile(kind: impl std::hash::Hash, edits: impl IntoIterator<Item = Edit>) -> Move {
    let proposed = Move::new(kind, edits);
    Move { worth: proposed.worth.max(MIN_WORTH), ..proposed }
}

/// The indices of the last braces of an element.
fn braces(view: &View, element: NodeId) -> Option<(usize, usize)> {
    let last = view.leaves_before(view.span(element).end).checked_sub(1)?;
    let close = last.checked_sub(usize::from(view.word(last) == view.marks().terminator.as_bytes()))?;
    Some((view.opening(close).filter(|&open| view.opens(open) == Some(Bracket::Body))?, close))
}

fn classes<'a, 'g>(view: &'a View<'g>) -> impl Iterator<Item = Class<'a, 'g>> {
    view.names.bindings.iter().filter(|binding| binding.is_certain()).filter_map(|binding| Class::of(view, binding))
}

impl<'a, 'g> Class<'a, 'g> {
    fn of(view: &'a View<'g>, binding: &'a Binding) -> Option<Self> {
        let body = |name: &'a Occurrence| {
            // The body of a function is left to inlining.
            let owner = view.owner(name).filter(|_| row_of(view, name, Bracket::Call).is_none())?;
            let (open, close) = braces(view, owner).filter(|&(open, close)| open + 1 < close)?;
            let inside = view.span_of_leaves(open + 1..close);
            view.names.within(inside.clone()).any(|index| view.names.defines(index)).then_some((name, (owner, inside)))
        };
        let (names, bodies): (Vec<_>, _) =
            view.names.mentions(binding).filter(|name| has_owner(name)).filter_map(body).unzip();
        Some(Self { view, binding, name: names.first()?, bodies })
    }

    /// What its bodies define, other than its own name and what lies deeper.
    fn members(&self) -> impl Iterator<Item = (&'a Binding, NodeId)> + '_ {
        let (view, names) = (self.view, &self.view.names);
        self.bodies.iter().flat_map(move |(_, inside)| {
            let definitions = names.within(inside.clone()).filter(|&index| names.defines(index));
            let others =
                definitions.map(|index| &names.occurrences[index]).filter(|one| one.binding != self.name.binding);
            others.filter(|one| is_member(one)).filter_map(move |member| {
                let is_inside = |&element: &NodeId| view.span(element).start >= inside.start;
                let elements: Vec<NodeId> = view.elements_around(member.leaf).take_while(is_inside).collect();
                let (&item, leaves) =
                    (elements.last()?, view.tree.leaves_in(view.span(*elements.last()?).start..member.range.start));
                let is_nested = leaves
                    .iter()
                    .any(|&leaf| matches!(view.marks().opened_by(view.tree.text_of(leaf)), Some((Bracket::Body, _))));
                (!is_nested).then_some((&names.bindings[member.binding], item))
            })
        })
    }

    /// The first use that gives arguments to its type parameters.
    fn instance(&self) -> Option<&'a Occurrence> {
        let is_outside =
            |used: &&Occurrence| !self.bodies.iter().any(|&(owner, _)| self.view.tree.contains(owner, used.leaf));
        self.view
            .names
            .uses(self.binding)
            .filter(is_outside)
            .find(|used| row_of(self.view, used, Bracket::Angle).is_some())
    }

    /// Takes away its head and its braces, its constructors, and its name from the uses.
    fn dissolved(&self) -> Option<Vec<Edit>> {
        let (view, names) = (self.view, &self.view.names);
        let unwrapped =
            |(owner, inside): &(NodeId, Range<usize>)| Edit::hoist(&view.tree, view.span(*owner), inside.clone());
        let uses = self.members().flat_map(|(member, _)| names.uses(member));
        let receivers = uses.filter_map(|used| Some(Edit::delete(access(view, used)?.receiver)));
        let unwrapping = Move::new((), self.bodies.iter().flat_map(unwrapped).chain(receivers));
        let (mut edits, mut elements) = (unwrapping.edits.clone(), Vec::new());
        for name in names.mentions(self.binding).filter(|name| !unwrapping.touches(name.range.start)) {
            let next = view.leaves_before(extent(view, self.name, name).end);
            if view.marks().qualifies(view.word(next)) && !has_owner(name) {
                edits.push(Edit::delete(view.span_of_leaves(qualified_start(view, name)..next + 1)));
            } else {
                elements.extend(view.owner(name));
            }
        }
        Some([edits, view.deleting(elements)?].concat())
    }

    /// Puts the arguments of one use for the type parameters, wherever its bodies have those.
    fn instantiation(&self) -> Vec<Edit> {
        let (view, names) = (self.view, &self.view.names);
        let pairs = self.instance().map(|used| pairs(view, used)).unwrap_or_default();
        let replaced = |(parameter, argument): &(Range<usize>, Range<usize>)| {
            let (defined, text) = (names.defined_in(parameter.clone()), view.text(argument.clone()));
            defined.flat_map(move |binding| replacing(view, binding, names.uses(binding), text))
        };
        pairs.iter().flat_map(replaced).collect()
    }

    /// Gives its type parameters, if they stand before it, to each member that needs them, and arguments to their uses.
    fn distribution(&self) -> Option<Vec<Edit>> {
        let (view, names) = (self.view, &self.view.names);
        let row =
            row_of(view, self.name, Bracket::Angle).filter(|row| row.whole.end <= leaves_of(view, self.name).start)?;
        let head = view.span_of_leaves(row.whole.start - 1..row.whole.end);
        let arguments = view.span_of_leaves(row_of(view, self.instance()?, Bracket::Angle)?.whole);
        let needs_it = |item: NodeId| {
            let mut used = names.occurrences[names.within(view.span(item))].iter();
            used.any(|used| head.contains(&names.definition(&names.bindings[used.binding]).range.start))
        };
        let mut edits = Vec::new();
        for (member, item) in self.members().filter(|&(_, item)| needs_it(item)) {
            let first = view.span(view.tree.first_leaf_in(view.span(item))?);
            edits.push(Edit::exact(first.clone(), [view.text(head.clone()), b" ", view.text(first)].concat()));
            let with_arguments = |name: &Range<usize>| [view.text(name.clone()), view.text(arguments.clone())].concat();
            edits.extend(names.uses(member).map(|used| Edit::exact(used.range.clone(), with_arguments(&used.range))));
        }
        Some(edits)
    }
}

/// The parts of `x.f` that can go.
struct Access {
    /// `x.`
    receiver: Range<usize>,
    /// `.f`
    selection: Range<usize>,
}

fn access(view: &View, used: &Occurrence) -> Option<Access> {
    let (tree, name) = (&view.tree, leaves_of(view, used));
    let mark = name.start.checked_sub(1).filter(|&mark| view.opens(mark).is_none())?;
    let whole = tree.parent(tree.leaves()[mark]).filter(|&whole| tree.contains(whole, used.leaf))?;
    let receiver = tree.children(whole).next().filter(|&first| tree.rule(first) == tree.rule(whole))?;
    // The right side of an operator is a whole expression, where a member is only a name.
    let is_operand =
        tree.ancestors(used.leaf).take_while(|&above| above != whole).any(|above| tree.rule(above) == tree.rule(whole));
    (!is_operand).then(|| Access {
        receiver: tree.span(receiver).start..view.span(used.leaf).start,
        selection: view.span_of_leaves(mark..name.end),
    })
}

pub(super) fn dissolve(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let mut moves = Vec::new();
    for class in classes(view) {
        let Some(edits) = class.dissolved() else { continue };
        for (way, further) in [Some(class.instantiation()), class.distribution()].into_iter().enumerate() {
            let Some(further) = further else { continue };
            let proposed = worthwhile((class.name.context, way), [edits.clone(), further].concat());
            moves.push(upkeep::completed(view, &proposed, way == 0).unwrap_or(proposed));
        }
    }
    moves
}

/// Puts a member before its class, so that its uses need no object.
pub(super) fn lift(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let (names, mut moves) = (&view.names, Vec::new());
    for class in classes(view) {
        let pairs = class.instance().map(|used| pairs(view, used)).unwrap_or_default();
        for (member, item) in class.members() {
            let freeing = |used: &Occurrence| {
                let qualifiers = qualified_start(view, used)..leaves_of(view, used).start;
                let qualifiers = (!qualifiers.is_empty()).then(|| view.span_of_leaves(qualifiers));
                qualifiers.or_else(|| Some(access(view, used)?.receiver)).map(Edit::delete)
            };
            let uses: Vec<Edit> = names.uses(member).filter_map(freeing).collect();
            let Some(deletion) = view.deleting([item]).filter(|_| !uses.is_empty()) else { continue };
            let start = view.span(class.bodies[0].0).start;
            let moved = Edit::exact(start..start, [&substituted(view, view.span(item), &pairs)[..], b"\n"].concat());
            moves.push(worthwhile(names.definition(member).context, [vec![moved], deletion, uses].concat()));
        }
    }
    moves
}

/// Puts the type of a field for the type that holds it, and takes the field from its uses.
pub(super) fn unwrap(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let (grammar, tree, names, mut moves) = (view.grammar, &*view.tree, &view.names, Vec::new());
    let selections = |member: &Binding| -> Option<Vec<Edit>> {
        let edits: Vec<Edit> =
            names.uses(member).filter_map(|used| Some(Edit::delete(access(view, used)?.selection))).collect();
        (!edits.is_empty() && row_of(view, names.definition(member), Bracket::Call).is_none()).then_some(edits)
    };
    let fitting = |item: NodeId, member: &Binding, place: NodeId| {
        let is_type =
            |inner: NodeId| fits(grammar, tree, place, inner) && !tree.contains(inner, names.definition(member).leaf);
        nearest_below(tree, item, is_type).first().map(|&inner| tree.span(inner))
    };
    for class in classes(view) {
        let Some(owners) = view.owners(class.binding) else { continue };
        let uses = || names.uses(class.binding).filter(|used| !view.is_inside(&owners, used) && !has_owner(used));
        let Some((first, deletion)) = uses().next().zip(view.deleting(owners.iter().copied())) else { continue };
        let whole = extent(view, class.name, first);
        let places: Vec<NodeId> =
            tree.ancestors(first.leaf).take(MAX_CLIMB).filter(|&above| tree.span(above) == whole).collect();
        for (member, item) in class.members() {
            let field_type = places.iter().rev().find_map(|&place| fitting(item, member, place));
            let Some((field_type, selections)) = field_type.zip(selections(member)) else { continue };
            let replace = |used| {
                Edit::replace(extent(view, class.name, used), substituted(view, field_type.clone(), &pairs(view, used)))
            };
            moves.push(worthwhile("named", uses().map(replace).chain(deletion.clone()).chain(selections)));
        }
    }
    // A type without a name is replaced where it stands.
    for member in view.used_bindings().filter(|binding| is_member(names.definition(binding))) {
        let Some((item, selections)) = view.owner(names.definition(member)).zip(selections(member)) else { continue };
        let mut holders = tree.ancestors(item).take(MAX_CLIMB).filter(|&above| tree.rule(above).is_some());
        let found =
            holders.find_map(|holder| Some(Edit::hoist(tree, tree.span(holder), fitting(item, member, holder)?)));
        moves.extend(found.map(|hoisting| worthwhile("unnamed", [hoisting, selections].concat())));
    }
    moves
}

/// Moves the members of a class into one that names it in its head, and which then takes its place.
pub(super) fn inherit(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let names = &view.names;
    let inheriting = |base: &Class, used: &Occurrence| {
        let (heir, (open, _)) = view
            .elements_around(used.leaf)
            .take(MAX_CLIMB)
            .find_map(|element| Some((element, braces(view, element)?)))?;
        let opener = view.span_of_leaves(open..open + 1);
        let mut head = names.within(view.span(heir).start..used.range.start).filter(|&index| names.defines(index));
        let name = head.find_map(|index| {
            Some(&names.occurrences[index]).filter(|one| has_owner(one) && view.owner(one) == Some(heir))
        })?;
        if used.range.start > opener.start
            || name.binding == used.binding
            || row_of(view, name, Bracket::Call).is_some()
        {
            return None;
        }
        let mut text = view.text(opener.clone()).to_vec();
        let mut items: Vec<NodeId> = base.members().map(|(_, item)| item).collect();
        items.dedup();
        for item in items {
            text.push(b' ');
            text.extend(substituted(view, view.span(item), &pairs(view, used)));
        }
        let whole = extent(view, base.name, used);
        let mention = view.elements_around(used.leaf).find(|&element| view.span(element).end >= whole.end)?;
        let deletion = view.deleting(view.owners(base.binding)?.into_iter().chain([mention]))?;
        let others = names.uses(base.binding).filter(|other| other.leaf != used.leaf);
        let renaming = replacing(view, base.binding, others, view.text(name.range.clone()));
        Some(worthwhile((), deletion.into_iter().chain([Edit::exact(opener, text)]).chain(renaming)))
    };
    let of_base = |base: Class| names.uses(base.binding).filter_map(|used| inheriting(&base, used)).collect::<Vec<_>>();
    classes(view).flat_map(of_base).collect()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{MODULAR, check_in};

    #[test]
    fn a_module_goes_with_its_qualifiers_and_exports() {
        check_in(
            &MODULAR,
            "dissolve",
            "module m { int a; } module m { int b; } export m; m::a + m::b;",
            expect![[r#"
            int a;int b;a + b;
        "#]],
        );
    }

    #[test]
    fn the_members_of_a_generic_class_get_its_arguments_or_its_parameters() {
        check_in(
            &MODULAR,
            "dissolve",
            "template <t> class c { int f() { t; } } c<1> x; x.f();",
            expect![[r#"
            int f() { 1; }f();
            template <t> int f() { t; }f<1>();
        "#]],
        );
    }

    #[test]
    fn a_function_is_not_dissolved() {
        check_in(&MODULAR, "dissolve", "int f() { int a; } f();", expect![""]);
    }

    #[test]
    fn a_member_leaves_its_class() {
        check_in(
            &MODULAR,
            "lift",
            "class c { int a; int b; } c x; x.a + b;",
            expect![[r#"
            int a;\nclass c { int b; } c x; a + b;
        "#]],
        );
    }

    #[test]
    fn a_field_stands_for_its_class() {
        check_in(
            &MODULAR,
            "unwrap",
            "class c { int a; } c x; x.a;",
            expect![[r#"
            int x; x;
        "#]],
        );
    }

    #[test]
    fn a_base_moves_into_its_heir() {
        check_in(
            &MODULAR,
            "inherit",
            "class b { int a; } class c : b { } b x;",
            expect![[r#"
            class c { int a; } c x;
        "#]],
        );
    }
}
