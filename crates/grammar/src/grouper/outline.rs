//! Decides where a text's groups, blocks and branches start and end, before any node is built.

use std::ops::Range;

use super::keywords;
use super::pairing::{self, Pair};
use super::vocabulary::VOCABULARY;
use super::words::Words;
use crate::lexer::{Token, brackets};
use crate::limits::MAX_GROUP_NESTING;

/// What happens at a token. Several cues take effect in this order.
#[derive(Clone, Copy)]
pub(super) enum Cue {
    /// The line break before it ends a statement, even one without a `;`.
    Break,
    /// The line break before it ends none.
    Join,
    /// The head of the branch has ended.
    Body,
    Branch,
    Block,
    /// The last branch has ended.
    Closer,
    /// It belongs to the block or the branch itself, and to no statement.
    Keyword,
}

pub(super) struct Outline {
    /// For each token 1 if it opens a group or a block, -1 if it is the last of one, and otherwise 0.
    pub(super) nesting: Vec<i8>,
    cues: Vec<u8>,
}

impl Outline {
    pub(super) fn new(text: &[u8], tokens: &[Token], has_semicolons: bool) -> Self {
        let words = Words::new(text, tokens);
        let mut pairs = pairing::pair(&words, keywords::find(&words, &brackets::nesting(text, tokens, false)));
        let mut nesting = brackets::nesting(text, tokens, true);
        if !pairs.is_empty() {
            add_blocks(&mut nesting, &words, &pairs);
        }
        flatten_deepest(&mut nesting);
        pairs.retain(|pair| nesting[pair.opener.start] > 0);
        let ends = if pairs.is_empty() { Vec::new() } else { ends(&nesting) };
        let mut outline = Self { nesting, cues: vec![0; tokens.len()] };
        for pair in &pairs {
            let inside = std::iter::successors(Some(pair.opener.end), |&at| Some(ends[at] as usize + 1));
            let inside = inside.take_while(|&at| at < pair.closer.start).collect();
            Block { words: &words, outline: &mut outline, pair, inside, has_semicolons }.mark();
        }
        outline
    }

    pub(super) fn has(&self, at: usize, cue: Cue) -> bool {
        self.cues.get(at).is_some_and(|cues| cues >> cue as u8 & 1 == 1)
    }

    /// Whether no other token follows in the same list of statements.
    pub(super) fn is_last(&self, at: usize) -> bool {
        self.nesting.get(at + 1).is_none_or(|&next| next < 0)
            || [Cue::Body, Cue::Branch].into_iter().any(|cue| self.has(at + 1, cue))
            || self.has(at + 1, Cue::Keyword) && !self.has(at + 1, Cue::Block)
    }

    fn set(&mut self, at: usize, cue: Cue) {
        self.cues.get_mut(at).into_iter().for_each(|cues| *cues |= 1 << cue as u8);
    }
}

/// Angle brackets give way, since a `<` and a `>` with a keyword between them are comparisons.
fn add_blocks(nesting: &mut [i8], words: &Words, pairs: &[Pair]) {
    let mut of_blocks = vec![0; nesting.len()];
    pairs.iter().for_each(|pair| (of_blocks[pair.opener.start], of_blocks[pair.closer.end - 1]) = (1, -1));
    let has_only_directives = pairs.iter().all(|pair| pair.opener.len() > 1);
    let (mut angles, mut last_keyword) = (Vec::new(), None);
    for (at, of_block) in of_blocks.into_iter().enumerate() {
        let word = words.get(at);
        let parts_statements = || words.starts_line(at) || VOCABULARY.is_branch(word) || VOCABULARY.head_ends.has(word);
        if of_block != 0 || !has_only_directives && parts_statements() {
            last_keyword = Some(at);
        }
        match (word, nesting[at]) {
            ("<", 1) => angles.push(at),
            (">", -1) => {
                if let Some(opening) = angles.pop().filter(|&opening| Some(opening) < last_keyword) {
                    (nesting[opening], nesting[at]) = (0, 0);
                }
            }
            _ => nesting[at] += of_block,
        }
    }
}

/// Makes plain tokens of what nests past the limit, since each level takes hundreds of bytes.
fn flatten_deepest(nesting: &mut [i8]) {
    let mut depth = 0;
    for step in nesting {
        let outside = depth + isize::from(*step).min(0);
        depth += isize::from(*step);
        if outside >= MAX_GROUP_NESTING as isize {
            *step = 0;
        }
    }
}

/// For each token, the last one of what it opens, or else itself.
fn ends(nesting: &[i8]) -> Vec<u32> {
    let (mut ends, mut open): (Vec<u32>, Vec<usize>) = ((0..nesting.len() as u32).collect(), Vec::new());
    for (at, &step) in nesting.iter().enumerate() {
        match step {
            1 => open.push(at),
            -1 => open.pop().into_iter().for_each(|opening| ends[opening] = at as u32),
            _ => {}
        }
    }
    ends
}

struct Block<'a> {
    words: &'a Words<'a>,
    outline: &'a mut Outline,
    pair: &'a Pair,
    /// The tokens between its keywords, with only the first of each inner group or block.
    inside: Vec<usize>,
    has_semicolons: bool,
}

/// Where a branch starts.
struct Branch {
    /// Empty if it has a label.
    keyword: Range<usize>,
    /// The token that ends its label.
    label_end: Option<usize>,
}

impl Block<'_> {
    fn opener(&self) -> &str {
        self.words.get(self.pair.opener.end - 1)
    }

    fn mark(mut self) {
        let (words, Pair { opener, closer }) = (self.words, self.pair);
        self.outline.set(opener.start, Cue::Block);
        let branches = self.branches();
        for (index, branch) in branches.iter().enumerate() {
            if index > 0 {
                self.outline.set(branch.keyword.start, Cue::Branch);
            }
            branch.keyword.clone().for_each(|at| self.outline.set(at, Cue::Keyword));
            self.mark_body(branch, branches.get(index + 1).map_or(closer.start, |next| next.keyword.start));
        }
        self.outline.set(closer.start, Cue::Closer);
        closer.clone().for_each(|at| self.outline.set(at, Cue::Keyword));

        // A `begin` on a line of its own may belong to the `then` above it, and an `else` to the `end` above it.
        if !VOCABULARY.before_body.has(self.opener()) {
            self.outline.set(opener.start, Cue::Break);
        } else if opener.start > 0 && VOCABULARY.before_body.has(words.code(opener.start - 1)) {
            self.outline.set(opener.start, Cue::Join);
        }
        let next = words.line(closer.start).tokens.end;
        self.outline.set(next, if words.code(next) == "else" { Cue::Join } else { Cue::Break });
    }

    fn branches(&self) -> Vec<Branch> {
        let words = self.words;
        let mut branches = vec![Branch { keyword: self.pair.opener.clone(), label_end: None }];
        // The start of the statement, for as long as that could be a label.
        let mut label = None;
        for (index, &at) in self.inside.iter().enumerate() {
            if words.starts_line(at) || words.before(at) == ";" || VOCABULARY.head_ends.has(words.before(at)) {
                label = Some(at).filter(|_| words.get(at) != ";");
            }
            let is_taken = branches.last().is_some_and(|last| at < last.keyword.end);
            if let Some(keyword) = self.branch_keyword(at) {
                branches.push(Branch { keyword, label_end: None });
                label = None;
            } else if let Some(start) = label.filter(|&start| start < at && self.ends_label(at)) {
                branches.push(Branch { keyword: start..start, label_end: Some(at) });
                label = None;
            } else if is_taken || words.get(at) == "=" || index > 0 && label != Some(at) && self.are_words(index) {
                label = None;
            }
        }
        branches
    }

    /// Whether an entry of `inside` and the one before it are words, or the starts of blocks.
    fn are_words(&self, index: usize) -> bool {
        self.inside[index - 1..=index].iter().all(|&at| self.words.is_word(at))
    }

    fn branch_keyword(&self, at: usize) -> Option<Range<usize>> {
        let (words, opener) = (self.words, &self.pair.opener);
        let keyword = at..at + opener.len();
        let word = words.get(keyword.end - 1);
        let is_known = VOCABULARY.branches.has(word) || VOCABULARY.branches_under.lists(word, self.opener());
        if !is_known || self.outline.nesting[at] != 0 || keyword.end > self.pair.closer.start {
            return None;
        }
        let is_one_line = words.line(opener.start).tokens.contains(&self.pair.closer.start);
        let is_placed = match words.marker(opener.end - 1).filter(|_| opener.len() > 1) {
            None => words.is_free(at) && (words.starts_line(at) || words.before(at) == ";" || is_one_line),
            marker => words.marker(at + 1) == marker,
        };
        is_placed.then_some(keyword)
    }

    fn ends_label(&self, at: usize) -> bool {
        VOCABULARY.labels_under.lists(self.words.code(at), self.opener())
            && (self.words.get(at) != ":" || !self.words.touches_next(at))
    }

    /// Finds where the head of a branch ends, which itself ends before the token `end`.
    fn mark_body(&mut self, branch: &Branch, end: usize) {
        let (head_end, next_line) = match branch.label_end {
            None => self.head_end(&branch.keyword, end),
            label_end => (label_end, None),
        };
        head_end.into_iter().for_each(|at| self.outline.set(at, Cue::Keyword));
        if let Some(body) = head_end.map(|at| at + 1).or(next_line).filter(|&body| body < end) {
            self.outline.set(body, Cue::Body);
        }
    }

    /// The word that ends the head after `keyword`, and the token that starts the next line.
    fn head_end(&self, keyword: &Range<usize>, end: usize) -> (Option<usize>, Option<usize>) {
        let (words, word) = (self.words, self.words.get(keyword.end - 1));
        let place = |token: usize| self.inside.partition_point(|&at| at < token);
        let rest = &self.inside[place(keyword.end)..place(end)];
        let line_break = rest.iter().position(|&at| words.starts_line(at));
        let next_line = line_break.map(|index| rest[index]);
        if keyword.len() > 1 || VOCABULARY.before_body.has(word) {
            return (None, next_line);
        }
        // A condition may take several lines where statements can, and `then` may start the next one anywhere.
        let semicolon = rest.iter().position(|&at| words.get(at) == ";");
        let last = line_break.max(semicolon.filter(|_| self.has_semicolons && VOCABULARY.leading.has(word)));
        let head = &rest[..last.filter(|_| line_break.is_some()).map_or(rest.len(), |last| last + 1)];
        let find =
            |wanted: &str| head.iter().copied().find(|&at| words.code(at) == wanted && self.outline.nesting[at] == 0);
        let label_end = || head.iter().copied().take_while(|&at| Some(at) != next_line).find(|&at| self.ends_label(at));
        (VOCABULARY.head_ends.iter().find_map(find).or_else(label_end), next_line)
    }
}
