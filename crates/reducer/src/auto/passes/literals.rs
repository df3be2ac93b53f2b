//! Shrinks the insides of tokens, as far as their lexer rules allow, and of comments.
//!
//! | pass | before | after |
//! | --- | --- | --- |
//! | `literals` | `"a b!";` | `"b!";` |
//! | `literals` | `0xff;` | `255;` |
//! | `comment-text` | `/*a b*/` | `/*b*/` |

use std::ops::{Range, RangeInclusive};

use bstr::ByteSlice;
use ddset_grammar::{NodeId, is_word_byte};
use indexmap::IndexMap;

use super::deletion::chunks;
use crate::auto::moves::Move;
use crate::auto::pass_input::PassInput;
use crate::auto::view::View;
use crate::draft::Edit;
use crate::plan::Effort;

/// Into how many parts a token is cut at most. As it shrinks, the parts get down to characters.
const MAX_PARTS: usize = 64;

/// A longer token is cut like a list, with no check against its lexer rule, which would cost its length for each cut.
const LONG_BYTES: usize = 4096;

/// The pieces of a long token, each of which ends after a word and its mark, or in the middle of a long word.
fn pieces(view: &View, leaf: NodeId) -> Vec<Range<usize>> {
    const MAX_PIECE_BYTES: usize = 16;
    let (span, mut pieces) = (view.span(leaf), Vec::new());
    // The ends, which may be quotes, stay.
    let mut from = span.start + 1;
    for (_, end, character) in view.text(from..span.end - 1).char_indices() {
        let end = span.start + 1 + end;
        if character != '\\' && (!character.is_alphanumeric() || end - from >= MAX_PIECE_BYTES) {
            pieces.push(std::mem::replace(&mut from, end)..end);
        }
    }
    pieces
}

/// Deletes runs of pieces from equal long tokens.
fn long_cuts(input: &PassInput, group: &[NodeId]) -> Vec<Move> {
    let (view, pieces) = (input.view, pieces(input.view, group[0]));
    let cutting = |chunk: Range<usize>| {
        let cut = pieces[chunk.start].start..pieces[chunk.end - 1].end;
        let shifts = group.iter().map(|&leaf| view.span(leaf).start - view.span(group[0]).start);
        let edits = shifts.map(|shift| Edit::exact(cut.start + shift..cut.end + shift, ""));
        // Cuts that start alike differ in no leaf, so their kinds must tell them apart.
        let size = chunk.len().ilog2();
        Move::new((view.tree.rule(group[0]), size), edits).of_size(Some(size))
    };
    chunks(input, &pieces).into_iter().map(cutting).collect()
}

/// Cuts of `text`: halves, quarters and so on of the characters or words of its `inside`.
fn cuts(text: &[u8], inside: Range<usize>, is_fine: bool, most_parts: usize) -> Vec<(Range<usize>, usize)> {
    let mut bounds: Vec<usize> =
        text[inside.clone()].char_indices().map(|(start, ..)| inside.start + start).chain([inside.end]).collect();
    if !is_fine {
        bounds.retain(|&at| {
            at == inside.start || at == inside.end || !text[at - 1].is_ascii_alphabetic() || !is_word_byte(text[at])
        });
    }
    let units = bounds.len() - 1;
    let counts = (0..).map(|level| 1usize << level).take_while(|&parts| parts < 2 * units && parts <= most_parts);
    let parts =
        counts.flat_map(|parts| (0..parts).map(move |part| (part * units / parts..(part + 1) * units / parts, parts)));
    parts
        .filter(|(part, _)| !part.is_empty())
        .map(|(part, parts)| (bounds[part.start]..bounds[part.end], parts))
        .collect()
}

/// Shorter spellings of a token, each with its kind.
fn spellings(view: &View, leaf: NodeId) -> Vec<(usize, Vec<u8>)> {
    let (text, token) = (view.tree.text_of(leaf), view.tree.rule(leaf));
    let is_name = view.names.of_leaf(&view.tree, leaf).is_some();
    let is_thorough = view.plan.effort == Effort::Thorough;
    if is_name && (view.plan.keeps_names || !is_thorough && is_word_byte(text[0])) {
        return Vec::new();
    }
    let mut found: Vec<(usize, Vec<u8>)> =
        token.and_then(|token| view.grammar.minimal(token)).map(|text| (0, text.into())).into_iter().collect();
    if text[0].is_ascii_digit() {
        let (radix, digits) = view.marks().radix_of(text).unwrap_or((10, &[]));
        let value = digits
            .iter()
            .map_while(|&byte| char::from(byte).to_digit(radix))
            .try_fold(0u64, |sum, digit| sum.checked_mul(radix.into())?.checked_add(digit.into()));
        found.extend(
            ["1".to_owned(), "9".to_owned()]
                .into_iter()
                .chain(value.map(|value| value.to_string()))
                .map(|text| (0, text.into_bytes())),
        );
    }
    let most_parts = if text.len() < LONG_BYTES { MAX_PARTS } else { 1 };
    let inside = if view.marks().is_quoted(text) { 1..text.len() - 1 } else { 0..text.len() };
    let cuts = cuts(text, inside, is_thorough || !is_name, most_parts).into_iter();
    found.extend(cuts.map(|(cut, parts)| (parts, [&text[..cut.start], &text[cut.end..]].concat())));
    found.retain(|(_, new)| {
        !new.is_empty() && new.len() < text.len() && token.is_none_or(|token| view.grammar.accepts(token, new))
    });
    if is_name && !view.plan.merges_names() {
        found.retain(|(_, new)| !view.names.occurrences.iter().any(|other| view.tree.text_of(other.leaf) == new));
    }
    found
}

/// Equal tokens change together, and then one by one.
pub(super) fn shrink(input @ PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// Each costs a run, so only the tokens of a small group are tried alone.
    const SMALL_GROUP: RangeInclusive<usize> = 2..=4;
    /// Equal tokens often have to stay equal.
    const ALONE_SCALE: f32 = 0.3;
    let (tree, mut moves) = (&*view.tree, Vec::new());
    let mut groups: IndexMap<&[u8], Vec<NodeId>> = IndexMap::new();
    let is_literal = |&&leaf: &&NodeId| !view.grammar.is_fixed(tree, leaf) && tree.text_of(leaf).trim_ascii().len() > 1;
    for &leaf in tree.leaves().iter().filter(is_literal) {
        groups.entry(tree.text_of(leaf)).or_default().push(leaf);
    }
    for group in groups.into_values() {
        if tree.span(group[0]).len() >= LONG_BYTES {
            moves.extend(long_cuts(input, &group));
        }
        for (rank, (parts, text)) in spellings(view, group[0]).into_iter().enumerate() {
            let changing = |leaves: &[NodeId]| {
                let edits = leaves.iter().map(|&leaf| Edit::replace(tree.span(leaf), &text));
                Move::new((tree.rule(group[0]), parts, leaves.len() < group.len()), edits)
            };
            moves.push(changing(&group));
            if rank == 0 && SMALL_GROUP.contains(&group.len()) {
                moves.extend(group.chunks(1).map(|one| changing(one).scaled(ALONE_SCALE)));
            }
        }
    }
    moves
}

/// A comment that cannot go may be needed for one word, or for none.
pub(super) fn comment_text(PassInput { view, .. }: &PassInput) -> Vec<Move> {
    /// The marks that open or close a comment are no longer than `<!--`.
    const MAX_MARKS: usize = 4;
    let mut moves = Vec::new();
    for comment in view.tree.comments() {
        let text = view.text(comment.clone());
        let (end, is_mark) = (text.trim_ascii_end().len(), |byte: &&u8| byte.is_ascii_punctuation());
        let opener = text[..end].iter().take(MAX_MARKS).take_while(is_mark).count();
        let closer = text[opener..end].iter().rev().take(MAX_MARKS).take_while(is_mark).count();
        // In a comment that ends with its line, the last marks can go too. The grammar tells which kind it is.
        let all = (closer > 0).then_some((opener..end, 0));
        for (cut, parts) in cuts(text, opener..end - closer, true, MAX_PARTS).into_iter().chain(all) {
            let new = [&text[..cut.start], &text[cut.end..]].concat();
            moves.push(Move::new(parts, [Edit::exact(comment.clone(), new)]));
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::auto::testing::check;

    #[test]
    fn a_string_loses_halves_and_then_quarters() {
        check(
            "literals",
            r#""a b!";"#,
            expect![[r#"
                "";
                "b!";
                "a ";
                " b!";
                "ab!";
                "a !";
                "a b";
            "#]],
        );
    }

    #[test]
    fn a_comment_keeps_its_marks() {
        check(
            "comment-text",
            "/*a b*/ 1;",
            expect![[r#"
            /**/ 1;
            /* b*/ 1;
            /*a*/ 1;
            /*ab*/ 1;
            /*a */ 1;
        "#]],
        );
    }

    #[test]
    fn a_hexadecimal_number_becomes_decimal() {
        check(
            "literals",
            "0xff;",
            expect![[r#"
                0;
                1;
                9;
                255;
                0xf;
            "#]],
        );
    }

    #[test]
    fn equal_literals_change_together_and_then_alone() {
        check(
            "literals",
            "42 + 42;",
            expect![[r#"
                0 + 0;
                0 + 42;
                42 + 0;
                1 + 1;
                9 + 9;
                2 + 2;
                4 + 4;
            "#]],
        );
    }

    #[test]
    fn names_and_keywords_are_no_literals() {
        check("literals", "return name;", expect![""]);
    }
}
