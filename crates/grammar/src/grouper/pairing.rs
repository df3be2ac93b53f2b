//! Pairs keywords in each style of the vocabulary, and keeps the reading that works out best.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::keywords::Keyword;
use super::vocabulary::{BEGIN, END, Style, VOCABULARY};
use super::words::Words;

/// How many open uses of a word are searched for one that is indented like the closer.
const REACH: usize = 4;
/// What a pair adds to a reading's score, by what speaks for it. An opener without a partner takes away one.
const NAMED: isize = 3;
const LISTED: isize = 2;
const ALIGNED: isize = 1;

/// The tokens of a block's two keywords, each with its marker or suffix.
pub(super) struct Pair {
    pub(super) opener: Range<usize>,
    pub(super) closer: Range<usize>,
}

/// The blocks of a text. They cross neither each other nor the brackets that `keywords` are in.
pub(super) fn pair(words: &Words, mut keywords: Vec<Keyword>) -> Vec<Pair> {
    keywords.sort_by_key(|keyword| keyword.group);
    let closers = keywords.iter().filter(|keyword| keyword.can_close).count();
    let mut best: Option<Reading> = None;
    for (style, trusts_columns) in VOCABULARY.styles.iter().flat_map(|style| [(style, true), (style, false)]) {
        if best.as_ref().is_none_or(|best| best.score < NAMED * closers as isize) {
            let reading = Reading::new(words, &keywords, style, trusts_columns);
            best = best.filter(|best| best.score >= reading.score).or(Some(reading));
        }
    }
    best.map_or_else(Vec::new, |best| best.pairs)
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Unused,
    /// It was a candidate, and has no partner so far.
    Waiting,
    Opens,
    Closes,
}

/// Closers that name their openers are paired first, since they are surer. The blocks that they make confine the rest.
#[derive(Clone, Copy, PartialEq)]
enum Round {
    Named,
    Bare,
}

struct Reading<'a> {
    words: &'a Words<'a>,
    keywords: &'a [Keyword<'a>],
    style: &'a Style,
    trusts_columns: bool,
    fates: Vec<Fate>,
    pairs: Vec<Pair>,
    score: isize,
}

/// A marker and a word.
type Spelling<'a> = (&'a str, &'a str);
/// Stands for any word that a closer is aligned with.
const ANY_ALIGNED: Spelling = ("", "");

/// The keywords that wait for a closer.
#[derive(Default)]
struct Candidates<'a> {
    all: Vec<(usize, Spelling<'a>)>,
    by_spelling: FxHashMap<Spelling<'a>, Vec<usize>>,
    /// Those whose `do` or `begin` has come.
    begun: FxHashSet<usize>,
    /// The openers of the named blocks that are open.
    floors: Vec<usize>,
}

impl<'a> Candidates<'a> {
    fn push(&mut self, index: usize, spelling: Spelling<'a>) {
        self.all.push((index, spelling));
        self.by_spelling.entry(spelling).or_default().push(index);
    }

    fn drop_from(&mut self, first: usize) {
        while let Some((_, spelling)) = self.all.pop_if(|(index, _)| *index >= first) {
            self.by_spelling.entry(spelling).or_default().pop();
        }
    }

    fn is_within_reach(&self, index: usize) -> bool {
        self.floors.last().is_none_or(|&floor| floor < index)
    }

    fn nearest(&self, spelling: Spelling<'a>) -> impl Iterator<Item = usize> {
        let all = self.by_spelling.get(&spelling).into_iter().flatten().rev().copied();
        all.take(REACH).filter(|&index| self.is_within_reach(index))
    }

    fn last(&self) -> Option<usize> {
        let last = self.all.iter().rev().take(REACH).find(|(_, spelling)| *spelling != ANY_ALIGNED);
        last.map(|&(index, _)| index).filter(|&index| self.is_within_reach(index))
    }
}

impl<'a> Reading<'a> {
    fn new(words: &'a Words, keywords: &'a [Keyword], style: &'a Style, trusts_columns: bool) -> Self {
        let fates = vec![Fate::Unused; keywords.len()];
        let mut reading = Self { words, keywords, style, trusts_columns, fates, pairs: Vec::new(), score: 0 };
        reading.run(Round::Named);
        reading.run(Round::Bare);
        reading.score -= reading.fates.iter().filter(|&&fate| fate == Fate::Waiting).count() as isize;
        reading
    }

    fn run(&mut self, round: Round) {
        let keywords = self.keywords;
        let unpaired = keywords.iter().zip(&self.fates).filter(|&(_, &fate)| fate != Fate::Closes);
        let wanted: FxHashSet<Spelling> = unpaired.flat_map(|(closer, _)| self.openers(closer, round)).collect();
        if wanted.is_empty() {
            return;
        }
        let mut open = Candidates::default();
        for (index, keyword) in keywords.iter().enumerate() {
            if index > 0 && keywords[index - 1].group != keyword.group {
                open.drop_from(0);
            }
            if self.fates[index] == Fate::Opens {
                open.floors.push(index);
            } else if self.fates[index] == Fate::Closes {
                open.floors.pop().into_iter().for_each(|floor| open.drop_from(floor));
            } else if let Some((opener, weight)) = self.partner(&open, keyword, round) {
                open.drop_from(opener);
                self.add(opener, index, round, weight);
            } else {
                if keyword.is_aligned && round == Round::Bare {
                    open.push(index, ANY_ALIGNED);
                }
                if wanted.contains(&(keyword.marker, keyword.word)) && self.can_open(keyword) {
                    self.offer(&mut open, index, round);
                }
            }
        }
    }

    /// What a keyword can close.
    fn openers(&self, closer: &'a Keyword, round: Round) -> impl Iterator<Item = Spelling<'a>> + use<'a> {
        let (style, word) = (self.style, closer.word);
        let is_due = closer.can_close && (round == Round::Named || word == END && style.closers.has(END));
        let listed = style.closers.under(word).chain(VOCABULARY.closers.under(word));
        let listed = listed.chain(style.declarations.iter().filter(move |_| word == END));
        let suffix = closer.suffix.filter(|_| style.end_names && round == Round::Named).map(|at| self.words.get(at));
        let all =
            listed.filter(move |_| (word == END) == (round == Round::Bare)).chain(suffix).chain(closer.glued_suffix());
        all.take_while(move |_| is_due).map(|opener| (closer.marker, opener))
    }

    fn can_open(&self, keyword: &Keyword) -> bool {
        let Style { not_after, line_ends, .. } = self.style;
        let last = self.words.get(self.words.line(keyword.at).last_of_code);
        let has_block = !line_ends.has(keyword.word) || line_ends.lists(keyword.word, last);
        let is_barred = keyword.word != BEGIN && not_after.has(self.words.before(keyword.at));
        keyword.can_open && (!keyword.marker.is_empty() || has_block && !is_barred)
    }

    /// Makes a keyword a candidate, unless it belongs to the last one.
    fn offer(&mut self, open: &mut Candidates<'a>, index: usize, round: Round) {
        let keyword = &self.keywords[index];
        if let Some(last) = open.last().filter(|_| round == Round::Bare) {
            let above = &self.keywords[last];
            let is_in_head = above.statement == keyword.statement
                || above.statement + 1 == keyword.statement
                    && VOCABULARY.leading.has(above.word)
                    && self.words.starts_statement(keyword.at);
            let starts_body = VOCABULARY.head_ends.has(keyword.word) && is_in_head
                || keyword.word == BEGIN && self.style.declarations.has(above.word);
            // As in `package body` and `class function`.
            let qualifies = above.at + 1 == keyword.at && self.style.declarations.has(above.word);
            if qualifies || starts_body && open.begun.insert(last) {
                return;
            }
        }
        open.push(index, (keyword.marker, keyword.word));
        // Many words are declarations without a block, or only sometimes keywords.
        let is_expected = round == Round::Bare && self.style.closers.lists(END, keyword.word);
        if is_expected || VOCABULARY.leading.has(keyword.word) {
            self.fates[index] = Fate::Waiting;
        }
    }

    /// The opener of a closer, and the weight of that pair.
    fn partner(&self, open: &Candidates<'a>, closer: &'a Keyword, round: Round) -> Option<(usize, isize)> {
        let at = |index: usize| self.keywords[index].at;
        let is_closable = |index: &usize| {
            round == Round::Named
                || self.style.closers.lists(END, self.keywords[*index].word)
                || open.begun.contains(index)
        };
        let candidates = || self.openers(closer, round).flat_map(|opener| open.nearest(opener)).filter(is_closable);
        let nearest = candidates().max();
        let is_declared = |index: usize| self.style.declarations.has(self.keywords[index].word);
        let weighed = |index: usize| (index, if round == Round::Named || is_declared(index) { NAMED } else { LISTED });
        if !self.trusts_columns || !closer.can_close || !self.words.starts_line(closer.at) {
            return nearest.map(weighed);
        }
        let is_in_line = |index: &usize| {
            self.words.line(at(*index)).column == self.words.line(closer.at).column
                && closer.aligned.is_none_or(|head| head <= at(*index))
        };
        let aligned =
            || open.nearest(ANY_ALIGNED).find(|&index| closer.word == END && Some(at(index)) == closer.aligned);
        let in_line = candidates().filter(is_in_line).max();
        in_line.map(weighed).or_else(|| Some((aligned()?, ALIGNED))).or(nearest.map(weighed))
    }

    fn add(&mut self, opener: usize, closer: usize, round: Round, weight: isize) {
        let start = |keyword: &Keyword| keyword.at - usize::from(!keyword.marker.is_empty());
        let (first, last) = (&self.keywords[opener], &self.keywords[closer]);
        let end = last.suffix.filter(|_| round == Round::Named).unwrap_or(last.at);
        self.pairs.push(Pair { opener: start(first)..first.at + 1, closer: start(last)..end + 1 });
        (self.fates[opener], self.fates[closer]) = (Fate::Opens, Fate::Closes);
        self.score += weight;
    }
}
