//! Programs of the shapes that the papers use to explain their algorithms.

use crate::sandbox::Sandbox;

fn reduced(sandbox: &Sandbox, file: &str, algorithm: &str) -> String {
    let run = sandbox.run(&format!("reduce {file} --test test.sh --algorithm {algorithm} --stats stats.json"), 0);
    run.stdout.split_whitespace().collect()
}

#[test]
fn only_hoisting_removes_a_needless_if() {
    let sandbox = Sandbox::new();
    sandbox.write("hello.c", "int main() {\n  if (1) {\n    printf(\"Hello world!\\n\");\n  }\n}\n");
    sandbox.script("test.sh", r#"tr -d ' \n' | grep -q 'main(){.*printf("Helloworld'"#);
    assert_eq!(reduced(&sandbox, "hello.c", "hdd"), r#"intmain(){if(1){printf("Helloworld!\n");}}"#);
    for algorithm in ["hoist,hdd", "hddh", "hoist,hddh"] {
        assert_eq!(reduced(&sandbox, "hello.c", algorithm), r#"intmain(){printf("Helloworld!\n");}"#);
    }
}

#[test]
fn only_hoisting_frees_a_method_whose_argument_fails() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Pi.java",
        r#"class Pi {
            static String decSep(String locale) { if (locale.isEmpty()) { return "."; } throw new Error(); }
            static String formatParts(String whole, String part, String mark) { return whole + mark + part; }
            public static void main(String[] args) { String pi = formatParts("3", "14", decSep(args[0])); print(pi); }
        }"#,
    );
    // It stands in for a compiler: what is called must be defined, and the call must reach the throw.
    sandbox.script(
        "test.sh",
        r#"text=$(tr -d ' \n'); has() { printf %s "$text" | grep -q "$1"; }
        has 'decSep([^)]*){.*throw' && has 'main(.*decSep(args\[0\])' || exit 1
        if has 'main(.*=[a-z]*(.*decSep'; then exit 1; fi
        ! has 'main(.*formatParts' || has 'formatParts([^)]*){'"#,
    );
    assert!(reduced(&sandbox, "Pi.java", "hdd").contains("formatParts"));
    assert!(!reduced(&sandbox, "Pi.java", "hoist,hdd").contains("formatParts"));
}

const LOOP: &str = "for (var i = 0; i < 10; i++) {\n  if (one || two) {\n    partOfBug();\n  }\n  if (three) {\n    otherPartOfBug();\n  }\n}\n";

fn with_valid_javascript(needs: &str) -> Sandbox {
    let sandbox = Sandbox::copy_of("corpus/samples/javascript");
    sandbox.script("test.sh", &format!("{needs} && '{}' parse --strict in.js", env!("CARGO_BIN_EXE_ddset")));
    sandbox
}

#[test]
fn gtr_pulls_statements_out_of_loops_and_branches() {
    let sandbox = with_valid_javascript("grep -q 'partOfBug();' in.js && grep -q 'otherPartOfBug();' in.js");
    assert_eq!(reduced(sandbox.write("in.js", LOOP), "in.js", "gtr"), "partOfBug();otherPartOfBug();");
    let sandbox = with_valid_javascript("grep -q 'var a = 5;' in.js");
    sandbox.write("in.js", "if (!c) {\n  var a = 5;\n} else {\n  isNaN(2);\n}\n");
    assert_eq!(reduced(&sandbox, "in.js", "gtr"), "vara=5;");
}

#[test]
fn a_model_saves_runs() {
    let sandbox = with_valid_javascript("grep -q 'partOfBug();' in.js && grep -q 'otherPartOfBug();' in.js");
    sandbox
        .write("in.js", LOOP)
        .write("broken.js", "if (")
        .write("calls.js", "f(); g(); if (a) f(); { f(); if (a) {} }");
    sandbox.run("learn . -o model.yaml", 0).says("JavaScript from 6 files, and skipped 1");
    let [(plain, runs), (filtered, fewer)] = ["gtr", "gtr --model model.yaml"]
        .map(|how| (reduced(&sandbox, "in.js", how), sandbox.stats()["tests"].as_u64()));
    assert!(plain == filtered && fewer < runs, "{filtered} in {fewer:?} runs");
}

#[test]
fn ddmin_has_units() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "one two\nthrée four\n").script("test.sh", "grep -q é");
    for (unit, result) in [("line", "thréefour"), ("token", "thrée"), ("char", "é")] {
        assert_eq!(
            reduced(&sandbox, "in.txt", &format!("ddmin --unit {unit} --split-factor 3 --no-subsets --backward")),
            result
        );
    }
}
