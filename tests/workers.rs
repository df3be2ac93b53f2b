//! Workers, through launchers that stay on this machine. `.ci/cluster` does the same on Slurm.

use crate::sandbox::Sandbox;

const ABSTRACT: &str = "abstract input.txt --grammar expr.pest --test test.sh";

/// The launcher `./launch` runs `setup` with the number of its launch in `$N`, on a node of that name.
fn cluster(setup: &str) -> Sandbox {
    let sandbox = Sandbox::copy_of("corpus/bugs/double-parens");
    let number =
        r#"N=1; until mkdir "$HERE/launch$N" 2>/dev/null; do N=$((N + 1)); done; export N SLURMD_NODENAME=node$N"#;
    sandbox.script("launch", &format!("{number}\necho $$ >> \"$HERE/pids\"; echo Welcome; cd /\n{setup}\nexec \"$@\""));
    sandbox
}

fn assert_same_as_local(sandbox: &Sandbox) {
    let remote = sandbox.read("input.pattern.yaml");
    sandbox.run(ABSTRACT, 0);
    assert_eq!(remote, sandbox.read("input.pattern.yaml"));
    sandbox.assert_nothing_is_left();
}

#[test]
fn work_starts_while_others_wait_and_ends_their_waiting() {
    let sandbox = cluster(r#"[ $N -le 2 ] || exec sleep 600"#);
    sandbox.run(&format!("{ABSTRACT} --launcher ./launch -j 4"), 0);
    assert_same_as_local(&sandbox);
}

#[test]
fn a_lost_worker_gives_no_verdict() {
    let sandbox = cluster("");
    let dies = r#"echo >> "$HERE/calls"; if [ "$(wc -c < "$HERE/calls")" -ge 30 ] && mkdir "$HERE/died" 2>/dev/null; then kill -9 $PPID; exit 1; fi"#;
    sandbox.script("dying.sh", &format!("{dies}\nexec \"$HERE/test.sh\" \"$1\""));
    sandbox
        .run("abstract input.txt --grammar expr.pest --test dying.sh --no-sandbox --launcher ./launch -j 1", 0)
        .says("on node1 was lost");
    assert_same_as_local(&sandbox);
}

#[test]
fn odd_nodes_are_named_and_left_out() {
    let old = r#"if [ $N = 2 ]; then echo 'ddset-worker {"hello":{"version":"0.0.1","host":"antique"}}'; exec cat >/dev/null; fi"#;
    let sandbox = cluster(&format!("{old}\n[ $N -le 2 ] || sleep 0.5"));
    sandbox.script("picky.sh", r#"[ "$N" != 1 ] && exec "$HERE/test.sh" "$1""#);
    let run = sandbox.run("abstract input.txt --grammar expr.pest --test picky.sh --launcher ./launch -j 3", 0);
    run.says("antique has ddset 0.0.1").says("on node1, the original input gives `pass`");
    assert_same_as_local(&sandbox);
}

#[test]
fn commands_companions_and_time_outs_work_remotely() {
    let sandbox = cluster("");
    sandbox.script("crash", r#"grep -q 3 "$1" || exit 0; grep -q 4 "$1" || exec sleep 600; exit 7"#);
    let run = sandbox.run("reduce input.txt --algorithm ddmin --unit char --with crash --launcher ./launch -j 2 --timeout 0.5 -- ./crash {}", 0);
    assert_eq!(run.stdout, "34\n");
}

#[test]
fn a_launcher_that_fails_is_an_error() {
    let sandbox = cluster("echo 'no such partition' >&2; exit 1");
    sandbox.run(&format!("{ABSTRACT} --launcher ./launch -j 2"), 2).says("no worker is left").says("no such partition");
    sandbox.run(&format!("{ABSTRACT} --launcher no-such-launcher"), 2).says("cannot start the launcher");
}
