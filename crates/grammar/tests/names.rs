use ddset_grammar::Grammar;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::language_file::load;

pub(crate) const LET: &str = r"grammar Let;
    program : statement* EOF ;
    statement
        : 'let' name=NAME '=' value ';' # Binding
        | 'fn' name=NAME '(' (NAME (',' NAME)*)? ')' block # Function
        | 'class' name=NAME block # Class
        | 'global' NAME ';' # Global
        | 'while' value block # Loop
        | block # Nested
        | value ';' # Value
        ;
    block : '{' statement* '}' ;
    value : value '.' NAME | value '(' (value (',' value)*)? ')' | value '+' value | NAME | NUMBER ;
    NAME : '$'? [a-zA-Z] [a-zA-Z0-9]* ; NUMBER : [0-9]+ ; SPACE : [ \n]+ -> skip ;";

pub(crate) fn taught(keys: &str) -> Result<Grammar, String> {
    load(&[("let.yaml", &format!("grammars: [Let.g4]\n{keys}")), ("Let.g4", LET)])
}

/// The text with a number after each name: the same for one binding, and `?` where there is no definition.
fn numbered(names: &str, text: &str) -> String {
    let grammar = taught(&format!("names: {names}")).unwrap_or_else(|error| panic!("{error}"));
    let names = grammar.stated_bindings(&grammar.parse_strict("input", text.as_bytes()).unwrap());
    let mut text = text.to_owned();
    for occurrence in names.occurrences.iter().rev() {
        let is_foreign = names.bindings[occurrence.binding].is_foreign;
        text.insert_str(
            occurrence.range.end,
            &if is_foreign { "?".to_owned() } else { occurrence.binding.to_string() },
        );
    }
    text
}

fn selected(selector: &str, text: &str) -> String {
    numbered(&format!("{{occurrences: [{{use: \"{selector}\"}}]}}"), text)
}

#[test]
fn selectors_follow_paths_labels_and_siblings() {
    let text = "let a = b; fn c(d, e) { f(g + h); }";
    assert_eq!(selected("#name", text), "let a? = b; fn c?(d, e) { f(g + h); }");
    assert_eq!(selected("#Function > NAME:not(#name)", text), "let a = b; fn c(d?, e?) { f(g + h); }");
    assert_eq!(selected("#Value > value+ > NAME", text), "let a = b; fn c(d, e) { f?(g? + h?); }");
    assert_eq!(selected("value:after('+') | NAME:before(')')", text), "let a = b; fn c(d, e?) { f(g + h?); }");
    assert_eq!(selected("NAME:past('(')", text), "let a = b; fn c(d?, e?) { f(g + h); }");
    assert_eq!(
        selected("statement:has(block > statement) > NAME:even", text),
        "let a = b; fn c?(d?, e?) { f(g + h); }"
    );
    assert_eq!(selected("NAME:nth(4) | value:last > /[a-z]/:in(block)", text), "let a = b; fn c(d?, e) { f(g + h?); }");
}

#[test]
fn a_tag_of_pest_is_a_label() {
    let files = [
        ("l.yaml", "grammars: [g.pest]\nnames: {occurrences: [{define: '#left'}, {use: name}]}"),
        ("g.pest", r#"all = { (#left = name ~ "=" ~ name ~ ";")* } name = @{ 'a'..'z' }"#),
    ];
    let grammar = load(&files).unwrap();
    let names = grammar.bindings(&grammar.parse(b"a=b;b=a;"));
    assert_eq!(names.bindings.iter().map(|one| (one.definition, one.uses[0])).collect::<Vec<_>>(), [(0, 3), (2, 1)]);
}

#[test]
fn a_use_means_the_nearest_definition_that_it_can_see() {
    let with = |keys: &str, text| {
        let entries = format!("[{{define: '#name', owner: statement, {keys}}}, {{use: NAME}}]");
        numbered(&format!("{{scopes: {{block: block, fn: '#Function'}}, occurrences: {entries}}}"), text)
    };
    let text = "a; let a = a; { let a = a; } let a = a; a;";
    assert_eq!(with("", text), "a0; let a0 = a0; { let a1 = a1; } let a0 = a0; a0;");
    assert_eq!(with("visible: after-name", text), "a?; let a0 = a0; { let a1 = a1; } let a0 = a0; a0;");
    assert_eq!(
        with("visible: after-owner, again: shadows", text),
        "a?; let a0 = a?; { let a1 = a0; } let a2 = a0; a2;"
    );
    assert_eq!(with("into: fn", "fn f() { { let a = 1; } a; } a; f;"), "fn f0() { { let a1 = 1; } a1; } a?; f0;");
    assert_eq!(with("visible: anywhere", "{ let a = 1; } a;"), "{ let a0 = 1; } a0;");
}

#[test]
fn scopes_can_be_private_skipped_or_left() {
    let names = "{scopes: {class: '#Class', fn: '#Function', loop: '#Loop'}, private: class, outside: '#Loop > value',
        occurrences: [{outer: '#Global > NAME', into: file}, {define: '#name', owner: statement}, {use: NAME}]}";
    assert_eq!(
        numbered(names, "class c { let a = 1; a; fn f() { a; } }"),
        "class c0 { let a1 = 1; a1; fn f2() { a?; } }"
    );
    assert_eq!(numbered(names, "while a { let a = a; }"), "while a? { let a0 = a0; }");
    assert_eq!(numbered(names, "fn f() { global a; let a = 1; } a;"), "fn f0() { global a1; let a1 = 1; } a1;");
}

#[test]
fn namespaces_keep_apart_what_case_and_marks_do_not() {
    let names = "{fold-case: true, marks: $, occurrences: [{use: \"NAME:after('.')\", namespace: member},
        {define: '#name'}, {use: NAME}]}";
    assert_eq!(numbered(names, "let a = $A.a;"), "let a0 = $A0.a?;");
}

#[test]
fn a_deep_nest_and_a_long_list_end_soon() {
    let names =
        "{scopes: {block: block}, occurrences: [{use: '_* > _* > _* > NAME:even:in(_:in(NUMBER))'}, {use: NAME}]}";
    let text = format!("{}fn f(a{}) {{}}{}", "{".repeat(3000), ",a".repeat(300), "}".repeat(3000));
    assert_eq!(numbered(names, &text).matches('?').count(), 302);
}

#[test]
fn generated_names_are_declared_or_in_scope() {
    let grammar = taught(
        "names:
          scopes: {block: [block, '#Function']}
          occurrences:
            - {ignore: [\"NAME:after('.')\", '#Global > NAME']}
            - {define: '#Function > #name', kind: function, owner: statement}
            - {define: statement > NAME, kind: variable, visible: after-name}
            - {use: NAME, kind: variable}
          kinds:
            variable: {declare: let <$name> = 0;}
            function: {declare: 'fn <$name>() {}', wanted: \"value > value:before('(')\"}",
    )
    .unwrap();
    let (mut rng, mut calls) = (ChaCha8Rng::seed_from_u64(0), 0);
    for text in (0..200).filter_map(|_| grammar.sentence(80, &mut rng)) {
        let names = grammar.stated_bindings(&grammar.parse(text.as_bytes()));
        assert!(names.bindings.iter().all(|binding| !binding.is_foreign), "{text}");
        for (binding, used) in names.bindings.iter().flat_map(|one| names.uses(one).map(move |used| (one, used))) {
            let is_called = text[used.range.end..].starts_with('(');
            let (_, kinds) = grammar.describe_name(names.definition(binding)).unwrap();
            assert_eq!(kinds, [if is_called { "function" } else { "variable" }], "{text}");
            calls += usize::from(is_called);
        }
    }
    assert!(calls > 10);

    let named = |allows: bool| {
        let text = grammar.with_names(b"{ 1 + a; }", 6..7, &|_| allows, &mut ChaCha8Rng::seed_from_u64(0));
        String::from_utf8(text).unwrap()
    };
    assert_eq!([named(true), named(false)], ["{ let a = 0; 1 + a; }", "{ 1 + a; }"]);
}

#[test]
fn a_mistake_has_its_place_in_the_file() {
    for (keys, place, cause) in [
        ("occurrences:\n    - use: value > NAMES", "4:20", "the closest is `NAME`"),
        ("occurrences:\n    - use: value >", "4:19", "joined by `>`"),
        ("occurrences:\n    - use: value:inside(block)", "4:17", "the conditions are"),
        ("occurrences:\n    - use: '#nome'", "4:13", "no label `nome`"),
        ("occurrences:\n    - {define: NAME, into: loop}", "4:28", "`scopes` has no kind `loop`"),
        ("occurrences:\n    - {define: NAME, use: value}", "4:27", "exactly one of"),
        ("kinds: {loop: {declare: a;}}", "3:11", "has the kind `loop`"),
    ] {
        let error = taught(&format!("names:\n  {keys}\n")).err().unwrap();
        assert!(error.contains(&format!("let.yaml:{place}")) && error.contains(cause), "{error}");
    }
}
