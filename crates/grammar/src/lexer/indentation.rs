//! Turns line breaks and indentation into tokens, for languages such as Python.

use bstr::ByteSlice;

use super::{Lexer, Token, brackets};
use crate::rule_set::IndentTokens;

/// The columns between tab stops, as on a terminal.
const TAB_WIDTH: usize = 8;

/// Keeps one newline token for each logical line, and adds empty tokens where the indentation grows or shrinks.
/// Lines are joined inside brackets, but not after one without a partner.
pub(crate) fn apply(lexer: &Lexer, names: IndentTokens, tokens: &[Token]) -> Vec<Token> {
    let [newline, indent, dedent] = [names.newline, names.indent, names.dedent].map(|token| lexer.key_of(token));
    let (text, end) = (lexer.text, lexer.end_key());
    let empty = |key: u32, at: u32| Token { key, start: at, end: at, modes: 0 };
    let mut laid_out: Vec<Token> = Vec::with_capacity(tokens.len());
    let (mut columns, mut depth, mut at_line_start) = (Vec::new(), 0, true);
    for (token, nesting) in tokens.iter().zip(brackets::nesting(text, tokens, false)) {
        let last_end = laid_out.last().map_or(token.start, |last| last.end);
        if token.key == newline {
            if depth == 0 && !at_line_start {
                let spelled = &text[token.span()];
                let length = spelled.find_byte(b'\n').map_or(spelled.len(), |at| at + 1);
                laid_out.push(Token { end: token.start + length as u32, ..*token });
                at_line_start = true;
            }
            continue;
        }
        if token.key == end {
            laid_out.extend((!at_line_start).then(|| empty(newline, last_end)));
            laid_out.extend(columns.iter().skip(1).map(|_| empty(dedent, last_end)));
        } else if at_line_start {
            let column = column_of(text, token.start as usize);
            while columns.len() > 1 && columns.pop_if(|open| *open > column).is_some() {
                laid_out.push(empty(dedent, last_end));
            }
            if columns.last().is_none_or(|&open| open < column) {
                laid_out.extend((!columns.is_empty()).then(|| empty(indent, token.start)));
                columns.push(column);
            }
        }
        at_line_start = false;
        depth += i32::from(nesting);
        laid_out.push(*token);
    }
    laid_out
}

pub(crate) fn column_of(text: &[u8], offset: usize) -> usize {
    let blanks = text[..offset].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    text[offset - blanks..offset]
        .iter()
        .fold(0, |column, &byte| if byte == b'\t' { (column / TAB_WIDTH + 1) * TAB_WIDTH } else { column + 1 })
}
