use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{error_of, grammar, minimal, parsed};

fn random_expr(rng: &mut ChaCha8Rng, depth: usize, rule: usize) -> String {
    let leaves =
        [r#""a""#, r#""b""#, r#""ab""#, r#"^"A""#, "'a'..'c'", "ANY", r#"" ""#, "ASCII_ALPHA", "EOI", "LETTER"];
    if depth == 0 {
        let calls = rule < 3 && rng.random_bool(0.35);
        return if calls {
            format!("r{}", rng.random_range(rule + 1..4))
        } else {
            leaves.choose(rng).unwrap().to_string()
        };
    }
    let [a, b] = [(); 2].map(|()| {
        let depth = rng.random_range(0..depth);
        random_expr(rng, depth, rule)
    });
    match rng.random_range(0..16) {
        0..4 => format!("({a} ~ {b})"),
        4..7 => format!("({a} | {b})"),
        7 => format!("({a})*"),
        8 => format!("({a})+"),
        9 => format!("({a})?"),
        10 => format!("({a}){}", ["{2}", "{1,2}", "{,2}", "{1,}"].choose(rng).unwrap()),
        11 => format!("(!{a} ~ {b})"),
        12 => format!("(&{a} ~ {b})"),
        13 => format!("(PUSH({a}) ~ {b} ~ POP)"),
        14 => format!("(PUSH({a}) ~ {b} ~ PEEK[-1..] ~ DROP)"),
        _ => format!("(\"c\" ~ r0? ~ {a})"),
    }
}

#[test]
fn random_grammars_accept_what_pest_accepts() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut accepted, mut rejected) = (0, 0);
    for _ in 0..600 {
        let mut source = "top = { SOI ~ r0 ~ EOI }\n".to_owned();
        for rule in 0..4 {
            let modifier = ["", "", "_", "@", "$", "!"].choose(&mut rng).unwrap();
            source += &format!("r{rule} = {modifier}{{ {} }}\n", random_expr(&mut rng, 3, rule));
        }
        source +=
            ["", "WHITESPACE = _{ \" \" }", "WHITESPACE = _{ \" \" }\nCOMMENT = _{ \"#\" }"].choose(&mut rng).unwrap();
        let source = source.replace("LETTER", if rng.random_bool(0.01) { "LETTER" } else { "ASCII" });
        let Ok((_, rules)) = pest_meta::parse_and_optimize(&source) else { continue };
        let (vm, ours) = (pest_vm::Vm::new(rules), grammar("random.pest", &source));
        let mut texts: Vec<String> = (0..10).filter_map(|_| ours.random(ours.start(), 6, &mut rng, &())).collect();
        texts.extend((0..30).map(|length| {
            (0..length / 5).map(|_| *['a', 'a', 'b', 'c', 'A', ' ', '#'].choose(&mut rng).unwrap()).collect()
        }));
        for text in texts {
            let expected = vm.parse("top", &text).is_ok();
            assert_eq!(ours.is_valid(text.as_bytes()), expected, "{text:?} under\n{source}");
            *if expected { &mut accepted } else { &mut rejected } += 1;
        }
    }
    assert!(accepted > 1000 && rejected > 1000, "{accepted} accepted, {rejected} rejected");
}

#[test]
fn the_tree_has_silent_rules_literals_and_lists() {
    let list = grammar(
        "list.pest",
        r#"list = { "[" ~ item ~ ("," ~ item)* ~ "]" } item = _{ n } n = @{ ASCII_DIGIT+ } WHITESPACE = _{ " " }"#,
    );
    assert_eq!(parsed(&list, "[1, 22 ,3]"), "list([ item(1) [, item(22) | , item(3)] ])");
}

#[test]
fn the_start_rule_is_the_anchored_one_or_else_the_first() {
    let start = |source: &str| {
        let grammar = grammar("g.pest", source);
        grammar.name(grammar.start()).to_owned()
    };
    assert_eq!(start(r#"a = { "a" } all = { SOI ~ a ~ EOI }"#), "all");
    for body in ["a+ ~ &EOI", "a+ ~ !ANY", "&SOI ~ a+", "a ~ (a ~ EOI)", r#"a+ ~ &(" "* ~ EOI)"#] {
        assert_eq!(start(&format!(r#"a = {{ "a" }} all = {{ {body} }}"#)), "all", "{body}");
    }
    assert_eq!(start(r#"first = { b } b = { "b" } more = { b ~ !EOI }"#), "first");
    assert_eq!(start(r#"WHITESPACE = _{ " " } a = { b ~ end } b = { "b" } end = { "\n" | EOI }"#), "a");
}

#[test]
fn minimal_strings_respect_look_ahead_and_the_stack() {
    let g = grammar(
        "g.pest",
        r#"s = { name ~ "=" ~ quoted } name = @{ !"a" ~ 'a'..'b'+ } quoted = { PUSH("'" | "\"") ~ "x"* ~ POP } endless = { "x" ~ endless }"#,
    );
    assert_eq!(minimal(&g, "name").as_deref(), Some("b"));
    assert_eq!(minimal(&g, "s").as_deref(), Some("b=''"));
    assert_eq!(minimal(&g, "endless"), None);
}

#[test]
fn a_rule_that_an_earlier_alternative_shuts_out_cannot_stand_in() {
    let g = grammar("g.pest", r#"s = { short | long | other } short = { "x" } long = { "xy" } other = { "z" }"#);
    let names: Vec<&str> = g.stand_ins(g.body(g.start())).iter().map(|&rule| g.name(rule)).collect();
    assert_eq!(names, ["short", "other"]);
}

#[test]
fn errors_name_their_place() {
    let error = error_of("g.pest", "a = { b }\nb = { missing }");
    assert!(error.contains("g.pest:2:7") && error.contains("missing is undefined"), "{error}");
    assert!(error_of("g.pest", r#"a = { "x"{4000000000} }"#).contains("too large"));
    let rejection =
        grammar("g.pest", r#"a = { "x" ~ ("y" | "z") }"#).parse_strict("in.txt", b"xq").unwrap_err().to_string();
    assert!(rejection.contains("in.txt:1:2") && rejection.contains(r#"expected "y" or "z""#), "{rejection}");
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    let text = format!("{}x{}", "(".repeat(100_000), ")".repeat(100_000));
    for modifier in ["", "@"] {
        let nested = grammar("g.pest", &format!(r#"e = {modifier}{{ "(" ~ e ~ ")" | "x" }}"#));
        assert_eq!(nested.parse_strict("input", text.as_bytes()).unwrap().text().len(), text.len());
    }
}

#[test]
fn a_long_list_ends_without_an_error() {
    let lines = crate::grammar("g.pest", r#"file = { SOI ~ line* ~ EOI } line = { "a" ~ ("," ~ "a")* ~ "\n" }"#);
    // The parser settles when its arenas are full, which for one of these is at the end of the list.
    for items in 133_330..133_336 {
        assert!(lines.parse(format!("a{}\n", ",a".repeat(items)).as_bytes()).errors().is_empty());
    }
}
