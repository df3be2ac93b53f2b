use crate::sandbox::Sandbox;

fn with_pattern() -> Sandbox {
    let sandbox = Sandbox::copy_of("corpus/bugs/double-parens");
    assert_eq!(sandbox.run("abstract input.txt --grammar expr.pest --test test.sh", 0).stdout, "((<expr>))\n");
    sandbox
}

#[test]
fn validate_tells_a_partial_fix_from_a_whole_one() {
    let sandbox = with_pattern();
    let survivors = sandbox.run("validate input.pattern.yaml --test partly-fixed.sh", 1);
    let saved = sandbox.read(&format!("input.survivors/{}", sandbox.list("input.survivors")[0]));
    assert!(saved.contains("((") && survivors.stdout.contains(&saved));
    sandbox.run("validate input.pattern.yaml --test fixed.sh", 0);
}

#[test]
fn neither_invalid_instances_nor_time_outs_count_as_a_fix() {
    let sandbox = with_pattern();
    sandbox.script("rejects.sh", "exit 125").script("hangs.sh", "sleep 60");
    sandbox.run("validate input.pattern.yaml --test rejects.sh", 2).says("--rejection-is-fix");
    sandbox.run("validate input.pattern.yaml --test rejects.sh --rejection-is-fix", 2).says("passed on the old build");
    sandbox.script("refuses.sh", r#""$HERE/test.sh" "$1" && exit 125; exit 1"#);
    sandbox.run("validate input.pattern.yaml -n 30 --test refuses.sh --rejection-is-fix", 0);
    sandbox
        .run("validate input.pattern.yaml --test hangs.sh -n 2 --timeout 0.1 --rejection-is-fix", 2)
        .says("timed out");
}

#[test]
fn instances_are_seeded_varied_and_valid() {
    let sandbox = with_pattern();
    let generate = |seed: u32| sandbox.run(&format!("generate input.pattern.yaml -n 50 --seed {seed}"), 0).stdout;
    assert_eq!(generate(1), generate(1));
    assert_ne!(generate(1), generate(2));
    assert!(generate(1).lines().collect::<std::collections::BTreeSet<_>>().len() >= 48);
    assert_eq!(sandbox.run("generate input.pattern.yaml --minimal", 0).stdout, "((0))\n");
    sandbox.run("generate input.pattern.yaml -n 5 --out-dir out", 0);
    assert_eq!(sandbox.list("out").len(), 5);
    for name in sandbox.list("out") {
        sandbox.run(&format!("parse out/{name} --grammar expr --strict"), 0);
    }
}

#[test]
fn a_repeated_variable_becomes_a_link() {
    let sandbox = Sandbox::new();
    sandbox
        .write("input.txt", "1 + (total * 3 - total) / 7")
        .script("test.sh", r"grep -o '[a-z]*' | sort | uniq -d | grep -q .");
    let pattern = sandbox.run("abstract input.txt --grammar expr --test test.sh", 0).stdout;
    assert_eq!(pattern, "<$var1>\nand: <$var1>\n");
}

#[test]
fn a_script_gets_the_candidate_by_name_by_argument_and_on_stdin() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "1 + x * 2\n").script("test.sh", r#"grep -q x && grep -q x in.txt && grep -q x "$1""#);
    assert_eq!(sandbox.run("reduce in.txt --grammar expr --test test.sh --stats stats.json", 0).stdout, "x\n");
    assert_eq!((sandbox.read("in.txt"), sandbox.read("in.reduced.txt")), ("1 + x * 2\n".into(), "x\n".into()));
    assert!(sandbox.read("stats.json").contains("\"tests\""));
}
