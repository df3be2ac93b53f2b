//! Up to each limit ddset works, and past it ddset refuses.

use std::fs;
use std::process::Command;

use crate::sandbox::{Run, Sandbox, repository};

const DEEP: usize = 100_000;
const NEEDLE: &str = "--exit-code 0 -- grep -q 77 {}";

/// Runs `ddset` with 2 GB of address space, and checks its exit status.
#[track_caller]
fn capped(sandbox: &Sandbox, arguments: &str, status: i32) -> Run {
    // Not every system can set this limit.
    let script = format!("ulimit -v 2000000 2>/dev/null; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_ddset")]).current_dir(sandbox.path(""));
    let run = Run::from(shell.env("TMPDIR", sandbox.path("tmp")).output().unwrap());
    assert_eq!(run.status, status, "ddset {arguments}\n{}", run.stderr);
    run
}

/// One line for each number below `count`, with `#` as that number and `@` as the next.
fn numbered(count: usize, line: &str) -> String {
    (0..count).map(|n| line.replace('#', &n.to_string()).replace('@', &(n + 1).to_string()) + "\n").collect()
}

fn nested(open: &str, inner: &str, close: &str) -> String {
    open.repeat(DEEP) + inner + &close.repeat(DEEP)
}

fn stored(name: &str) -> String {
    fs::read_to_string(repository("tests/formats/1").join(name)).unwrap()
}

/// A pattern file for `text` in the language of a pest grammar.
fn pattern(grammar: &str, text: &str, holes: &str) -> String {
    let head = "pattern: x\nformat: 1\nevidence: {tried: 1, valid: 1, failing: 1}";
    format!(
        "{head}\ninput: {{name: x, text: '{text}'}}\n{holes}\nlanguage: {{files: [{{name: g.pest, text: '{grammar}'}}]}}"
    )
}

#[test]
fn files_that_are_too_large_are_refused() {
    let sandbox = Sandbox::new();
    fs::File::create(sandbox.path("huge.g4")).unwrap().set_len(1 << 32).unwrap();
    capped(&sandbox, "parse huge.g4", 2).says("limit of 64 MiB");
    capped(&sandbox, "generate huge.g4", 2).says("limit of 64 MiB");
    capped(&sandbox, "grammar --grammar huge.g4", 2).says("limit of 4 MiB");
    fs::rename(sandbox.path("huge.g4"), sandbox.path("out.journal")).unwrap();
    sandbox.write("input", "77");
    capped(&sandbox, &format!("reduce input -o out --resume -j1 {NEEDLE}"), 2).says("limit of 256 MiB");
}

#[test]
fn grammars_past_a_limit_are_refused() {
    let sandbox = Sandbox::new();
    let antlr = |rules: String| ("G.g4", format!("grammar G;\n{rules}"));
    let pest = |rules: String| ("g.pest", rules);
    let language = |text: String| ("l.yaml", text);
    for ((name, text), cause) in [
        (antlr(format!("a : {};", nested("(", "'x'", ")"))), "200 levels"),
        (antlr(numbered(10_001, "a# : 'x';")), "10000 rules"),
        (antlr(format!("a : A; A : {};", "[\\p{L}]".repeat(DEEP))), "100000 elements"),
        (antlr(format!("a : A0; {} A60 : 'x'?;", numbered(60, "A# : A@ A@;"))), "written out"),
        (pest(format!("a = {{ {} }}", nested("(", "\"x\"", ")"))), "200 levels"),
        (pest("a = { ((\"x\"{1000}){1000}){4000000000} }".into()), "lower the counts"),
        (pest(numbered(60, "a# = { a@ | a@ }") + "a60 = { \"x\" }"), "too costly"),
        (pest(String::new()), "no rules"),
        (pest("/* ".repeat(60)), "never closed"),
        (pest("a = { \"\\u{d800}\" }".into()), "no character"),
        (pest("a = { PEEK[99999999999..] }".into()), "too large"),
        (language("name: |\n  no line break".into()), "names its grammar files"),
        (language("name: [!tag, x]".into()), "expected a string"),
        (language("grammars: [l.yaml]".into()), "name each other"),
        (language(format!("grammars: [json]\nislands:\n{}", numbered(100, "  A#: json.yaml"))), "more than"),
        (language(format!("grammars: {}", "[".repeat(DEEP))), "64 levels"),
    ] {
        capped(sandbox.write(name, text), &format!("grammar --grammar {name}"), 2).says(cause);
    }
}

#[test]
fn rules_that_cannot_end_do_not_hold_up_a_reduction() {
    let sandbox = Sandbox::new();
    sandbox.write("input", "1771");
    let start = "s = { (ANY | a0)+ }\n";
    for (name, text) in [
        ("g.pest", format!("{start}a0 = {{ \"x\" ~ a0 }}")),
        ("g.pest", format!("{start}a0 = {{ PUSH(\"x\") {} }}", "~ PUSH(PEEK_ALL)".repeat(60))),
        ("G.g4", format!("grammar G; s : (D | 'x' a0)+; D : [0-9]; {} a60 : ;", numbered(60, "a# : a@ a@;"))),
    ] {
        capped(sandbox.write(name, text), &format!("grammar --grammar {name}"), 0);
        capped(&sandbox, &format!("reduce input --grammar {name} -o out -j1 {NEEDLE}"), 0);
        assert_eq!(sandbox.read("out"), "77");
    }
}

#[test]
fn aliases_cannot_blow_a_file_up() {
    let sandbox = Sandbox::new();
    sandbox.write("input", "77");
    let laughs = "a0: &a0 [x]\n".to_owned() + &numbered(40, "a@: &a@ [*a#, *a#]");
    let copies = format!("a: &a {}\nb: [{}]\n", "x".repeat(DEEP), "*a,".repeat(1000));
    for (bomb, cause) in [(&laughs[..], "1000000 values"), (&copies, "64 MiB"), ("a: &a [*a]\n", "alias")] {
        sandbox.write("bomb.yaml", bomb);
        capped(&sandbox, "generate bomb.yaml", 2).says(cause);
        capped(&sandbox, "grammar --grammar bomb.yaml", 2).says(cause);
        capped(&sandbox, &format!("reduce input --algorithm gtr --model bomb.yaml {NEEDLE}"), 2).says(cause);
    }
    sandbox.write("modest.yaml", "grammars: [&name json]\nextensions: [*name]").run("grammar --grammar modest.yaml", 0);
}

#[test]
fn extreme_values_in_a_pattern_are_harmless() {
    let sandbox = Sandbox::new();
    let (grammar, most) = ("s = { n ~ (\",\" ~ n)* } n = @{ ASCII_DIGIT+ }", u64::MAX);
    for extra in [
        format!("bounds: {{of: length, least: {most}}}"),
        format!("bounds: {{of: value, least: {most}, most: 0}}"),
        format!("bounds: {{of: value, least: 0, most: {most}}}"),
        format!("daring: {}, link: {most}", u32::MAX),
    ] {
        let hole = format!("{{start: 0, end: 1, rule: n, {extra}}}");
        for holes in [format!("holes: [{hole}]"), format!("holes: []\ncontext: {hole}")] {
            capped(sandbox.write("p.yaml", pattern(grammar, "1,2", &holes)), "generate p.yaml -n 3", 0);
        }
    }
    let sites: String =
        (0..2000).map(|n| format!("- {{start: {}, end: {}, rule: n, link: 1}}\n", 2 * n, 2 * n + 1)).collect();
    let holes = format!("holes:\n{}", sites.replacen("link", "bounds: {of: length, least: 65000}, link", 1));
    sandbox.write("p.yaml", pattern(grammar, &["1"; 2000].join(","), &holes));
    capped(&sandbox, "generate p.yaml", 2).says("limit of 64 MiB");
    sandbox.write("p.yaml", pattern(grammar, "1", &format!("holes:\n{}", sites.repeat(6))));
    capped(&sandbox, "generate p.yaml", 2).says("10000 holes");
}

#[test]
fn deep_inputs_and_long_chains_are_reduced() {
    let sandbox = Sandbox::new();
    for (name, text, grammar) in [
        ("deep.json", nested("[", "77", "]"), "json"),
        ("deep.txt", nested("(", "77", ")"), "generic"),
        ("flat.txt", "1+".repeat(DEEP) + "77", "expr"),
    ] {
        let options = format!("{name} --grammar {grammar} -o out --report page.html -j1 --max-tests 3");
        capped(sandbox.write(name, text), &format!("reduce {options} {NEEDLE}"), 0);
        capped(&sandbox, &format!("abstract --no-reduce {options} {NEEDLE}"), 0);
        // No text that long becomes a pattern, and the input is not matched by its hash either.
        capped(&sandbox, &format!("match out {name}"), 1);
    }
}

#[test]
fn brackets_past_the_deepest_level_are_plain_tokens() {
    let sandbox = Sandbox::new();
    sandbox.write("deep.txt", "(".repeat(250_010) + &")".repeat(250_010));
    let tree = capped(&sandbox, "parse deep.txt --format json", 0).stdout;
    assert_eq!(tree.matches("\"rule\":\"group\"").count(), 250_000);
}

#[test]
fn strings_that_never_end_are_scanned_once() {
    capped(Sandbox::new().write("open.lua", "[[ ".repeat(DEEP)), "parse open.lua", 0).says("leaves the grammar");
}

#[test]
fn long_lists_are_matched_once() {
    let sandbox = Sandbox::new();
    let holes = "holes: [{start: 0, end: 0, rule: s, repetition: 1}, {start: 1, end: 1, rule: s, repetition: 1}]";
    sandbox.write("p.yaml", pattern("s = { (\"a\" | \"b\")* ~ ANY }", "ac", holes));
    sandbox.write("yes", "a".repeat(DEEP) + "c").write("no", "a".repeat(DEEP) + "d");
    assert_eq!(capped(&sandbox, "match p.yaml yes no", 0).stdout, "yes\n");
}

#[test]
fn a_carriage_return_alone_ends_a_comment() {
    let sandbox = Sandbox::new();
    sandbox.write("g.pest", "// Letters.\ra = { \"x\" }\r").write("input", "x");
    sandbox.run("parse input --strict --grammar g.pest", 0);
}

#[test]
fn a_pattern_file_is_read_however_an_editor_saved_it() {
    let (sandbox, text) = (Sandbox::new(), stored("linked.pattern.yaml"));
    let expected = sandbox.write("p.yaml", &text).run("generate p.yaml -n 3", 0).stdout;
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into_bytes()] {
        assert_eq!(sandbox.write("p.yaml", bytes).run("generate p.yaml -n 3", 0).stdout, expected);
    }
}
