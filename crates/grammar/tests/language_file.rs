use ddset_grammar::{Definition, Grammar};

use crate::{minimal, parsed};

/// Writes the files, and loads the first.
pub(crate) fn load(files: &[(&str, &str)]) -> Result<Grammar, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    Definition::load(&[folder.path().join(files[0].0)], &|_| None)
        .and_then(Grammar::new)
        .map_err(|error| error.to_string())
}

#[test]
fn imports_and_the_lexer_are_found_beside_the_parser() {
    let g = load(&[
        (
            "P.g4",
            "\u{feff}parser grammar Other;\r\noptions { tokenVocab = L; }\r\nimport Base;\r\ns : item+ EOF ; item : '+' ;",
        ),
        ("Base.g4", "parser grammar Base; item : MINUS ;"),
        ("L.g4", "lexer grammar L; PLUS : '+' ; MINUS : '-' ;"),
    ]);
    assert_eq!(parsed(&g.unwrap(), "++"), "s([item(+) | item(+)])");
}

#[test]
fn the_indentation_layer_adds_tokens() {
    let g = load(&[
        ("l.yaml", "grammars: [G.g4]\nindentation: {newline: NL, indent: IN, dedent: OUT}\nminimal: {W: z}\nrules: {NL: \"'\\\\r'? '\\\\n'\"}"),
        ("G.g4", "grammar G; s : line* EOF ; line : W NL | '(' W W ')' NL | block ; block : W ':' NL IN line+ OUT ; W : [a-z] ; NL : 'never' ; S : ' ' -> skip ;"),
    ]).unwrap();
    assert_eq!(parsed(&g, "a:\r\n\n  (b\n c)\nd"), "s([line(block(a : \r\n  [line(( b c ) \n)] )) | line(d )])");
    assert_eq!(minimal(&g, "block").as_deref(), Some("z:\n    z\n"));
}

#[test]
fn an_island_is_parsed_into_the_same_tree() {
    let g = load(&[
        ("l.yaml", "grammars: [G.g4]\nislands: {CODE: sum.pest}"),
        ("G.g4", "grammar G; s : '<' CODE '>' EOF ; CODE : ~[<>]+ ;"),
        ("sum.pest", r#"sum = { "1" ~ ("+" ~ "1")* }"#),
    ]);
    assert_eq!(parsed(&g.unwrap(), "<1+1>"), "s(< sum(1 [+ 1]) >)");
}

#[test]
fn mistakes_in_a_language_file_are_named() {
    let error = |yaml| load(&[("l.yaml", yaml), ("G.g4", "grammar G; list : 'a' ;")]).err().unwrap();
    assert!(error("grammars: [G.g4]\nstrat: list").contains("l.yaml:2:1"));
    assert!(error("grammars: [G.g4]\nstart: lst").contains("the closest is `list`"));
    assert!(error("grammars: [l.yaml]").contains("name each other"));
}

#[test]
fn a_rule_of_pest_can_stand_for_a_predicate() {
    let g = load(&[
        ("l.yaml", "grammars: [g.pest]\npredicates: {rare: unknown}"),
        ("g.pest", r#"all = { rare ~ "a" | "long" } rare = _{ "" }"#),
    ])
    .unwrap();
    assert!(g.is_valid(b"a"));
    assert_eq!(minimal(&g, "all").as_deref(), Some("long"));
}
