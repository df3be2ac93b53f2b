//! Tidies the white space that edits have left behind. Lines stay lines.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `layout` | `{\n\n      1  + 2 ;\n}` | `{\n  1 + 2;\n}` |

use bstr::ByteSlice;

use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::draft::Edit;

/// The fewest spaces that still show a level clearly.
const INDENT: usize = 2;
/// White space rarely matters, so tidying all at once should come well before any one kind.
const ALL_AT_ONCE_SCALE: f32 = 4.0;

/// Empty lines, spaces at the ends of lines, runs of spaces and deep indentation: all at once, or else one kind.
pub(super) fn tidy(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    let (tree, text) = (&*view.tree, view.tree.text());
    let [mut empty, mut spaces, mut margins]: [Vec<Edit>; 3] = Default::default();
    let (mut start, mut levels) = (0, vec![0]);
    for line in text.lines_with_terminator() {
        let body = line.lines().next().unwrap_or_default();
        let (first, last) = (start + body.len() - body.trim_ascii_start().len(), start + body.trim_ascii_end().len());
        if first >= last {
            empty.push(Edit::exact(start..start + line.len(), ""));
        } else {
            spaces.push(Edit::exact(last..start + body.len(), ""));
            let is_needless = |&at: &usize| text[at + 1] == b' ' || view.marks().starts_with_stop(&text[at + 1..]);
            let runs = (first..last - 1).filter(|&at| text[at] == b' ').filter(is_needless);
            spaces.extend(runs.map(|at| Edit::exact(at..at + 1, "")));
            while levels.pop_if(|level| *level > first - start).is_some() {}
            levels.extend((levels.last() != Some(&(first - start))).then_some(first - start));
            let depth = levels.len() - 1;
            let is_spaces = text[start..first].iter().all(|&byte| byte == b' ');
            margins.push(Edit::exact((start + depth * if is_spaces { INDENT } else { 1 }).min(first)..first, ""));
        }
        start += line.len();
    }
    let is_outside_tokens =
        |edit: &Edit| tree.leaves_in(edit.range.clone()).iter().all(|&leaf| tree.text_of(leaf).trim_ascii().is_empty());
    let kinds = [empty, spaces, margins].map(|mut edits| {
        edits.retain(|edit| !edit.range.is_empty() && is_outside_tokens(edit));
        edits
    });
    let all = Move::new((), kinds.concat()).scaled(ALL_AT_ONCE_SCALE);
    kinds.into_iter().enumerate().map(|(kind, edits)| Move::new(kind, edits)).chain([all]).collect()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::check;

    #[test]
    fn each_kind_of_space_goes_alone_and_then_all() {
        check(
            "layout",
            "{\n\n      1  + 2 ;\n}",
            expect![[r#"
                {\n      1  + 2 ;\n}
                {\n\n      1 + 2;\n}
                {\n\n  1  + 2 ;\n}
                {\n  1 + 2;\n}
            "#]],
        );
    }

    #[test]
    fn spaces_inside_a_token_stay() {
        check("layout", r#""a  b";"#, expect![""]);
    }
}
