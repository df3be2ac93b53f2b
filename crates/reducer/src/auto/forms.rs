//! The other shapes that the grammar allows in a place.

use std::cell::RefCell;
use std::rc::Rc;

use ddset_grammar::{ExprId, Grammar, RuleId, is_word_byte};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

/// The most bytes that are put around a node to make it fit: a pair of brackets and a terminator.
const MAX_WRAPPING: usize = 3;

/// An alternative of a rule: each of its elements, with its shortest text.
pub(super) type Form = Vec<(ExprId, String)>;

/// The texts before and after a node.
pub(super) type Wrapping = Rc<(String, String)>;

pub(super) struct Forms<'g> {
    pub(super) grammar: &'g Grammar,
    of_rule: RefCell<FxHashMap<RuleId, Rc<[Form]>>>,
    wrappings: RefCell<FxHashMap<(RuleId, RuleId), Option<Wrapping>>>,
}

/// Joins texts, with a space only between words.
pub(super) fn join<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut text: Vec<u8> = Vec::new();
    for part in parts {
        let would_fuse =
            text.last().zip(part.first()).is_some_and(|(&left, &right)| is_word_byte(left) && is_word_byte(right));
        text.extend(would_fuse.then_some(b' ').iter().chain(part));
    }
    text
}

impl<'g> Forms<'g> {
    pub(super) fn new(grammar: &'g Grammar) -> Self {
        Self { grammar, of_rule: RefCell::default(), wrappings: RefCell::default() }
    }

    /// `rule`, and the rules that can stand for it other than by a form that is only tolerated.
    fn standing_for(&self, rule: RuleId) -> Vec<RuleId> {
        let (grammar, mut found, mut next) = (self.grammar, IndexSet::from([rule]), 0);
        let is_offered = |&place: &ExprId| !grammar.places_around(place).any(|around| grammar.is_tolerated(around));
        while let Some(&outer) = found.get_index(next) {
            for alternative in
                grammar.alternatives(grammar.body(outer)).into_iter().filter(|_| !grammar.is_token(outer))
            {
                let named =
                    grammar.places_in(alternative).filter(is_offered).filter_map(|place| grammar.referent(place));
                found.extend(named.filter(|inner| grammar.stand_ins(alternative).contains(inner)));
            }
            next += 1;
        }
        let others =
            grammar.stand_ins(grammar.body(rule)).iter().filter(|&other| *other != rule && found.contains(other));
        std::iter::once(rule).chain(others.copied()).collect()
    }

    /// The alternatives of `rule`, and of the rules that can stand for it.
    pub(super) fn of(&self, rule: RuleId) -> Rc<[Form]> {
        let grammar = self.grammar;
        let find = || {
            let rules = self.standing_for(rule).into_iter().filter(|&rule| !grammar.is_token(rule));
            let alternatives =
                rules.flat_map(|rule| grammar.alternatives(grammar.body(rule)).into_iter().map(move |one| (rule, one)));
            let form = |(rule, one): (RuleId, ExprId)| {
                grammar
                    .elements(one)
                    .into_iter()
                    .map(|element| Some((element, grammar.minimal_at(rule, element)?)))
                    .collect()
            };
            alternatives.filter_map(form).collect()
        };
        self.of_rule.borrow_mut().entry(rule).or_insert_with(find).clone()
    }

    /// The least that turns a match of `inner` into one of `outer`, as `;` turns an expression into a statement.
    pub(super) fn wrapping(&self, outer: RuleId, inner: RuleId) -> Option<Wrapping> {
        let find = || {
            let text = |elements: &[(ExprId, String)]| {
                String::from_utf8_lossy(&join(elements.iter().map(|(_, text)| text.as_bytes()))).into_owned()
            };
            let forms = self.of(outer);
            let wrappings = forms.iter().flat_map(|form| {
                let fitting = (0..form.len()).filter(|&at| self.grammar.stand_ins(form[at].0).contains(&inner));
                fitting.map(|at| (text(&form[..at]), text(&form[at + 1..])))
            });
            let length = |(before, after): &(String, String)| before.len() + after.len();
            wrappings.min_by_key(length).filter(|least| (1..=MAX_WRAPPING).contains(&length(least))).map(Rc::new)
        };
        self.wrappings.borrow_mut().entry((outer, inner)).or_insert_with(find).clone()
    }
}
