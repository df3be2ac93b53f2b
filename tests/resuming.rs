use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{Run, Sandbox, numbered_lines, wait_until};

const REDUCE: &str = "reduce in.txt --algorithm ddmin --test test.sh -j 1";
const MINIMUM: &str = "line 3\nline 17\nline 30\n";

/// With the file `stall`, the test's 45th run hangs.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", numbered_lines(40)).script(
        "test.sh",
        r#"echo >> "$HERE/calls"
        if [ -e "$HERE/stall" ] && [ $(wc -c < "$HERE/calls") = 45 ]; then sleep 600 & echo $$ $! > "$HERE/pids"; wait; fi
        [ "$(grep -cxE 'line (3|17|30)' in.txt)" = 3 ]"#,
    );
    sandbox
}

#[test]
fn after_any_death_a_resumed_run_repeats_nothing_and_ends_the_same() {
    let whole = sandbox();
    assert_eq!(whole.run(REDUCE, 0).stdout, MINIMUM);
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let sandbox = sandbox();
        let child = sandbox.write("stall", "").command(&format!("{REDUCE} --timeout 600")).spawn().unwrap();
        wait_until(|| sandbox.path("pids").exists());
        kill_process(Pid::from_child(&child), signal).unwrap();
        let run = Run::from(child.wait_with_output().unwrap());
        if signal != Signal::KILL {
            assert_eq!(run.says("Interrupted").status, 130);
        }
        sandbox.assert_nothing_is_left();
        let so_far = sandbox.read("in.reduced.txt");
        assert!(so_far.contains("line 17\n") && so_far.len() < sandbox.read("in.txt").len());

        assert_eq!(sandbox.run(&format!("{REDUCE} --resume"), 0).stdout, MINIMUM);
        assert_eq!(sandbox.calls(), whole.calls() + 1);
        assert!(!sandbox.path("in.reduced.txt.journal").exists());
    }
}

#[test]
fn budgets_end_with_the_best_so_far() {
    let sandbox = sandbox();
    sandbox.run(&format!("{REDUCE} --max-tests 40"), 0).says("budget of test runs");
    assert_eq!(sandbox.calls(), 40);
    assert!(sandbox.read("in.reduced.txt").lines().count() < 40);
    sandbox.script("slow.sh", r#"[ "$(wc -l < in.txt)" -eq 40 ] || sleep 600"#);
    sandbox.run("reduce in.txt --test slow.sh --max-time 2 --timeout 600 -o slow.txt", 0).says("budget of time");
    assert_eq!(sandbox.read("slow.txt"), sandbox.read("in.txt"));
}

#[test]
fn a_journal_may_be_cut_off_but_not_foreign() {
    let sandbox = sandbox();
    sandbox.run(&format!("{REDUCE} --max-tests 20"), 0);
    let journal = sandbox.read("in.reduced.txt.journal");
    sandbox.script("other.sh", "exit 0").write("other/in.txt", "line 3\n");
    sandbox.run("reduce in.txt --test other.sh --resume", 2).says("another test");
    sandbox.run("reduce other/in.txt -o in.reduced.txt --test test.sh --resume", 2).says("another input");
    sandbox.write("in.reduced.txt.journal", &journal[..journal.len() - 9]);
    assert_eq!(sandbox.run(&format!("{REDUCE} --resume"), 0).says("19 recorded").stdout, MINIMUM);
}

#[test]
fn a_full_disk_is_an_error_that_loses_nothing() {
    let sandbox = sandbox();
    // A limit on the size of files makes writing the journal fail as a full disk does.
    sandbox.script("full.sh", &format!("trap '' XFSZ; ulimit -f 4; exec '{}' {REDUCE}", env!("CARGO_BIN_EXE_ddset")));
    let run =
        Run::from(std::process::Command::new(sandbox.path("full.sh")).current_dir(sandbox.path("")).output().unwrap());
    assert_eq!(run.says("cannot write in.reduced.txt.journal").says("--resume").status, 2);
    assert_eq!(sandbox.run(&format!("{REDUCE} --resume"), 0).says("Resuming").stdout, MINIMUM);
}

#[test]
fn a_journal_of_format_2_still_resumes() {
    let sandbox = Sandbox::copy_of("tests/formats/2");
    let mut command = sandbox.command("reduce input.txt --resume -- sh -c");
    command.args([sandbox.read("command.txt").trim_end(), "calc", "{}"]);
    let run = Run::from(command.output().unwrap());
    assert_eq!(run.says("Resuming after 6 recorded").says("eval.c:12").stdout.trim(), "x");
}
