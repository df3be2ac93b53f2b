//! Finds a text of a rule that an automaton accepts too, by following the rule from each state of that.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::bodies;
use crate::compiled::Compiled;
use crate::limits::with_stack;
use crate::rule_set::{Expr, ExprId, RuleId, RuleSet};

/// A search that visits more pairs of a part and a state gives up.
const MAX_PAIRS: usize = 50_000;
/// A counted repetition gets no more rounds.
const MAX_ROUNDS: u32 = 1000;

/// Reads a text byte by byte, as a compiled regular expression does.
pub trait Automaton {
    /// Its state before the first byte.
    fn start(&mut self) -> Option<usize>;
    /// The next state, unless no text that goes on like this is accepted.
    fn next(&mut self, state: usize, byte: u8) -> Option<usize>;
    /// Whether a text may end in this state.
    fn accepts(&mut self, state: usize) -> bool;
}

/// For each state in which a match can end, one such match.
type Ends = IndexMap<usize, String>;

struct Search<'a> {
    rule_set: &'a RuleSet,
    automaton: &'a mut dyn Automaton,
    /// The characters that are tried for a class, in this order.
    alphabet: &'a [char],
    known: FxHashMap<(ExprId, usize), Rc<Ends>>,
}

impl Search<'_> {
    fn read(&mut self, state: usize, text: String, ends: &mut Ends) {
        if let Some(end) = text.bytes().try_fold(state, |state, byte| self.automaton.next(state, byte)) {
            ends.entry(end).or_insert(text);
        }
    }

    fn followed_by(&mut self, starts: &Ends, expr: ExprId) -> Ends {
        let mut ends = Ends::new();
        for (&state, before) in starts {
            for (&end, text) in self.ends(expr, state).iter() {
                ends.entry(end).or_insert_with(|| format!("{before}{text}"));
            }
        }
        ends
    }

    fn ends(&mut self, expr: ExprId, state: usize) -> Rc<Ends> {
        if let Some(known) = self.known.get(&(expr, state)) {
            return known.clone();
        }
        // A rule that calls itself in the same state adds nothing.
        self.known.insert((expr, state), Rc::default());
        let ends = if self.known.len() < MAX_PAIRS { with_stack(|| self.new_ends(expr, state)) } else { Ends::new() };
        self.known.entry((expr, state)).insert_entry(Rc::new(ends)).get().clone()
    }

    fn new_ends(&mut self, expr: ExprId, state: usize) -> Ends {
        let (rule_set, here, mut ends) = (self.rule_set, Ends::from([(state, String::new())]), Ends::new());
        match &rule_set[expr] {
            Expr::Literal { text, any_case } => {
                let cases = [text.to_lowercase(), text.to_uppercase()].into_iter().filter(|_| *any_case);
                std::iter::once(text.clone()).chain(cases).for_each(|text| self.read(state, text, &mut ends));
            }
            Expr::Class(class) => {
                for &c in self.alphabet.iter().filter(|&&c| class.contains(c)) {
                    self.read(state, c.into(), &mut ends);
                }
            }
            Expr::Rule(rule) => ends = self.followed_by(&here, rule_set[*rule].body),
            Expr::Push(body) => ends = self.followed_by(&here, *body),
            Expr::Choice(alternatives) => {
                alternatives.iter().rev().for_each(|&one| ends.extend(self.followed_by(&here, one)))
            }
            Expr::Seq(elements) => ends = elements.iter().fold(here, |ends, &element| self.followed_by(&ends, element)),
            &Expr::Repeat { body, min, max, .. } => {
                let mut latest = (0..min.min(MAX_ROUNDS)).fold(here, |ends, _| self.followed_by(&ends, body));
                for _ in min..=max.unwrap_or(u32::MAX) {
                    latest.retain(|end, _| !ends.contains_key(end));
                    if latest.is_empty() {
                        break;
                    }
                    ends.extend(latest.clone());
                    latest = self.followed_by(&latest, body);
                }
            }
            Expr::Look { .. } | Expr::Start | Expr::End | Expr::Guard(_) => ends = here,
            Expr::AnyTokenBut(_) | Expr::Stack(_) => {}
        }
        ends
    }
}

/// Look-aheads and the lexer's priorities may refuse a text, so each is checked by parsing it.
pub(crate) fn fitting(
    compiled: &Compiled,
    rule: RuleId,
    automaton: &mut dyn Automaton,
    alphabet: &[char],
) -> Option<String> {
    let start = automaton.start()?;
    let mut search = Search { rule_set: &compiled.rule_set, automaton, alphabet, known: FxHashMap::default() };
    let ends: Vec<Rc<Ends>> = bodies(compiled, rule).into_iter().map(|body| search.ends(body, start)).collect();
    let mut texts = ends.iter().flat_map(|ends| ends.iter()).filter(|(end, _)| automaton.accepts(**end));
    texts.find(|(_, text)| compiled.accepts(rule, text.as_bytes())).map(|(_, text)| text.clone())
}
