//! The user's files come through as they were.

use std::fs::File;

use crate::sandbox::{Run, Sandbox, numbered_lines};

#[test]
fn no_output_replaces_a_source_or_another_output() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "a\nbug\n").write("q.journal", "a\nbug\n").script("tool", r#"grep -q bug "$1""#);
    let test = "--exit-code 0 -- ./tool {}";
    sandbox.run(&format!("reduce q.journal -o q {test}"), 2).says("would overwrite");
    sandbox.run(&format!("reduce in.txt -o tool {test}"), 2).says("would overwrite");
    sandbox.run(&format!("reduce in.txt -o out --stats ./out {test}"), 2).says("two outputs");
    let mut from_stdin = sandbox.command(&format!("reduce -o in.txt {test}"));
    let output = from_stdin.stdin(File::open(sandbox.path("in.txt")).unwrap()).output().unwrap();
    assert_eq!(Run::from(output).says("would overwrite").status, 2);
    assert_eq!([sandbox.read("in.txt"), sandbox.read("q.journal")], ["a\nbug\n"; 2]);
}

#[test]
fn validate_checks_its_outputs_before_the_first_run() {
    let sandbox = Sandbox::copy_of("tests/formats/1");
    sandbox.script("counted.sh", r#"echo >> "$HERE/calls""#).write("folder/file", "");
    for outputs in ["--junit folder", "--junit counted.sh", "--out-dir folder/file/below"] {
        sandbox.run(&format!("validate linked.pattern.yaml --test counted.sh {outputs}"), 2);
    }
    assert_eq!(sandbox.calls(), 0);
}

#[test]
fn each_run_gets_a_named_file_afresh_with_its_neighbours() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", numbered_lines(12)).write("data/app.db", "rows\n").write("lib/needle", "line 5\n");
    sandbox.write(
        "bin/tool.sh",
        r#"[ "$(cat "$1")" = rows ] && [ ! -e "$1.lock" ] || exit 1
        echo changed > "$1"; : > "$1.lock"
        grep -qxf "$(dirname "$0")/../lib/needle" "$2""#,
    );
    let run = sandbox.run_confined(
        "reduce in.txt --no-sandbox --algorithm ddmin -j 2 --exit-code 0 -- sh bin/tool.sh data/app.db {}",
    );
    assert_eq!((run.stdout, sandbox.read("data/app.db")), ("line 5\n".into(), "rows\n".into()));
    assert_eq!(sandbox.list("data"), ["app.db"]);
}

#[test]
fn a_run_that_is_ended_can_clean_up() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "key\nbug\n").script(
        "test.sh",
        r#"mkdir "$HERE/lock" || exit 1; trap 'rmdir "$HERE/lock"' EXIT; trap 'exit 1' TERM
        grep -q key "$1" || sleep 60; grep -q bug "$1""#,
    );
    assert_eq!(sandbox.run("reduce in.txt --algorithm ddmin --test test.sh -j 1 --timeout 1", 0).stdout, "key\nbug\n");
    assert!(!sandbox.path("lock").exists());
}
