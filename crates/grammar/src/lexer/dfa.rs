//! Finds the longest token with a DFA that is built as the input needs it.
//!
//! A state is an ordered list of threads of the NFA. As in ANTLR, once a lexeme has matched, its threads of lower
//! priority that went through a non-greedy loop are dropped.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::nfa::{Nfa, State, StateId};
use crate::charset::first_char;
use crate::rule_set::{Expr, Lexicon, Mode, RuleSet};

/// A way to read a token at some offset.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Match {
    /// The index in the lexicon.
    pub(crate) lexeme: usize,
    pub(crate) end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Thread {
    state: StateId,
    /// 0 is the empty stack, and n is entry n - 1 of `stacks`.
    stack: u32,
    lexeme: u32,
    lazy: bool,
    guarded: bool,
}

#[derive(Default)]
struct Accepts {
    certain: Option<u32>,
    /// Lexemes of higher priority that match if their predicates hold.
    guarded: Vec<u32>,
}

const DEAD: u32 = 0;
const UNKNOWN: u32 = u32::MAX;
/// The automaton starts afresh above this many states, which only deeply nested tokens reach.
const MAX_STATES: usize = 300_000;
/// Or above this many threads in all states.
const MAX_THREADS: usize = 8_000_000;
/// The bytes between two places at which a long scan notes its state.
const STRIDE: usize = 64;

/// The states and offsets of one text from which no token ends. Without them, each of many `/*` that nothing closes
/// would be scanned to the end of the text.
#[derive(Default)]
pub(crate) struct DeadEnds {
    known: FxHashSet<(u32, usize)>,
    /// How often the automaton had started afresh when they were found.
    restarts: usize,
}

pub(crate) struct Dfa {
    nfa: Nfa,
    states: IndexSet<Vec<Thread>, FxBuildHasher>,
    accepts: Vec<Accepts>,
    ascii_edges: Vec<[u32; 128]>,
    /// `None` is the end of the input.
    other_edges: FxHashMap<(u32, Option<char>), u32>,
    mode_starts: Vec<u32>,
    stacks: IndexSet<(u32, StateId), FxBuildHasher>,
    threads: usize,
    restarts: usize,
}

impl Dfa {
    pub(crate) fn new(rule_set: &RuleSet, lexicon: &Lexicon) -> Self {
        let (states, accepts, ascii_edges, other_edges, stacks) = Default::default();
        let mode_starts = vec![UNKNOWN; lexicon.mode_count];
        let mut dfa = Self {
            nfa: Nfa::new(rule_set, lexicon),
            states,
            accepts,
            ascii_edges,
            other_edges,
            mode_starts,
            stacks,
            threads: 0,
            restarts: 0,
        };
        dfa.intern(Vec::new());
        dfa
    }

    /// Replaces `found` by the readings at `start`, best first. All but the last rest on a predicate.
    pub(crate) fn scan(
        &mut self,
        rule_set: &RuleSet,
        lexicon: &Lexicon,
        mode: Mode,
        (text, dead_ends): (&[u8], &mut DeadEnds),
        start: usize,
        found: &mut Vec<Match>,
    ) {
        found.clear();
        let (mut state, mut at) = (self.start(lexicon, mode), start);
        let (mut certain, mut past_end) = (None, false);
        let (mut passed, mut next_stop) = (Vec::new(), (start / STRIDE + 2) * STRIDE);
        if dead_ends.restarts != self.restarts {
            *dead_ends = DeadEnds { restarts: self.restarts, ..DeadEnds::default() };
        }
        while state != DEAD {
            if at >= next_stop {
                if dead_ends.known.contains(&(state, at)) {
                    break;
                }
                passed.push((state, at));
                next_stop += STRIDE;
            }
            let accepts = &self.accepts[state as usize];
            if let Some(lexeme) = accepts.certain {
                certain = Some(Match { lexeme: lexeme as usize, end: at });
                found.clear();
            }
            for &lexeme in accepts.guarded.iter().rev() {
                found.retain(|shorter| shorter.lexeme != lexeme as usize);
                found.insert(0, Match { lexeme: lexeme as usize, end: at });
            }
            if let Some(&byte) = text.get(at).filter(|byte| byte.is_ascii()) {
                at += 1;
                let known = self.ascii_edges[state as usize][byte as usize];
                state = if known == UNKNOWN { self.add_edge(rule_set, state, Some(byte as char)) } else { known };
            } else if past_end {
                break;
            } else {
                let next = first_char(&text[at..]);
                (at, past_end) = (at + next.map_or(0, |(_, length)| length), next.is_none());
                let symbol = next.map(|(c, _)| c);
                state = self
                    .other_edges
                    .get(&(state, symbol))
                    .copied()
                    .unwrap_or_else(|| self.add_edge(rule_set, state, symbol));
            }
        }
        found.extend(certain);
        if !passed.is_empty() {
            let last_end = found.iter().map(|found| found.end).max();
            dead_ends.known.extend(passed.into_iter().filter(|&(_, at)| Some(at) > last_end));
        }
    }

    fn is_full(&self) -> bool {
        self.states.len() >= MAX_STATES || self.threads >= MAX_THREADS
    }

    fn start(&mut self, lexicon: &Lexicon, mode: Mode) -> u32 {
        if self.is_full() {
            (self.threads, self.restarts) = (0, self.restarts + 1);
            self.states.truncate(1);
            self.accepts.truncate(1);
            self.ascii_edges.truncate(1);
            self.other_edges.clear();
            self.stacks.clear();
            self.mode_starts.fill(UNKNOWN);
        }
        if self.mode_starts[mode as usize] == UNKNOWN {
            let (mut threads, mut seen) = (Vec::new(), FxHashSet::default());
            for (index, _) in lexicon.lexemes.iter().enumerate().filter(|(_, lexeme)| lexeme.mode == mode) {
                let thread = Thread {
                    state: self.nfa.starts[index],
                    stack: 0,
                    lexeme: index as u32,
                    lazy: false,
                    guarded: false,
                };
                self.close(thread, false, &mut threads, &mut seen);
            }
            self.mode_starts[mode as usize] = self.intern(threads);
        }
        self.mode_starts[mode as usize]
    }

    #[cold]
    fn add_edge(&mut self, rule_set: &RuleSet, from: u32, symbol: Option<char>) -> u32 {
        if self.is_full() {
            return DEAD;
        }
        let (mut threads, mut seen, mut matched) = (Vec::new(), FxHashSet::default(), None);
        for thread in self.states[from as usize].clone() {
            let has_matched = matched == Some(thread.lexeme);
            let next = match (&self.nfa.states[thread.state as usize], symbol) {
                _ if has_matched && thread.lazy => continue,
                (&State::Char { wanted, any_case, next }, Some(c))
                    if c == wanted || any_case && c.to_lowercase().eq(wanted.to_lowercase()) =>
                {
                    next
                }
                (&State::Class { class, next }, Some(c)) if matches!(&rule_set[class], Expr::Class(class) if class.contains(c)) => {
                    next
                }
                (&State::EndOfInput { next }, None) => next,
                _ => continue,
            };
            if self.close(Thread { state: next, ..thread }, has_matched, &mut threads, &mut seen) {
                matched = Some(thread.lexeme);
            }
        }
        let to = self.intern(threads);
        match symbol.filter(char::is_ascii) {
            Some(c) => self.ascii_edges[from as usize][c as usize] = to,
            None => _ = self.other_edges.insert((from, symbol), to),
        }
        to
    }

    /// Adds the threads that `from` reaches without reading. Returns whether its lexeme has matched.
    fn close(
        &mut self,
        from: Thread,
        mut has_matched: bool,
        threads: &mut Vec<Thread>,
        seen: &mut FxHashSet<Thread>,
    ) -> bool {
        let mut pending = vec![from];
        while let Some(thread) = pending.pop() {
            // Rules that call others several times over can multiply threads without bound.
            if !seen.insert(thread) || seen.len() > MAX_STATES {
                continue;
            }
            match &self.nfa.states[thread.state as usize] {
                State::Return if thread.stack == 0 => {
                    threads.push(thread);
                    has_matched = true;
                }
                State::Return => {
                    let (stack, state) = self.stacks[thread.stack as usize - 1];
                    pending.push(Thread { state, stack, ..thread });
                }
                State::Split { targets, lazy } => {
                    pending.extend(targets.iter().rev().map(|&state| Thread {
                        state,
                        lazy: thread.lazy || *lazy,
                        ..thread
                    }));
                }
                State::Call { rule, next } => {
                    let is_tail_call = matches!(self.nfa.states[*next as usize], State::Return);
                    let stack = if is_tail_call {
                        thread.stack
                    } else {
                        self.stacks.insert_full((thread.stack, *next)).0 as u32 + 1
                    };
                    pending.push(Thread { state: self.nfa.rule_starts[rule], stack, ..thread });
                }
                &State::Guard { next } => pending.push(Thread { state: next, guarded: true, ..thread }),
                _ if has_matched && thread.lazy => {}
                _ => threads.push(thread),
            }
        }
        has_matched
    }

    fn intern(&mut self, threads: Vec<Thread>) -> u32 {
        let (index, is_new) = self.states.insert_full(threads);
        if is_new {
            self.threads += self.states[index].len();
            let finished = || {
                self.states[index]
                    .iter()
                    .filter(|thread| matches!(self.nfa.states[thread.state as usize], State::Return))
            };
            let certain = finished().find(|thread| !thread.guarded).map(|thread| thread.lexeme);
            let guarded =
                finished().map(|thread| thread.lexeme).take_while(|&lexeme| Some(lexeme) != certain).collect();
            self.accepts.push(Accepts { certain, guarded });
            self.ascii_edges.push([UNKNOWN; 128]);
        }
        index as u32
    }
}
