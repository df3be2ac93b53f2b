//! Scores the search on bugs that are planted in a small interpreter's checks, so that a fall in recall fails.
//!
//! Each bug has one failing input, from which the pattern is made. Recall is measured on random programs that fail.

use ddset::{Language, Options, Session, Verdict};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const LEAST_RECALL: f64 = 0.9;
const MOST_FALSE_MATCHES: f64 = 0.05;
const MAX_LENGTH: usize = 250;

/// Says whether a step of the program, which is a JSON value, meets the bug.
type Bug = fn(&Value) -> bool;

fn meets(bug: Bug, value: &Value) -> bool {
    let parts: Vec<&Value> = match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(members) => members.values().collect(),
        _ => Vec::new(),
    };
    bug(value) || parts.into_iter().any(|part| meets(bug, part))
}

fn program(rng: &mut ChaCha8Rng, depth: usize) -> Value {
    let count = rng.random_range(0..4);
    match rng.random_range(0..if depth == 0 { 4 } else { 8 }) {
        0 => Value::Null,
        1 => json!(rng.random_bool(0.5)),
        2 => json!(rng.random_range(0..200)),
        3 => json!(["", "a", "key", "b c"][count]),
        4 | 5 => (0..count).map(|_| program(rng, depth - 1)).collect(),
        _ => ["k", "if", "do"].into_iter().take(count).map(|key| (key, program(rng, depth - 1))).collect(),
    }
}

#[track_caller]
fn check(bug: Bug, input: &str) {
    let test = move |text: &[u8]| match serde_json::from_slice(text) {
        Ok(value) if meets(bug, &value) => Verdict::Fail,
        Ok(_) => Verdict::Pass,
        Err(_) => Verdict::Invalid,
    };
    let language = Language::load(&["json"]).unwrap();
    let pattern = Session::new(test, Options::default()).generalize(&language, input.as_bytes()).unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (failing, passing): (Vec<Value>, _) =
        (0..3000).map(|_| program(&mut rng, 3)).partition(|value| meets(bug, value));
    let matched = |values: &[Value]| {
        values.iter().filter(|value| pattern.matches(value.to_string().as_bytes())).count() as f64 / values.len() as f64
    };
    let (recall, false_matches) = (matched(&failing), matched(&passing));
    assert!(failing.len() >= 30, "{}", failing.len());
    assert!(recall >= LEAST_RECALL && false_matches <= MOST_FALSE_MATCHES, "{recall} {false_matches}\n{pattern}");
    assert!(pattern.to_string().len() <= MAX_LENGTH, "{pattern}");
}

#[test]
fn a_list_that_ends_with_nothing() {
    check(
        |step| step.as_array().is_some_and(|items| items.last() == Some(&Value::Null)),
        r#"{"a": [1, "x", null], "b": 2}"#,
    );
}

#[test]
fn a_condition_that_is_a_constant() {
    check(|step| step.get("if").is_some_and(Value::is_boolean), r#"[1, {"do": [2], "if": true}]"#);
}

#[test]
fn a_large_operand() {
    check(
        |step| {
            step.as_array()
                .is_some_and(|items| items.iter().any(|item| item.as_u64().is_some_and(|number| number >= 128)))
        },
        r#"{"k": [3, 1000]}"#,
    );
}

#[test]
fn a_block_after_a_text() {
    let bug: Bug = |step| {
        let items = step.as_array().map_or(&[][..], Vec::as_slice);
        items.iter().skip_while(|item| !item.is_string()).any(Value::is_object)
    };
    check(bug, r#"[0, ["s", 1, {"k": 2}]]"#);
}
