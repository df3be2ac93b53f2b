//! Failures as they come: in projects with build folders, in files whose names and modes matter, behind odd tests.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::sandbox::{Run, Sandbox};

/// More than a folder may hold. The file is sparse, and so costs nothing until it is copied.
const HUGE_BYTES: u64 = 260 << 20;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("app/src/main.txt", "one\nbug\n").write("app/src/other.txt", "two\n");
    sandbox
}

#[test]
fn what_is_ignored_is_there_for_the_test_and_goes_at_the_end() {
    let sandbox = project();
    sandbox.write("app/.gitignore", "\u{feff}/build\r\n*.log\r\n!main.log\r\n").write("app/build/a.o", "object");
    sandbox
        .write("app/src/.gitignore", "/tmp")
        .write("app/src/tmp", "x")
        .write("app/tmp", "12")
        .write("app/a.log", "x");
    sandbox.write("app/cache/CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55").write("app/.git/HEAD", "x");
    sandbox.script("test.sh", r#"cat build/a.o >> "$HERE/seen"; echo changed > build/a.o; grep -q bug src/main.txt"#);
    let run = sandbox.run("reduce app --test test.sh -j1 --exclude 'other.*'", 0);
    run.says("not reduced: .git, a.log, build, cache, src/other.txt and 1 more").says("4 files to 1");
    assert!(sandbox.read("seen").starts_with("objectobject") && !sandbox.read("seen").contains("changed"));
    assert_eq!((sandbox.list("app.reduced"), sandbox.read("app/build/a.o")), (vec!["src".into()], "object".into()));
}

#[test]
fn an_ignored_file_that_the_failure_needs_is_kept_whole_unless_it_is_asked_for() {
    let sandbox = project();
    sandbox.write("app/.gitignore", "deps\nspare\n").write("app/deps/lib.txt", "a\nb\n").write("app/spare/x", "");
    sandbox.script("test.sh", "grep -q bug src/main.txt && grep -q b deps/lib.txt");
    sandbox.run("reduce app --test test.sh", 0).says("The failure needs deps.");
    assert_eq!(sandbox.list("app.reduced"), ["deps", "src"]);
    assert!(!sandbox.path("app.reduced/deps").is_symlink() && sandbox.read("app.reduced/deps/lib.txt") == "a\nb\n");
    sandbox.run("reduce app --test test.sh --exclude '!deps'", 0);
    assert_eq!(sandbox.read("app.reduced/deps/lib.txt").trim(), "b");
}

#[test]
fn a_result_does_not_rest_on_what_an_earlier_build_has_left() {
    let sandbox = project();
    sandbox.write("app/.gitignore", "built\n").write("app/built", "bug\n");
    sandbox.script("test.sh", "cp src/main.txt built; grep -q bug built");
    sandbox.run("reduce app --test test.sh", 0);
    assert_eq!(
        (sandbox.list("app.reduced"), sandbox.read("app.reduced/src/main.txt").trim()),
        (vec!["src".into()], "bug")
    );
}

#[test]
fn a_folder_that_is_too_large_says_how_to_leave_a_part_out() {
    let sandbox = project();
    fs::File::create(sandbox.path("app/huge")).unwrap().set_len(HUGE_BYTES).unwrap();
    let reduce = "reduce app -j1 --exit-code 0";
    sandbox.run(&format!("{reduce} -- grep -q bug src/main.txt"), 2).says("--exclude GLOB");
    sandbox.run(&format!("{reduce} --exclude ./huge -- grep -q bug src/main.txt"), 0).says("2 files to 1");
    sandbox.run("reduce app --exclude '{' -- false", 2).says("cannot use --exclude");
    sandbox.run("reduce app/src/main.txt --exclude a -- false", 2).says("--exclude is for a folder");
}

#[test]
fn a_journal_that_has_all_files_of_a_folder_is_resumed() {
    let sandbox = project();
    sandbox.write("app/.gitignore", "other.txt").script("test.sh", "grep -q bug src/main.txt");
    sandbox.run("reduce app --test test.sh --exclude '!*' --max-tests 6", 0).says("Stopped early");
    sandbox.run("reduce app --test test.sh --resume", 0).says("Resuming after").says("3 files to 1");
}

#[test]
fn a_folder_has_companions_beside_it_and_in_it() {
    let sandbox = project();
    sandbox.write("lib/a.txt", "a\nb\n");
    sandbox.script("test.sh", "grep -q bug src/main.txt && grep -q a ../lib/a.txt && [ -e src/other.txt ]");
    sandbox.run("reduce app --no-sandbox --test test.sh", 2).says("add --with lib, and it fails");
    sandbox.run("reduce app --test test.sh --with lib --with app/src/other.txt", 0).says("Reduced 8 bytes");
    assert_eq!(sandbox.read("app.reduced/src/other.txt"), "two\n");
}

#[test]
fn a_large_companion_is_copied_once_for_each_job_and_travels_to_workers() {
    let sandbox = project();
    sandbox.write("app/src/deps/large", vec![b'x'; 2 << 20]);
    sandbox.script("test.sh", r#"stat -c '%i %z' deps/large >> "$HERE/copies" && grep -q bug main.txt"#);
    sandbox.run("reduce app/src/main.txt -j1 --with app/src/deps --test test.sh", 0);
    let copies = sandbox.read("copies");
    assert!(copies.lines().count() > 5 && copies.lines().all(|line| copies.starts_with(line)), "{copies}");
    // What passes through the launcher's input is all that a worker gets.
    sandbox.script("far", r#"tee "$HERE/sent" | "$@""#);
    let run = sandbox.run("reduce app/src/main.txt -j1 --with app/src/deps --test test.sh --launcher ./far", 0);
    assert_eq!(run.stdout.trim(), "bug");
    let sent = fs::metadata(sandbox.path("sent")).unwrap().len();
    assert!((2 << 20..4 << 20).contains(&sent), "{sent}");
}

#[test]
fn unchanged_files_keep_their_times_and_changed_ones_are_new() {
    let sandbox = project();
    sandbox.write("app/src/main.out", "");
    for (name, hours) in [("main.txt", 3), ("main.out", 2)] {
        let file = fs::File::open(sandbox.path(&format!("app/src/{name}"))).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
    }
    let is_right = r#"if grep -q one main.txt && grep -q bug main.txt && [ "$(wc -c < main.txt)" = 8 ]; then [ main.txt -ot main.out ]
        else [ main.txt -nt main.out ]; fi"#;
    sandbox.script("test.sh", &format!("cd src && [ -e main.out ] && grep -q bug main.txt && {is_right}"));
    sandbox.run("reduce app --test test.sh", 0);
    assert_eq!(sandbox.read("app.reduced/src/main.txt").trim(), "bug");
}

#[test]
fn an_executable_input_stays_executable() {
    let sandbox = Sandbox::new();
    sandbox.script("in.txt", "one\nbug").script("test.sh", "[ -x in.txt ] && grep -q bug in.txt");
    sandbox.run("reduce in.txt --test test.sh", 0);
    assert_ne!(fs::metadata(sandbox.path("in.reduced.txt")).unwrap().permissions().mode() & 0o100, 0);
    sandbox.run("abstract in.txt --test test.sh --effort quick --checks 5", 0);
    sandbox.run("validate in.pattern.yaml -n 3 --test test.sh", 1);
}

#[test]
fn a_compressed_input_is_called_so() {
    let sandbox = Sandbox::new();
    sandbox.write("in.xz", b"\xfd7zXZ\0bug");
    sandbox.run("reduce in.xz --exit-code 0 -- grep -q bug {}", 0).says("compressed with xz");
}

#[test]
fn the_user_hears_if_the_name_matters() {
    let sandbox = Sandbox::new();
    sandbox.write("Main.txt", "one\nbug\n").script("strict", r#"[ "${1##*/}" = Main.txt ] && grep bug "$1""#);
    sandbox.run("reduce Main.txt --exit-code 0 -- ./strict {}", 0).says("under the name Main.txt");
    assert!(!sandbox.run("reduce Main.txt --exit-code 0 -- grep bug {}", 0).stderr.contains("under the name"));
}

#[test]
fn the_advice_names_just_the_missing_files_and_works() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in.txt", "use 'header'\nbug\n")
        .write("header", "")
        .write("notes.md", "")
        .write("tools/words", "bug");
    sandbox.write("helper.sh", "# See notes.md\n[ -e header ] && grep -q -f tools/words in.txt");
    sandbox.script("test.sh", "sh helper.sh 2> /dev/null");
    let advice = sandbox.run("reduce in.txt --no-sandbox --test test.sh", 2).stderr;
    let options = advice.split_once("; add ").and_then(|(_, rest)| rest.split_once(", and it fails")).expect(&advice).0;
    assert_eq!(options.matches("--with").count(), 3, "{options}");
    assert_eq!(sandbox.run(&format!("reduce in.txt --test test.sh {options}"), 0).stdout.trim(), "bug");
}

#[test]
fn a_script_takes_arguments_unless_a_file_has_that_very_name() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "one\nbug\n").write("plain.sh", r#"grep -q "$1" "$2""#);
    sandbox.script("find", r#"grep -q "$1" "$2""#).script("find one", r#"grep -q bug "$1""#);
    for test in ["./find bug", "sh plain.sh \"bug\"", "grep -q bug", "find one"] {
        assert_eq!(sandbox.run(&format!("reduce in.txt --test '{test}'"), 0).stdout.trim(), "bug", "{test}");
    }
    sandbox.run("reduce in.txt --test './missing bug'", 2).says("./missing does not exist");
}

/// Runs a shell's line with a terminal.
fn with_terminal(sandbox: &Sandbox, line: &str) -> Run {
    let mut command = Command::new("script");
    command.args(["-qec", line, "terminal.log"]).current_dir(sandbox.path("")).stdin(std::process::Stdio::null());
    command.env("DDSET", env!("CARGO_BIN_EXE_ddset")).env("SHELL", "/bin/sh").output().unwrap().into()
}

#[test]
fn a_test_that_touches_the_terminal_is_not_stopped() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "one\nbug\n").script("test.sh", "stty sane < /dev/tty; grep -q bug in.txt");
    with_terminal(&sandbox, "\"$DDSET\" reduce in.txt --timeout 20 --test test.sh");
    assert_eq!(sandbox.read("in.reduced.txt").trim(), "bug");
    sandbox.script("test.sh", "stty sane < /dev/tty && grep -q bug in.txt");
    let said = with_terminal(&sandbox, "\"$DDSET\" reduce in.txt --timeout 20 --test test.sh").stdout;
    assert!(said.contains("the test has no terminal"), "{said}");
}

#[test]
fn a_worker_finds_a_script_s_neighbours_with_a_shared_disk_and_without() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "one\nbug\n").write("tools/words", "bug").write("tools/secret", "");
    sandbox.script("tools/test.sh", r#"ls "${0%/*}" > "$HERE/seen"; grep -q -f "${0%/*}/words" "$1""#);
    sandbox.script("far", r#"mv "$HERE/tools" "$HERE/gone"; exec "$@""#);
    for (launcher, seen) in [("env", "secret\ntest.sh\nwords\n"), ("./far", "test.sh\nwords\n")] {
        let run = sandbox.command(&format!("reduce in.txt -j1 --test tools/test.sh --launcher {launcher}")).output();
        // With its script gone, ddset itself stops after the worker's first run.
        assert_eq!(sandbox.read("seen"), seen, "{}", Run::from(run.unwrap()).stderr);
    }
    assert_eq!(sandbox.read("in.reduced.txt").trim(), "bug");
}

#[test]
fn a_launcher_may_join_its_words_for_a_shell_and_have_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", format!("{}\nbug\n", "one ".repeat(5000))).script("test.sh", "grep -q bug in.txt");
    sandbox.script("ssh", r#"SHELL=/bin/sh exec script -qec "$*" "$HERE/terminal.log""#);
    fs::create_dir(sandbox.path("my tools")).unwrap();
    let binary = sandbox.path("my tools/ddset");
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_ddset")).arg(&binary).status().unwrap().success());
    let mut command = Command::new(binary);
    command.args("reduce in.txt -j1 --test test.sh --launcher ./ssh".split(' ')).current_dir(sandbox.path(""));
    let run = Run::from(command.output().unwrap());
    assert_eq!(run.stdout.trim(), "bug", "{}", run.stderr);
}

#[test]
fn a_build_that_is_up_to_date_is_named_as_the_cause() {
    let sandbox = project();
    sandbox.write("app/.gitignore", "*.o\n").write("app/main.o", "");
    sandbox.script("test.sh", "[ ! -e main.o ] && grep -q bug src/main.txt");
    sandbox.run("reduce app --test test.sh", 2).says("an earlier build is up to date");
    fs::remove_file(sandbox.path("app/main.o")).unwrap();
    sandbox.run("reduce app --test test.sh", 0);
}
