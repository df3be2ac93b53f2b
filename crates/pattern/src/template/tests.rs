//! The notation, from text to matches and back.

use std::sync::Arc;

use super::Element;
use super::printing::Printer;
use super::reading::read;
use crate::body::Body;
use crate::syntax::Syntax;

fn syntax(language: &str) -> Syntax {
    Syntax::new(ddset_grammar::Grammar::new(ddset_grammars::definition_of(&[language]).unwrap()).unwrap().into())
}

/// The pattern must match the first inputs and none of the second, also after it has been printed and read again.
#[track_caller]
fn check(language: &str, pattern: &str, members: &[&str], others: &[&str]) {
    let syntax = syntax(language);
    let first = read(&syntax, pattern).unwrap().family;
    let second = read(&syntax, &Printer::new(&syntax, &first).family().text).unwrap().family;
    for family in [first, second] {
        for input in members.iter().chain(others) {
            let is_found = family.find(&syntax, &syntax.parse(input.as_bytes())).is_some();
            assert_eq!(is_found, members.contains(input), "{input}");
        }
    }
}

#[test]
fn holes_are_nodes() {
    check("expr", "((<expr>))", &["1 + ((2 * x))"], &["((1) + (2))", "(1)"]);
    check("javascript", "- -<expression>", &["f(- -a.b)"], &["a - -b", "--a"]);
    check("javascript", "--a", &["-- a"], &["- -a"]);
    check("sql", "SELECT NULL", &["select null;"], &["select 1;"]);
}

#[test]
fn a_gap_is_whole_items_with_their_separators() {
    check("json", "[..., true, ...]", &["[true]", "[1, 2, true, [3]]"], &["[{\"a\": true}]", "[1]"]);
    check("javascript", "{ ... x = 0; ... }", &["{ f(); x = 0; }"], &["{ if (a) x = 0; }"]);
    check("javascript", "f(<...expression> 0)", &["f(a, b, 0)"], &["f(0, a)"]);
}

#[test]
fn a_set_can_name_itself() {
    let pattern = "(<A>).a\nwhere A = <expression>?.<member_name>\n        | <A>[<expression_list>]";
    check("javascript", pattern, &["(x?.y).a", "(x?.y[1][2]).a"], &["(x?.y + 1).a", "(x[y?.z]).a"]);
}

#[test]
fn a_part_can_be_tied_to_the_rule_that_it_is_read_as() {
    let assigned = "def f(): <... <identifier as target> ...>";
    check("python", assigned, &["def f(): a = 1\n", "def f(): [0 for a in b]\n"], &["def f(): a\n"]);
    let not_assigned_to = "a\nas: identifier\nnot inside: <_ as target>.<identifier>";
    check("python", not_assigned_to, &["a.b\n"], &["a.b = 1\n"]);
    let imported = "<identifier> ... <as imported_module>";
    check("python", imported, &["import a\n", "import a.b as c\n"], &["a\n", "del a\n"]);
    let importing = format!("def f(): <... {imported} ...>");
    check("python", &importing, &["def f(): import a.b\n"], &["def f(): a.b\n"]);
    check("javascript", "<expression> <any operator> <expression itself>", &["a + b"], &["a.b"]);
    check("rust", "<T as U>::f();", &["fn g() { <T as U>::f(); }"], &["fn g() { T::f(); }"]);
}

#[test]
fn a_keyword_alone_is_that_keyword() {
    check("python", "pass", &["def f():\n  pass\n"], &["f'pass'\n", "passed\n"]);
    check("c", "volatile", &["int *volatile a;"], &["int *const a;"]);
}

#[test]
fn limits_narrow_a_hole() {
    check("json", "[<NUMBER 3 to 7>]", &["[3]", "[7]"], &["[8]", "[-3]"]);
    check("json", "<STRING /\".*,\"/>", &["[\"a,\"]"], &["\",a\""]);
    check("expr", "<term> <op except `*` | `/`> <expr>", &["1 + 2"], &["1 * 2"]);
}

#[test]
fn any_operator_is_a_few_keywords_or_marks() {
    let (members, others) = (["a + 0", "a >>> 0", "a instanceof 0"], ["a[0]", "a + 1", "f(a, 0)", "a; 0"]);
    check("javascript", "a <any operator> 0", &members, &others);
    check("javascript", "a <any operator except `+` | `in`> 0", &["a - 0"], &["a + 0", "a in 0"]);
    check("python", "a <any operator> 0", &["a is not 0\n"], &["a if b else 0\n"]);
}

#[test]
fn links_join_fragments() {
    check("expr", "<$var1>\nand: <$var1>", &["a + (1 * a)"], &["a + b", "a"]);
    check("expr", "<$var1> + <$var2>\ndiffer: <$var1> <$var2>", &["a + b"], &["a + a"]);
    check("javascript", "f(<$X>, <... <$X> ...>)", &["f(a.b, g([a.b]))"], &["f(a.b, a.c)"]);
}

#[test]
fn the_nearest_construct_around_a_fragment_decides() {
    let pattern = "break;\ninside: while (<expression_list>) <_>\nnot inside: switch (<expression_list>) { ... <_> ... }\n\
                   not in: if (<expression_list>) <_>";
    let members = ["while (a) { break; }", "switch (a) { case 1: while (b) break; }"];
    check(
        "javascript",
        pattern,
        &members,
        &["break;", "while (a) switch (b) { case 1: break; }", "while (a) if (b) break;"],
    );
}

#[test]
fn words_that_look_like_notation_are_quoted() {
    check("javascript", "[<`...`>a]", &["[...a]"], &["[b, a]"]);
    check("xml", "<a>x</a>", &["<b><a>x</a></b>"], &["<a>y</a>"]);
    check(
        "python",
        "if <expression>:\n    pass\nor: del x",
        &["def f():\n  if a:\n    pass\n", "del x\n"],
        &["pass\n"],
    );
}

#[test]
fn a_slip_has_its_place() {
    let syntax = syntax("javascript");
    for (pattern, offset, what) in [
        ("f(<expresion>)", 3, "the closest is `expression`"),
        ("a\nor: <NUMBER 7 to x>", 19, "a whole number"),
        ("f(a))", 0, "no rule"),
        ("f(<... a)", 9, "`...>`"),
        ("a\ndiffer: <$b> <$c>", 10, "two links"),
    ] {
        let (found, message) = read(&syntax, pattern).err().unwrap();
        assert!(found == offset && message.contains(what), "{pattern}: {message} at {found}");
    }
}

#[test]
fn a_deep_input_overflows_no_stack() {
    let input = format!("(x?.y{}).a", "[0]".repeat(50_000));
    check("javascript", "(<A>).a\nwhere A = x?.y\n  | <A>[0]", &[&input], &[]);
}

#[test]
fn an_ending_that_the_language_lets_go_may_be_left_out() {
    check("javascript", "<identifier> = 0;", &["a = 0", "{ a = 0\nb }"], &["f(a = 0);"]);
    let ends = ["package p; func f() {};", "package p\nfunc f() {}\n", "package p\nfunc f() {}"];
    check("go", "package <identifier> <end> func f() {} <end>", &ends, &["package p\nvar a int\nfunc f() {}\n"]);
}

#[test]
fn a_fragment_can_come_later_or_often() {
    check("json", "true\nthen: null", &["[true, [null]]", "[null, true, null]"], &["[null, true]"]);
    check("json", "true\nat least: 3", &["[true, [true, true]]"], &["[true, true]"]);
}

#[test]
fn a_depth_can_stop_at_a_construct() {
    let pattern = "f(<... this ... not through A>)\nwhere A = [..., <_>, ...]";
    check(
        "javascript",
        pattern,
        &["f(this)", "f(g(this))", "[f(this)]", "f([this] + this)"],
        &["f([this])", "f(g([1, -this]))"],
    );
}

#[test]
fn amounts_are_compared() {
    check(
        "json",
        "[<$NUMBER1>, <$STRING2>]\nif: value of <$NUMBER1> > length of <$STRING2>",
        &["[3, \"ab\"]"],
        &["[2, \"ab\"]", "[-3, \"\"]"],
    );
    let pattern = "[<$array1>, <$array2>]\nif: count of <$array1> < count of <$array2>";
    check("json", pattern, &["[[], [1]]", "[[[1, 2, 3]], [1, 2]]"], &["[[1], [[1, 2]]]", "[[], []]"]);
    check("json", "<$NUMBER1>\nand: <$STRING2>\nif: <$STRING2> before <$NUMBER1>", &["[\"a\", 1]"], &["[1, \"a\"]"]);
}

#[test]
fn names_go_by_their_definitions() {
    let pattern =
        "let <$identifier1>;\nand: delete <$identifier2>\nif: <$identifier2> names the same as <$identifier1>";
    check("javascript", pattern, &["let a; { delete a }"], &["let a; a => delete a", "{ let a; } delete a"]);
    let pattern =
        "let <$identifier1>;\nand: let <$identifier2> = 1;\nif: <$identifier1> in the same scope as <$identifier2>";
    check("javascript", pattern, &["let a; let b = 1;"], &["let a; { let b = 1; }"]);
}

#[test]
fn a_match_is_found_behind_any_number_of_misses() {
    let input = format!("[{}2]", "1, ".repeat(5000));
    let others = format!("[{}1]", "1, ".repeat(5000));
    check("json", "<$NUMBER1>\nthen: <$NUMBER2>\ndiffer: <$NUMBER1> <$NUMBER2>", &[&input], &[&others]);
}

#[test]
fn a_directive_with_capitals_or_odd_spaces_is_refused() {
    for pattern in ["a\nOr: b", "a\nor:\u{a0}b", "a\nnot\u{a0}in: f(<_>)"] {
        assert_eq!(read(&syntax("javascript"), pattern).err().unwrap().0, 2, "{pattern}");
    }
}

#[test]
fn a_fragment_can_need_a_comment() {
    check("python", "x = <expression>\ncomment after: any", &["x = 1  # a\n"], &["x = 1\n# a\n", "x = 1\n"]);
    check(
        "javascript",
        "f()\ncomment before: /.*PURE.*/",
        &["a = /* PURE */ f()"],
        &["/* PURE */ a = f()", "/**/ f()"],
    );
    check("javascript", "f(a)\ncomment inside: any", &["f(/**/ a)"], &["f(a) /**/"]);
    check("javascript", "f(a)\ncomment anywhere: any", &["// x\nb; f(a)"], &["f(a)"]);
}

#[test]
fn a_fragment_can_be_kept_from_a_word() {
    check("json", "null\nnot after: :", &["[null]"], &["{\"a\": null}"]);
}

#[test]
fn a_fragment_can_be_of_several_rules() {
    check("json", "<A>\nas: array | object\nwhere A = []\n| {}", &["[1, []]", "[{}]"], &["[1]"]);
}

#[test]
fn each_mark_of_a_language_can_be_a_member_of_a_set() {
    for language in ["c", "go", "javascript", "python", "rust", "sql"] {
        let syntax = Arc::new(syntax(language));
        let mut family = read(&syntax, "a <A> b\nwhere A = +\n  | -").unwrap().family;
        let set = family.sets.iter().position(|members| members.len() == 2).unwrap();
        let is_mark = |literal: &&str| !literal.is_empty() && literal.bytes().all(|byte| byte.is_ascii_punctuation());
        for mark in syntax.grammar.literals().filter(is_mark) {
            family.sets[set][1] = vec![Element::Text(mark.into())];
            let text = Printer::new(&syntax, &family).family().text;
            assert!(Body::read(syntax.clone(), &text, Vec::new()).is_ok(), "{language}: {text}");
        }
    }
    check("javascript", "a <A> b\nwhere A = <`||`>\n  | ??", &["a || b", "a ?? b"], &["a | b"]);
}

#[test]
fn a_token_of_an_inner_mode_can_be_a_member_of_a_set() {
    let pattern = "<key> = <A>\nwhere A = <BOOLEAN>\n  | <FLOAT>\n  | <DATE_TIME>\n  | <MULTILINE_STRING>";
    assert!(Body::read(Arc::new(syntax("toml")), pattern, Vec::new()).is_ok());
}
