//! Patterns from a grammar alone: inside tokens, in rules that are made of characters, and from the right start rule.

use ddset::{Conclusion, Error, Language, Options, Pattern, Session, Verdict};
use regex::bytes::Regex;

const NUMBERS: &str = r#"
    WHITESPACE = _{ " " }
    file    = { SOI ~ "[" ~ (number ~ ("," ~ number)*)? ~ "]" ~ EOI }
    number  = @{ ("+" | "-")? ~ numeric }
    numeric = _{ "0x" ~ ASCII_HEX_DIGIT+ | ASCII_DIGIT+ | "Infinity" | "NaN" }
"#;

/// A test that fails where `bug` is found.
fn session(bug: &str) -> Session {
    let bug = Regex::new(bug).unwrap();
    Session::new(move |text| if bug.is_match(text) { Verdict::Fail } else { Verdict::Pass }, Options::default())
}

#[track_caller]
fn check(grammar: (&str, &str), bug: &str, input: &str, members: &[&str], others: &[&str]) -> Pattern {
    let pattern =
        session(bug).generalize(&Language::from_text(grammar.0, grammar.1).unwrap(), input.as_bytes()).unwrap();
    for text in members.iter().chain(others).chain([&input]) {
        assert_eq!(pattern.matches(text.as_bytes()), !others.contains(text), "{text}\n{pattern}");
    }
    pattern
}

#[test]
fn a_token_gets_the_other_choices_of_its_rule() {
    let pattern =
        check(("g.pest", NUMBERS), "[+-]0x", "[1, +0x1A]", &["[+0xff]", "[2, -0xB0]"], &["[0xff]", "[+1]", "[-NaN]"]);
    assert_eq!(session("-0x").validate(&pattern, 50).unwrap().conclusion(), Conclusion::StillFails);
}

#[test]
fn a_final_line_break_is_no_error() {
    let pattern = check(("g.pest", NUMBERS), "NaN", "[1, NaN]\n", &["[NaN]\r\n", "[NaN]"], &["[1]\n"]);
    assert!(!pattern.to_string().contains("word"), "{pattern}");
}

#[test]
fn an_edited_expression_works_if_any_text_fits_it() {
    let file = check(("g.pest", NUMBERS), r"\+0x", "[+0x1]", &[], &[]).to_yaml();
    let language = file.split_once("\nlanguage:").unwrap().1.split("\nexamples:").next().unwrap();
    let edited =
        Pattern::from_yaml(&format!("pattern: <number /\\+[IN].*/>\nformat: 3\nlanguage:{language}\n")).unwrap();
    let fitting = Regex::new(r"\+(NaN|Infinity)").unwrap();
    assert!(edited.instances(0).take(20).all(|text| fitting.is_match(&text)));
}

#[test]
fn blanks_in_a_word_are_content() {
    let paths = r#"
        WHITESPACE = _{ " " }
        file = { SOI ~ ("{" ~ path ~ "}")+ ~ EOI }
        path = ${ "[" ~ raw ~ "]" }
        raw  = { (!"]" ~ ANY)* }
    "#;
    check(
        ("g.pest", paths),
        r"\[[^\]]* [^\]]*\]",
        "{[name]}{[gift wrap]}",
        &["{[b c]}", "{[ ]}"],
        &["{[gift]} {[wrap]}"],
    );
    let strings = r#"
        file    = { SOI ~ string+ ~ EOI }
        string  = ${ "<" ~ content ~ ">" }
        content = @{ (!">" ~ ANY)* }
    "#;
    check(("g.pest", strings), "^(<[^>]*>)*< [^>]*!>", "<one>< hello there!>", &["< abc!>"], &["<abc!>", "< abc>"]);
}

#[test]
fn a_rule_of_digits_is_a_number_and_spelt_out_space_is_no_gap() {
    let grammar = r#"
        file = { SOI ~ "take" ~ space+ ~ count ~ space* ~ EOI }
        count = { digit+ }
        digit = { '0'..'9' }
        space = _{ " " | "\t" }
    "#;
    let pattern =
        check(("g.pest", grammar), "take[ \t]+0*[1-9][0-9][0-9]", "take  4096 ", &["take\t100"], &["take 99"]);
    assert_eq!(pattern.to_string(), "<count ≥ 100>");
}

#[test]
fn a_set_that_is_a_whole_rule_has_its_name() {
    let letters = ('a'..='z').map(|letter| format!("'{letter}'")).collect::<Vec<_>>().join(" | ");
    let grammar =
        format!("grammar G; regex: atom+ ('|' atom+)* EOF; atom: letter | '.' | '(' atom ')'; letter: {letters};");
    let pattern = check(("G.g4", &grammar), r"\|[a-z]", ".|t", &["a|z"], &["a|."]);
    assert!(pattern.to_string().contains("<letter>"), "{pattern}");
}

#[test]
fn a_hole_means_its_rule_and_forms_behind_a_predicate_are_generated() {
    let grammar = "grammar G; file: item* EOF; item: call | empty; call: {isCall()}? ID ';'; empty: ';'; ID: [a-z]+; WS: ' ' -> skip;";
    let pattern = check(("G.g4", grammar), "(^|;) *;", "a; ; b;", &[";"], &["a; b;"]);
    assert_eq!(pattern.to_string(), "<empty>");
    assert!(pattern.instances(0).take(50).any(|text| text.iter().any(u8::is_ascii_lowercase)));
}

#[test]
fn the_start_rule_is_the_one_that_parses_the_input() {
    let grammar = r#"
        WHITESPACE = _{ " " }
        query = { SOI ~ selection ~ EOI }
        selection = { "{" ~ (name ~ selection?)+ ~ "}" }
        schema = { SOI ~ definition+ ~ EOI }
        definition = { "type" ~ name ~ fields }
        fields = { "{" ~ field+ ~ "}" }
        field = { name ~ ":" ~ name }
        name = @{ ASCII_ALPHA+ }
    "#;
    let pattern = check(("g.pest", grammar), r"\{[^}]*\{", "{ book { title } }", &["{ a b { c } }"], &["{ a }"]);
    assert_eq!(pattern.language().start(), "query");
}

#[test]
fn an_input_that_is_mostly_outside_its_grammar_is_refused_with_the_place() {
    let language = Language::from_text("g.pest", NUMBERS).unwrap();
    let Err(Error::Language(why)) =
        session("boom").generalize(&language, b"[1, let boom = some other language entirely")
    else {
        panic!("it is not refused");
    };
    assert!(why.contains(":1:5") && why.contains("--grammar generic"), "{why}");
}
