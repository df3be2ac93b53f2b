//! The lexemes of a part as a nondeterministic automaton with a stack, for recursive rules.

use rustc_hash::FxHashMap;

use crate::rule_set::{Expr, ExprId, Guard, Lexicon, RuleId, RuleSet};

pub(super) type StateId = u32;

pub(super) enum State {
    Char {
        wanted: char,
        any_case: bool,
        next: StateId,
    },
    Class {
        class: ExprId,
        next: StateId,
    },
    EndOfInput {
        next: StateId,
    },
    /// The targets are in order of priority.
    Split {
        targets: Vec<StateId>,
        lazy: bool,
    },
    Call {
        rule: RuleId,
        next: StateId,
    },
    Guard {
        next: StateId,
    },
    Return,
}

pub(super) struct Nfa {
    pub(super) states: Vec<State>,
    /// The first state of each lexeme.
    pub(super) starts: Vec<StateId>,
    pub(super) rule_starts: FxHashMap<RuleId, StateId>,
}

const RETURN: StateId = 0;

impl Nfa {
    pub(super) fn new(rule_set: &RuleSet, lexicon: &Lexicon) -> Self {
        let mut nfa = Self { states: vec![State::Return], starts: Vec::new(), rule_starts: FxHashMap::default() };
        nfa.starts = lexicon.lexemes.iter().map(|lexeme| nfa.compile(rule_set, lexeme.body, RETURN)).collect();
        let mut scanned = 0;
        while let Some(state) = nfa.states.get(scanned) {
            scanned += 1;
            if let &State::Call { rule, .. } = state
                && !nfa.rule_starts.contains_key(&rule)
            {
                let start = nfa.compile(rule_set, rule_set[rule].body, RETURN);
                nfa.rule_starts.insert(rule, start);
            }
        }
        nfa
    }

    fn add(&mut self, state: State) -> StateId {
        self.states.push(state);
        self.states.len() as StateId - 1
    }

    /// Returns the state that matches `expr` and goes on to `next`.
    fn compile(&mut self, rule_set: &RuleSet, expr: ExprId, next: StateId) -> StateId {
        match &rule_set[expr] {
            Expr::Seq(elements) => {
                elements.iter().rev().fold(next, |next, &element| self.compile(rule_set, element, next))
            }
            Expr::Choice(alternatives) => {
                let targets =
                    alternatives.iter().map(|&alternative| self.compile(rule_set, alternative, next)).collect();
                self.add(State::Split { targets, lazy: false })
            }
            &Expr::Repeat { body, min, max, greedy, .. } => {
                let split = self.add(State::Return);
                let enter = self.compile(rule_set, body, if max.is_some() { next } else { split });
                let targets = if greedy { vec![enter, next] } else { vec![next, enter] };
                self.states[split as usize] = State::Split { targets, lazy: !greedy };
                if min == 0 { split } else { enter }
            }
            &Expr::Literal { ref text, any_case } => {
                text.chars().rev().fold(next, |next, wanted| self.add(State::Char { wanted, any_case, next }))
            }
            Expr::Class(_) => self.add(State::Class { class: expr, next }),
            &Expr::Rule(rule) => self.add(State::Call { rule, next }),
            Expr::End => self.add(State::EndOfInput { next }),
            Expr::Guard(Guard::Always) => next,
            Expr::Guard(Guard::Never) => self.add(State::Split { targets: Vec::new(), lazy: false }),
            _ => self.add(State::Guard { next }),
        }
    }
}
