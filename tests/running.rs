use crate::sandbox::{Sandbox, numbered_lines};

const BY_LINES: &str = "reduce in.txt --algorithm ddmin";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", numbered_lines(12));
    sandbox
}

#[test]
fn a_command_keeps_its_crash_and_does_not_slip_to_another() {
    let sandbox = sandbox();
    sandbox.script(
        "cc",
        r#"if grep -qx 'line 7' "$2" && grep -qx 'line 2' "$2"; then why='no type'; else why='no size'; fi
        printf "thread 'main' panicked at $PWD/check.rs:40:9:\n$why for 0x$$\n" >&2; exit 101"#,
    );
    let run = sandbox.run(&format!("{BY_LINES} -- ./cc -c {{}}"), 0);
    assert_eq!(run.says("exit status 101 with").says("no type for _ at check.rs:40").stdout, "line 2\nline 7\n");
}

#[test]
fn conditions_say_what_a_failure_is() {
    let sandbox = sandbox();
    sandbox.script("crash", "if grep -qx 'line 3'; then kill -SEGV $$; fi");
    for test in [
        "--signal SEGV -- ./crash",
        "-- ./crash",
        "--exit-code 0 -- grep -x 'line 3' @@",
        "--output-matches '^line 3$' -- cat in.txt",
        "--output-matches '^line 3$' -- sh -c 'cat \"${0#x=}\"' x={}",
    ] {
        assert_eq!(sandbox.run(&format!("{BY_LINES} {test}"), 0).stdout, "line 3\n", "{test}");
    }
}

#[test]
fn a_wrong_test_is_explained() {
    let sandbox = sandbox();
    sandbox.write("data.cfg", "").script("relative.sh", "cat data.cfg").script("inverted.sh", "echo boom; exit 3");
    sandbox.run("reduce in.txt --test relative.sh", 2).says("add --with data.cfg");
    sandbox
        .run("reduce in.txt --test inverted.sh", 2)
        .says("exit status 3")
        .says("  boom")
        .says("inverted")
        .says("by hand");
    sandbox.run("reduce in.txt -- true", 2).says("--output-matches");
    sandbox.run("reduce in.txt -- no-such-program", 2).says("cannot start no-such-program");
    sandbox.run("reduce in.txt --timeout 0.1 -- sleep 60", 2).says("--timeout-is-failure");
    sandbox.script("always.sh", "printf 'a\\033[2Jb\\n'");
    sandbox.run("reduce in.txt --test always.sh -v --allow-empty", 0).says("an empty input").says("a\\u{1b}[2Jb");
}

#[test]
fn another_bug_is_saved() {
    let sandbox = sandbox();
    sandbox.script("test.sh", "grep -qx 'line 9' in.txt && exit 0; grep -qx 'line 1' in.txt && exit 42; exit 1");
    sandbox.run(&format!("{BY_LINES} --test test.sh --also-interesting 42"), 0).says("in.interesting");
    let saved = sandbox.read(&format!("in.interesting/{}", sandbox.list("in.interesting")[0]));
    assert!(saved.contains("line 1\n") && !saved.contains("line 9"));
}

#[test]
fn no_process_and_no_scratch_file_outlives_a_run() {
    let sandbox = sandbox();
    sandbox.script(
        "test.sh",
        r#"trap '' TERM; mkdir -p "$TMPDIR/a/b"; chmod 0 "$TMPDIR/a"
        sleep 600 & echo $! $$ >> "$HERE/pids"
        if command -v setsid; then setsid sleep 600 & echo $! >> "$HERE/pids"; fi
        grep -qx 'line 5' in.txt || { grep -qx 'line 6' in.txt && wait; exit 1; }"#,
    );
    assert_eq!(sandbox.run(&format!("{BY_LINES} --test test.sh --timeout 1 -j 3"), 0).stdout, "line 5\n");
    sandbox.assert_nothing_is_left();
}

#[test]
fn each_run_starts_with_fresh_folders_and_the_last_ones_are_gone() {
    let sandbox = sandbox();
    sandbox.write("last", "").script(
        "test.sh",
        r#"while read -r folder; do [ -e "$folder" ] && echo "$folder" >> "$HERE/faults"; done < "$HERE/last"
        printf '%s\n' "$PWD" "$TMPDIR" > "$HERE/last"
        find "$PWD/.." -name litter >> "$HERE/faults" 2>/dev/null
        touch litter "$TMPDIR/litter"
        grep -qx 'line 5' in.txt"#,
    );
    assert_eq!(sandbox.run(&format!("{BY_LINES} --test test.sh -j 1"), 0).stdout, "line 5\n");
    assert_eq!(sandbox.read("faults"), "");
}

#[test]
fn a_link_in_the_place_of_a_scratch_folder_is_not_followed() {
    let sandbox = sandbox();
    sandbox.write("own/file", "kept");
    sandbox.script("test.sh", r#"rmdir "$TMPDIR" && ln -s "$HERE/own" "$TMPDIR" && grep -qx 'line 5' in.txt"#);
    assert_eq!(sandbox.run(&format!("{BY_LINES} --no-sandbox --test test.sh"), 0).stdout, "line 5\n");
    assert_eq!(sandbox.read("own/file"), "kept");
}

#[test]
fn a_hang_can_be_the_bug() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "a\nloop\n").script("run", "if grep -q loop; then sleep 600; fi");
    assert_eq!(
        sandbox.run(&format!("{BY_LINES} --timeout 0.5 --timeout-is-failure --repeat 1 -- ./run"), 0).stdout,
        "loop\n"
    );
}

#[test]
fn endless_output_and_memory_are_bounded() {
    let sandbox = sandbox();
    sandbox.script("loud", "head -c 20000000 /dev/zero; grep -x 'line 4'");
    assert_eq!(
        sandbox.run(&format!("{BY_LINES} --repeat 1 --timeout 60 --output-matches 'line 4' -- ./loud"), 0).stdout,
        "line 4\n"
    );
    sandbox.script("limited.sh", r#"[ "$(ulimit -d)" = 65536 ] && grep -qx 'line 4'"#);
    sandbox.run(&format!("{BY_LINES} --test limited.sh --memory-limit 64M"), 0);
}

#[test]
fn a_test_that_fails_7_times_in_10_still_reduces_to_the_minimum() {
    for phase in [0, 3, 6] {
        let sandbox = sandbox();
        sandbox.write("calls", ".".repeat(phase)).script(
            "test.sh",
            r#"grep -qx 'line 2' in.txt && grep -qx 'line 11' in.txt || exit 1
            echo >> "$HERE/calls"; case $(($(wc -c < "$HERE/calls") % 10)) in 1|2|6) exit 1;; esac"#,
        );
        let run = sandbox.run(&format!("{BY_LINES} --test test.sh -j 1"), 0);
        assert_eq!(run.says("flaky").stdout, "line 2\nline 11\n");
        assert_eq!(sandbox.run(&format!("{BY_LINES} --test test.sh -j 1 --repeat 3"), 0).stdout, "line 2\nline 11\n");
    }
}

#[test]
fn a_persistent_test_is_restarted_after_a_crash_and_a_hang() {
    let sandbox = sandbox();
    sandbox.script(
        "server.sh",
        r#"echo $$ >> "$HERE/pids"
        while read -r path; do
            if grep -qx 'line 12' "$path"; then echo fail
            elif grep -qx 'line 1' "$path"; then exit 9
            elif grep -qx 'line 8' "$path"; then sleep 600
            else echo pass; fi
        done"#,
    );
    assert_eq!(
        sandbox.run(&format!("{BY_LINES} --test server.sh --persistent -j 1 --timeout 1"), 0).stdout,
        "line 12\n"
    );
    assert!((3..=6).contains(&sandbox.read("pids").lines().count()));
    sandbox.assert_nothing_is_left();
    sandbox.script("chatty.sh", "echo Starting up; cat").script("short.sh", "echo no runtime >&2; exit 4");
    sandbox.run("reduce in.txt --test chatty.sh --persistent", 2).says("answered \"Starting up");
    sandbox.run("reduce in.txt --test short.sh --persistent", 2).says("exit status 4").says("no runtime");
}

#[test]
fn jobs_change_neither_the_bytes_nor_the_count() {
    let sandbox = Sandbox::copy_of("corpus/samples/c");
    sandbox.script("test.sh", r#"[ "$(grep -c return list.c)" -ge 2 ] && grep -q while list.c"#);
    let [alone, crowd] = [1, 8].map(|jobs| {
        let run = sandbox.run(&format!("reduce list.c --test test.sh --jobs {jobs} --stats stats.json"), 0);
        (run.stdout, sandbox.stats()["tests"].clone())
    });
    assert_eq!(alone, crowd);
}
