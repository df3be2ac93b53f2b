//! No wrong answer with exit status 0.

use crate::sandbox::{Sandbox, numbered_lines};

const ABSTRACT: &str = "abstract in.txt --grammar expr --no-reduce -j 1";
const NEEDS_THREE_LINES: &str = r#"[ "$(grep -cxE 'line (3|17|30)' "$1")" = 3 ]"#;
const COUNTS_RUNS: &str = r#"echo >> "$HERE/calls"; run=$(wc -c < "$HERE/calls")"#;

fn doubled() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "((2))").script("bug.sh", r#"grep -q '((.*))' "$1""#).script("fixed.sh", "exit 1");
    sandbox
}

fn lines() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", numbered_lines(40));
    sandbox
}

#[test]
fn a_test_that_cannot_run_shows_no_fix() {
    let sandbox = doubled();
    sandbox.run(&format!("{ABSTRACT} --test bug.sh"), 0);
    for body in ["no-such-program", r#""$1""#, "kill -KILL $$"] {
        sandbox
            .script("broken.sh", body)
            .run("validate in.pattern.yaml --test broken.sh -n 5", 2)
            .says("could not run");
    }
}

#[test]
fn another_crash_is_reported_and_moved_lines_are_not() {
    let sandbox = doubled();
    let asserts =
        |place: &str| format!(r#"grep -q '((.*))' "$1" || exit 0; echo "cc: {place}' failed." >&2; kill -ABRT $$"#);
    sandbox
        .script("old", &asserts("eval.c:12: eval: Assertion \\`depth < 2"))
        .run(&format!("{ABSTRACT} -- ./old {{}}"), 0);
    sandbox.script("moved", &asserts("eval.c:31: eval: Assertion \\`depth < 2"));
    sandbox.run("validate in.pattern.yaml -n 9 -- ./moved {}", 1).says("9 of 9 instances still fail");
    sandbox.script("other", &asserts("emit.c:7: emit: Assertion \\`width"));
    let run = sandbox.run("validate in.pattern.yaml -n 9 -- ./other {}", 1);
    assert!(run.says("Another crash").says("emit.c:7").stdout.contains("(("));
}

#[test]
fn a_partial_or_weak_pattern_gives_no_plain_fix() {
    let sandbox = doubled();
    sandbox.run(&format!("{ABSTRACT} --test bug.sh --max-tests 20"), 0);
    sandbox.run("validate in.pattern.yaml -n 30 --test fixed.sh", 2).says("partial");
    sandbox.script("exact.sh", r#"[ "$(cat "$1")" = '((2))' ]"#).run(&format!("{ABSTRACT} --test exact.sh"), 0);
    assert!(!sandbox.run("validate in.pattern.yaml -n 30 --test fixed.sh -q", 2).says("weak").stderr.contains("Fixed"));
}

#[test]
fn a_pattern_and_the_next_command_keep_the_limits() {
    let sandbox = doubled();
    sandbox.script("limited", r#"grep -q '((.*))' "$1" && [ "$(ulimit -d)" = 65536 ] && kill -ABRT $$; exit 0"#);
    sandbox.run(&format!("{ABSTRACT} --memory-limit 64M -- ./limited {{}}"), 0).says("--jobs 1 --memory-limit 64M");
    sandbox.run("validate in.pattern.yaml -n 3 -- ./limited {}", 1).says("still fail");
    sandbox.script("hangs", r#"grep -q '((.*))' "$1" && exec sleep 60; exit 0"#);
    sandbox.run(&format!("{ABSTRACT} --timeout 0.5 --timeout-is-failure --max-tests 3 -- ./hangs {{}}"), 0);
    sandbox.run("validate in.pattern.yaml -n 1 --max-tests 1 -- ./hangs {}", 1).says("still fail");
}

#[test]
fn a_flaky_test_is_noticed_without_a_reduction() {
    let sandbox = doubled();
    let test = crate::sandbox::repository("corpus/bugs/double-parens/test.sh");
    sandbox
        .script("flaky.sh", &format!(r#"'{}' "$1" || exit 1; {COUNTS_RUNS}; [ $((run % 10)) != 4 ]"#, test.display()));
    let run = sandbox.run(&format!("{ABSTRACT} --test flaky.sh"), 0);
    assert_eq!(run.says("flaky").stdout.lines().next(), Some("((<expr>))"));
}

#[test]
fn a_false_alarm_before_the_end_of_a_budget_is_not_the_result() {
    let sandbox = lines();
    sandbox.script("test.sh", &format!("{COUNTS_RUNS}; [ $run = 18 ] || {NEEDS_THREE_LINES}"));
    let run = sandbox.run("reduce in.txt --test test.sh -j 1 --max-tests 20 -q", 0);
    let holds = ["line 3\n", "line 17\n", "line 30\n"].iter().all(|line| run.stdout.contains(line));
    assert!(holds || run.stderr.contains("unconfirmed"), "{}", run.stdout);
}

#[test]
fn runs_that_disturb_each_other_are_noticed() {
    let sandbox = lines();
    // The kernel frees this lock however a cancelled run ends.
    let takes_lock = r#"exec 9>"$HERE/lock"; flock -n 9 || exit 1; sleep 0.02"#;
    sandbox.script("test.sh", &format!("{takes_lock}; {NEEDS_THREE_LINES}"));
    let run = sandbox.run("reduce in.txt --algorithm ddmin --test test.sh -j 3", 0);
    assert_eq!(run.says("--jobs 1").stdout, "line 3\nline 17\nline 30\n");
}

#[test]
fn a_subject_that_vanishes_stops_the_job_which_can_go_on() {
    for status in [127, 2] {
        let sandbox = lines();
        let vanishes = format!(r#"[ $run -gt 20 ] && [ ! -e "$HERE/mended" ] && exit {status}"#);
        sandbox.script("test.sh", &format!("{COUNTS_RUNS}; {vanishes}; {NEEDS_THREE_LINES}"));
        let reduce = "reduce in.txt --algorithm ddmin --test test.sh -j 1";
        sandbox.run(reduce, 2).says("stopped working").says(&format!("exit status {status}"));
        assert!(sandbox.read("in.reduced.txt").len() < sandbox.read("in.txt").len());
        assert_eq!(
            sandbox.write("mended", "").run(&format!("{reduce} --resume"), 0).stdout,
            "line 3\nline 17\nline 30\n"
        );
    }
}

#[test]
fn a_script_that_changes_stops_the_job() {
    let sandbox = lines();
    sandbox.script("other.sh", "exit 0");
    sandbox
        .script("test.sh", &format!(r#"{COUNTS_RUNS}; [ $run = 9 ] && mv "$HERE/other.sh" "$0"; {NEEDS_THREE_LINES}"#));
    sandbox.run("reduce in.txt --test test.sh -j 1", 2).says("test.sh has changed");
    assert!(sandbox.read("in.reduced.txt").contains("line 17"));
}

#[test]
fn time_outs_are_counted_and_confirm_nothing() {
    let sandbox = lines();
    sandbox.script("test.sh", &format!("{COUNTS_RUNS}; [ $run -gt 14 ] && exec sleep 60; {NEEDS_THREE_LINES}"));
    let run = sandbox.run("reduce in.txt --algorithm ddmin --test test.sh -j 1 --timeout 1 --max-tests 16", 0);
    run.says("(2 timed out)").says("unconfirmed");
}

#[test]
fn frames_can_be_left_out_of_a_signature() {
    let sandbox = lines();
    sandbox.script(
        "tool",
        r#"grep -qx 'line 3' "$1" || exit 0; grep -qx 'line 9' "$1" && helper=check_long || helper=check_short
        printf 'java.lang.IllegalStateException\n\tat a.Util.%s(Util.java:4)\n\tat a.Pass.run(Pass.java:8)\n' $helper; exit 1"#,
    );
    let reduce = "reduce in.txt --algorithm ddmin";
    assert_eq!(sandbox.run(&format!("{reduce} -- ./tool {{}}"), 0).stdout, "line 3\nline 9\n");
    assert_eq!(sandbox.run(&format!("{reduce} --ignore-frame Util -- ./tool {{}}"), 0).stdout, "line 3\n");
}

#[test]
fn an_error_that_an_empty_input_gives_too_is_not_the_one_to_keep() {
    let sandbox = lines();
    sandbox.script(
        "tool",
        r#"if grep -qx 'line 3' "$1"; then echo 'scope has no owner'; else echo 'nothing to check'; fi
        echo 'error: no luck today'; exit 1"#,
    );
    assert_eq!(sandbox.run("reduce in.txt --algorithm ddmin -- ./tool {}", 0).stdout, "line 3\n");
}
