use serde_json::Value;

use crate::sandbox::{Sandbox, repository};

/// Two bugs of a calculator, which the test does not tell apart: doubled parentheses, and a division by a lone zero.
const TEST: &str = r#"printf . >>"$HERE/calls"; tr -d ' \n' <"$1" | grep -qE '\(\([^()]*\)\)|/0($|[^0-9.])'"#;
const TRIAGE: &str = "triage found --grammar expr --test test.sh --checks 10";

fn calculator() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.script("test.sh", TEST).write("found/passes", "1 + 2");
    sandbox.write("found/parens-1", "1 + ((2))").write("found/parens-2", "((3 * 4)) - 5");
    sandbox
}

fn list(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read("bugs/bugs.json")).unwrap()
}

/// Each bug's name, with the names of its members' files.
fn groups(sandbox: &Sandbox) -> Vec<String> {
    let line = |bug: &Value| {
        let members = bug["members"].as_array().unwrap().iter();
        let mut names: Vec<_> = members.map(|path| path.as_str().unwrap().rsplit('/').next().unwrap()).collect();
        names.sort_unstable();
        format!("{}: {}", bug["name"].as_str().unwrap(), names.join(" "))
    };
    let mut lines: Vec<String> = list(sandbox)["bugs"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

#[test]
fn a_later_run_spends_runs_on_new_files_only_and_keeps_the_names() {
    let sandbox = calculator();
    sandbox.run(TRIAGE, 0).says("1 passing");
    assert_eq!(groups(&sandbox), ["bug-1: parens-1 parens-2"]);
    assert_eq!(list(&sandbox)["passing"][0], "found/passes");
    let calls = sandbox.calls();
    sandbox.run(TRIAGE, 0);
    assert_eq!(sandbox.calls(), calls);

    sandbox.write("found/zero-1", "7 / 0").write("found/zero-2", "(1 + 8) / 0 * 2").write("found/parens-3", "((9))");
    assert!(sandbox.run(TRIAGE, 0).stdout.contains("bug-2 (new)"));
    assert_eq!(groups(&sandbox), ["bug-1: parens-1 parens-2 parens-3", "bug-2: zero-1 zero-2"]);
    assert_eq!(sandbox.read("found/zero-2"), "(1 + 8) / 0 * 2");
}

#[test]
fn a_bug_that_only_occurs_beside_another_is_found() {
    let sandbox = calculator();
    sandbox.write("found/both", "((1)) + 22 * 3 / 0").run(TRIAGE, 0);
    assert_eq!(groups(&sandbox).len(), 2);
}

#[test]
fn known_bugs_are_set_aside() {
    let sandbox = calculator();
    sandbox.write("found/zero", "7 / 0").write("old.yaml", "format: 2\nlanguage: expr\npattern: ((<expr>))\n");
    sandbox.run(&format!("{TRIAGE} --known old.yaml"), 0).says("2 known");
    assert_eq!(groups(&sandbox), ["bug-1: zero"]);
}

#[test]
fn a_stopped_run_goes_on_where_it_was() {
    let (whole, parted) = (calculator(), calculator());
    whole.run(&format!("{TRIAGE} --jobs 1"), 0);
    parted.script("test.sh", &format!(r#"cksum <"$1" >>"$HERE/texts"; {TEST}"#));
    parted.run(&format!("{TRIAGE} --jobs 1 --max-tests 60"), 0).says("pending");
    let earlier = parted.read("texts");
    parted.write("texts", "");
    parted.run(&format!("{TRIAGE} --jobs 1 --resume"), 0);
    assert_eq!(groups(&parted), groups(&whole));
    let repeats = parted.read("texts").lines().filter(|text| earlier.lines().any(|known| known == *text)).count();
    assert!(repeats < 20, "{repeats} of {} runs were repeated", earlier.lines().count());
}

#[test]
fn crashes_in_a_folder_of_afl_are_told_apart_by_their_signatures() {
    let sandbox = Sandbox::new();
    sandbox.script(
        "subject",
        r#"grep -q A "$1" && { echo "p: lex.c:7: next: Assertion \`at < end' failed." >&2; kill -ABRT $$; }
           grep -q B "$1" && { echo "p: run.c:9: call: Assertion \`depth > 0' failed." >&2; kill -ABRT $$; }
           exit 0"#,
    );
    sandbox.write("out/default/fuzzer_stats", "A").write("out/default/queue/id:000000", "A");
    sandbox.write("out/default/crashes/README.txt", "A").write("out/default/crashes/id:0,sig:06", b"\xff\0xA");
    sandbox.write("out/default/crashes/id:1,sig:06", b"\xff\0xA").write("out/HONGGFUZZ.REPORT.TXT", "A");
    // A resumed run has moved the earlier findings aside.
    sandbox.write("out/default/crashes.2026-03-01-02:00:00/id:2,sig:06", "yB\n");
    std::os::unix::fs::symlink("gone", sandbox.path("out/default/crashes/id:3")).unwrap();
    let run = sandbox.run("triage out --checks 5 -- ./subject {}", 0);
    assert!(run.says("skipped a file").stdout.contains("depth > 0"));
    let mut members: Vec<String> = groups(&sandbox).iter().map(|line| line["bug-1: ".len()..].to_owned()).collect();
    members.sort();
    assert_eq!(members, ["id:0,sig:06 id:1,sig:06", "id:2,sig:06"]);
}

#[test]
fn the_report_keeps_names_and_inputs_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("found/<img>", "a <script> b").script("test.sh", "grep -q '<script>'");
    sandbox.run("triage found --test test.sh --checks 5 --report page.html", 0);
    let page = sandbox.read("page.html");
    assert!(page.contains("&lt;script&gt;") && page.contains("&lt;img&gt;"));
    assert!(!page.contains("<script") && !page.contains("<img"));
}

#[test]
fn a_ledger_of_format_1_opens_and_a_damaged_one_is_kept() {
    let sandbox = calculator();
    for name in ["ledger.json", "bug-1/pattern.yaml"] {
        let content = std::fs::read(repository("tests/formats/1/bugs").join(name)).unwrap();
        sandbox.write(&format!("bugs/{name}"), content);
    }
    sandbox.run(TRIAGE, 0);
    assert_eq!(groups(&sandbox), ["bug-1: parens-1 parens-2"]);
    assert_eq!(list(&sandbox)["bugs"][0]["new"], false);

    sandbox.write("bugs/ledger.json", "{\"format\": 1, ").run(TRIAGE, 2).says("ledger.json is damaged");
    assert_eq!(sandbox.read("bugs/ledger.json"), "{\"format\": 1, ");
    sandbox.write("bugs/ledger.json", "{\"format\": 99}").run(TRIAGE, 2).says("only a later ddset");
}

#[test]
fn findings_are_not_written_over() {
    let sandbox = calculator();
    sandbox.run(&format!("{TRIAGE} --out-dir found"), 2).says("it holds findings");
    sandbox.run(&format!("{TRIAGE} --report found/passes"), 2);
    assert_eq!(sandbox.list("found"), ["parens-1", "parens-2", "passes"]);
}

/// A subject that crashes in one way on each of the given words.
fn crashing_on(sandbox: &Sandbox, words: &str) {
    sandbox.script("tool", &format!(r#"printf . >>"$HERE/calls"; grep -qE '{words}' "$1" && kill -SEGV $$; exit 0"#));
}

const ON_TOOL: &str = "triage f --jobs 1 --checks 5 --effort quick";

#[test]
fn every_claim_is_confirmed_at_the_cost_of_one_further_run() {
    let sandbox = Sandbox::new();
    crashing_on(&sandbox, "true|null");
    sandbox.write("f/0.json", "[true]").run(&format!("{ON_TOOL} -- ./tool {{}}"), 0);
    let calls = sandbox.calls();
    for number in 10..40 {
        sandbox.write(&format!("f/{number}.json"), format!("[{number}, true, 1000000]"));
    }
    sandbox.run(&format!("{ON_TOOL} -- ./tool {{}}"), 0);
    assert!((60..70).contains(&(sandbox.calls() - calls)), "{}", sandbox.calls() - calls);

    sandbox.write("f/rare.json", "[true, null]").run(&format!("{ON_TOOL} -- ./tool {{}}"), 0);
    assert_eq!(groups(&sandbox)[1], "bug-2: rare.json");
}

#[test]
fn findings_that_are_alike_are_not_one_bug_and_not_a_known_one() {
    let sandbox = Sandbox::new();
    crashing_on(&sandbox, "width|depth");
    sandbox.write("f/1.json", r#"{"width": -1}"#).write("f/2.json", r#"{"depth": -1}"#);
    sandbox.write("old.yaml", "format: 3\nlanguage: json\npattern: '\"width\"'\n");
    sandbox.run(&format!("{ON_TOOL} --known old.yaml -- ./tool {{}}"), 0).says("1 known");
    assert_eq!(groups(&sandbox), ["bug-1: 2.json"]);
}

#[test]
fn any_budget_leaves_each_signature_listed_and_the_rest_pending() {
    let sandbox = Sandbox::new();
    sandbox.script("tool", r#"grep -q true "$1" && kill -SEGV $$; grep -q null "$1" && kill -ABRT $$; exit 0"#);
    sandbox.write("f/1.json", "[1, true]").write("f/2.json", "[22, true]").write("f/3.json", "[3, null]");
    let run = sandbox.run(&format!("{ON_TOOL} --max-tests 4 -- ./tool {{}}"), 0);
    assert!(!run.says("1 pending").stderr.contains("no new bug"));
    assert_eq!(groups(&sandbox), ["bug-1: 1.json", "bug-2: 3.json"]);
    assert_eq!(list(&sandbox)["signatures"][0]["members"].as_array().unwrap().len(), 2);

    sandbox.run(&format!("{ON_TOOL} -- ./tool {{}}"), 0);
    assert_eq!(groups(&sandbox), ["bug-1: 1.json 2.json", "bug-2: 3.json"]);
}

#[test]
fn a_changed_subject_has_all_files_run_again() {
    let sandbox = Sandbox::new();
    crashing_on(&sandbox, "true");
    sandbox.write("f/1.json", "[1, true]").write("f/2.json", "[2, null]").run(&format!("{ON_TOOL} -- ./tool {{}}"), 0);
    crashing_on(&sandbox, "null");
    sandbox.run(&format!("{ON_TOOL} -- ./tool {{}}"), 0).says("Gone since the subject changed: bug-1");
    assert_eq!(
        (groups(&sandbox), &list(&sandbox)["passing"][0]),
        (vec!["bug-2: 2.json".to_owned()], &"f/1.json".into())
    );
}

#[test]
fn each_finding_keeps_its_extension_and_an_odd_one_ends_nothing() {
    let sandbox = Sandbox::new();
    sandbox.script(
        "tool",
        r#"grep -q odd "$1" && exit 127; case $1 in *.toml) grep -q true "$1" && kill -SEGV $$;; esac; exit 0"#,
    );
    sandbox.write("f/1.json", "true").write("f/2.json", "\"odd\"").write("f/3.toml", "a = true\n");
    sandbox.run(&format!("{ON_TOOL} -- ./tool {{}}"), 0).says("1 skipped");
    assert_eq!(groups(&sandbox), ["bug-1: 3.toml"]);
}

#[test]
fn a_finding_that_timed_out_is_run_again_when_there_is_more_time() {
    let sandbox = Sandbox::new();
    sandbox.script("tool", r#"[ -e "$HERE/busy" ] && sleep 5; grep -q true "$1" && kill -SEGV $$; exit 0"#);
    sandbox
        .write("f/1.json", "[true]")
        .write("busy", "")
        .run(&format!("{ON_TOOL} --timeout 0.2 -- ./tool {{}}"), 0)
        .says("timed out");
    std::fs::remove_file(sandbox.path("busy")).unwrap();
    sandbox.run(&format!("{ON_TOOL} --timeout 20 -- ./tool {{}}"), 0);
    assert_eq!(groups(&sandbox), ["bug-1: 1.json"]);
}

#[test]
fn equal_files_are_run_once() {
    let sandbox = Sandbox::new();
    crashing_on(&sandbox, "null");
    for number in 0..500 {
        sandbox.write(&format!("f/{number}.json"), "[true]");
    }
    sandbox.run(&format!("{ON_TOOL} -- ./tool {{}}"), 0).says("500 passing");
    assert_eq!(sandbox.calls(), 1);
}

#[test]
fn a_pattern_that_matches_another_bugs_finding_does_not_get_it() {
    // The search for the first bug cannot guess that one word is harmless, and the second bug needs that word.
    let test = r#"text=$(tr -d ' \n' <"$1")
        case $text in *'"first":"@safe","second":"@safe","third":"@safe"'*) exit 0;; esac
        echo "$text" | sed 's/"@safe"//g' | grep -q '"@' || exit 1
        case $text in *first* | *second* | *third*) exit 125;; esac"#;
    let sandbox = Sandbox::new();
    sandbox.script("test.sh", test).write("f/1.json", r#"["@a"]"#);
    sandbox.write("f/2.json", r#"{"first": "@safe", "second": "@safe", "third": "@safe"}"#);
    sandbox.run("triage f --test test.sh --checks 10", 0);
    sandbox.run("match bugs/bug-1/pattern.yaml f/2.json", 0);
    assert_eq!(groups(&sandbox), ["bug-1: 1.json", "bug-2: 2.json"]);
}

#[test]
fn a_finding_is_not_reduced_into_a_simpler_bug() {
    // To drop the member of the second finding takes its bug away, and makes the first.
    let sandbox = Sandbox::new();
    sandbox.script("test.sh", r#"tr -d ' \n' <"$1" | grep -qE '\{\}|":null'"#).write("f/1.json", "[{}]");
    sandbox.write("f/2.json", r#"[1, {"key": null}]"#).write("f/3.json", r#"{"a": [true], "other": null}"#);
    sandbox.run("triage f --test test.sh --checks 10", 0);
    assert_eq!(groups(&sandbox), ["bug-1: 1.json", "bug-2: 2.json 3.json"]);
}

#[test]
fn two_forms_that_need_mostly_the_same_are_one_bug() {
    // No search from the one number can guess the other.
    let sandbox = Sandbox::new();
    sandbox.script("test.sh", r#"tr -d ' \n' <"$1" | grep -qE '"left":\[(4242|9797)\]|true,false'"#);
    sandbox.write("f/1.json", r#"{"left": [4242]}"#).write("f/2.json", r#"[0, {"left": [9797]}]"#);
    sandbox.write("f/3.json", r#"{"left": [1], "right": [true, false]}"#);
    sandbox.run("triage f --test test.sh --checks 10", 0);
    assert_eq!(groups(&sandbox), ["bug-1: 1.json 2.json", "bug-2: 3.json"]);
}

#[test]
fn a_crash_whose_pattern_matches_the_input_of_a_narrow_one_is_the_same_bug() {
    let sandbox = Sandbox::new();
    let crash = r#"echo "tool: main.c:7: total: Assertion \`sum' failed." >&2; kill -ABRT $$"#;
    sandbox.script("tool", &format!(r#"if tr -d ' \n' <"$1" | grep -qEf "$HERE/rule"; then {crash}; fi"#));
    // The rule only stands in for a search that has missed most of its bug.
    sandbox.write("rule", "zero/0").write("f/1", "zero/0").run("triage f --checks 10 -- ./tool {}", 0);
    sandbox.write("rule", "[a-z]/0").write("f/2", "a/0").run("triage f --checks 10 -- ./tool {}", 0);
    assert_eq!(groups(&sandbox), ["bug-1: 1 2"]);
}

#[test]
fn two_causes_of_one_crash_that_share_only_their_syntax_stay_apart() {
    let sandbox = Sandbox::new();
    let crash = r#"echo "tool: main.c:7: total: Assertion \`sum' failed." >&2; kill -ABRT $$"#;
    sandbox.script("tool", &format!(r#"if grep -qE '^[a-z]+ *= *(\{{ *\}}|\$[a-z])' "$1"; then {crash}; fi"#));
    sandbox.write("f/1", "a={}").write("f/2", "copy=$s; b=1").write("f/3", "table = {}");
    sandbox.run("triage f --checks 10 -- ./tool {}", 0);
    assert_eq!(groups(&sandbox), ["bug-1: 1 3", "bug-2: 2"]);
}
