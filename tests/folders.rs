use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::sandbox::Sandbox;

/// A C project of 30 files, whose failure needs a header and a source.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..15 {
        let header = format!("int part{number}(int);\nstruct shape{number} {{ int width; char name[{number}]; }};\n");
        let source = format!(
            "#include \"part{number}.h\"\nint part{number}(int x) {{ return x * {number}; }}\nstruct shape{number} it;\n"
        );
        sandbox.write(&format!("app/include/part{number}.h"), header).write(&format!("app/src/part{number}.c"), source);
    }
    sandbox.script(
        "test.sh",
        r#"[ "$1" -ef . ] && grep -q 'char name\[7\]' include/part7.h && grep -q 'struct shape7 it' src/part7.c"#,
    );
    sandbox
}

#[test]
fn a_project_reduces_to_the_two_files_that_matter() {
    let sandbox = project();
    sandbox.run("reduce app/ --test test.sh", 0).says("30 files to 2");
    assert_eq!(
        (sandbox.list("app.reduced/include"), sandbox.list("app.reduced/src")),
        (vec!["part7.h".into()], vec!["part7.c".into()])
    );
    assert_eq!(sandbox.read("app.reduced/src/part7.c"), "struct shape7 it;\n");
    assert_eq!(sandbox.read("app.reduced/include/part7.h"), "union { char name[7]; };\n");
    assert_eq!(sandbox.list("app/src").len(), 15);
}

#[test]
fn only_a_folder_that_ddset_made_is_replaced() {
    let sandbox = project();
    sandbox.run("reduce app --test test.sh --max-tests 9", 0).says("Stopped early");
    assert!(sandbox.read("app.reduced/src/part7.c").contains("shape7"));
    sandbox.run("reduce app --test test.sh --resume", 0).says("Resuming").says("30 files to 2");
    sandbox.write("app.reduced/notes.txt", "mine").run("reduce app --test test.sh", 0).says("kept as app.reduced.~1~");
    assert_eq!(sandbox.read("app.reduced.~1~/notes.txt"), "mine");
    sandbox.run("reduce app --test test.sh -o app/out", 2).says("would change");
}

#[test]
fn modes_empty_folders_and_links_are_kept_and_nothing_outside_is_taken_in() {
    let sandbox = Sandbox::new();
    sandbox.write("app/run", "a\nb\n").write("app/spare", "").write("outside/secret", "secret");
    fs::create_dir(sandbox.path("app/cache")).unwrap();
    fs::set_permissions(sandbox.path("app/run"), fs::Permissions::from_mode(0o750)).unwrap();
    symlink("../outside", sandbox.path("app/out")).unwrap();
    symlink(sandbox.path("app/run"), sandbox.path("app/alias")).unwrap();
    sandbox.script(
        "test.sh",
        "[ -x run ] && [ -d cache ] && [ -L out ] && [ -e out/secret ] && grep -q b alias && echo c >> alias",
    );
    sandbox.run("reduce app --test test.sh", 0);
    assert_eq!(sandbox.list("app.reduced"), ["alias", "cache", "out", "run"]);
    assert_eq!(fs::metadata(sandbox.path("app.reduced/run")).unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!((sandbox.read("app.reduced/alias"), sandbox.read("app/run")), ("b\n".into(), "a\nb\n".into()));
}

#[test]
fn a_command_names_the_copy_even_from_inside_the_folder() {
    let sandbox = project();
    let mut command = sandbox.command("reduce . --exit-code 0 -- grep -q shape7 src/part7.c");
    assert!(command.current_dir(sandbox.path("app")).output().unwrap().status.success());
    assert_eq!(sandbox.list("app.reduced"), ["src"]);
}

#[test]
fn companions_stay_as_they_are() {
    let sandbox = Sandbox::copy_of("corpus/bugs/double-parens");
    sandbox.write("conf/mode.txt", "strict\nunused\n");
    sandbox.script("needs.sh", r#"[ "$(wc -l < conf/mode.txt)" -eq 2 ] && exec "$HERE/test.sh" "$1""#);
    let run = sandbox.run("abstract input.txt --grammar expr --test needs.sh --with conf/mode.txt", 0);
    assert_eq!(run.stdout, "((<expr>))\n");
    sandbox.run("validate input.pattern.yaml -n 3 --test needs.sh --with conf", 1);
    sandbox.run("reduce input.txt --test needs.sh --with missing", 2).says("cannot read missing");
}
