//! What a grammar says about the inside of words.

use super::Grammar;
use crate::inside::{self, Automaton};
use crate::rule_set::{Expr, ExprId, RuleId};

impl Grammar {
    /// Whether all that a place matches is white space.
    pub fn is_blank(&self, place: ExprId) -> bool {
        inside::is_blank(self.rule_set(), place)
    }

    /// Whether a rule that is no token is a word or a number all the same, as `name = { letter+ }` is.
    pub fn is_spelt_out(&self, rule: RuleId) -> bool {
        inside::is_spelt_out(self.rule_set(), rule)
    }

    /// The texts that the grammar spells out, inside tokens too.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.rule_set()
            .exprs
            .iter()
            .filter_map(|expr| if let Expr::Literal { text, .. } = expr { Some(text.as_str()) } else { None })
    }

    /// For each part of a word's rule that has a choice, the words that its other choices give. Not all need parse.
    pub fn respellings(&self, rule: RuleId, word: &str) -> Vec<Vec<String>> {
        inside::changes(&self.compiled, rule, word)
    }

    /// A text of `rule` that the automaton accepts. Where a class has a choice, it takes the first of `alphabet` that will do.
    pub fn text_fitting(&self, rule: RuleId, automaton: &mut dyn Automaton, alphabet: &[char]) -> Option<String> {
        inside::fitting(&self.compiled, rule, automaton, alphabet)
    }
}
