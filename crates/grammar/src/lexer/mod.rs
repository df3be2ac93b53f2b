//! Splits text into the tokens of a lexicon.

pub(crate) mod brackets;
mod dfa;
pub(crate) mod indentation;
mod nfa;

use std::ops::Range;

use indexmap::IndexSet;

pub(crate) use self::dfa::{DeadEnds, Dfa, Match};
use crate::charset::first_char;
use crate::rule_set::{Lexicon, Mode, ModeChange, Part, Role, RuleId, RuleSet};

/// The most matches in a row that read nothing. They may change the mode, but could do so for ever.
const MAX_EMPTY_MATCHES: usize = 8;
/// The most forks at one place. It exceeds the readings, since not each fork ends in a new one.
const MAX_FORKS: usize = 4 * MAX_READINGS;

/// A mode, and the stack of modes below it, by its index among those met.
pub(crate) type ModeStack = u32;

/// A token that the parser sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Token {
    /// The token's index in its part. The two keys after the tokens are the end, and text that is no token.
    pub(crate) key: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// The modes after it.
    pub(crate) modes: ModeStack,
}

impl Token {
    pub(crate) fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(crate) struct Lexer<'a> {
    rule_set: &'a RuleSet,
    part: &'a Part,
    pub(crate) lexicon: &'a Lexicon,
    dfa: &'a mut Dfa,
    pub(crate) text: &'a [u8],
    stacks: IndexSet<(Option<ModeStack>, Mode)>,
    matches: Vec<Match>,
    dead_ends: DeadEnds,
    pub(crate) comments: Vec<Range<usize>>,
}

/// A path through hidden tokens towards the next visible one.
#[derive(Clone, Copy, PartialEq)]
struct Path {
    at: usize,
    modes: ModeStack,
    prefix_start: Option<usize>,
    /// Tokens without text in a row, which could go round in circles.
    idle: usize,
}

/// The most readings of one place that are kept.
const MAX_READINGS: usize = 8;

impl<'a> Lexer<'a> {
    pub(crate) fn new(
        rule_set: &'a RuleSet,
        part: &'a Part,
        lexicon: &'a Lexicon,
        dfa: &'a mut Dfa,
        text: &'a [u8],
    ) -> Self {
        let stacks = IndexSet::from([(None, 0)]);
        Self {
            rule_set,
            part,
            lexicon,
            dfa,
            text,
            stacks,
            matches: Vec::new(),
            dead_ends: DeadEnds::default(),
            comments: Vec::new(),
        }
    }

    /// The modes with which to read a text that starts in `mode`.
    pub(crate) fn starting_in(&mut self, mode: Mode) -> ModeStack {
        if mode == 0 { 0 } else { self.stacks.insert_full((Some(0), mode)).0 as ModeStack }
    }

    pub(crate) fn end_key(&self) -> u32 {
        self.lexicon.token_count as u32
    }

    pub(crate) fn key_of(&self, token: RuleId) -> u32 {
        token.0 - self.part.rules.start
    }

    pub(crate) fn rule_of(&self, key: u32) -> RuleId {
        RuleId(self.part.rules.start + key)
    }

    /// Replaces `readings` by the visible tokens that can come next from `at` on, best first. There is at least one.
    pub(crate) fn next(&mut self, at: usize, modes: ModeStack, readings: &mut Vec<Token>) {
        readings.clear();
        let (mut others, mut forks) = (Vec::new(), 0);
        let mut current = Some(Path { at, modes, prefix_start: None, idle: 0 });
        let mut matches = std::mem::take(&mut self.matches);
        let mut furthest = Path { at, modes, prefix_start: None, idle: 0 };
        while let Some(path) = current.take().or_else(|| others.pop()) {
            if path.at >= furthest.at {
                furthest = path;
            }
            matches.clear();
            if path.at < self.text.len() || path.prefix_start.is_some() {
                self.dfa.scan(
                    self.rule_set,
                    self.lexicon,
                    self.stacks[path.modes as usize].1,
                    (self.text, &mut self.dead_ends),
                    path.at,
                    &mut matches,
                );
            }
            if path.at == self.text.len() && matches.is_empty() {
                readings.push(Token { key: self.end_key(), start: path.at as u32, end: path.at as u32, modes: 0 });
            }
            for &found in &matches {
                let lexeme = &self.lexicon.lexemes[found.lexeme];
                let idle = if found.end == path.at { path.idle + 1 } else { 0 };
                let Some(modes) = self.change_modes(path.modes, &lexeme.mode_changes) else { continue };
                if idle > MAX_EMPTY_MATCHES
                    || idle > 0 && modes == path.modes && (path.prefix_start.is_none() || lexeme.role == Role::Prefix)
                {
                    continue;
                }
                let start = path.prefix_start.unwrap_or(path.at);
                if lexeme.role == Role::Visible {
                    let token =
                        Token { key: self.key_of(lexeme.token), start: start as u32, end: found.end as u32, modes };
                    readings.extend((!readings.contains(&token) && readings.len() < MAX_READINGS).then_some(token));
                    continue;
                }
                let end = if lexeme.role == Role::Last { self.text.len() } else { found.end };
                if lexeme.role != Role::Prefix && !self.text[start..end].trim_ascii().is_empty() {
                    self.comments.push(start..end);
                }
                let next = Path { at: end, modes, prefix_start: (lexeme.role == Role::Prefix).then_some(start), idle };
                if current.is_none() {
                    current = Some(next);
                } else if forks < MAX_FORKS {
                    others.push(next);
                    forks += 1;
                }
            }
        }
        self.matches = matches;
        if readings.is_empty() {
            let start = furthest.prefix_start.unwrap_or(furthest.at);
            let end = furthest.at + first_char(&self.text[furthest.at..]).map_or(0, |(_, length)| length);
            readings.push(Token {
                key: self.end_key() + 1,
                start: start as u32,
                end: end as u32,
                modes: furthest.modes,
            });
        }
    }

    /// All visible tokens from `at` on by their best readings, and the end.
    pub(crate) fn all(&mut self, at: usize, modes: ModeStack) -> Vec<Token> {
        let (mut tokens, mut readings) = (Vec::new(), Vec::new());
        let mut last = Token { key: u32::MAX, start: at as u32, end: at as u32, modes };
        while last.key != self.end_key() {
            self.next(last.end as usize, last.modes, &mut readings);
            let is_stuck =
                tokens.iter().rev().take_while(|token: &&Token| token.start == last.end).count() > MAX_EMPTY_MATCHES;
            last = if is_stuck {
                Token { key: self.end_key() + 1, end: self.text.len() as u32, ..last }
            } else {
                readings[0]
            };
            tokens.push(last);
        }
        tokens
    }

    /// `None` if a change pops an empty stack.
    fn change_modes(&mut self, modes: ModeStack, changes: &[ModeChange]) -> Option<ModeStack> {
        changes.iter().try_fold(modes, |modes, change| {
            let below = self.stacks[modes as usize].0;
            let entry = match *change {
                ModeChange::Push(mode) => (Some(modes), mode),
                ModeChange::Set(mode) => (below, mode),
                ModeChange::Pop => return below,
            };
            Some(self.stacks.insert_full(entry).0 as ModeStack)
        })
    }
}
