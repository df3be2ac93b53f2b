use crate::sandbox::Sandbox;

#[test]
fn each_mistake_is_named_with_exit_status_2() {
    let sandbox = Sandbox::copy_of("corpus/bugs/double-parens");
    sandbox.write("bad.pest", "a = { \"x\" ~ }\n").write("plain.sh", "exit 0").write("bad.yaml", "pattern: [\n");
    for (arguments, cause) in [
        ("reduce input.txt --grammar bad.pest --test test.sh", "bad.pest:1:13"),
        ("reduce input.txt --grammar expr --start nope --test test.sh", "no rule `nope`"),
        ("reduce input.txt --grammar expr --test missing.sh", "missing.sh does not exist"),
        ("reduce input.txt --grammar expr --test plain.sh", "chmod +x"),
        ("reduce input.txt --grammar expr --test fixed.sh", "does not fail"),
        ("reduce missing.txt --grammar expr --test test.sh", "cannot read missing.txt"),
        ("reduce input.txt --grammar expr --test test.sh -o ./input.txt", "would overwrite input.txt"),
        ("generate bad.yaml", "damaged"),
    ] {
        sandbox.run(arguments, 2).says(cause);
    }
    assert_eq!(sandbox.read("input.txt"), "1 + ((2 * 3 / 4))\n");
    assert!(!sandbox.path("input.reduced.txt").exists());
}

#[test]
fn a_hole_that_does_not_fit_its_input_is_reported() {
    let sandbox = Sandbox::copy_of("tests/formats/1");
    sandbox.write("moved.yaml", sandbox.read("bounded.pattern.yaml").replace("- start: ", "- start: 99"));
    sandbox.run("generate moved.yaml", 2).says("bytes 99");
}
