//! The text beside a name that belongs to it: qualifiers before it, and rows of parameters or arguments after it.

use std::ops::Range;

use ddset_grammar::{Binding, Bracket, Occurrence, Role, is_word_byte};

use super::view::View;
use crate::draft::Edit;

/// Type parameters, and then plain ones.
const MAX_ROWS: usize = 2;
/// How far before a name its type parameters may stand, in words and whole brackets.
const MAX_HEAD_STEPS: usize = 48;
/// The kinds of bracket that may hold parameters.
pub(super) const ROW_KINDS: [Bracket; 3] = [Bracket::Angle, Bracket::Index, Bracket::Call];

/// Parameters or arguments in their brackets. All numbers are indices of leaves.
#[derive(Clone)]
pub(super) struct Row {
    pub(super) kind: Bracket,
    /// With the brackets, and with a qualifier's mark before them, as in `f::<T>`.
    pub(super) whole: Range<usize>,
    pub(super) parts: Vec<Range<usize>>,
}

/// A parameter and its argument, as ranges of the text.
pub(super) type Pair = (Range<usize>, Range<usize>);

/// The indices of the leaves of a name.
pub(super) fn leaves_of(view: &View, name: &Occurrence) -> Range<usize> {
    view.leaves_before(name.range.start)..view.leaves_before(name.range.end - 1) + 1
}

fn is_name(view: &View, leaf: usize) -> bool {
    view.names.of_leaf(&view.tree, view.tree.leaves()[leaf]).is_some()
}

/// The index of the first leaf of the qualifiers before a name, or else of the name.
pub(super) fn qualified_start(view: &View, name: &Occurrence) -> usize {
    let mut start = leaves_of(view, name).start;
    while let Some(mark) = start.checked_sub(1).filter(|&mark| view.marks().qualifies(view.word(mark))) {
        let before = mark.checked_sub(1).filter(|_| !is_word_byte(view.word(mark)[0]));
        let qualifier = before.and_then(|last| match view.marks().closed_by(view.word(last)) {
            Some(Bracket::Angle) => view.opening(last)?.checked_sub(1),
            _ => Some(last),
        });
        start = qualifier.filter(|&leaf| is_name(view, leaf)).unwrap_or(mark);
    }
    start
}

/// The rows that follow a name, up to that of a call.
pub(super) fn rows_after(view: &View, name: &Occurrence) -> Vec<Row> {
    let (leaves, mut rows) = (leaves_of(view, name), Vec::<Row>::new());
    let is_use = name.declared.as_ref().is_some_and(|declared| declared.role == Role::Use);
    if is_use && view.marks().separator.is_empty() {
        return prefix_row(view, leaves.start).into_iter().collect();
    }
    let mut next = leaves.end;
    while rows.len() < MAX_ROWS && rows.last().is_none_or(|row| row.kind != Bracket::Call) {
        let open = next + usize::from(view.marks().qualifies(view.word(next)));
        let Some(row) = row_at(view, open).filter(|row| row.kind != Bracket::Body) else { break };
        rows.push(Row { whole: next..row.whole.end, ..row });
        next = row.whole.end;
    }
    rows
}

fn row_at(view: &View, open: usize) -> Option<Row> {
    Some(Row { kind: view.opens(open)?, whole: open..view.closing(open)? + 1, parts: view.arguments(open)? })
}

/// In a language without separators, a call has its name inside the brackets: `(f x y)`.
fn prefix_row(view: &View, name: usize) -> Option<Row> {
    let mut row = row_at(view, name.checked_sub(1)?)?;
    row.parts.remove(0);
    Some(row)
}

/// The angle brackets before a definition that follow no name, as in `template <class T> T f()`.
fn row_before(view: &View, definition: &Occurrence) -> Option<Row> {
    let mut at = leaves_of(view, definition).start;
    for _ in 0..MAX_HEAD_STEPS {
        at = at.checked_sub(1)?;
        match view.marks().closed_by(view.word(at)) {
            Some(Bracket::Body) => return None,
            Some(kind) => {
                at = view.opening(at)?;
                if kind == Bracket::Angle && at.checked_sub(1).is_some_and(|before| !is_name(view, before)) {
                    return row_at(view, at);
                }
            }
            None if view.opens(at).is_some() || view.marks().starts_with_stop(view.word(at)) => return None,
            None => {}
        }
    }
    None
}

/// The parameters of a definition, or the arguments of a use, in brackets of this kind.
pub(super) fn row_of(view: &View, name: &Occurrence, kind: Bracket) -> Option<Row> {
    let after = rows_after(view, name).into_iter().find(|row| row.kind == kind);
    let defines = name.declared.as_ref().is_some_and(|declared| declared.role == Role::Definition);
    after.or_else(|| (defines && kind == Bracket::Angle).then(|| row_before(view, name)).flatten())
}

/// A use with its qualifiers, and with the arguments for which `definition` has parameters.
pub(super) fn extent(view: &View, definition: &Occurrence, used: &Occurrence) -> Range<usize> {
    let takes = |row: &Row| row.kind == Bracket::Angle || row_of(view, definition, row.kind).is_some();
    let mut leaves = qualified_start(view, used)..leaves_of(view, used).end;
    for row in rows_after(view, used).into_iter().take_while(takes) {
        leaves = leaves.start.min(row.whole.start)..row.whole.end;
    }
    view.span_of_leaves(leaves)
}

/// The arguments that a use and its qualifiers give to the parameters of their definitions.
pub(super) fn pairs(view: &View, used: &Occurrence) -> Vec<Pair> {
    let (names, mut pairs) = (&view.names, Vec::new());
    let start = view.span(view.tree.leaves()[qualified_start(view, used)]).start;
    for name in &names.occurrences[names.within(start..used.range.end)] {
        for arguments in rows_after(view, name) {
            let definitions = names.bindings[name.binding].definitions().map(|index| &names.occurrences[index]);
            for parameters in definitions.filter_map(|definition| row_of(view, definition, arguments.kind)) {
                let spans = |row: &Row| row.parts.iter().map(|part| view.span_of_leaves(part.clone())).collect();
                let (left, right): (Vec<_>, Vec<_>) = (spans(&parameters), spans(&arguments));
                pairs.extend(left.into_iter().zip(right));
            }
        }
    }
    pairs
}

/// The text of `part`, with each parameter replaced by its argument.
pub(super) fn substituted(view: &View, part: Range<usize>, pairs: &[Pair]) -> Vec<u8> {
    let (names, mut text, mut at) = (&view.names, Vec::new(), part.start);
    for used in &names.occurrences[names.within(part.clone())] {
        let defined_at = names.definition(&names.bindings[used.binding]).range.start;
        if let Some((_, argument)) = pairs.iter().find(|(parameter, _)| parameter.contains(&defined_at)) {
            text.extend([view.text(at..used.range.start), view.text(argument.clone())].concat());
            at = used.range.end;
        }
    }
    text.extend(view.text(at..part.end));
    text
}

/// Puts `text` in the place of each of these uses of a binding.
pub(super) fn replacing<'a>(
    view: &'a View,
    binding: &'a Binding,
    uses: impl Iterator<Item = &'a Occurrence> + 'a,
    text: &'a [u8],
) -> impl Iterator<Item = Edit> + 'a {
    uses.map(move |used| Edit::replace(standing_for(view, view.names.definition(binding), used), text))
}

/// The extent of a use if that is a node, and else only its name, as where arguments follow any kind of value.
fn standing_for(view: &View, definition: &Occurrence, used: &Occurrence) -> Range<usize> {
    let (whole, tree) = (extent(view, definition, used), &view.tree);
    let covering = tree.ancestors(used.leaf).map(|above| tree.span(above)).find(|span| span.end >= whole.end);
    let has_call = rows_after(view, used).iter().any(|row| row.kind == Bracket::Call);
    if has_call && covering.is_none_or(|span| span.end > whole.end || span.start < whole.start) {
        view.span_of_leaves(leaves_of(view, used))
    } else {
        whole
    }
}

/// Deletes a part of a bracket, with a separator beside it.
pub(super) fn without_part(view: &View, parts: &[Range<usize>], index: usize) -> Option<Edit> {
    let (part, has_separator) = (parts.get(index)?, index > 0 && !view.marks().separator.is_empty());
    Some(Edit::delete(match parts.get(index + 1) {
        Some(next) => view.span_of_leaves(part.clone()).start..view.span_of_leaves(next.clone()).start,
        None => view.span_of_leaves(part.start - usize::from(has_separator)..part.end),
    }))
}
