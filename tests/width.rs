//! Many moves against one text: the result depends on the width, and on nothing else.

use crate::sandbox::{Sandbox, wait_until};

const REDUCE: &str = "reduce in.js --test test.sh --stats stats.json";

/// Forty functions, of which the test needs a number in four, and one of two others.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let function = |number: usize| format!("function f{number}(a, b) {{ if (a) {{ return b + 9{number:02}; }} }}\n");
    sandbox.write("in.js", (0..40).map(function).collect::<String>());
    let needs = r#"echo >> "$HERE/calls"; awk '/903/{a=1} /917/{b=1} /925/{c=1} /938/{d=1} /909|931/{e=1} END{exit a+b+c+d+e!=5}' "$1""#;
    sandbox.script("test.sh", needs);
    sandbox
}

fn result(sandbox: &Sandbox, options: &str) -> (String, serde_json::Value) {
    (sandbox.run(&format!("{REDUCE} {options}"), 0).stdout, sandbox.stats()["tests"].clone())
}

#[test]
fn neither_jobs_nor_workers_change_the_result_of_a_width() {
    let sandbox = sandbox();
    let alone = result(&sandbox, "--width 16 -j1");
    assert!(alone.0.len() < 40 && sandbox.stats()["passes"]["union"]["accepted"].as_u64() > Some(0), "{}", alone.0);
    assert_eq!(result(&sandbox, "--width 16 -j16"), alone);
    assert_eq!(result(&sandbox, "--width 16 -j3 --launcher env"), alone);
}

#[test]
fn a_killed_run_resumes_with_the_width_of_its_journal() {
    let sandbox = sandbox();
    let mut child = sandbox.command(&format!("{REDUCE} --width 16 -j4 --max-tests 60")).spawn().unwrap();
    wait_until(|| sandbox.calls() >= 40);
    child.kill().unwrap();
    child.wait().unwrap();
    sandbox.run(&format!("{REDUCE} --width 8 --resume"), 2).says("width");
    let resumed = result(&sandbox, "--resume -j2");
    assert_eq!(resumed, result(&sandbox, "--width 16 -j1"));
}

#[test]
fn the_files_of_a_folder_are_reduced_together() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c"] {
        sandbox.write(&format!("app/{name}.js"), format!("let x = 1;\nif (x) {{ keep_{name}(x, 2); }}\n"));
    }
    sandbox.script("test.sh", "grep -q keep_a a.js && grep -q keep_b b.js && grep -q keep_c c.js");
    let run = sandbox.run("reduce app --test test.sh --width 16 -j4", 0);
    assert_eq!(run.stdout, sandbox.run("reduce app --test test.sh", 0).stdout);
}
