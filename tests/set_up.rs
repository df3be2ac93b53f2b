//! A broken set-up is an error, found in the first few runs.

use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "one\nbug\n");
    sandbox
}

#[test]
fn a_test_that_ignores_the_candidate_is_refused_but_a_crash_is_not() {
    let sandbox = sandbox();
    sandbox.script("own-folder.sh", r#"cd "$(dirname "$0")" && grep -q bug in.txt"#);
    sandbox
        .run("reduce in.txt --no-sandbox --test own-folder.sh", 2)
        .says("does not read the candidate")
        .says("--allow-empty");
    assert!(!sandbox.path("in.reduced.txt").exists());
    sandbox.script("always.sh", "true").run("reduce in.txt --test always.sh", 2).says("--allow-empty");
    sandbox.run("reduce in.txt --no-sandbox --test own-folder.sh --allow-empty", 0).says("to 0");
    sandbox.script("crashes", "kill -SEGV $$").run("reduce in.txt -- ./crashes {}", 0).says("to 0");
    sandbox.run("reduce in.txt --memory-limit 1G -- ./crashes {}", 2).says("start under --memory-limit");
    sandbox.run("reduce in.txt -- env no-such-program {}", 2).says("could not run");
}

#[test]
fn a_missing_file_is_named_with_its_cure() {
    let sandbox = sandbox();
    sandbox.write("inc/n.h", "").write("helper.txt", "").script(
        "cc",
        r#"[ -s "$2" ] || exit 0
        [ -e "${1#-I}/n.h" ] || { echo "$2:1:10: fatal error: n.h: No such file or directory"; exit 1; }
        [ -e helper.txt ] || { echo "ModuleNotFoundError: No module named 'helper'"; exit 1; }
        if grep -q bug "$2"; then kill -ABRT $$; fi"#,
    );
    sandbox.run("reduce in.txt --no-sandbox -- ./cc -Iinc {}", 2).says("add --with inc.");
    sandbox.run("reduce in.txt --no-sandbox --with inc -- ./cc -Iinc {}", 2).says("add --with helper.txt.");
    assert_eq!(sandbox.run("reduce in.txt --with inc --with helper.txt -- ./cc -Iinc {}", 0).stdout.trim(), "bug");
}

#[test]
fn what_is_called_invalid_never_fails() {
    let sandbox = sandbox();
    sandbox.script("tool", r#"cat "$1"; grep -q one "$1" || echo undeclared"#);
    let run = sandbox.run("reduce in.txt --output-matches bug --invalid-matches undeclared -- ./tool {}", 0);
    assert!(run.stdout.contains("one"));
}

#[test]
fn the_placeholder_may_have_the_extension() {
    assert_eq!(sandbox().run("reduce in.txt --exit-code 0 -- grep -q bug @@.txt", 0).stdout.trim(), "bug");
}

#[test]
fn in_a_folder_an_argument_names_the_candidate_s_file() {
    let sandbox = sandbox();
    sandbox.write("case/in.txt", "two\nbug\n").run("reduce case --exit-code 0 -- grep -q bug in.txt", 0);
    assert_eq!(sandbox.read("case.reduced/in.txt").trim(), "bug");
}
