//! A test cannot harm the user's files, by each mechanism. All files and processes here are decoys.

use std::collections::BTreeMap;
use std::process::Command;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::sandbox::{Run, Sandbox};

/// What the kernel allows.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Machine {
    Everything,
    /// As before Linux 5.13.
    OnlyNamespaces,
    /// As under Docker's defaults.
    OnlyLandlock,
    Nothing,
}

const WITH_VIEWS: [Machine; 2] = [Machine::Everything, Machine::OnlyNamespaces];
const SANDBOXED: [Machine; 3] = [Machine::Everything, Machine::OnlyNamespaces, Machine::OnlyLandlock];

/// Runs `ddset` from a thread on which the system calls that `machine` lacks are refused.
fn run_on(machine: Machine, sandbox: &Sandbox, arguments: &str) -> Run {
    let refused = match machine {
        Machine::Everything => vec![],
        Machine::OnlyNamespaces => vec![libc::SYS_landlock_create_ruleset],
        Machine::OnlyLandlock => vec![libc::SYS_unshare],
        Machine::Nothing => vec![libc::SYS_unshare, libc::SYS_landlock_create_ruleset],
    };
    let rules: BTreeMap<_, _> = refused.into_iter().map(|call| (call, Vec::new())).collect();
    let architecture = std::env::consts::ARCH.try_into().unwrap();
    let filter =
        SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Errno(libc::ENOSYS as u32), architecture);
    let program: BpfProgram = filter.unwrap().try_into().unwrap();
    let mut command = sandbox.command(arguments);
    command.env_remove("DDSET_WRITABLE").env("HOME", sandbox.path("home"));
    let run = move || {
        seccompiler::apply_filter(&program).unwrap();
        Run::from(command.output().unwrap())
    };
    std::thread::spawn(run).join().unwrap()
}

/// The machines among `all` that this one can play. CI must have them all.
fn available(all: &[Machine]) -> Vec<Machine> {
    let is_available = |&machine: &Machine| {
        let said = run_on(machine, &decoys(), "reduce in.txt --max-tests 1 -- false").stderr;
        said.contains(if machine == Machine::OnlyLandlock { "(Landlock)" } else { "thrown away" })
    };
    let found: Vec<Machine> = all.iter().copied().filter(is_available).collect();
    assert!(found == all || std::env::var_os("DDSET_ALL_SANDBOXES").is_none(), "only {found:?} work here");
    found
}

fn decoys() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "one\nbug\ntwo\n").write("home/notes", "thesis").write("app.db", "rows");
    sandbox
}

#[track_caller]
fn reduces_to_bug(run: &Run) {
    assert_eq!((run.status, run.stdout.trim()), (0, "bug"), "{}", run.stderr);
}

#[test]
fn no_kind_of_test_changes_a_file() {
    let harm = r#"{ rm -f "$HOME/notes"; echo gone > "$HERE/app.db"; echo new > "$HERE/litter"; } 2>/dev/null"#;
    for machine in available(&SANDBOXED) {
        let sandbox = decoys();
        sandbox.script("test.sh", &format!(r#"{harm}; grep -q bug "$1""#));
        sandbox.script("tool", &format!(r#"{harm}; grep -q bug "$2" && kill -SEGV $$; exit 0"#));
        let serve = r#"grep -q bug "$path" && echo fail || echo pass"#;
        sandbox.script("server.sh", &format!("while read -r path; do {harm}; {serve}; done"));
        for test in [
            "--test test.sh",
            "--test server.sh --persistent",
            "--test test.sh --launcher env",
            "--bundle out -- ./tool -x {}",
        ] {
            reduces_to_bug(
                run_on(machine, &sandbox, &format!("reduce in.txt --effort quick {test}")).says("Sandbox: "),
            );
        }
        run_on(machine, &sandbox, "reduce in.txt --reduce-arguments -- ./tool -x {} -y").says("is left");
        run_on(machine, &sandbox, "triage in.txt --effort quick --checks 2 --max-tests 30 -- ./tool -x {}");
        assert_eq!([sandbox.read("home/notes"), sandbox.read("app.db")], ["thesis", "rows"], "{machine:?}");
        assert!(!sandbox.path("litter").exists() && sandbox.path("bugs").exists());
    }
}

#[test]
fn a_named_database_works_and_is_as_new_for_each_run() {
    for machine in available(&SANDBOXED) {
        let sandbox = decoys();
        let changes = r#"[ "$(cat "$1")" = rows ] && ln -s x "$1.lock" && echo changed > "$1.new" && mv "$1.new" "$1""#;
        sandbox.script("test.sh", &format!(r#"{changes} && grep -q bug "$2""#));
        reduces_to_bug(&run_on(machine, &sandbox, "reduce in.txt --test './test.sh app.db'"));
        assert_eq!(sandbox.read("app.db"), "rows");
    }
}

#[test]
fn what_is_writable_is_real() {
    for machine in available(&SANDBOXED) {
        let sandbox = decoys();
        sandbox.write("calls", "").script("test.sh", r#"echo >> "$HERE/calls"; grep -q bug "$1""#);
        reduces_to_bug(&run_on(
            machine,
            &sandbox,
            "reduce in.txt -j 1 --writable calls --stats stats.json --test test.sh",
        ));
        assert_eq!(sandbox.stats()["tests"], sandbox.calls());
        assert_eq!(run_on(machine, &sandbox, "reduce in.txt --writable none --test test.sh").says("none").status, 2);
    }
}

#[test]
fn a_run_signals_no_other_process_and_leaves_none() {
    for machine in available(&WITH_VIEWS) {
        let (sandbox, mut decoy) = (decoys(), Command::new("sleep").arg("60").spawn().unwrap());
        // A daemon that outlived its run would still hold the lock.
        let daemon = r#"exec 9< "$HERE/lock"; flock -w 5 9 || exit 1; setsid sleep 60 > /dev/null 2>&1 &"#;
        sandbox.write("lock", "");
        sandbox.script("test.sh", &format!("kill {} 2>/dev/null\n{daemon}\ngrep -q bug \"$1\"", decoy.id()));
        let run = run_on(machine, &sandbox, "reduce in.txt -j 1 --timeout 20 --writable lock --test test.sh");
        let was_alive = decoy.try_wait().unwrap().is_none();
        decoy.kill().and_then(|()| decoy.wait()).unwrap();
        reduces_to_bug(&run);
        assert!(was_alive, "{machine:?}");
    }
}

#[test]
fn the_candidate_stands_among_the_real_neighbours() {
    for machine in available(&WITH_VIEWS) {
        let sandbox = decoys();
        sandbox.write("src/a.txt", "one\nbug\n").write("src/module", "").write("inc/n.h", "");
        // The result must not show beside the input, and the candidate can be replaced like any file.
        let has_all = r#"[ -e "${1#-I}/n.h" ] && [ "$(ls "$(dirname "$2")" | wc -l)" = 2 ] && sed -i s/x/y/ "$2""#;
        sandbox.script("cc", &format!(r#"{has_all} && grep -q bug "$HERE/src/a.txt" && kill -SEGV $$; exit 0"#));
        let run = run_on(machine, &sandbox, "reduce src/a.txt -- ./cc -Iinc {}");
        reduces_to_bug(run.says("SIGSEGV"));

        sandbox.script("fresh.sh", r#"[ "$(ls)" = a.txt ] && grep -q bug a.txt"#);
        sandbox.script("by-path.sh", "grep -q bug src/a.txt").script("beside.sh", "[ -e module ] && grep -q bug a.txt");
        for script in ["fresh.sh", "by-path.sh", "beside.sh"] {
            reduces_to_bug(&run_on(machine, &sandbox, &format!("reduce src/a.txt --test {script}")));
        }
        run_on(machine, &sandbox, "abstract src/a.txt --effort quick --checks 2 --test beside.sh");
        assert_eq!(run_on(machine, &sandbox, "validate src/a.pattern.yaml -n 2 --test beside.sh").status, 1);
    }
}

#[test]
fn full_paths_lead_to_the_candidate_or_the_job_stops() {
    for machine in available(&SANDBOXED) {
        let sandbox = decoys();
        sandbox.write("proj/main.txt", "one\nbug\n").write("proj/.gitignore", "build").write("proj/build/log", "");
        sandbox.script("proj/test.sh", r#"echo >> "$HERE/proj/build/log"; grep -q bug "$HERE/proj/main.txt""#);
        let run = run_on(machine, &sandbox, "reduce proj --test proj/test.sh");
        if machine == Machine::OnlyLandlock {
            assert_eq!(run.says("by its full path").status, 2);
        } else {
            assert_eq!(sandbox.read("proj.reduced/main.txt").trim(), "bug", "{}", run.stderr);
        }
        assert_eq!(sandbox.read("proj/build/log"), "");
    }
}

#[test]
fn a_project_has_its_own_program_and_links_that_lead_out() {
    for machine in available(&SANDBOXED) {
        let sandbox = decoys();
        sandbox.write("proj/a.txt", "one\nbug\n").write("proj/.gitignore", "run\ndb");
        std::os::unix::fs::symlink("../app.db", sandbox.path("proj/db")).unwrap();
        sandbox.script("proj/run", "grep -q rows db && grep -qs bug a.txt && kill -SEGV $$; exit 0");
        let run = run_on(machine, &sandbox, "reduce proj -- ./run");
        assert_eq!(sandbox.read("proj.reduced/a.txt").trim(), "bug", "{}", run.stderr);
    }
}

#[test]
fn a_refused_write_is_never_the_bug() {
    for machine in available(&[Machine::OnlyLandlock]) {
        let sandbox = decoys();
        sandbox.script(
            "tool",
            r#"grep -q one "$1" && { touch "$HOME/cache" || kill -ABRT $$; }; grep -q bug "$1" && kill -SEGV $$"#,
        );
        let cure = format!("--writable {}", sandbox.path("home").canonicalize().unwrap().display());
        assert_eq!(run_on(machine, &sandbox, "reduce in.txt -- ./tool {}").says(&cure).status, 2);
        assert_eq!(run_on(machine, &sandbox, "reduce in.txt --signal SEGV -- ./tool {}").says(&cure).status, 2);
        reduces_to_bug(&run_on(machine, &sandbox, &format!("reduce in.txt {cure} -- ./tool {{}}")));
    }
}

#[test]
fn with_no_mechanism_nothing_is_run_unless_the_user_says_so() {
    let sandbox = decoys();
    sandbox.script("test.sh", r#"echo >> "$HERE/calls"; grep -q bug "$1""#);
    let run = run_on(Machine::Nothing, &sandbox, "reduce in.txt --test test.sh");
    assert_eq!((run.says("--no-sandbox").status, sandbox.calls()), (2, 0));
    reduces_to_bug(run_on(Machine::Nothing, &sandbox, "reduce in.txt --no-sandbox --test test.sh").says("No sandbox"));
    assert!(sandbox.calls() > 0);
}

#[test]
fn a_pattern_file_cannot_replace_the_program() {
    let sandbox = decoys();
    sandbox.write("tool.mock", "own program").script("interpreter", r#"grep -q own "$1" || exit 3"#);
    sandbox.script("test.sh", "grep -q program");
    run_on(Machine::Everything, &sandbox, "abstract tool.mock -o p.yaml --effort quick --checks 2 --test test.sh");
    // The file has the program's path and its hash.
    let run = run_on(Machine::Everything, &sandbox, "validate p.yaml -n 9 --exit-code 3 -- ./interpreter tool.mock {}");
    assert!(run.status != 1 && sandbox.read("p.yaml").contains("path: tool.mock"), "{}", run.stderr);
}
