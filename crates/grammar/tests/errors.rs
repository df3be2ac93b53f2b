use ddset_grammar::{Definition, Error, ErrorKind, Grammar};

use crate::grammar;

#[track_caller]
fn check<T>(result: Result<T, Error>, kind: ErrorKind, place: Option<&str>) {
    let error = result.err().expect("there is a fault");
    let found = error.place().map(|place| format!("{}:{}:{}", place.file, place.line, place.column));
    assert_eq!((error.kind(), found.as_deref()), (kind, place));
    assert!(error.to_string().contains(place.unwrap_or_default()), "{error}");
}

#[test]
fn a_missing_file_has_no_place() {
    check(Definition::builtin("none.yaml", &|_| None), ErrorKind::Unreadable, None);
}

#[test]
fn an_unknown_start_rule_has_no_place() {
    let mut definition = Definition::from_text("g.pest", r#"s = { "a" }"#);
    definition.set_start("t");
    check(Grammar::new(definition), ErrorKind::Grammar, None);
}

#[test]
fn several_faults_have_the_place_of_the_first() {
    let definition = Definition::from_text("g.pest", "s = { t }\nt = { u ~ v }");
    check(Grammar::new(definition), ErrorKind::Grammar, Some("g.pest:2:7"));
}

#[test]
fn columns_count_characters() {
    let grammar = grammar("G.g4", "grammar G; s : 'é'* EOF ; S : '\\n' -> skip ;");
    check(grammar.parse_strict("input", "é\néé?".as_bytes()), ErrorKind::Input, Some("input:2:3"));
}
