//! Tests that need no script: a validator, a reference and a reader of the output. And what follows a pattern.

use crate::sandbox::Sandbox;

const NUMBERS: &str = "10\n21\n37\n48\n59\n";
const DOCUMENT: &str = r#"{"a": [1, 2, {"b": null}], "c": "x"}"#;

/// `reads` takes JSON without `nil`, and says what it minds.
fn with_reader() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.json", DOCUMENT).script(
        "reads",
        r#"grep -q . "$1" || { echo "unknown word" >&2; exit 1; }
           ! grep -q nil "$1" || { echo "unknown word" >&2; exit 1; }
           ! grep -q X "$1" || { echo "capitals are not allowed" >&2; exit 1; }"#,
    );
    sandbox
}

#[test]
fn candidates_stay_valid_for_each_further_command() {
    let sandbox = Sandbox::new();
    let checks = "--valid-if 'grep -q 10 {}' --valid-if 'grep -q 59'";
    let run =
        sandbox.write("in.txt", NUMBERS).run(&format!("reduce in.txt --output-matches 37 {checks} -- cat {{}}"), 0);
    assert_eq!(run.stdout.split_whitespace().collect::<Vec<_>>(), ["10", "37", "59"]);
    sandbox.run("reduce in.txt --output-matches 37 --valid-if false -- cat {}", 2).says("--valid-if");
    sandbox
        .run("reduce in.txt --output-matches 37 --valid-if no-such-tool -- cat {}", 2)
        .says("no program no-such-tool");
}

#[test]
fn the_cheapest_check_runs_first() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", NUMBERS).script("slow", r#"echo >> "$HERE/calls"; sleep 0.2"#);
    sandbox.run("reduce in.txt -j 1 --stats stats.json --output-matches 37 --valid-if ./slow -- cat {}", 0);
    let stats = sandbox.stats();
    assert!(stats["failing"].as_u64() < stats["tests"].as_u64());
    assert_eq!(Some(sandbox.calls() as u64), stats["failing"].as_u64());
}

#[test]
fn a_wrong_result_does_not_slip_to_an_error() {
    let sandbox = Sandbox::new();
    // Without its first line, the subject complains, with or without a status.
    for (name, status) in [("quiet", 0), ("loud", 1)] {
        let complaint = format!(r#"grep -q 10 "$1" || {{ echo "error: no header"; exit {status}; }}"#);
        sandbox.write("in.txt", NUMBERS).script(name, &format!(r#"{complaint}; sed s/37/x/ "$1""#));
        let run = sandbox.run(&format!("reduce in.txt --differs-from 'cat {{}}' -- ./{name} {{}}"), 0);
        assert_eq!(run.stdout.split_whitespace().collect::<Vec<_>>(), ["10", "37"]);
    }
}

#[test]
fn output_that_varies_by_itself_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", NUMBERS).script("clock", r#"cat "$1"; date +%N"#);
    sandbox.run("reduce in.txt --differs-from 'cat {}' -- ./clock {}", 2).says("output of the command varies");
    sandbox.run("reduce in.txt --differs-from './clock {}' -- cat {}", 2).says("output of the reference varies");
    sandbox.run("reduce in.txt --differs-from 'cat {}' -- cat {}", 2).says("the same standard output");
}

#[test]
fn the_kind_of_rejection_is_held_on_to_and_the_input_stays_readable() {
    let sandbox = with_reader();
    let run = sandbox.run("reduce in.json --output-rejected-by './reads {}' -- sed 's/null/nil/; s/x/X/' {}", 0);
    assert_eq!(run.stdout, "null\n");
    run.says("unknown word");
}

#[test]
fn a_pattern_and_a_bundle_remember_the_further_commands() {
    let sandbox = with_reader();
    sandbox.run("abstract in.json --bundle b --output-rejected-by './reads {}' -- sed s/null/nil/ {}", 0);
    assert!(sandbox.read("b/output.txt").contains("unknown word"));
    assert!(sandbox.read("b/reproduce.sh").contains("--output-rejected-by './reads {}'"));
    sandbox.run("validate in.pattern.yaml -n 5 -- sed s/null/nil/ {}", 1).says("`./reads {}`");
    sandbox.run("validate in.pattern.yaml -n 5 -- cat {}", 0);
    // Output that is broken in another way is no fix.
    sandbox.run("validate in.pattern.yaml -n 5 -- sed s/null/X/ {}", 1);
}

#[test]
fn the_commands_of_someone_elses_pattern_are_run_only_on_request() {
    let sandbox = with_reader();
    sandbox.script("litters", r#"echo >> "$HERE/calls""#);
    sandbox.run("abstract in.json --effort quick --output-rejected-by './reads {}' -- sed s/null/nil/ {}", 0);
    let own = sandbox.read("in.pattern.yaml");
    sandbox.write("sent.pattern.yaml", own.replace("./reads", "./litters"));
    sandbox.run("validate sent.pattern.yaml -n 5 -- cat {}", 2).says("`./litters {}`").says("--trust-commands");
    sandbox.run("validate sent.pattern.yaml -n 5 --output-rejected-by './reads {}' -- cat {}", 0);
    assert_eq!(sandbox.calls(), 0);
    sandbox.run("validate sent.pattern.yaml -n 5 --trust-commands -- cat {}", 0);
    assert!(sandbox.calls() > 0);
    // On another machine, the user's own pattern is like any other.
    std::fs::remove_dir_all(sandbox.path(".state")).unwrap();
    sandbox.run("validate in.pattern.yaml -n 5 -- cat {}", 2).says("--trust-commands");
}

#[test]
fn a_pattern_has_no_private_value_of_a_further_command() {
    let sandbox = with_reader();
    let mut command = sandbox
        .command("abstract in.json --effort quick --differs-from 'env K=s3cretvalue cat {}' -- sed s/null/nil/ {}");
    assert!(command.env("API_KEY", "s3cretvalue").status().unwrap().success());
    let file = sandbox.read("in.pattern.yaml");
    assert!(file.contains("K=${API_KEY}") && !file.contains("s3cret"), "{file}");
    let mut command = sandbox.command("validate in.pattern.yaml -n 5 -- cat {}");
    let said = String::from_utf8(command.env("API_KEY", "s3cretvalue").output().unwrap().stderr).unwrap();
    assert!(said.contains("K=${API_KEY}") && !said.contains("s3cret"), "{said}");
}

#[test]
fn findings_are_sorted_by_their_kinds_of_rejection() {
    let sandbox = with_reader();
    sandbox.write("found/a.json", "[null]").write("found/b.json", r#"["x"]"#).write("found/c.json", "[1]");
    let run =
        sandbox.run("triage found --out-dir bugs --output-rejected-by './reads {}' -- sed 's/null/nil/; s/x/X/' {}", 0);
    run.says("into 2 bugs");
    let bug = sandbox.list("bugs").into_iter().find(|name| sandbox.path("bugs").join(name).is_dir()).unwrap();
    sandbox.run(&format!("validate bugs/{bug}/pattern.yaml -n 5 -- cat {{}}"), 0);
}

#[test]
fn git_bisect_finds_the_commit_that_brought_the_bug() {
    let sandbox = Sandbox::new();
    let git = |arguments: &[&str]| {
        let mut command = std::process::Command::new("git");
        command.args(["-c", "user.name=t", "-c", "user.email=t@example.org"]).args(arguments);
        let output =
            command.current_dir(sandbox.path("")).env("GIT_CONFIG_GLOBAL", sandbox.path("none")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let crashing_on = |words: &str| format!(r#"! grep -qE '{words}' "$1" || kill -SEGV $$"#);
    let (sound, buggy, partly_fixed) = ("true".to_owned(), crashing_on("true|false"), crashing_on("false"));
    let history = [
        ("first", &sound),
        ("second", &sound),
        ("third", &sound),
        ("brings the bug", &buggy),
        ("tidies up", &buggy),
        ("does not build", &"exit 127".to_owned()),
        ("builds again", &buggy),
        ("fixes the report", &partly_fixed),
        ("goes on", &partly_fixed),
        ("and on", &partly_fixed),
        ("last", &partly_fixed),
    ];
    git(&["init", "-q"]);
    for (subject, script) in history {
        sandbox.script("subject", script);
        git(&["add", "subject"]);
        git(&["commit", "-q", "--allow-empty", "-m", subject]);
    }
    sandbox.write("in.json", "[1, true]").script("reported", &buggy).run("abstract in.json -- ./reported {}", 0);
    git(&["bisect", "start", "HEAD", "HEAD~10"]);
    let check = ["validate", "in.pattern.yaml", "--bisect", "-n", "10", "--", "./subject", "{}"];
    git(&[&["bisect", "run", env!("CARGO_BIN_EXE_ddset")], &check[..]].concat());
    assert_eq!(git(&["log", "-1", "--format=%s", "refs/bisect/bad"]), "brings the bug\n");
    assert!(git(&["bisect", "log"]).lines().any(|line| line.starts_with("# skip") && line.ends_with("does not build")));
}

#[test]
fn a_cover_has_each_form_and_only_inputs_with_the_verdict_of_their_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("in.json", r#"{"a": [1, true]}"#).script("test.sh", r"tr -d ' \n' | grep -qE '(true|null)\]'");
    sandbox.run("abstract in.json --test test.sh", 0);
    sandbox.run("generate in.pattern.yaml --cover --out-dir suite", 0);
    let texts = |folder: &str| -> Vec<String> {
        sandbox
            .list(folder)
            .iter()
            .map(|name| sandbox.read(&format!("{folder}/{name}")).replace([' ', '\n'], ""))
            .collect()
    };
    let fails = |text: &String| text.contains("true]") || text.contains("null]");
    let (failing, passing) = (texts("suite/failing"), texts("suite/passing"));
    assert_eq!(failing, ["[true]", "[null]"]);
    assert!(!passing.is_empty() && !passing.iter().any(fails), "{passing:?}");
}
