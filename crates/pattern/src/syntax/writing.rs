//! Joins pieces of text so that no two tokens fuse, and later lines keep their indentation.

use std::ops::Range;

use bstr::ByteSlice;
use ddset_grammar::is_word_byte;

use super::Syntax;

/// The white space with which the last line of `text` starts.
pub fn margin(text: &[u8]) -> &[u8] {
    let line = &text[text.rfind_byte(b'\n').map_or(0, |newline| newline + 1)..];
    &line[..line.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count()]
}

/// `text` without `margin` at the start of its later lines.
pub fn dedented(text: &[u8], margin: &[u8]) -> Vec<u8> {
    text.replace([b"\n", margin].concat(), "\n")
}

pub struct Writer<'a> {
    syntax: &'a Syntax,
    pub text: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub fn new(syntax: &'a Syntax) -> Self {
        Self { syntax, text: Vec::new() }
    }

    /// Adds a piece as it is.
    pub fn keep(&mut self, piece: &[u8]) -> Range<usize> {
        let word = self.text.iter().rev().take_while(|&&byte| is_word_byte(byte)).count();
        let last = &self.text[self.text.len().saturating_sub(word.max(1))..];
        let touches = !last.trim_ascii().is_empty() && piece.first().is_some_and(|first| !first.is_ascii_whitespace());
        if touches && self.syntax.skips_spaces && self.syntax.grammar.would_fuse(last, piece) {
            self.text.push(b' ');
        }
        self.text.extend(piece);
        self.text.len() - piece.len()..self.text.len()
    }

    pub fn margin(&self) -> Vec<u8> {
        margin(&self.text).to_vec()
    }

    /// Adds a piece whose later lines start with `margin`, as does the piece itself if it starts a line.
    pub fn put_at(&mut self, piece: &[u8], margin: &[u8]) -> Range<usize> {
        if self.text.ends_with(b"\n") && !piece.is_empty() {
            self.text.extend(margin);
        }
        self.keep(&piece.lines_with_terminator().collect::<Vec<_>>().join(margin))
    }

    /// Adds a piece whose later lines are as far to the right as the present one.
    pub fn put(&mut self, piece: &[u8]) -> Range<usize> {
        self.put_at(piece, &self.margin())
    }
}

/// `text` with each range replaced, and where the new pieces are. The ranges are in order.
pub fn replaced<'a>(
    syntax: &Syntax,
    text: &[u8],
    changes: impl IntoIterator<Item = (Range<usize>, &'a [u8])>,
) -> (Vec<u8>, Vec<Range<usize>>) {
    let (mut writer, mut places, mut at) = (Writer::new(syntax), Vec::new(), 0);
    for (range, piece) in changes {
        writer.keep(&text[at..range.start.max(at)]);
        places.push(writer.put(piece));
        at = range.end.max(at);
    }
    writer.keep(&text[at..]);
    (writer.text, places)
}
