//! What `validate` needs before it exits with 0.

use crate::sandbox::Sandbox;

const NESTED: &str = r#"tr -d ' \t\r\n' < "$1" | grep -q '\[\['"#;

fn by_hand(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", format!("format: 3\nlanguage: json\npattern: |\n  {}\n", text.replace('\n', "\n  ")));
    sandbox.script("fixed.sh", "exit 1");
    sandbox
}

/// With `in.pattern.yaml`, made from `in.json` with the command `old`, which fails on nested lists.
fn abstracted(options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.json", r#"{"private": [[1, 2]]}"#);
    sandbox.script("old", &format!("{NESTED} && echo 'internal error: nested' && exit 3; exit 0"));
    sandbox.run(&format!("abstract in.json --effort quick --checks 30 {options} -- ./old {{}}"), 0);
    sandbox
}

#[test]
fn the_reported_input_is_run_from_wherever_the_files_have_moved() {
    let sandbox = abstracted("");
    assert!(!sandbox.read("in.pattern.yaml").contains("private"));
    sandbox.write("moved/in.json", sandbox.read("in.json")).write("moved/p.yaml", sandbox.read("in.pattern.yaml"));
    sandbox.script("new", r#"grep -q private "$1" && echo 'internal error: nested' && exit 3; exit 0"#);
    sandbox.run("validate moved/p.yaml --junit j.xml -- ./new {}", 1).says("moved/in.json, which the pattern was made");
    assert!(sandbox.read("j.xml").contains("<failure") && !sandbox.read("j.xml").contains("private"));

    // Only the hash vouches for a file that a pattern names.
    sandbox.write("moved/in.json", r#"{"private": 0}"#);
    sandbox.run("validate moved/p.yaml -n 30 -- ./new {}", 0).says("moved/in.json, which is gone or has changed");
}

#[test]
fn an_input_that_the_text_does_not_describe_is_not_matched_and_bars_a_fix() {
    let sandbox = abstracted("");
    let file = sandbox.read("in.pattern.yaml");
    let (_, rest) = file.split_once("\nformat:").unwrap();
    sandbox.write("narrow.yaml", format!("pattern: '[[true]]'\nformat:{rest}"));
    sandbox.run("match narrow.yaml in.json", 1);
    sandbox.run("validate narrow.yaml -n 30 -- true", 2).says("Unexplained: in.json").says("was edited");

    // Format 2 knew such an input by its hash.
    let hash = file.split_once("hash: ").unwrap().1.lines().next().unwrap();
    sandbox.write("old.yaml", format!("format: 2\nlanguage: json\npattern: '[[true]]'\nverbatim: [{hash}]"));
    sandbox.run("match old.yaml in.json", 1);
    sandbox.run("validate old.yaml -n 30 --exit-code 3 -- true", 2).says("Unexplained");
}

#[test]
fn a_survivor_is_never_excused() {
    let sandbox = by_hand("[<value>, 7]");
    assert!(sandbox.run("generate p.yaml -n 30", 0).stdout.contains("null"));
    sandbox.script("test.sh", "grep -q null");
    sandbox.run("validate p.yaml -n 30 --test test.sh", 1);
}

#[test]
fn each_clause_needs_an_instance_that_passed() {
    let clauses: Vec<String> = (1..=230).map(|number| format!(r#"{{"op{number}": <NUMBER>}}"#)).collect();
    let sandbox = by_hand(&clauses.join("\nor: "));
    sandbox.script("last.sh", "grep -q op230").script("rejects.sh", "grep -q op17.: && exit 125; exit 1");
    sandbox.run("validate p.yaml --test last.sh", 1);
    sandbox.run("validate p.yaml --test fixed.sh -n 50", 2).says("raise --count");
    sandbox.run("validate p.yaml --test rejects.sh", 2).says(r#"no valid instance was run for {"op17""#);
    sandbox.run("validate p.yaml --test fixed.sh", 0).says("no evidence");
}

#[test]
fn a_build_that_rejects_too_much_is_not_fixed() {
    let sandbox = abstracted("");
    sandbox.script("most", r#"grep -q '[0-9]' "$1" && exit 1; exit 0"#).script("all", "exit 1");
    sandbox.script("nested", &format!("! {NESTED}"));
    sandbox.run("validate in.pattern.yaml -- ./most {}", 1).says("Regression").says("rejects them");
    sandbox.run("validate in.pattern.yaml -- ./nested {}", 2).says("--rejection-is-fix");
    sandbox.run("validate in.pattern.yaml -n 30 --rejection-is-fix -- ./nested {}", 0);
    sandbox.run("validate in.pattern.yaml --rejection-is-fix -- ./all {}", 2).says("passed on the old build");
}

#[test]
fn a_build_that_cannot_start_is_not_fixed() {
    let sandbox = abstracted("--invalid-matches 'syntax error'");
    sandbox.script("new", "echo 'fatal: no settings' >&2; exit 1");
    sandbox.run("validate in.pattern.yaml -- ./new {}", 2).says("exit status 1");

    let sandbox = by_hand("[[<value>]]");
    sandbox.script("test.sh", r#""$HERE/compiler" "$1" | grep -q 'internal error'"#);
    sandbox.run("validate p.yaml --test test.sh --junit j.xml", 2).says("compiler: not found");
    assert!(sandbox.read("j.xml").contains("<error"));
}

#[test]
fn a_flaky_failure_gets_enough_runs() {
    let sandbox = Sandbox::new();
    let every_third = r#"echo >> "$HERE/calls"; [ $(($(wc -c < "$HERE/calls") % 3)) = 0 ]"#;
    sandbox
        .write("in.json", "[7]")
        .script("test.sh", &format!(r#"[ "$(cat "$1")" = '[7]' ] || exit 1; {every_third}"#));
    sandbox.run("abstract in.json -j 1 --effort quick --checks 4 --test test.sh", 0).says("flaky");
    sandbox.write("calls", "").run("validate in.pattern.yaml -j 1 --test test.sh", 1);
}

#[test]
fn a_failure_in_the_middle_of_a_long_output_is_seen() {
    let sandbox = abstracted("");
    sandbox.script("new", "seq 200000; echo 'internal error: nested'; seq 200000; exit 3");
    sandbox.run("validate in.pattern.yaml -n 1 --max-tests 2 -- ./new {}", 1).says("still fail");
}

#[test]
fn a_pattern_that_cannot_be_checked_hides_no_other() {
    let sandbox = by_hand("[[<value>]]");
    sandbox.write("broken.yaml", "format: 3").script("test.sh", NESTED);
    for patterns in ["broken.yaml p.yaml", "p.yaml broken.yaml"] {
        sandbox.run(&format!("validate {patterns} -n 3 --test test.sh --junit j.xml"), 1);
        assert!(sandbox.read("j.xml").contains("<failure") && sandbox.read("j.xml").contains("<error"));
    }
    sandbox.run("validate broken.yaml p.yaml -n 30 --test fixed.sh", 2).says("Fixed:");
}

#[test]
fn another_crash_is_no_pass_in_the_search() {
    let sandbox = Sandbox::new();
    sandbox.write("in.json", "[[1]]");
    sandbox.script("test.sh", &format!(r#"grep -q '"' "$1" && exit 139; {NESTED}"#));
    let run = sandbox.run("abstract in.json --test test.sh --effort quick --checks 20", 0);
    sandbox.write("other.json", r#"[["a"]]"#).run("match in.pattern.yaml other.json", 0);
    assert!(!run.stderr.contains("recall"));
}

#[test]
fn the_page_has_the_verdict_and_the_printed_command_takes_the_survivors_in() {
    let sandbox = by_hand("[[null]]");
    sandbox.script("new.sh", r#"tr -d ' \n' < "$1" | grep -q '\[\[true'"#);
    let run = sandbox.run("validate p.yaml --count 30 --test new.sh --report page.html", 1);
    run.says("Failing beside the pattern");
    assert!(sandbox.read("page.html").contains("Failing beside the pattern"));

    let command = run.stderr.lines().find_map(|line| line.split_once(": ddset ")).unwrap().1;
    assert!(
        sandbox.run(&command.replace("abstract ", "abstract --effort quick --checks 5 "), 0).stdout.contains("true")
    );
}
