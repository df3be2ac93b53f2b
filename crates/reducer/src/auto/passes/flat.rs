//! For flat code in a language without a grammar, such as assembly, WebAssembly text and MLIR.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `lines` | `push 1` `push 2` `drop` `ret` | `push 1` `ret` |
//! | `forward` | `%b = neg %a` `ret %b` | `ret %a` |

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use indexmap::IndexSet;
use regex::bytes::Regex;
use rustc_hash::FxHashMap;

use super::tokens::is_balanced;
use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;

/// The lines that are not blank, without their indentation and their ends.
fn lines_of(view: &View) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in view.tree.text().lines_with_terminator().filter(|_| view.grammar.definition().is_generic()) {
        let first = start + line.len() - line.trim_ascii_start().len();
        lines.extend((!line.trim_ascii().is_empty()).then(|| first..first + line.trim_ascii().len()));
        start += line.len();
    }
    lines
}

fn has_whole_brackets(view: &View, range: &Range<usize>) -> bool {
    is_balanced(view, view.leaves_before(range.start)..view.leaves_before(range.end))
}

/// Neighbouring lines, wherever they start. Halving a list meets few of these.
pub(super) fn lines(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    /// Enough for a store with both its operands.
    const LONGEST: usize = 6;
    let (lines, mut moves) = (lines_of(view), Vec::new());
    let first_word = |line: &Range<usize>| view.text(line.clone()).fields().next();
    for length in 2..=LONGEST {
        for run in lines.windows(length) {
            let range = run[0].start..run[length - 1].end;
            if range.len() >= *min_bytes && has_whole_brackets(view, &range) {
                // What a run ends with tells best whether it leaves anything behind.
                moves.push(Move::new(first_word(&run[length - 1]), [Edit::delete(range)]));
            }
        }
    }
    moves
}

/// Deletes a line that names a value, and gives its uses to one of its operands or to an earlier value.
pub(super) fn forward(PassInput { view, min_bytes, .. }: &PassInput) -> Vec<Move> {
    /// Each costs a run for every value.
    const MAX_HEIRS: usize = 3;
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)[%$@]?\w(?:[\w.]*\w)?").unwrap());
    static DEFINITION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)^(?:(?:let|var|const) +)?([%$@]?[\w.]+)(?: *:[^=]*)? *=[^=]").unwrap());
    let (lines, text, mut moves) = (lines_of(view), view.tree.text(), Vec::new());
    let mut mentions: FxHashMap<&[u8], Vec<Range<usize>>> = FxHashMap::default();
    for name in NAME.find_iter(text).filter(|_| !lines.is_empty()) {
        mentions.entry(name.as_bytes()).or_default().push(name.range());
    }
    let mut defined: IndexSet<&[u8]> = IndexSet::new();
    for line in lines {
        let Some(name) = DEFINITION.captures(&text[line.clone()]).and_then(|groups| groups.get(1)) else { continue };
        let (value, name) = (&text[line.start + name.end()..line.end], name.as_bytes());
        let all = mentions.get(name).map_or(&[][..], Vec::as_slice);
        let uses = &all[all.partition_point(|mention| mention.start < line.end)..];
        // A value has the same mark as this one, or has been defined. Other words are operations and types.
        let is_marked = |word: &[u8]| word[0] == name[0] && b"%$@".contains(&word[0]);
        let words = NAME.find_iter(value).map(|word| word.as_bytes());
        let operands = words.filter(|word| is_marked(word) || defined.contains(word));
        let mut heirs: Vec<&[u8]> = operands.chain(defined.last().copied()).filter(|&heir| heir != name).collect();
        heirs.dedup();
        if !uses.is_empty() && line.len() >= *min_bytes && has_whole_brackets(view, &line) {
            for (rank, heir) in heirs.into_iter().take(MAX_HEIRS).enumerate() {
                let renamed = uses.iter().map(|used| Edit::exact(used.clone(), heir));
                moves.push(Move::new(rank, renamed.chain([Edit::delete(line.clone())])));
            }
        }
        defined.insert(name);
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::{GENERIC, check, check_in};

    #[test]
    fn runs_of_lines_go_unless_they_break_a_bracket() {
        check_in(
            &GENERIC,
            "lines",
            "f {\n  a\n  b\n  c\n}\n",
            expect![[r#"
            f {\n  c\n}\n
            f {\n  a\n}\n
            f {\n}\n
            (empty)
        "#]],
        );
    }

    #[test]
    fn a_value_gives_way_to_an_operand_or_an_earlier_value() {
        check_in(
            &GENERIC,
            "forward",
            "%a = one\n%b = add %x, %y : i32\nret %b, %bb\n",
            expect![[r#"
            %a = one\nret %x, %bb\n
            %a = one\nret %y, %bb\n
            %a = one\nret %a, %bb\n
        "#]],
        );
    }

    #[test]
    fn a_grammar_knows_better() {
        check("lines", "1;\n2;\n3;\n", expect![""]);
    }
}
