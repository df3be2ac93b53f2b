//! Works through C's preprocessor, since some bugs vanish when a file is preprocessed.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `branch` | `#if A` `1;` `#else` `2;` `#endif` | `2;` |
//! | `macro-uses`, `macro-use` | `#define F(x) (x + 1)` `F(2);` | `(2 + 1);` |
//! | `macro-body` | `#define F(x, y) { x; 1; }` | `#define F(x, y) { x; }` |
//! | `macro-parameters` | `#define F(x, y) x` `F(1, 2);` | `#define F(x) x` `F(1);` |

use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use bstr::ByteSlice;
use ddset_grammar::{Definition, Grammar, is_word_byte};
use rustc_hash::FxHashMap;

use super::{deletion, replacement, tokens};
use crate::auto::directives::{self, Macro, Use};
use crate::auto::forms::Forms;
use crate::auto::memory::Memory;
use crate::auto::moves::Move;
use crate::auto::origins::Origins;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;

/// The text, if it can have directives.
fn source<'a>(view: &'a View) -> &'a [u8] {
    if view.grammar.definition().has_preprocessor() { view.tree.text() } else { b"" }
}

/// Each macro that is used, with its uses. Of two that overlap, the outer one counts.
fn used_macros(text: &[u8]) -> Vec<(Macro<'_>, Vec<Use>)> {
    let macros = directives::macros(text);
    let tokens = if macros.is_empty() { Vec::new() } else { directives::tokens(text, 0..text.len()) };
    let mut places: FxHashMap<&[u8], Vec<usize>> = macros.iter().map(|one| (one.name, Vec::new())).collect();
    for (index, token) in tokens.iter().enumerate() {
        places.entry(&text[token.clone()]).and_modify(|known| known.push(index));
    }
    let mut found = Vec::new();
    for one in macros {
        let mut uses: Vec<Use> = places[one.name].iter().filter_map(|&at| one.use_at(text, &tokens[at..])).collect();
        uses.dedup_by(|inner, outer| inner.range.start < outer.range.end);
        if !uses.is_empty() {
            found.push((one, uses));
        }
    }
    found
}

/// Keeps one branch of a conditional, or none.
pub(super) fn branch(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    let mut moves = Vec::new();
    for lines in directives::conditionals(source(view)) {
        let whole = lines[0].start..lines[lines.len() - 1].end;
        if whole.len() < *min_bytes {
            continue;
        }
        moves.push(Move::new("none", [Edit::delete(whole.clone())]));
        for (rank, pair) in lines.windows(2).enumerate() {
            moves.push(Move::new(rank, [whole.start..pair[0].end, pair[1].start..whole.end].map(Edit::delete)));
        }
    }
    moves
}

fn expanding(text: &[u8], one: &Macro, used: &Use) -> Edit {
    Edit::exact(used.range.clone(), one.expanded(text, used))
}

/// Expands all uses of a macro, and deletes it.
pub(super) fn all_uses(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let text = source(view);
    let all = |(one, uses): &(Macro, Vec<Use>)| {
        Move::new((), uses.iter().map(|used| expanding(text, one, used)).chain([Edit::delete(one.range.clone())]))
    };
    used_macros(text).iter().map(all).collect()
}

/// The same, and each use alone, which lets it be reduced apart from the others.
pub(super) fn any_use(input: &PassInput) -> Vec<Move> {
    let (text, mut moves) = (source(input.view), all_uses(input));
    for (one, uses) in used_macros(text) {
        moves.extend(uses.iter().map(|used| Move::new("alone", [expanding(text, &one, used)])));
    }
    moves
}

/// Reduces what a macro stands for. It need not be a whole construct, so it is read as generic text.
pub(super) fn body(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    static GENERIC: LazyLock<Option<Grammar>> = LazyLock::new(|| Grammar::new(Definition::generic()).ok());
    let (text, mut moves) = (source(view), Vec::new());
    for (one, _) in used_macros(text).into_iter().filter(|(one, _)| one.body.len() >= *min_bytes) {
        let Some(generic) = GENERIC.as_ref() else { break };
        let line = directives::on_one_line(&text[one.body.clone()]);
        if line != text[one.body.clone()] {
            let words: Vec<&[u8]> = line.fields().collect();
            moves.push(Move::new("one line", [Edit::exact(one.body.clone(), [b" ", &words.join(&b' ')[..]].concat())]));
        }
        let inner = View::new(view.plan, Rc::new(Forms::new(generic)), &line, Origins::new());
        let input = PassInput { view: &inner, memory: &Memory::default(), min_bytes: *min_bytes };
        let placed = |edit: &Edit| {
            let range = one.body.start + edit.range.start..one.body.start + edit.range.end;
            let fuses =
                is_word_byte(text[range.start - 1]) && text.get(range.end).is_some_and(|&next| is_word_byte(next));
            Edit::exact(range, if edit.text.is_empty() && fuses { b" " } else { &*edit.text })
        };
        for (number, pass) in [deletion::elements, replacement::hoist, tokens::runs].into_iter().enumerate() {
            moves.extend(
                pass(&input).iter().map(|inner| Move::new((number, inner.kind), inner.edits.iter().map(placed))),
            );
        }
    }
    moves
}

/// The bytes of one of several parts, with the comma on one side of it.
fn with_comma(parts: &[Range<usize>], index: usize) -> Range<usize> {
    match (index.checked_sub(1), parts.get(index + 1)) {
        (Some(before), _) => parts[before].end..parts[index].end,
        (None, Some(next)) => parts[index].start..next.start,
        (None, None) => parts[index].clone(),
    }
}

/// Deletes a parameter that the body does not use, with its arguments.
pub(super) fn parameters(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let (text, mut moves) = (source(view), Vec::new());
    for (one, uses) in used_macros(text) {
        let (parameters, words) = (one.parameters(text), directives::tokens(text, one.body.clone()));
        for (index, name) in parameters.iter().enumerate() {
            if words.iter().all(|word| text[word.clone()] != *text[name.clone()].trim()) {
                let lists = uses.iter().map(|used| &used.arguments).chain([&parameters]);
                let edits =
                    lists.filter(|list| index < list.len()).map(|list| Edit::exact(with_comma(list, index), ""));
                moves.push(Move::new((), edits));
            }
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{GENERIC, check_in};

    #[test]
    fn one_branch_stays_or_none() {
        check_in(
            &GENERIC,
            "branch",
            "#if A\n1;\n#ifdef B\n2;\n#endif\n#else\n3;\n#endif\n",
            expect![[r#"
            #if A\n1;\n#else\n3;\n#endif\n
            #if A\n1;\n2;\n#else\n3;\n#endif\n
            (empty)
            1;\n#ifdef B\n2;\n#endif\n
            3;\n
        "#]],
        );
    }

    #[test]
    fn arguments_are_put_in_quoted_and_pasted() {
        let text = "#define F(x, ...) g(#x, \\\n  x ## 1, __VA_ARGS__) // why\nF(a, (b, c), \"F(1)\");\n";
        check_in(
            &GENERIC,
            "macro-uses",
            text,
            expect![[r#"
            g("a", a1, (b, c), "F(1)");\n
        "#]],
        );
    }

    #[test]
    fn one_use_is_expanded_alone() {
        check_in(
            &GENERIC,
            "macro-use",
            "#define N (1 + 2)\nN; N;\n",
            expect![[r#"
            #define N (1 + 2)\n(1 + 2); N;\n
            #define N (1 + 2)\nN; (1 + 2);\n
        "#]],
        );
    }

    #[test]
    fn a_body_is_reduced_like_other_text() {
        check_in(
            &GENERIC,
            "macro-body",
            "#define N a; \\\n b\nN\n",
            expect![[r#"
            #define N a; b\nN\n
            #define N \nN\n
            #define N  \\n b\nN\n
            #define N a; \\n \nN\n
            #define N a \\n b\nN\n
            #define N a;\nN\n
            #define N b\nN\n
            #define N ; \\n b\nN\n
            #define N a\nN\n
        "#]],
        );
    }

    #[test]
    fn an_idle_parameter_goes_with_its_arguments() {
        check_in(
            &GENERIC,
            "macro-parameters",
            "#define F(x, y) x\nF(1, 2); F(3, g(4, 5));\n",
            expect![[r#"
            #define F(x) x\nF(1); F(3);\n
        "#]],
        );
    }
}
