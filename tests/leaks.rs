//! What is made to be passed on holds only what the failure needs.

use std::fs;
use std::process::Command;

use crate::sandbox::{Run, Sandbox};

const SECRET: &str = "hunterTwoDecoy";

/// `./tool` crashes on `boom` if `condition` holds, and then prints `message`.
fn with_tool(condition: &str, message: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let body =
        format!(r#"for file; do :; done; {condition} && grep -q boom "$file" && echo "{message}" && exit 3; exit 0"#);
    sandbox.write("in.txt", "one\nboom\n").script("tool", &body);
    sandbox
}

/// Runs ddset with the sandbox for a home, and with `API_TOKEN` set.
fn run_with_token(sandbox: &Sandbox, token: &str, arguments: &str) -> Run {
    sandbox.command(arguments).env("HOME", sandbox.path("")).env("API_TOKEN", token).output().unwrap().into()
}

#[track_caller]
fn assert_nowhere(sandbox: &Sandbox, place: &str, text: &str) {
    let found = Run::from(Command::new("grep").args(["-RF", text]).arg(sandbox.path(place)).output().unwrap());
    assert_eq!(found.status, 1, "{}{}", found.stdout, found.stderr);
}

#[test]
fn a_pattern_has_neither_the_strings_nor_the_names_of_the_original() {
    let sandbox = Sandbox::new();
    sandbox.write("in.js", format!("{SECRET}(\"db://alice:{SECRET}@host\", other);\n"));
    sandbox.script("test.sh", r#"grep -q '[a-z] *( *"[^"]*@[^"]*" *, *[a-z]'"#);
    sandbox.run("abstract in.js --test test.sh --checks 5", 0);
    assert_nowhere(&sandbox, "in.pattern.yaml", SECRET);
}

#[test]
fn a_corpus_shows_another_form_and_leaves_none_of_its_words() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in.json", "[true]")
        .write("more/a.json", format!("{{\"{SECRET}\": {{\"k\": {{\"\": [[[[null]]]]}}}}}}"));
    sandbox
        .script("test.sh", r#"tr -d ' \n' < "$1" | grep -q 'true\|\[\[\[\[null'"#)
        .write("deep.json", "[[[[null]]]]");
    sandbox.run("abstract in.json --test test.sh --corpus more --checks 5", 0);
    sandbox.run("match in.pattern.yaml deep.json", 0);
    assert_nowhere(&sandbox, "in.pattern.yaml", SECRET);
    sandbox.run("abstract in.json --test test.sh --corpus missing", 2).says("cannot read the corpus");
}

#[test]
fn a_signature_has_no_value_of_a_variable_and_matches_another() {
    let sandbox = with_tool("true", "error: the key $API_TOKEN is malformed");
    sandbox.write("in.json", "[\"boom\"]");
    run_with_token(&sandbox, SECRET, "abstract in.json --effort quick --checks 5 --bundle out -- ./tool {}");
    assert_nowhere(&sandbox, "in.pattern.yaml", SECRET);
    assert_nowhere(&sandbox, "out", SECRET);
    for token in ["another one", ""] {
        let run = run_with_token(&sandbox, token, "validate in.pattern.yaml -n 5 -- ./tool {}");
        assert!(run.status == 1 && run.stderr.contains("Not fixed"), "{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn a_signature_does_not_quote_the_original() {
    let sandbox = with_tool("true", "error: cannot take $(tr -cd 'a-zA-Z ' < $file) here");
    sandbox.write("in.json", format!("[\"boom {SECRET}\"]"));
    sandbox.run("abstract in.json --checks 5 -- ./tool {}", 0);
    assert_nowhere(&sandbox, "in.pattern.yaml", SECRET);
}

#[test]
fn a_needed_folder_is_cut_to_files_and_those_to_what_matters() {
    let sandbox = with_tool(r#". "$1/.env" && [ "$LEVEL" = 2 ] && [ -n "$URL" ]"#, "crash");
    sandbox.write("conf/.env", format!("KEY={SECRET}\nLEVEL=2\nURL=db://{SECRET}\n")).write("conf/spare", SECRET);
    sandbox.run("reduce in.txt --bundle out -- ./tool conf/ {}", 0).says("The bundle works");
    assert_eq!(sandbox.list("out/conf"), [".env"]);
    assert_nowhere(&sandbox, "out", "hunter");
}

#[test]
fn ignored_files_are_cut_too_but_packages_stay_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("app/.gitignore", ".env\nnode_modules\n").write("app/.env", format!("{SECRET}\nmode\n"));
    sandbox.write("app/node_modules/a", "third party\n").write("app/node_modules/b", "").write("app/main.txt", "bug\n");
    sandbox
        .run("reduce app --bundle out --output-matches '(?s)bug.*mode.*third' -- cat main.txt .env node_modules/a", 0);
    assert_eq!([sandbox.read("out/app/.env"), sandbox.read("out/app/node_modules/a")], ["mode", "third party\n"]);
    assert_eq!(sandbox.list("out/app/node_modules"), ["a"]);
    assert!(sandbox.read("out/report.md").contains("What is needed of `app/node_modules` is attached"));
}

#[test]
fn a_file_is_not_cut_until_the_test_fails_on_anything() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "one\nboom\n").write("word", "boom");
    sandbox.script("test.sh", r#"grep -q "$(cat "$(dirname "$0")/word")" "$1" || [ ! -s "$(dirname "$0")/word" ]"#);
    sandbox.run("reduce in.txt --bundle out --test test.sh", 0).says("The bundle works");
    assert_ne!(sandbox.read("out/word"), "");
}

#[test]
fn a_budget_lets_no_unproven_file_in() {
    let sandbox = with_tool("true", "crash");
    sandbox.write("app/in.txt", "one\nboom\n").write("app/notes", SECRET).write("spare", SECRET);
    for arguments in ["in.txt --with spare", "app"] {
        sandbox
            .run(&format!("reduce {arguments} --max-tests 4 --bundle out -- ./tool in.txt"), 0)
            .says("has not been tried");
        assert_nowhere(&sandbox, "out", SECRET);
    }
}

#[test]
fn a_setting_stays_only_if_it_is_needed() {
    let sandbox = with_tool(&format!(r#"password={SECRET}; [ "$MODE" = fast ]"#), "crash");
    let command = format!("env A={SECRET} MODE=fast ./tool --token {SECRET} db://me:{SECRET}@host {{}}");
    sandbox.run(&format!("reduce in.txt --bundle out -- {command}"), 0).says("The bundle works");
    assert_nowhere(&sandbox, "out", SECRET);
}

#[test]
fn a_needed_variable_is_only_named() {
    let sandbox = with_tool(&format!(r#"[ "$1" = {SECRET} ] && [ "$API_TOKEN" = "$1" ]"#), "crash $(env)");
    let run =
        run_with_token(&sandbox, SECRET, &format!("reduce in.txt --bundle out --exit-code 3 -- ./tool {SECRET} {{}}"));
    run.says("does not hold: API_TOKEN\n");
    assert_nowhere(&sandbox, "out", SECRET);
}

#[test]
fn no_file_names_the_home_folder() {
    let sandbox = with_tool(r#"[ -d "$HOME/tmp" ]"#, "crash in $HOME/src");
    assert!(Command::new("cp").arg("/bin/sh").arg(sandbox.path("built")).status().unwrap().success());
    run_with_token(&sandbox, "", "reduce in.txt --bundle out -- ./built ./tool {}").says("The bundle works");
    assert_nowhere(&sandbox, "out", sandbox.path("").to_str().unwrap().trim_end_matches('/'));
}

#[test]
fn a_bundle_takes_the_neighbours_that_the_test_finds_in_place() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "boom\n").write("words", "boom\n").write("spare", "");
    // Only inside a bundle does it need the file.
    sandbox.script("test.sh", r#"case $PWD in */.bundle) grep -qf words ;; *) grep -q boom ;; esac # spare"#);
    sandbox.run("reduce in.txt --bundle out --test test.sh", 0).says("The bundle works");
    assert!(sandbox.path("out/words").exists() && !sandbox.path("out/spare").exists());
}

#[test]
fn the_script_ignores_cdpath_and_the_text_shows_carriage_returns() {
    let sandbox = with_tool(r#"grep -q "$(printf 'boom\r')" "$file""#, "crash");
    sandbox.write("in.txt", "one\r\nboom\r\n").run("reduce in.txt --bundle out -- ./tool {}", 0);
    assert!(sandbox.read("out/report.md").contains("boom\\r"));
    fs::create_dir_all(sandbox.path("other/out")).unwrap();
    let mut script = Command::new("sh");
    script.arg("out/reproduce.sh").current_dir(sandbox.path("")).env("CDPATH", sandbox.path("other"));
    assert_eq!(Run::from(script.output().unwrap()).status, 3);
}

#[test]
fn a_page_shows_what_was_removed_only_on_request() {
    let sandbox = with_tool("true", "crash");
    sandbox.write("in.txt", format!("{SECRET}\nboom\n"));
    for command in ["reduce", "abstract --checks 5"] {
        sandbox.run(&format!("{command} in.txt --report page.html -- ./tool {{}}"), 0);
        assert_nowhere(&sandbox, "page.html", SECRET);
    }
    sandbox.run("reduce in.txt --report page.html --report-original -- ./tool {}", 0);
    assert!(sandbox.read("page.html").contains(SECRET));
}
