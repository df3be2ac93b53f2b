use crate::sandbox::Sandbox;

const SUM: &str = "grammar Sum; start : e EOF ; e : e op e | '(' e ')' | V | N ; op : '+' | '-' ; V : [a-z]+ ; N : [0-9]+ ; S : [ \\n] -> skip ;";

#[test]
fn an_antlr_grammar_serves_the_whole_job() {
    let sandbox = Sandbox::copy_of("corpus/bugs/double-parens");
    sandbox.write("Named.g4", SUM).write("input.txt", "1 + ((2 - x))");
    let run = sandbox.run("abstract input.txt --grammar Named.g4 --test test.sh", 0);
    assert_eq!(run.says("Starting at the rule `start`").stdout, "((<e>))\n");
    std::fs::remove_file(sandbox.path("Named.g4")).unwrap();
    sandbox.run("validate input.pattern.yaml --test partly-fixed.sh", 1);
}

#[test]
fn replacements_set_minimal_strings() {
    let sandbox = Sandbox::new();
    sandbox.write("Sum.g4", SUM).write("r.json", r#"{"V": "zero"}"#);
    assert!(sandbox.run("grammar --grammar Sum.g4 --replacements r.json", 0).stdout.contains("\"zero\""));
}

#[test]
fn parse_prints_json_and_strict_rejects() {
    let sandbox = Sandbox::new();
    sandbox.write("Sum.g4", SUM).write("good", "(1)").write("bad", "(1 +\n)");
    let tree: serde_json::Value =
        serde_json::from_str(&sandbox.run("parse good --grammar Sum.g4 --format json", 0).stdout).unwrap();
    assert_eq!(tree["children"][0]["children"][1]["children"][0]["token"], "N");
    sandbox.run("parse bad --grammar Sum.g4 --strict", 1).says("bad:2:1").says(r#"expected "(", V or N"#);
}

#[test]
fn the_rules_that_cannot_be_generated_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("G.g4", "grammar G; file: (plain | {old}? legacy) EOF; plain: 'a'; legacy: 'b';");
    sandbox.write("g.yaml", "name: g\ngrammars: [G.g4]\npredicates: {old: unknown}\n");
    assert!(sandbox.run("grammar --grammar g.yaml", 0).stdout.contains("cannot be generated: legacy\n"));
    assert!(!sandbox.run("grammar --grammar G.g4", 0).stdout.contains("cannot be generated"));
}
