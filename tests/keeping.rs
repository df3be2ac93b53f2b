use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{Sandbox, numbered_lines, wait_until};

const REDUCE: &str = "reduce in.txt --algorithm ddmin --test test.sh -j 1";
const ABSTRACT: &str = "abstract -j 1 --effort quick --checks 5 --test test.sh";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", numbered_lines(20)).script("test.sh", r#"grep -rq 'line 7' "$1""#);
    sandbox
}

/// Backups and hidden files.
fn litter(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    sandbox.list(folder).into_iter().filter(|name| name.ends_with('~') || name.starts_with('.')).collect()
}

#[test]
fn what_is_in_the_way_is_kept_once() {
    let sandbox = sandbox();
    sandbox.write("in.reduced.txt", "result").write("in.reduced.txt.journal", "journal").write("out/mine", "bundle");
    sandbox.write("stats.json", "stats").write("page.html", "page");
    let run = sandbox.run(&format!("{REDUCE} --stats stats.json --report page.html --bundle out"), 0);
    run.says("kept as in.reduced.txt.~1~");
    let kept = ["in.reduced.txt.~1~", "in.reduced.txt.journal.~1~", "stats.json.~1~", "page.html.~1~", "out.~1~/mine"];
    assert_eq!(kept.map(|name| sandbox.read(name)), ["result", "journal", "stats", "page", "bundle"]);
    sandbox.run(REDUCE, 0);
    assert_eq!(litter(&sandbox, "").len(), kept.len());
}

#[test]
fn a_resumed_job_continues_its_files_unless_they_were_edited() {
    for (edit, expected) in [(None, vec![]), (Some("mine"), vec!["in.reduced.txt.~1~"])] {
        let sandbox = sandbox();
        sandbox.run(&format!("{REDUCE} --stats stats.json --max-tests 5"), 0).says("Stopped early");
        if let Some(text) = edit {
            sandbox.write("in.reduced.txt", text);
        }
        sandbox.run(&format!("{REDUCE} --stats stats.json --resume"), 0);
        assert_eq!(litter(&sandbox, ""), expected);
    }
}

#[test]
fn a_running_job_excludes_another_and_keeps_what_appears() {
    let sandbox = sandbox();
    sandbox.script("test.sh", r#"[ ! -s "$1" ] || [ "$(wc -l < "$1")" = 20 ] || sleep 600; grep -q 'line 7' "$1""#);
    let mut child = sandbox.command(&format!("{REDUCE} --timeout 600")).spawn().unwrap();
    wait_until(|| sandbox.path("in.reduced.txt").exists());
    sandbox.run(REDUCE, 2).says("another ddset is writing in.reduced.txt");
    sandbox.write("in.reduced.txt", "mine");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    child.wait().unwrap();
    assert_eq!(sandbox.read("in.reduced.txt.~1~"), "mine");
}

#[test]
fn the_journal_of_another_build_is_refused() {
    let sandbox = sandbox();
    sandbox.script("test.sh", r#""$HERE/bin/tool" "$1""#).write("bin/tool", "");
    sandbox.script("bin/tool", r#"grep -q 'line 7' "$1""#).run(&format!("{REDUCE} --max-tests 5"), 0);
    sandbox.script("bin/tool", r#"grep -q 'line 8' "$1""#).run(&format!("{REDUCE} --resume"), 2).says("another build");
}

#[test]
fn nothing_made_from_a_private_input_is_readable() {
    let sandbox = sandbox();
    fs::set_permissions(sandbox.path("in.txt"), fs::Permissions::from_mode(0o600)).unwrap();
    sandbox.run(&format!("{REDUCE} --max-tests 9 --report page.html --bundle out"), 0);
    sandbox.run(&format!("{ABSTRACT} in.txt"), 0);
    sandbox.run("generate in.pattern.yaml -n 1 --out-dir made", 0);
    sandbox.run("validate in.pattern.yaml -n 1 --test test.sh --junit junit.xml", 1);
    sandbox.run("triage in.txt -j 1 --test test.sh", 0);
    let survivor = format!("in.survivors/{}", sandbox.list("in.survivors")[0]);
    let names = "in.reduced.txt page.html out out/report.md in.pattern.yaml made/instance-0001.txt junit.xml \
                 bugs/bugs.json bugs/bug-1/pattern.yaml";
    for name in names.split_whitespace().chain([survivor.as_str()]) {
        assert_eq!(fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
}

#[test]
fn triage_keeps_the_users_files_and_continues_its_own() {
    let sandbox = sandbox();
    sandbox.write("found/a.txt", "line 7\n").write("bugs/bug-1/reduced.txt", "mine");
    sandbox.run("triage found -j 1 --test test.sh --report page.html", 0);
    sandbox.write("found/b.txt", "a line 7\n").run("triage found -j 1 --test test.sh --report page.html", 0);
    assert_eq!(sandbox.read("bugs/bug-1/reduced.txt.~1~"), "mine");
    assert_eq!([litter(&sandbox, ""), litter(&sandbox, "bugs")].concat(), [".ledger.json.ddset"]);
}

#[test]
fn inputs_with_one_stem_get_patterns_of_their_own() {
    let sandbox = sandbox();
    for name in ["crash.1", "crash.2"] {
        sandbox.write(name, "line 7\n").run(&format!("{ABSTRACT} {name}"), 0);
    }
    assert!(sandbox.path("crash.2.pattern.yaml").exists() && litter(&sandbox, "").is_empty());
}

#[test]
fn tracked_files_are_reduced_and_a_stopped_result_has_no_link_to_the_rest() {
    let sandbox = sandbox();
    sandbox.write("app/.gitignore", "lib\ngen\n!.git*\n").write("app/lib/a.txt", numbered_lines(20));
    sandbox.write("app/lib/a.o", "object").write("app/gen/b.txt", "b");
    for words in [&["init", "-q"][..], &["add", "-f", "lib/a.txt"]] {
        assert!(Command::new("git").args(words).current_dir(sandbox.path("app")).status().unwrap().success());
    }
    let run = sandbox.run("reduce app --test test.sh --exclude '!./gen' --max-tests 2", 0);
    run.says("not reduced: .git, lib/a.o\n");
    assert!(!sandbox.path("app.reduced/lib/a.o").is_symlink());
    assert_eq!(sandbox.read("app.reduced/lib/a.o"), "object");
}

#[test]
fn json_has_no_control_characters() {
    let sandbox = Sandbox::new();
    let run = sandbox.write("a.json", "[\"\u{9b}31m\"]").run("parse --format json a.json", 0);
    assert!(run.stdout.contains("\\u009b31m"));
}

#[test]
fn a_launcher_that_is_turned_away_tries_again() {
    let sandbox = sandbox();
    sandbox.script("launcher", r#"mkdir "$HERE/slot" || exit 255; sleep 0.5; rmdir "$HERE/slot"; exec "$@""#);
    let run = sandbox.run("reduce in.txt --algorithm ddmin --test test.sh -j 3 --launcher ./launcher", 0);
    assert!(!run.stderr.contains("left out"), "{}", run.stderr);
}
