//! The tokens of a text as the search for keywords sees them: in lower case, in lines, and without comments.

use std::ops::Range;

use super::vocabulary::VOCABULARY;
use crate::charset::is_word_byte;
use crate::lexer::Token;
use crate::lexer::indentation::column_of;

pub(super) struct Words<'a> {
    tokens: &'a [Token],
    /// The text from `offset` on. Bytes outside ASCII are `_`.
    lower_case: String,
    offset: usize,
    pub(super) lines: Vec<Line>,
    line_of: Vec<u32>,
    /// For each token, whether it seems to be in a comment or a string that the lexer does not know.
    is_prose: Vec<bool>,
}

pub(super) struct Line {
    pub(super) tokens: Range<usize>,
    pub(super) column: usize,
    /// The last token before anything that may start a comment.
    pub(super) last_of_code: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &[u8], tokens: &'a [Token]) -> Self {
        let offset = tokens.first().map_or(text.len(), |first| first.span().start);
        let lower = |byte: &u8| if byte.is_ascii() { byte.to_ascii_lowercase() as char } else { '_' };
        let lower_case = text[offset..].iter().map(lower).collect();
        let (lines, line_of, is_prose) = (Vec::new(), Vec::new(), vec![false; tokens.len()]);
        let mut words = Self { tokens, lower_case, offset, lines, line_of, is_prose };
        for line in tokens.chunk_by(|left, right| !text[left.span().end..right.span().start].contains(&b'\n')) {
            let start = words.line_of.len();
            words.line_of.resize(start + line.len(), words.lines.len() as u32);
            words.add_line(start..start + line.len(), column_of(text, line[0].span().start));
        }
        words
    }

    fn add_line(&mut self, tokens: Range<usize>, column: usize) {
        let is_spaced = |at: usize| !self.touches_next(at - 1) && !self.touches_next(at);
        let mut later = tokens.start + 1..tokens.end;
        let doubtful = later.clone().find(|&at| is_spaced(at) && VOCABULARY.comments.has(self.get(at)));
        let trailing = later.find(|&at| is_spaced(at) && VOCABULARY.trailing_comments.has(self.get(at)));
        let comment = Some(tokens.start).filter(|&first| VOCABULARY.comments.has(self.get(first))).or(trailing);
        let code = tokens.start..comment.unwrap_or(tokens.end);
        self.is_prose[code.end..tokens.end].fill(true);
        let mut quote = None;
        for at in code {
            match quote {
                _ if self.get(at) != "'" => {}
                Some(opening) => {
                    self.is_prose[opening + 1..at].fill(true);
                    quote = None;
                }
                // An apostrophe after a word is no quote.
                None => quote = Some(at).filter(|_| at == 0 || !(self.is_word(at - 1) && self.touches_next(at - 1))),
            }
        }
        self.lines.push(Line { last_of_code: doubtful.unwrap_or(tokens.end) - 1, tokens, column });
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    /// The text of a token, which is empty past the last one.
    pub(super) fn get(&self, at: usize) -> &str {
        let Some(span) = self.tokens.get(at).map(Token::span) else { return "" };
        &self.lower_case[span.start - self.offset..span.end - self.offset]
    }

    /// The text of a token that is code, or else nothing.
    pub(super) fn code(&self, at: usize) -> &str {
        if self.is_prose.get(at) == Some(&false) { self.get(at) } else { "" }
    }

    /// The code before a token on its line.
    pub(super) fn before(&self, at: usize) -> &str {
        if self.starts_line(at) { "" } else { self.code(at - 1) }
    }

    /// The code after a token on its line.
    pub(super) fn after(&self, at: usize) -> &str {
        if self.starts_line(at + 1) { "" } else { self.code(at + 1) }
    }

    pub(super) fn is_word(&self, at: usize) -> bool {
        self.get(at).bytes().next().is_some_and(is_word_byte)
    }

    pub(super) fn line(&self, at: usize) -> &Line {
        &self.lines[self.line_of[at] as usize]
    }

    /// True past the last token too.
    pub(super) fn starts_line(&self, at: usize) -> bool {
        at >= self.len() || self.line(at).tokens.start == at
    }

    pub(super) fn touches_next(&self, at: usize) -> bool {
        self.tokens.get(at + 1).is_some_and(|next| next.start == self.tokens[at].end)
    }

    /// The sign before a word such as `#if` or `.endm`, which starts its line.
    pub(super) fn marker(&self, at: usize) -> Option<&str> {
        let sign =
            at.checked_sub(1).filter(|&sign| self.is_word(at) && !self.starts_line(at) && self.starts_line(sign))?;
        let is_sign = matches!(self.get(sign), "." | "`" | "%" | "!" | "@") && self.touches_next(sign);
        Some(self.get(sign)).filter(|&sign| is_sign || sign == "#")
    }

    /// Whether a word stands alone, and not as a member, a symbol, a key, or a variable that is assigned.
    pub(super) fn is_free(&self, at: usize) -> bool {
        let is_attached =
            matches!(self.before(at), "." | ":" | "::" | "$" | "@" | "-" | "/") && self.touches_next(at - 1);
        let is_key = matches!(self.after(at), ":" | "?" | "::") && self.touches_next(at);
        let is_assigned = self.after(at) == "=" || self.after(at) == ":" && self.after(at + 1) == "=";
        self.is_word(at) && !self.is_prose[at] && !is_attached && !is_key && !is_assigned
    }

    /// Whether a statement is likely to start at a token.
    pub(super) fn starts_statement(&self, at: usize) -> bool {
        let before = self.before(at);
        self.starts_line(at) || matches!(before, ";" | "|" | "&" | ":") || VOCABULARY.before_body.has(before)
    }

    /// Whether what precedes a token on its line could be a whole expression.
    pub(super) fn follows_operand(&self, at: usize) -> bool {
        match self.before(at) {
            _ if self.starts_statement(at) => false,
            // A macro's name, as in `@inbounds for`.
            _ if self.is_word(at - 1) => self.before(at - 1) != "@" || self.touches_next(at - 1),
            "?" | "!" => !self.starts_line(at - 1) && self.touches_next(at - 2),
            before => before.ends_with([')', ']', '}', '"', '\'', '/']),
        }
    }
}
