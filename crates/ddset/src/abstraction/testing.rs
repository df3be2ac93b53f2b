//! Runs one step of abstraction on a tiny grammar, with a closure as the test.

use std::sync::Arc;

use ddset_grammar::{Definition, Grammar, NodeId};
use ddset_oracle::{Stop, Verdict};
use expect_test::Expect;

use super::state::{State, Tester};
use crate::pattern::hole::{Hole, Role, Site};
use crate::pattern::shape::Shape;

const GRAMMAR: &str = r#"grammar Tiny;
    program : statement+ EOF ;
    statement : NAME '=' expr ';' | 'print' expr ';' | '{' statement* '}' ;
    expr : NUMBER | NAME | STRING | '(' expr op expr ')' | '[' expr* ']' | '!' expr ;
    op : '+' | '-' | '*' | '/' ;
    NUMBER : [0-9]+ ;
    NAME : [a-z]+ ;
    STRING : '"' [a-z]* '"' ;
    SPACE : ' ' -> skip ;
"#;

impl<F: FnMut(&str) -> Verdict> Tester for F {
    fn test(&mut self, _: &'static str, text: &[u8], _: Verdict) -> Result<Verdict, Stop> {
        Ok(self(str::from_utf8(text).unwrap()))
    }
}

/// A test that fails where `condition` holds, and passes elsewhere.
pub(super) fn fails_if(condition: impl Fn(&str) -> bool) -> impl Fn(&str) -> Verdict {
    move |text| if condition(text) { Verdict::Fail } else { Verdict::Pass }
}

/// Runs `step` on `input`, and compares the pattern and the number of runs.
pub(super) fn check<T>(
    input: &str,
    test: impl Fn(&str) -> Verdict,
    step: impl FnOnce(&mut State, &mut dyn Tester) -> Result<T, Stop>,
    expected: Expect,
) {
    assert_eq!(test(input), Verdict::Fail, "the input must fail");
    let grammar = Grammar::new(Definition::from_text("Tiny.g4", GRAMMAR)).unwrap();
    assert!(grammar.is_valid(input.as_bytes()), "the input must parse");
    let mut state = State::new(Shape::new(Arc::new(grammar), input.as_bytes()), 0);
    let mut runs = 0;
    let mut counting = |text: &str| {
        runs += 1;
        test(text)
    };
    step(&mut state, &mut counting).unwrap();
    let context = state.shape.context().map(|hole| format!(" as {}", state.shape.label(hole))).unwrap_or_default();
    expected.assert_eq(&format!("{}{context} (runs: {runs})", state.shape.text()));
}

/// The nodes of `rule` that have `text`.
pub(super) fn nodes(state: &State, rule: &str, text: &str) -> Vec<NodeId> {
    let (grammar, tree) = (&state.shape.grammar, &state.shape.tree);
    let has_rule = |node| tree.rule(node).is_some_and(|found| grammar.name(found) == rule);
    tree.nodes().filter(|&node| has_rule(node) && tree.text_of(node) == text.as_bytes()).collect()
}

/// An untried hole in the place of the first of those nodes.
pub(super) fn hole(state: &State, rule: &str, text: &str) -> Hole {
    Hole::new(vec![Site::at(&state.shape.tree, nodes(state, rule, text)[0], Role::Replaces).unwrap()])
}
