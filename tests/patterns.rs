use serde_json::Value;

use crate::sandbox::{Sandbox, repository};

/// A case of `corpus/truth`, with its pattern in `input.pattern.yaml`, and the pattern's text.
fn abstracted(case: &str, options: &str) -> (Sandbox, Value, String) {
    let sandbox = Sandbox::copy_of(&format!("corpus/truth/{case}"));
    let facts: Value = serde_json::from_str(&sandbox.read("case.json")).unwrap();
    let arguments =
        format!("abstract input.txt --grammar {} --test test.sh --stats stats.json {options}", facts["grammar"]);
    let pattern = sandbox.run(&arguments, 0).stdout;
    (sandbox, facts, pattern)
}

/// How many of `texts` match.
fn matching(sandbox: &Sandbox, texts: &Value) -> usize {
    let texts = texts.as_array().into_iter().flatten().enumerate();
    let names: Vec<String> = texts
        .map(|(number, text)| {
            (sandbox.write(&format!("probe{number}"), text.as_str().unwrap()), format!("probe{number}")).1
        })
        .collect();
    let output = sandbox.command(&format!("match input.pattern.yaml {}", names.join(" "))).output().unwrap();
    output.stdout.iter().filter(|&&byte| byte == b'\n').count()
}

#[test]
fn known_patterns_cover_their_members_and_no_others() {
    for (case, wider) in [
        ("above-255", 7),
        ("double-parens", 3),
        ("independent-causes", 0),
        ("mostly-invalid", 0),
        ("optional-absent", 3),
        ("rare-operator", 28),
        ("repeated-variable", 3),
        ("two-of-three", 0),
    ] {
        let (sandbox, facts, _) = abstracted(case, "");
        let found = ["members", "non_members", "wider_members"].map(|kind| matching(&sandbox, &facts[kind]));
        assert_eq!(found, [8, 0, wider], "{case}");
        sandbox.run("match input.pattern.yaml input.txt", 0);
    }
}

#[test]
fn jobs_do_not_change_the_pattern_file() {
    let [alone, crowd] = ["-j 1", "-j 8"].map(|jobs| abstracted("mostly-invalid", jobs).0.read("input.pattern.yaml"));
    assert_eq!(alone, crowd);
    assert!(alone.contains("reasons:") && alone.contains("daring:"));
}

#[test]
fn a_link_is_found_beside_another_that_has_the_shortest_text() {
    let sandbox = Sandbox::new();
    sandbox.write("in.json", r#"["","","name","name"]"#);
    sandbox.script(
        "test.sh",
        r#"tr -d '[] ' <"$1" | awk -F, '{ seen = NF == 4 && $1 == $2 && $3 == $4 && $1 != $3 } END { exit !seen }'"#,
    );
    sandbox.write(
        "g.pest",
        r#"all = { SOI ~ "[" ~ s ~ "," ~ s ~ "," ~ s ~ "," ~ s ~ "]" ~ EOI } s = @{ "\"" ~ ASCII_ALPHA* ~ "\"" }"#,
    );
    let run = sandbox.run("abstract in.json --grammar g.pest --no-reduce --test test.sh", 0);
    assert_eq!(run.stdout, "[<$s1>,<$s1>,<$s2>,<$s2>]\ndiffer: <$s1> <$s2>\n");
}

#[test]
fn a_length_can_be_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "1 + overflowing").script("test.sh", "grep -qE '[a-z]{8}'");
    assert_eq!(sandbox.run("abstract in.txt --grammar expr --test test.sh", 0).stdout, "<var of length ≥ 8>\n");
}

#[test]
fn a_fix_for_the_top_level_only_is_caught_and_reported() {
    let (sandbox, ..) = abstracted("double-parens", "");
    sandbox.script("top.sh", r#"tr -d ' \n' < "$1" | grep -q '^((.*))$' && exit 1; exec "$HERE/test.sh" "$1""#);
    let run = sandbox.run("validate input.pattern.yaml --test top.sh --junit junit.xml", 1);
    assert_eq!(run.says("Not fixed").stdout.lines().next().unwrap().replace(' ', "").len(), "0+((0))".len());
    assert!(sandbox.read("junit.xml").contains("((&lt;expr&gt;))") && sandbox.read("junit.xml").contains("<failure"));
    sandbox.run(&format!("match input.pattern.yaml input.survivors/{}", sandbox.list("input.survivors")[0]), 0);
    sandbox.write("other.txt", "(1) + (2)").run("match input.pattern.yaml other.txt", 1);
    sandbox.run("match input.pattern.yaml input.txt missing.txt", 2).says("missing.txt");
}

#[test]
fn a_budget_leaves_a_partial_pattern_that_is_sound_and_can_be_resumed() {
    let whole = abstracted("two-of-three", "--effort quick").0.read("input.pattern.yaml");
    for budget in [5, 60, 120] {
        let (sandbox, ..) = abstracted("two-of-three", &format!("--effort quick --max-tests {budget}"));
        assert!(sandbox.read("input.pattern.yaml").contains("partial: true"));
        sandbox
            .script("fixed.sh", "exit 1")
            .run("validate input.pattern.yaml --test fixed.sh -n 30", 2)
            .says("fails, but the pattern is partial");
        sandbox.run("abstract input.txt --grammar grammar.g4 --test test.sh --effort quick --resume", 0);
        assert_eq!(sandbox.read("input.pattern.yaml"), whole);
    }
}

#[test]
fn a_pattern_remembers_the_crash_of_a_command() {
    let sandbox = Sandbox::copy_of("corpus/bugs/double-parens");
    sandbox.script("calc", r#"if "$HERE/test.sh" "$1"; then echo "Assertion 'depth < 2' failed." >&2; exit 3; fi"#);
    sandbox.script("other", "echo 'Assertion `ready` failed.' >&2; exit 3");
    sandbox.run("abstract input.txt --grammar expr -- ./calc {}", 0).says("Evidence");
    sandbox.run("validate input.pattern.yaml -n 5 -- ./calc {}", 1);
    sandbox.run("validate input.pattern.yaml -n 5 -- ./other {}", 2).says("invalid");
    sandbox.run("validate input.pattern.yaml -n 5 -- true", 0);
    sandbox.run("abstract input.txt --grammar expr --test test.sh", 0);
    sandbox.run("validate input.pattern.yaml -- ./calc {}", 2).says("--exit-code");
}

#[test]
fn a_script_that_cannot_say_invalid_is_warned_of() {
    let sandbox = Sandbox::copy_of("corpus/truth/mostly-invalid");
    sandbox.script("blunt.sh", r#""$HERE/test.sh" "$1" || exit 1"#);
    sandbox.run("abstract input.txt --grammar grammar.pest --test blunt.sh", 0).says("exit with 125");
}

#[test]
fn a_pattern_file_names_the_start_rule_that_was_guessed() {
    let sandbox = Sandbox::new();
    sandbox.write("g.pest", r#"digit = { ASCII_DIGIT } all = { SOI ~ digit+ ~ EOI }"#).write("input", "172");
    sandbox.run("abstract input --grammar g.pest -o p.yaml --output-matches 7 -- cat {}", 0);
    assert!(sandbox.read("p.yaml").contains("\n  start: all\n"));
}

#[test]
fn files_of_format_1_still_open() {
    let sandbox = Sandbox::copy_of("tests/formats/1");
    sandbox.write("member", "[{\"depth\": 300}]").write("other", "{\"depth\": 255}");
    assert_eq!(sandbox.run("match bounded.pattern.yaml member other", 0).stdout, "member\n");
    sandbox.write("member", "1 + !(a * b)").write("other", "!(a <=> b)");
    assert_eq!(sandbox.run("match excepted.pattern.yaml member other", 0).stdout, "member\n");
    let test = repository("corpus/truth/mostly-invalid/test.sh");
    sandbox.run(&format!("validate linked.pattern.yaml -n 20 --test '{}'", test.display()), 1).says("20 of 20");
    sandbox.run("reduce input.txt --grammar expr --test test.sh --algorithm gtr --model expr.model.yaml -o gtr.txt", 0);
    let run = sandbox.run("reduce input.txt --grammar expr --test test.sh --resume", 0);
    assert_eq!(run.says("Resuming after 6 recorded").stdout, "x\n");
}
