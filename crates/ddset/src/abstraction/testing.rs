//! Runs abstraction on a tiny grammar, with a closure as the test.

use std::sync::Arc;

use ddset_grammar::{Definition, Grammar};
use ddset_oracle::{Candidate, Entry, Oracle, Settings, Verdict};
use expect_test::Expect;

use super::bench::Bench;
use super::search::Search;
use super::siblings::Round;
use crate::lab::Lab;
use crate::pattern::findings::Findings;
use crate::syntax::Syntax;
use crate::syntax::parsed::Parsed;

const GRAMMAR: &str = r#"grammar Tiny;
    program : statement+ EOF ;
    statement : NAME '=' expr ';' | 'print' expr ';' | '{' statement* '}' | ('loop' | 'twice') statement | 'skip' statement ;
    expr : NUMBER | NAME | STRING | '(' expr op expr ')' | '[' expr* ']' | '!' expr | '~' expr | '#' expr | '&' expr ;
    op : '+' | '-' | '*' | '/' ;
    NUMBER : [0-9]+ ;
    NAME : [a-z]+ ;
    STRING : '"' [a-z,]* '"' ;
    SPACE : ' ' -> skip ;
"#;

/// The steps up to the places.
pub(super) fn one_clause(search: &mut Search, input: &Parsed) {
    search.begin_clause(input);
}

/// The steps up to the siblings.
pub(super) fn with_siblings(search: &mut Search, input: &Parsed) {
    let mut study = search.begin_clause(input);
    search.widen(&mut study, Round::First);
}

/// Runs `steps` on `input`, and compares the pattern and the number of runs. The test fails where `regex` is found in the
/// text without its spaces.
pub(super) fn check(input: &str, regex: &str, steps: impl FnOnce(&mut Search, &Parsed), expected: Expect) {
    let regex = regex::Regex::new(regex).unwrap();
    check_with(input, move |text| regex.is_match(text), steps, expected);
}

/// The same, with a test that fails where `fails` holds.
pub(super) fn check_with(
    input: &str,
    fails: impl Fn(&str) -> bool + Send + Sync + 'static,
    steps: impl FnOnce(&mut Search, &Parsed),
    expected: Expect,
) {
    assert!(fails(&input.replace(' ', "")), "the input must fail");
    let syntax = Arc::new(Syntax::new(Arc::new(Grammar::new(Definition::from_text("Tiny.g4", GRAMMAR)).unwrap())));
    assert!(syntax.grammar.is_valid(input.as_bytes()), "the input must parse");
    let test = move |text: &[u8]| {
        if fails(&String::from_utf8_lossy(text).replace(' ', "")) { Verdict::Fail } else { Verdict::Pass }
    };
    let mut oracle = Oracle::from_fn(test, Settings { repeat: Some(1), is_deterministic: true, ..Settings::default() });
    let base = Candidate::new(vec![Entry::file("input", input.as_bytes())]);
    let mut lab = Lab { oracle: &mut oracle, base, observer: &mut |_| Ok(()) };
    let mut search = Search::new(Bench::new(&mut lab, Default::default()), syntax.clone(), 0);
    search.bench.allow(1000);
    steps(&mut search, &syntax.parse(input.as_bytes()));
    let pattern = search.pattern(&Findings::default(), Default::default());
    expected.assert_eq(&format!("{pattern}\n({} runs)", search.bench.asked()));
}
