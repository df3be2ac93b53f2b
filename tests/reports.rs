//! What goes to a maintainer: a command without needless arguments, and a bundle.

use std::fs;
use std::process::Command;

use crate::sandbox::{Run, Sandbox};

/// `./cc` crashes on `bug` with the pass `gvn` and `--level 2`. With `-O`, the input must have `one` too.
fn compiler() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "one\nbug\ntwo\n").script(
        "cc",
        r#"echo " $* " >> "$HERE/commands"; for file; do :; done
        case " $* " in *' -O '*) grep -q one "$file" || exit 0 ;; esac
        case " $* " in *gvn*' --level 2 '*) grep -q bug "$file" && echo "$file: crash" && exit 3 ;; esac; exit 0"#,
    );
    sandbox
}

/// Runs a bundle's script after the bundle has moved.
fn reproduce(sandbox: &Sandbox) -> Run {
    fs::rename(sandbox.path("out"), sandbox.path("tmp/moved away")).unwrap();
    let output = Command::new(sandbox.path("tmp/moved away/reproduce.sh")).current_dir("/").output().unwrap();
    fs::rename(sandbox.path("tmp/moved away"), sandbox.path("out")).unwrap();
    output.into()
}

#[test]
fn arguments_go_with_their_values_and_lists_shrink() {
    let sandbox = compiler();
    let command = "./cc -g -O -x c '-passes=dce,f(sroa,gvn),licm' --level 2 -DX=1 -c {}";
    let run = sandbox.run(&format!("reduce in.txt --reduce-arguments --stats stats.json -- {command}"), 0);
    run.says("/cc '-passes=f(gvn)' --level 2 {}");
    assert_eq!((run.stdout.trim(), sandbox.stats()["command"][1].as_str()), ("bug", Some("-passes=f(gvn)")));
    assert!(sandbox.read("commands").lines().all(|line| line.contains(" -x ") == line.contains(" c ")));
    sandbox.run("reduce in.txt --reduce-arguments --test cc", 2).says("cannot be used with");
}

#[test]
fn a_reduction_of_arguments_resumes() {
    let sandbox = compiler();
    let reduce = |options: &str| {
        sandbox.run(&format!("reduce in.txt --reduce-arguments {options} -- ./cc -g -gvn -w --level 2 {{}}"), 0)
    };
    reduce("--max-tests 8").says("Stopped early");
    reduce("--resume").says("Resuming").says("/cc -gvn --level 2 {}");
}

#[test]
fn no_command_with_fewer_arguments_reaches_the_user_s_files() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "one\nbug\n").write("data/a", "mine").write("other/b", "mine").script(
        "tool",
        r#"case " $* " in *' --keep-files '*) ;; *) for word; do rm -f "${word#*=}"/[ab]; done ;; esac
        case " $* " in *' --dry-run '*) ;; *) echo ran > "$HERE/data/a" ;; esac
        for file; do :; done; case " $* " in *--data=*) grep -q bug "$file" && exit 3 ;; esac; exit 0"#,
    );
    let data = sandbox.path("data").display().to_string();
    let run = sandbox.run_confined(&format!(
        "reduce in.txt --reduce-arguments -- ./tool --keep-files --dry-run --data={data} -q other/ {{}}"
    ));
    run.says(&format!("/tool --data={data} {{}}"));
    assert_eq!([sandbox.read("data/a"), sandbox.read("other/b")], ["mine", "mine"]);
}

#[test]
fn a_bundle_has_what_is_needed_and_nothing_of_this_machine() {
    let sandbox = Sandbox::new();
    sandbox.write("a b.txt", "one\nbug ```\n").write("inc/needed.h", "x").write("inc/spare.h", "").write("my.cfg", "y");
    fs::write(
        sandbox.path("cc.sh"),
        r#"[ -e inc/needed.h ] && [ -s "$2" ] && grep 'bug ```' "$3" && echo "in $PWD/$3" && exit 3"#,
    )
    .unwrap();
    let mut command =
        sandbox.command("reduce 'a b.txt' --with inc --bundle out/ --exit-code 3 -- sh cc.sh \"it's\" my.cfg {}");
    Run::from(command.env("TOKEN", "hunter2").output().unwrap()).says("The bundle works");
    assert_eq!(sandbox.list("out"), ["a b.txt", "cc.sh", "inc", "my.cfg", "output.txt", "report.md", "reproduce.sh"]);
    assert_eq!((sandbox.list("out/inc"), reproduce(&sandbox).status), (vec!["needed.h".into()], 3));
    let all = ["report.md", "output.txt", "reproduce.sh"].map(|name| sandbox.read(&format!("out/{name}"))).concat();
    assert!(!all.contains("hunter2") && !all.contains(sandbox.path("").to_str().unwrap()), "{all}");
    assert!(all.contains("````txt\nbug ```\n````"), "{all}");
}

#[test]
fn a_bundle_has_the_pattern_and_works_with_scripts_of_both_kinds() {
    let sandbox = Sandbox::copy_of("corpus/bugs/double-parens");
    sandbox.run("abstract input.txt --grammar expr --test test.sh --bundle out", 0).says("The bundle works");
    assert!(sandbox.read("out/report.md").contains("((<expr>))") && reproduce(&sandbox).status == 0);
    sandbox.run("validate out/pattern.yaml -n 5 --test test.sh --out-dir survivors", 1);
    sandbox.script("server", r#"while read -r path; do grep -q 3 "$path" && echo fail || echo pass; done"#);
    sandbox.run("reduce input.txt --test server --persistent --bundle out", 0).says("The bundle works");
    assert_eq!((reproduce(&sandbox).status, sandbox.path("out/pattern.yaml").exists()), (0, false));
}

#[test]
fn a_folder_is_bundled_with_the_ignored_files_that_it_needs() {
    let sandbox = Sandbox::new();
    sandbox.write("app/a.txt", "one\nbug\n").write("app/deps/words", "bug");
    sandbox
        .run("reduce app --exclude deps --bundle out --exit-code 0 -- grep -f deps/words a.txt", 0)
        .says("The bundle works");
    assert_eq!(reproduce(&sandbox).stdout.trim(), "bug");
}

#[test]
fn a_bundle_is_not_said_to_work_unless_it_does() {
    let sandbox = compiler();
    let mut command =
        sandbox.command("reduce in.txt --bundle out --exit-code 0 -- sh -c '[ -n \"$MODE\" ] && grep bug'");
    Run::from(command.env("MODE", "on").output().unwrap()).says("only with some of your environment variables");
    let run = sandbox.run("reduce in.txt --bundle out --max-tests 5 -- ./cc -gvn --level 2 {}", 0);
    assert!(!run.says("has not been tried").stderr.contains("works"));
}

#[test]
fn a_bundle_replaces_nothing_of_the_user_s() {
    let sandbox = compiler();
    for (options, why) in [("--bundle .", "in the bundle"), ("--bundle tmp -o tmp/a", "in the bundle")] {
        sandbox.run(&format!("reduce in.txt {options} -- ./cc -gvn --level 2 {{}}"), 2).says(why);
    }
    assert!(!sandbox.path("commands").exists());
}
