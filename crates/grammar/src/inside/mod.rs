//! The inside of words: the structure that their rules give them, which the tree does not show.

mod changes;
mod dissection;
mod fitting;
mod kinds;

pub(crate) use self::changes::changes;
pub use self::fitting::Automaton;
pub(crate) use self::fitting::fitting;
pub(crate) use self::kinds::{is_blank, is_spelt_out};
use crate::compiled::Compiled;
use crate::rule_set::{ExprId, RuleId};

/// A token may have several lexer rules.
fn bodies(compiled: &Compiled, rule: RuleId) -> Vec<ExprId> {
    let spellings: Vec<ExprId> = compiled.spellings(rule).map(|lexeme| lexeme.body).collect();
    if spellings.is_empty() { vec![compiled.rule_set[rule].body] } else { spellings }
}
