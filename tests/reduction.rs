//! Whole kinds of input on which a reducer easily stops early.

use std::process::Command;

use crate::sandbox::Sandbox;

fn without_blanks(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn a_gzip_file_is_reduced_by_its_content_and_in_its_language() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in.json", r#"{"a": [1, {"b": "boom"}], "c": 2}"#)
        .script("test.sh", r#"gzip -dc < "$1" | grep -q boom"#);
    assert!(Command::new("gzip").arg(sandbox.path("in.json")).status().unwrap().success());
    sandbox.run("reduce in.json.gz --strict --test test.sh -o out.gz", 0);
    assert_eq!(Command::new("gzip").arg("-dc").arg(sandbox.path("out.gz")).output().unwrap().stdout, br#""boom""#);
    sandbox.run("abstract in.json.gz --test test.sh", 2).says("gzip");
    // This failure needs the name in the header, which packing loses.
    sandbox.script("header.sh", r#"grep -q in.json "$1""#).run("reduce in.json.gz --test header.sh -o raw.gz", 0);
    assert_eq!(sandbox.read("raw.gz").len(), "in.json".len());
}

#[test]
fn lengths_shrink_with_what_they_count() {
    let sandbox = Sandbox::new();
    sandbox.write("in.bin", b"\0\0\0\x01\x0a0123456789\x01\x08abc!defg\x01\x06uvwxyz");
    let walk = r#"{ for (i = 1; i <= NF; i++) b[n++] = $i }
        END { for (at = 3; at < n; at += 2 + b[at + 1]) for (i = 0; i < b[at + 1]; i++) seen += b[at + 2 + i] == 33
              exit !(seen && at == n && b[0] + b[1] + b[2] == 0 && b[3] == 1) }"#;
    sandbox.script("test.sh", &format!(r#"od -An -v -tu1 "$1" | awk '{walk}'"#)).run("reduce in.bin --test test.sh", 0);
    assert_eq!(sandbox.read("in.reduced.bin"), "\0\0\0\x01\x01!");
}

#[test]
fn headers_and_modules_move_into_the_files_that_name_them() {
    let sandbox = Sandbox::new();
    sandbox.write("p/main.c", "#include \"lib/all.h\"\nint apple;\n").write("p/lib/all.h", "#include \"fruit.h\"\n");
    sandbox.write("p/lib/fruit.h", "\u{feff}int pear;\r\n").script(
        "test.sh",
        r#"text() { cat "$1"; for name in $(sed -n 's/#include "\(.*\)"/\1/p' "$1"); do text "$(dirname "$1")/$name"; done; }
           grep -q apple main.c && text main.c | grep -q pear"#,
    );
    sandbox.run("reduce p --test test.sh", 0);
    assert_eq!(sandbox.list("p.reduced"), ["main.c"]);
    assert!(!sandbox.read("p.reduced/main.c").contains('\u{feff}'));
}

#[test]
fn a_depth_and_a_number_are_found_by_halving() {
    let sandbox = Sandbox::new();
    sandbox.write("deep.json", format!("{}1{}", r#"[{"k":"#.repeat(200), "}]".repeat(200)));
    sandbox.script("deep.sh", r#"[ "$(tr -cd '[{' < "$1" | wc -c)" -ge 150 ]"#);
    let run = sandbox.run("reduce deep.json --test deep.sh --max-tests 150 -o out.json", 0);
    // The brackets, and perhaps a digit between them.
    assert!((300..=301).contains(&without_blanks(&sandbox.read("out.json")).len()), "{}", run.stderr);
    sandbox.write("long.json", format!("{:?}", (1000..1400).collect::<Vec<_>>()));
    sandbox.script("long.sh", r#"[ "$(tr -cd , < "$1" | wc -c)" -ge 332 ]"#);
    sandbox.run("reduce long.json --test long.sh --stats stats.json", 0);
    assert_eq!(without_blanks(&sandbox.read("long.reduced.json")), format!("[{}0]", "0,".repeat(332)));
    assert!(sandbox.stats()["tests"].as_u64().unwrap() < 150, "{}", sandbox.stats());
}

#[test]
fn a_macro_of_rust_is_expanded() {
    for (head, body, arguments, expansion) in [
        ("$x:expr,$y:expr", "boom($y)", "1,77", "boom(77)"),
        ("$k:ident=>$v:expr", "boom($v,$k)", "k=>1+77", "boom(1+77,k)"),
        ("$($x:expr),*", "boom($(-$x),*)", "1+2,77", "boom(-1+2,-77)"),
        ("$($x:tt)*", "boom($($x)*)", "1,[77]", "boom(1,[77])"),
        ("$($f:ident[$($x:expr),*]);*", "boom($($f($($x)+*)),*)", "g[1,2];h[77]", "boom(g(1+2),h(77))"),
    ] {
        let (sandbox, case) = (Sandbox::new(), format!("({head})=>{{{body}}}"));
        sandbox.write("in.rs", format!("macro_rules! m {{ {case} }}\nfn f() {{ m!({arguments}); }}\n"));
        let test =
            format!("case $(tr -d ' \\n') in *'{case}'*'m!({arguments})'* | *'{expansion}'*) ;; *) exit 1 ;; esac");
        let result = without_blanks(&sandbox.script("test.sh", &test).run("reduce in.rs --test test.sh", 0).stdout);
        assert!(result.contains(expansion) && !result.contains("macro_rules"), "{result}");
    }
}

#[test]
fn a_crash_in_code_names_the_way_to_keep_it_valid() {
    let sandbox = Sandbox::new();
    sandbox.write("in.c", "int a; int boom;").script("cc", r#"! grep -q boom "$1" || kill -SEGV $$"#);
    sandbox.run("reduce in.c -- ./cc {}", 0).says("--valid-if");
}

#[test]
fn hexadecimal_integers_of_llvm_parse() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", "define i32 @f(i32 %a) {\n  %b = and i32 %a, u0xFF00\n  ret i32 %b\n}\n");
    assert!(sandbox.run("parse --strict in.ll", 0).stdout.contains("HEX_INTEGER"));
}
