//! From tables of examples to patterns.

use std::sync::Arc;

use ddset_pattern::syntax::Syntax;

use super::clause::Clause;
use super::matching::Matcher;
use super::weights::weights;
use super::{Hypothesis, Learner, aligning, reasons};
use crate::Language;
use crate::examples::{Examples, Origin};

/// The first of `failing` is the reduced input.
fn learnt(language: &str, failing: &[&str], passing: &[&str]) -> (Examples, Hypothesis) {
    learnt_by(false, language, failing, passing)
}

pub(super) fn learnt_by(is_wary: bool, language: &str, failing: &[&str], passing: &[&str]) -> (Examples, Hypothesis) {
    let syntax = Arc::new(Syntax::new(Language::load(&[language]).unwrap().grammar));
    let mut examples = Examples::new(syntax.clone());
    for text in failing.iter().chain(passing) {
        let origin = Origin { is_input: examples.all.is_empty(), ..Origin::default() };
        examples.add(syntax.parse(text.as_bytes()), failing.contains(text), origin);
    }
    let learner = Learner {
        examples: &examples,
        is_strict: false,
        is_wary,
        may_start_anew: true,
        patience: 2,
        is_stopped: &|| false,
    };
    let hypothesis = learner.learn(0, &Hypothesis::default());
    (examples, hypothesis)
}

#[track_caller]
fn check(language: &str, failing: &[&str], passing: &[&str], expected: &str) {
    let (examples, hypothesis) = learnt(language, failing, passing);
    assert_eq!(hypothesis.text, expected);
    assert_eq!(hypothesis.covered, examples.failing);
}

#[test]
fn a_part_without_a_reason_goes() {
    check("json", &["{\"a\": [true]}"], &["{\"a\": [1]}", "{}", "[]", "null"], "true");
}

#[test]
fn a_part_with_a_reason_stays() {
    check("expr", &["((1))", "2 * ((x + 1))"], &["(1)", "1", "((1) + 2)", "(1 + (2))", "(1 + 2)"], "((<expr>))");
}

#[test]
fn equal_words_are_linked() {
    let passing =
        ["a + b", "1 + 1", "a", "(1 + 2) * (1 + 2)", "b * c", "(a) + 2 * b", "1 + x", "(1 + x) / (y)", "c - (1 + a)"];
    let (examples, hypothesis) =
        learnt("expr", &["a + a", "b * b", "c - (1 + c)", "(a) + 2 * a", "(1 + x) / (x)"], &passing);
    let matches =
        |text: &str| hypothesis.family.find(&examples.syntax, &examples.syntax.parse(text.as_bytes())).is_some();
    assert!(matches("2 * (q - 1) / q") && !matches("2 * (q - 1) / r") && !matches("3 - 3"), "{}", hypothesis.text);
}

#[test]
fn a_number_gets_its_bound() {
    check("json", &["256", "[300]", "1000", "257"], &["255", "0", "[17]", "true", "100"], "<NUMBER ≥ 256>");
}

#[test]
fn two_values_are_compared() {
    let failing = ["[2, 1]", "[9, 3]", "[100, 99]", "[1, 0]", "[5, 4]", "[70, 7]"];
    let passing =
        ["[1, 2]", "[3, 9]", "[99, 100]", "[0, 1]", "[4, 4]", "[7, 70]", "[0, 0]", "[100, 100]", "[2, 2]", "[2]"];
    let (examples, hypothesis) = learnt("json", &failing, &passing);
    assert!(hypothesis.text.contains("if: value of <$number2> < value of <$number1>"), "{}", hypothesis.text);
    assert_eq!(hypothesis.covered, examples.failing);
}

#[test]
fn a_random_fill_is_left_unexplained_and_not_quoted() {
    let odd = "[[\"qzx\", 81, \"wk\", [3, \"jv\"]], 7]";
    let (examples, hypothesis) =
        learnt("json", &["true", "[true]", odd], &["1", "[1]", "\"a\"", "[[\"b\", 2, \"c\", [3, \"d\"]], 4]"]);
    assert_eq!(hypothesis.text, "true");
    assert_eq!(examples.failing.difference(&hypothesis.covered).collect::<Vec<_>>(), [2]);
}

#[test]
fn each_part_has_a_passing_example_as_its_reason() {
    let (examples, hypothesis) = learnt("json", &["[true]"], &["true", "[1]", "[]", "{\"a\": true}"]);
    let passing =
        reasons(&examples, &hypothesis.clauses).into_iter().map(|(_, passes)| examples.all[passes].text().to_vec());
    let passing: Vec<Vec<u8>> = passing.collect();
    assert!(passing.contains(&b"true".to_vec()) && passing.contains(&b"[1]".to_vec()), "{}", hypothesis.text);
}

#[test]
fn a_set_that_stands_in_two_places_grows_in_both() {
    let failing = ["(a?.b).c", "(a?.b)[c]", "(a?.[b]).c", "((a?.b)).c"];
    let passing =
        ["a?.b.c", "(a).c", "(a.b).c", "(a?.b)", "(a)[c]", "(a.b)[c]", "(a?.b) + c", "(a[b]).c", "((a)).c", "a?.b[c]"];
    let (examples, hypothesis) = learnt("javascript", &failing, &passing);
    let is_matched =
        |text: &str| hypothesis.family.find(&examples.syntax, &examples.syntax.parse(text.as_bytes())).is_some();
    assert!(is_matched("(((x?.[0])))[1]") && !is_matched("((x[0]))[1]"), "{}", hypothesis.text);
}

#[test]
fn a_comment_can_be_the_cause() {
    let failing = ["a = 1  # b\n", "c = 2  # dd\n", "x = y  #\n"];
    let passing = ["a = 1\n", "# b\na = 1\n", "a = 1\n# b\n", "a  # b\n", "1  # b\n", "f(1)  # b\n"];
    let (examples, hypothesis) = learnt("python", &failing, &passing);
    assert!(hypothesis.text.contains("\ncomment "), "{}", hypothesis.text);
    assert_eq!(hypothesis.covered, examples.failing);
}

#[test]
fn what_the_passing_words_have_in_common_is_an_exception() {
    let words =
        |marks: &str| ["ab", "c d", "7", "e.f", "Gh", "-", "i,", "j_k"].map(|word| format!("\"{marks}{word}\""));
    let (failing, passing) = (words(""), [words("#"), words("##")].concat());
    let (failing, mut passing): (Vec<&str>, Vec<&str>) =
        (failing.iter().map(String::as_str).collect(), passing.iter().map(String::as_str).collect());
    passing.extend(["1", "[]", "null"]);
    let (examples, hypothesis) = learnt("json", &failing, &passing);
    assert!(hypothesis.text.contains("except"), "{}", hypothesis.text);
    assert_eq!(hypothesis.covered, examples.failing);
}

#[test]
fn zero_is_found_in_all_its_spellings() {
    let failing = ["0", "-0", "0.0", "-0.00", "0e0", "0.000E+0"];
    let (examples, hypothesis) = learnt("json", &failing, &["1", "10", "0.5", "-7", "0.01", "200.0", "3e0", "[]"]);
    assert!(hypothesis.text.contains("/[^1-9]+/"), "{}", hypothesis.text);
    assert_eq!(hypothesis.covered, examples.failing);
}

fn matches((examples, hypothesis): &(Examples, Hypothesis), text: &str) -> bool {
    hypothesis.family.find(&examples.syntax, &examples.syntax.parse(text.as_bytes())).is_some()
}

#[test]
fn many_operators_become_any() {
    let failing = ["+", "*", "<<", "<", "==", "&", "|", "&&", "in"].map(|operator| format!("-(a {operator} b)"));
    let failing: Vec<&str> = failing.iter().map(String::as_str).collect();
    let passing =
        ["-(a)", "a + b", "(a * b)", "-a", "-(a.b)", "-(a(b))", "!(a + b)", "-(a ? b : c)", "-a + b", "-(-a)"];
    let found = learnt("javascript", &failing, &passing);
    assert!(found.1.text.contains("<any operator>") && matches(&found, "-(x ^ 1)"), "{}", found.1.text);
    assert!(!matches(&found, "-(a)") && !matches(&found, "-a + b"), "{}", found.1.text);
}

#[test]
fn a_wary_learner_keeps_what_no_failing_example_lacks() {
    let failing = ["async function f() { await x; }", "async function g(a) { await 0; }"];
    let (usual, wary) = (learnt("javascript", &failing, &["x;"]), learnt_by(true, "javascript", &failing, &["x;"]));
    let lacks_a_keyword = |found| matches(found, "async function f() { x; }") || matches(found, "await x;");
    assert!(lacks_a_keyword(&usual) && !lacks_a_keyword(&wary), "{}", wary.1.text);
    assert!(matches(&wary, "async function h(b, c) { await y.z; }"), "{}", wary.1.text);
}

#[test]
fn a_clause_keeps_what_it_shares_with_an_example_that_differs_in_many_places() {
    let failing = ["[1, true, {\"a\": null}]", "[\"x\", [], true, 2, {\"b\": 0, \"c\": null}]"];
    let passing = ["[1, false, {\"a\": null}]", "[1, true, {\"a\": 0}]"];
    let (examples, _) = learnt("json", &failing, &passing);
    let matcher = Matcher::new(&examples);
    let common = aligning::common(&matcher, &Clause::exact(&examples, 0), 1).unwrap();
    assert_eq!(matcher.covered(&common, &(&examples.failing | &examples.passing)).collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn the_variants_of_one_word_do_not_drown_that_of_another() {
    let mut passing = vec!["max(10);"];
    passing.extend(["aa(70);", "bb(70);", "cc(70);", "dd(70);"]);
    let weights = weights(&learnt("javascript", &["max(70);"], &passing).0);
    assert_eq!(weights[1], 2.0 * weights[2]);
}

#[test]
fn a_pattern_that_is_only_mended_loses_a_gap() {
    let (mut examples, earlier) = learnt("json", &["[true]"], &["true", "[1]", "[]"]);
    for text in ["[true, 1]", "[true, null]"] {
        examples.add(examples.syntax.parse(text.as_bytes()), false, Origin::default());
    }
    let is_stopped = &|| false;
    let learner = Learner {
        examples: &examples,
        is_strict: false,
        is_wary: false,
        may_start_anew: false,
        patience: 1,
        is_stopped,
    };
    let mended = learner.learn(0, &earlier);
    let found = (examples, mended);
    assert!(matches(&found, "[1, true]") && !matches(&found, "[true, 2]"), "{}", found.1.text);
}
