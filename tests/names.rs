//! The names of the built-in languages, as `ddset parse --names` shows them.

use expect_test::expect;
use serde_json::Value;

use crate::sandbox::{Sandbox, repository};

/// The text with a mark after each use: `@` and the offset of its definition, or `?`.
fn marked(file: &str, text: &str) -> String {
    let sandbox = Sandbox::new();
    let shown = sandbox.write(file, text).run(&format!("parse {file} --strict --names --format json"), 0).stdout;
    let mut text = text.to_owned();
    for name in serde_json::from_str::<Vec<Value>>(&shown).unwrap().iter().rev().filter(|name| name["role"] == "use") {
        let mark = name["definition"].as_u64().map_or("?".to_owned(), |offset| format!("@{offset}"));
        text.insert_str(name["end"].as_u64().unwrap() as usize, &mark);
    }
    text.replace('\n', "\\n") + "\n"
}

#[test]
fn each_language_resolves_its_names() {
    let cases = [
        ("a.c", "int a; struct a { int a; } b; int f(int b) { a: b = a + c; goto a; } int g() { b.a; }"),
        ("a.clj", "(def a 1) (defn f [a] (let [b a] (g b))) (f a)"),
        ("a.css", "a { --b: 0; color: var(--b, var(--c)) }"),
        ("a.html", "<p id=a><a href=\"#a\"></a><label for=b></label>"),
        ("a.java", "class A { int b; A f(int b) { return g(b, this.b); } }"),
        ("a.js", "f(a, b); function f(c) { { var a; let b; } return a + b + c; } let a;"),
        ("a.lua", "local a = a; local a = a; for b = b, a do f(b) end"),
        ("a.py", "a = 1\nclass C:\n    def f(b, c=b):\n        return [a for a in a] + c\n"),
        ("a.sh", "a=1; f() { echo \"$a $b\"; }; f"),
        ("a.sql", "CREATE TABLE t (a); SELECT A, b FROM \"T\", u;"),
        ("a.xml", "<a><b id=\"c\"/><b to=\"c\"/></a>"),
        ("a.yaml", "- &a 1\n- *a\n- &a 2\n- *a\n- *b\n"),
    ];
    expect![[r##"
        int a; struct a { int a; } b; int f(int b) { a: b@40 = a@4 + c?; goto a@45; } int g() { b@27.a@22; }
        (def? a 1) (defn? f [a] (let? [b a@19] (g? b@28))) (f@16 a@5)
        a { --b: 0; color: var(--b@6, var(--c?)) }
        <p id=a><a href="#a@6"></a><label for=b?></label>
        class A { int b; A@6 f(int b) { return g?(b@25, this.b@14); } }
        f@18(a@67, b?); function f(c) { { var a; let b; } return a@31 + b? + c@20; } let a;
        local a = a?; local a = a@6; for b = b?, a@19 do f?(b@30) end
        a = 1\nclass C:\n    def f(b, c=b?):\n        return [a@56 for a in a@0] + c@28\n
        a=1; f() { echo? "$a@0 $b?"; }; f@5
        CREATE TABLE t (a); SELECT A@16, b? FROM "T@13", u?;
        <a><b id="c"/><b to="c@10"/></a>
        - &a 1\n- *a@3\n- &a 2\n- *a@15\n- *b?\n
    "##]]
    .assert_eq(&cases.map(|(file, text)| marked(file, text)).concat());
}

#[test]
fn the_example_of_the_manual_works_as_it_says() {
    let manual = std::fs::read_to_string(repository("docs/grammars.md")).unwrap();
    let section = manual.split("## Teaching names and rewrites").nth(1).unwrap();
    let blocks: Vec<&str> =
        section.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1).collect();
    let [grammar, language, input, names] = blocks[..4] else { unreachable!() };
    let sandbox = Sandbox::new();
    sandbox.write("Tally.g4", grammar).write("tally.yaml", language).write("a.tally", input);
    let (command, shown) = names.strip_prefix("$ ddset ").unwrap().split_once('\n').unwrap();
    assert_eq!(sandbox.run(command, 0).stdout, shown);

    sandbox.script("test.sh", r#"grep -q 'let sum = 0' "$1" && grep -q 'sum +*= 7' "$1""#);
    assert_eq!(sandbox.run("reduce a.tally --grammar tally.yaml --test test.sh", 0).stdout, "let sum = 0;\nsum = 7;\n");
}
