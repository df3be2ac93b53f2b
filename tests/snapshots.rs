//! The results, and the test runs that they cost, for a small case of each kind.
//!
//! After a change that is meant to move them, `UPDATE_EXPECT=1 cargo test --workspace` rewrites `tests/snapshots`.

use std::fmt::Write;

use expect_test::expect_file;

use crate::sandbox::{Sandbox, repository};

/// A script that sees a failure while the input has each of `needles`.
fn needing(needles: &[&str]) -> String {
    needles.iter().map(|needle| format!("grep -rqF -- '{needle}' \"$1\"")).collect::<Vec<_>>().join(" && ")
}

/// What a command prints, under a line with its count of runs.
fn measured(sandbox: &Sandbox, title: &str, arguments: &str) -> String {
    let run = sandbox.run(&format!("{arguments} --test test.sh --stats stats.json"), 0);
    format!("### {title}: {} runs\n{}\n", sandbox.stats()["tests"], run.stdout)
}

#[track_caller]
fn check(name: &str, actual: &str) {
    expect_file![repository(&format!("tests/snapshots/{name}.txt"))].assert_eq(actual);
}

const SAMPLES: [(&str, &str, &[&str]); 9] = [
    ("c", "list.c", &["sizeof *", "0x10"]),
    ("css", "article.css", &["nth-child", "!important"]),
    ("java", "Index.java", &["new ArrayList", ">>>"]),
    ("javascript", "histogram.js", &["continue words", "throw"]),
    ("json", "stations.json", &["3600", "lost"]),
    ("lua", "queue.lua", &["elseif", "format"]),
    ("python", "inventory.py", &["finally", "*rest"]),
    ("sql", "report.sql", &["having", "preceding"]),
    ("xml", "timetable.xml", &["Needle", "CDATA["]),
];

#[test]
fn the_default_reducer() {
    let mut results = String::new();
    for (language, file, needles) in SAMPLES {
        let sandbox = Sandbox::copy_of(&format!("corpus/samples/{language}"));
        sandbox.script("test.sh", &needing(needles));
        results += &measured(&sandbox, file, &format!("reduce {file}"));
    }
    check("default", &results);
}

/// The compiler refuses a name that is not declared, so most deletions are refused and the order of moves matters.
#[test]
fn the_default_reducer_at_each_effort() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in.js", include_str!("snapshots/declared.js"))
        .script("test.sh", include_str!("snapshots/declared.sh"));
    let results = ["quick", "normal", "thorough"]
        .map(|effort| measured(&sandbox, effort, &format!("reduce in.js --effort {effort}")));
    check("efforts", &results.concat());
}

#[test]
fn each_published_algorithm() {
    let sandbox = Sandbox::copy_of("corpus/samples/lua");
    sandbox.script("test.sh", &needing(&["elseif", "format"]));
    let results = ["ddmin", "hdd", "hddr", "hoist", "hddh", "perses", "gtr"]
        .map(|name| measured(&sandbox, name, &format!("reduce queue.lua --algorithm {name}")));
    check("published", &results.concat());
}

#[test]
fn a_folder() {
    let sandbox = Sandbox::copy_of("corpus");
    sandbox.script("test.sh", &needing(&["Gauge lost", "Needle Rock"]));
    check("folder", &measured(&sandbox, "samples", "reduce samples"));
}

#[test]
fn patterns() {
    let mut results = String::new();
    for case in Sandbox::copy_of("corpus/truth").list("").iter().filter(|name| *name != "tmp") {
        let sandbox = Sandbox::copy_of(&format!("corpus/truth/{case}"));
        let grammar = sandbox.list("").into_iter().find(|name| name.starts_with("grammar.")).unwrap();
        results += &measured(&sandbox, case, &format!("abstract input.txt --grammar {grammar}"));
    }
    check("patterns", &results);
}

#[test]
fn a_validation() {
    let sandbox = Sandbox::copy_of("corpus/bugs/double-parens");
    sandbox.run("abstract input.txt --grammar expr --test test.sh", 0);
    let mut results = String::new();
    for (script, status) in [("test.sh", 1), ("partly-fixed.sh", 1), ("fixed.sh", 0)] {
        sandbox
            .write("calls", "")
            .script("counted.sh", &format!(r#"echo >> "$HERE/calls"; exec "$HERE/{script}" "$1""#));
        let run = sandbox.run("validate input.pattern.yaml --test counted.sh -j 1 -n 50", status);
        // The lines on the sandbox and on progress depend on the machine.
        let said: String =
            run.stderr.split_inclusive('\n').skip(1).filter(|line| !line.contains(" a second")).collect();
        _ = writeln!(results, "### {script}: {} runs\n{}{said}", sandbox.calls(), run.stdout);
    }
    check("validation", &results);
}
