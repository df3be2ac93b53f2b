use std::process::Stdio;

use crate::sandbox::{Sandbox, repository};

#[test]
fn a_report_marks_what_survives_and_escapes_it() {
    let sandbox = Sandbox::new();
    sandbox
        .write("<b>.js", "first();\nalert('</div><script>\u{1b}');\nlast();\n")
        .script("test.sh", "grep -qF \"alert('</div><script>\"");
    sandbox.run("abstract '<b>.js' --test test.sh --effort quick --report page.html --report-original", 0);
    let page = sandbox.read("page.html");
    assert!(!page.contains("<script") && !page.contains("<b>.js") && !page.contains('\u{1b}'));
    assert!(
        page.contains("first();\n<mark>alert(&#x27;&lt;&#x2f;div&gt;&lt;script&gt;")
            && page.contains("<svg")
            && page.contains("Why each part is there")
    );
}

#[test]
fn each_help_opens_with_an_example() {
    let sandbox = Sandbox::new();
    for command in [
        "",
        "reduce",
        "abstract",
        "generate",
        "validate",
        "match",
        "triage",
        "parse",
        "grammar",
        "learn",
        "completions",
        "man",
        "worker",
    ] {
        assert!(sandbox.run(&format!("{command} --help"), 0).stdout.starts_with("Example"), "{command}");
    }
    assert!(sandbox.run("completions bash", 0).stdout.contains("--rejection-is-fix"));
    sandbox.run("man --out-dir man", 0);
    assert!(sandbox.read("man/ddset-reduce.1").contains(r"\-\-effort"));
}

#[test]
fn quiet_is_quiet_and_a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::copy_of("corpus/bugs/double-parens");
    assert_eq!(sandbox.run("abstract input.txt --grammar expr --test test.sh -q", 0).stderr, "");
    let mut child = sandbox.command("generate input.pattern.yaml -n 1000000").stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

/// Runs each command that the README shows with its output, and the one that builds and runs ddset.
#[test]
fn the_readme_tells_the_truth() {
    let (sandbox, readme) = (Sandbox::new(), std::fs::read_to_string(repository("README.md")).unwrap());
    let copy = std::process::Command::new("cp").arg("-R").arg(repository("corpus")).arg(sandbox.path("")).status();
    assert!(copy.unwrap().success());
    let arguments = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    assert_eq!(sandbox.run(arguments, 0).stdout, "((<expr>))\n");
    for session in readme.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
        // The real bug needs its compiler, which `.ci/run` installs.
        if session.contains("-- tcc") && std::process::Command::new("tcc").arg("-v").output().is_err() {
            continue;
        }
        let folder = sandbox.path(session.lines().next().unwrap().strip_prefix("$ cd ").unwrap());
        for (arguments, shown) in session.split("$ ddset ").skip(1).map(|step| step.split_once('\n').unwrap()) {
            let output = sandbox.command(arguments).current_dir(&folder).output().unwrap();
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(shown.lines().all(|line| printed.contains(line)), "ddset {arguments}\n{printed}");
        }
    }
}
