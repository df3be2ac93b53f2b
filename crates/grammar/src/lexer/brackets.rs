//! Pairs the brackets of any text.

use bstr::ByteSlice;

use super::Token;
use crate::charset::is_word_byte;

pub(crate) const OPENING: &[u8] = b"([{<";
const CLOSING: &[u8] = b")]}>";
const ANGLE: usize = 3;
/// The most inner brackets that a closing one may leave unclosed. Beyond that, it is likelier to be stray itself.
const MAX_UNCLOSED: usize = 2;

/// For each token 1 if it opens a pair, -1 if it closes one, and otherwise 0.
/// With `angles`, `<` after a word opens a pair if a `>` comes before the statement ends.
pub(crate) fn nesting(text: &[u8], tokens: &[Token], angles: bool) -> Vec<i8> {
    let (mut nesting, mut open) = (vec![0; tokens.len()], Vec::<(usize, usize)>::new());
    for (index, token) in tokens.iter().enumerate() {
        let spelled = &text[token.span()];
        let (opens, closes) = match spelled {
            &[mark] => (OPENING.find_byte(mark), CLOSING.find_byte(mark)),
            _ => (None, None),
        };
        if matches!(spelled, b";" | b"{" | b"||") || closes.is_some_and(|kind| kind != ANGLE) {
            while open.pop_if(|(kind, _)| *kind == ANGLE).is_some() {}
        }
        let follows_word = || {
            index > 0 && text[tokens[index - 1].span()].last().is_some_and(|&byte| is_word_byte(byte) || byte == b':')
        };
        open.extend(opens.filter(|&kind| kind != ANGLE || angles && follows_word()).map(|kind| (kind, index)));
        let reach = if closes == Some(ANGLE) { 1 } else { MAX_UNCLOSED + 1 };
        if let Some(skipped) = open.iter().rev().take(reach).position(|&(kind, _)| Some(kind) == closes) {
            let partner = open.len() - 1 - skipped;
            (nesting[open[partner].1], nesting[index]) = (1, -1);
            open.truncate(partner);
        }
    }
    nesting
}
