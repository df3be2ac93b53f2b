//! Gives names to values that only have numbers, since every deletion would leave a gap in those.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `number` | `let %0; let %1; %1;` | `let %v0; let %v1; %v1;` |

use bstr::ByteSlice;
use ddset_grammar::{Binding, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;

fn spelling<'a>(view: &'a View, binding: &Binding) -> &'a [u8] {
    view.text(view.names.definition(binding).range.clone())
}

fn number(view: &View, binding: &Binding) -> Option<usize> {
    spelling(view, binding).to_str().ok()?.parse().ok()
}

pub(super) fn name_numbers(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let names = &view.names;
    let is_numbered = |binding: &&Binding| {
        let declared = names.definition(binding).declared.as_ref();
        binding.is_certain() && declared.is_some_and(|one| one.upkeep.is_numbered) && number(view, binding).is_some()
    };
    let numbered: Vec<&Binding> = names.bindings.iter().filter(is_numbered).collect();
    if numbered.is_empty() {
        return Vec::new();
    }
    let is_digit = |c: char| c.is_ascii_digit();
    let stems: FxHashSet<&[u8]> =
        names.bindings.iter().map(|one| spelling(view, one).trim_end_with(is_digit)).collect();
    let prefix =
        (1..).map(|length| b"v".repeat(length)).find(|prefix| !stems.contains(&prefix[..])).unwrap_or_default();
    let (mut edits, mut by_scope) = (Vec::new(), FxHashMap::<NodeId, Vec<usize>>::default());
    for binding in numbered {
        let name = [&prefix, spelling(view, binding)].concat();
        edits.extend(names.mentions(binding).map(|one| Edit::exact(one.range.clone(), &name)));
        binding
            .scope(names)
            .into_iter()
            .for_each(|scope| by_scope.entry(scope).or_default().extend(number(view, binding)));
    }
    // What has its number without a definition in the text moves down, as those before it no longer count.
    for (binding, old) in
        names.bindings.iter().filter(|one| one.is_foreign).filter_map(|one| Some((one, number(view, one)?)))
    {
        for used in names.mentions(binding) {
            let named = view.tree.ancestors(used.leaf).find_map(|above| by_scope.get(&above));
            let lower = named.map_or(0, |named| named.iter().filter(|&&number| number < old).count());
            edits.extend((lower > 0).then(|| Edit::exact(used.range.clone(), old.saturating_sub(lower).to_string())));
        }
    }
    vec![Move::new((), edits)]
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{MODULAR, check_in};

    #[test]
    fn numbers_become_free_names_and_implicit_ones_move_down() {
        check_in(
            &MODULAR,
            "number",
            "int f() { let %0; let %v0; let %2; %0 + %1 + %2; }",
            expect![[r#"
            int f() { let %vv0; let %v0; let %vv2; %vv0 + %0 + %vv2; }
        "#]],
        );
    }

    #[test]
    fn names_stay() {
        check_in(&MODULAR, "number", "let %a; %a;", expect![""]);
    }
}
