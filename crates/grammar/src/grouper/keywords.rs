//! Finds the words that might open or close a block, whatever the language.

use rustc_hash::FxHashSet;

use super::vocabulary::{BEGIN, END, VOCABULARY, is_closer};
use super::words::Words;

/// As in `end package body name`.
const MAX_WORDS_AFTER_END: usize = 3;

pub(super) struct Keyword<'a> {
    /// The index of the word among the tokens.
    pub(super) at: usize,
    pub(super) word: &'a str,
    /// The sign before a directive, or else nothing.
    pub(super) marker: &'a str,
    /// The brackets that it is directly in.
    pub(super) group: usize,
    /// Rises by one with each line break, `;` and word that a statement follows.
    pub(super) statement: usize,
    pub(super) can_open: bool,
    pub(super) can_close: bool,
    /// The token `X` of `end X` or `END-X`.
    pub(super) suffix: Option<usize>,
    /// The first token of the line whose indented lines end at this word.
    pub(super) aligned: Option<usize>,
    /// It is that token for a later word.
    pub(super) is_aligned: bool,
}

impl<'a> Keyword<'a> {
    /// The `X` of `endX` or `end_X`.
    pub(super) fn glued_suffix(&self) -> Option<&'a str> {
        glued_suffix(self.word)
    }
}

fn glued_suffix(word: &str) -> Option<&str> {
    Some(word.strip_prefix(END)?.trim_start_matches('_')).filter(|suffix| !suffix.is_empty())
}

/// The keywords in the order of the text, where `brackets` is the nesting of each token.
pub(super) fn find<'a>(words: &'a Words, brackets: &[i8]) -> Vec<Keyword<'a>> {
    let closers: Vec<usize> = (0..words.len()).filter(|&at| can_close(words, at)).collect();
    if closers.is_empty() {
        return Vec::new();
    }
    let names = declared_names(words);
    let suffix = |at: usize| suffix(words, at).filter(|&suffix| !names.contains(words.get(suffix)));
    let mut openers: FxHashSet<&str> = FxHashSet::default();
    for word in closers.iter().map(|&at| words.get(at)).collect::<FxHashSet<_>>() {
        openers.extend(VOCABULARY.all_closers().flat_map(|table| table.under(word)).chain(glued_suffix(word)));
        openers.extend(VOCABULARY.styles.iter().flat_map(|style| style.declarations.iter()).filter(|_| word == END));
    }
    openers.extend(closers.iter().filter_map(|&at| suffix(at)).map(|suffix| words.get(suffix)));
    let alignments = alignments(words, &closers);
    let aligned: FxHashSet<usize> = alignments.iter().flatten().copied().collect();

    let mut closers = closers.into_iter().zip(alignments).peekable();
    let (mut keywords, mut groups, mut statement) = (Vec::new(), Vec::new(), 0);
    for (at, &nesting) in brackets.iter().enumerate() {
        let (word, closer) = (words.get(at), closers.next_if(|&(closer, _)| closer == at));
        let (can_open, is_aligned) = (openers.contains(word) && can_open(words, at), aligned.contains(&at));
        statement += usize::from(words.starts_line(at));
        if can_open || is_aligned || closer.is_some() {
            keywords.push(Keyword {
                at,
                word,
                marker: words.marker(at).unwrap_or_default(),
                group: groups.last().map_or(0, |opening| opening + 1),
                statement,
                can_open,
                can_close: closer.is_some(),
                suffix: suffix(at),
                aligned: closer.and_then(|(_, aligned)| aligned),
                is_aligned,
            });
        }
        statement += usize::from(word == ";" || VOCABULARY.before_body.has(word));
        match nesting {
            1 => groups.push(at),
            -1 => _ = groups.pop(),
            _ => {}
        }
    }
    keywords
}

fn can_open(words: &Words, at: usize) -> bool {
    let word = words.get(at);
    let is_placed = match words.before(at) {
        END => word == BEGIN,
        _ => !(VOCABULARY.leading.has(word) && words.follows_operand(at)),
    };
    words.marker(at).is_some() || words.is_free(at) && words.after(at) != "." && is_placed
}

fn can_close(words: &Words, at: usize) -> bool {
    let word = words.get(at);
    if !words.is_word(at) || !is_closer(word) {
        return false;
    }
    if words.marker(at).is_some() {
        return glued_suffix(word).is_some();
    }
    let is_placed = match word {
        END if starts_sentence(words, at) => false,
        // In the middle of a statement it is more often a variable or plain English.
        END => words.starts_statement(at) || words.follows_operand(at) && ends_statement(words, at),
        _ => (words.starts_statement(at) || words.before(at) == END) && !matches!(words.after(at), "." | "[" | ","),
    };
    words.is_free(at) && is_placed
}

/// Whether more plain words follow an `end` than a keyword and a label would make.
fn starts_sentence(words: &Words, end: usize) -> bool {
    let is_code = ends_statement(words, end) || VOCABULARY.leading.has(words.after(end));
    !is_code && (end..end + MAX_WORDS_AFTER_END + 1).all(|at| !words.after(at).is_empty() && words.is_word(at + 1))
}

fn ends_statement(words: &Words, at: usize) -> bool {
    let after = words.after(at);
    matches!(after, "" | ";" | "," | ")" | "]" | "}") || after.starts_with(END) || VOCABULARY.is_branch(after)
}

/// The word after `end`, if at most a label follows it.
fn suffix(words: &Words, end: usize) -> Option<usize> {
    let at = end + 1 + usize::from(words.after(end) == "-" && words.touches_next(end));
    let is_word = |at: usize| words.is_word(at) && !words.after(at - 1).is_empty();
    let word = words.get(at);
    let is_own = word.starts_with(END) || VOCABULARY.branches.has(word) || word == "else";
    let is_last = |at: usize| ends_statement(words, at) || matches!(words.after(at), "." | "!" | "'");
    (words.get(end) == END && is_word(at) && !is_own && (is_last(at) || is_word(at + 1) && is_last(at + 1)))
        .then_some(at)
}

/// The names of declarations and labels. An `end` that repeats one says nothing of its opener.
fn declared_names<'a>(words: &'a Words) -> FxHashSet<&'a str> {
    let declares = |word: &str| VOCABULARY.styles.iter().any(|style| style.declarations.has(word));
    let is_name = |&at: &usize| {
        let is_label = words.after(at) == ":" && words.starts_line(at) || words.before(at) == "<<";
        is_label || declares(words.before(at)) && words.before(at - 1) != END && !declares(words.get(at))
    };
    (0..words.len()).filter(|&at| words.is_word(at)).filter(is_name).map(|at| words.get(at)).collect()
}

/// For each of `closers` that starts a line below deeper ones, the first token of the line that heads those.
fn alignments(words: &Words, closers: &[usize]) -> Vec<Option<usize>> {
    let (mut found, mut heads) = (vec![None; closers.len()], Vec::<(usize, usize)>::new());
    let mut closers = closers.iter().zip(&mut found).peekable();
    for line in words.lines.iter().filter(|line| !words.code(line.tokens.start).is_empty()) {
        let (first, depth) = (line.tokens.start, heads.len());
        while heads.pop_if(|(column, _)| *column > line.column).is_some() {}
        let follows_deeper = heads.len() < depth;
        let head = heads.pop_if(|(column, _)| *column == line.column).map(|(_, head)| head);
        while closers.next_if(|&(&at, _)| at < first).is_some() {}
        if let Some((_, aligned)) = closers.next_if(|&(&at, _)| at == first) {
            *aligned = head.filter(|&head| follows_deeper && words.is_word(head));
        }
        let word = words.get(first);
        let goes_on = VOCABULARY.is_branch(word) || VOCABULARY.head_ends.has(word) || matches!(word, ")" | "]" | "}");
        heads.push((line.column, head.filter(|_| goes_on && follows_deeper).unwrap_or(first)));
    }
    found
}
