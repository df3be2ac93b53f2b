//! Patterns for a whole bug: finding one, editing it, and checking a fix with it.

use serde_json::Value;

use crate::sandbox::Sandbox;

/// A printer that drops the parentheses after `typeof` around the operators in `$1`.
fn printer(operators: &str) -> String {
    format!(r#"tr -d ' \n' < "$1" | grep -qE 'typeof\(+[^()]*({operators})[^()]*\)'"#)
}

fn with_pattern(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", format!("format: 2\nlanguage: javascript\npattern: |\n  {}\n", text.replace('\n', "\n  ")));
    sandbox
}

#[test]
fn a_fix_for_the_form_that_was_reported_is_caught() {
    let sandbox = Sandbox::new();
    sandbox.write("in.js", "function f(a, b) { return typeof (a && b); }\n");
    sandbox.script("bug.sh", &printer(r"&&|\|\||\?\?")).script("partly.sh", &printer(r"\|\||\?\?"));
    sandbox.run("abstract in.js --test bug.sh --checks 20", 0);
    sandbox.write("other.js", "if (x) g(typeof (c ?? d))").write("sound.js", "typeof (a + b)");
    assert_eq!(sandbox.run("match in.pattern.yaml in.js other.js sound.js", 0).stdout, "in.js\nother.js\n");
    sandbox.run("validate in.pattern.yaml -n 40 --test partly.sh", 1);
}

#[test]
fn the_forms_that_a_fix_leaves_are_named() {
    let sandbox = with_pattern("typeof (<identifier> <`&&` | `||` | `??`> <identifier>)");
    sandbox.script("bug.sh", &printer(r"&&|\|\||\?\?")).script("partly.sh", &printer(r"\|\||\?\?"));
    sandbox.script("fixed.sh", "exit 1");
    sandbox.run("validate p.yaml -n 40 --test partly.sh", 1).says("Fixed for &&; still fails for ||, ??.");
    sandbox.run("validate p.yaml -n 40 --test partly.sh --before bug.sh", 1).says("On the old build");
    sandbox.run("validate p.yaml -n 30 --test fixed.sh --before bug.sh", 0);
    sandbox.run("validate p.yaml -n 40 --test fixed.sh --before fixed.sh", 2).says("no instance fails on the old");
}

#[test]
fn the_search_finds_what_a_narrow_pattern_misses() {
    let sandbox = with_pattern("typeof (<identifier> && <identifier>)");
    sandbox.script("old", &format!("if {}; then exit 3; fi", printer("[-+*/%^&|<>=]+")));
    sandbox.script("new", &format!("if {}; then exit 3; fi", printer("[-+*/%^<>]")));
    sandbox.run("validate p.yaml -n 100 --exit-code 3 -- ./new {}", 1).says("beside the pattern");
    sandbox.run("validate p.yaml -n 100 --exit-code 3 --before ./old -- ./new {}", 1);
}

#[test]
fn instances_are_made_as_they_are_run() {
    let sandbox = with_pattern("typeof <expression>");
    sandbox.script("fixed.sh", "exit 1");
    sandbox.run("validate p.yaml -n 4000000000 --max-tests 20 --test fixed.sh", 2).says("20 ");
}

#[test]
fn several_inputs_give_one_pattern_that_matches_each() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", r#"{"x": [[1]]}"#).write("b.json", r#"[2, {"y": null}]"#).write("c.json", "[3]");
    sandbox.script("test.sh", r"tr -d ' ' | grep -qE '\[\[|null'");
    sandbox.run("abstract a.json b.json --test test.sh --checks 20", 0);
    assert_eq!(sandbox.run("match a.pattern.yaml a.json b.json c.json", 0).stdout, "a.json\nb.json\n");
    sandbox.run("abstract a.json c.json --test test.sh", 2).says("c.json does not fail as a.json does");
    sandbox.run("abstract a.json b.json --test test.sh -o b.json", 2);
}

#[test]
fn several_patterns_are_validated_into_one_report() {
    let sandbox = with_pattern("typeof <expression>");
    sandbox.write("q.yaml", sandbox.read("p.yaml").replace("typeof", "zebra; void")).script("test.sh", "grep -q zebra");
    sandbox.run("validate q.yaml p.yaml -n 30 --test test.sh --junit j.xml", 1).says("Not fixed").says("Fixed:");
    assert_eq!(sandbox.read("j.xml").matches("<testsuite ").count(), 2);
}

#[test]
fn the_text_of_a_pattern_is_the_truth() {
    let sandbox = Sandbox::copy_of("tests/formats/2");
    sandbox.write("small", "[{\"depth\": 30}]").write("large", "{\"depth\": 300}");
    assert_eq!(sandbox.run("match bounded.pattern.yaml small large", 0).stdout, "large\n");
    sandbox.write("p.yaml", sandbox.read("bounded.pattern.yaml").replace("≥ 256", "20 to 40"));
    assert_eq!(sandbox.run("match p.yaml small large", 0).stdout, "small\n");
    sandbox.write("instance", sandbox.run("generate p.yaml -n 1", 0).stdout).run("match p.yaml instance", 0);
    sandbox.write("p.yaml", sandbox.read("bounded.pattern.yaml").replacen("<number", "<numbr", 1));
    sandbox.run("match p.yaml small", 2).says("p.yaml:2:").says("the closest is `number`");
    sandbox.write("p.yaml", sandbox.read("bounded.pattern.yaml").replace("\nexamples:", "\nexampels:"));
    sandbox.run("match p.yaml small", 2).says("exampels");
}

#[test]
fn match_gives_places_and_fills_as_json() {
    let sandbox = with_pattern("<$identifier1> = <$identifier1> + <expression>");
    sandbox.write("in.js", "a = b + 1;\nif (é) é = é + f(2);\n");
    let line: Value = serde_json::from_str(&sandbox.run("match p.yaml in.js --format json", 0).stdout).unwrap();
    let found = &line["matches"][0];
    assert_eq!((&line["path"], &found["line"], &found["column"]), (&"in.js".into(), &2.into(), &8.into()));
    assert_eq!((&found["holes"][2]["hole"], &found["holes"][2]["text"]), (&"<expression>".into(), &"f(2)".into()));
}
