//! The default algorithm. Each test's script stands in for a compiler that insists on names being consistent.

use crate::sandbox::Sandbox;

/// Reduces a file while `condition` holds. In it, `has REGEX` looks at the text without its white space.
fn reduced(name: &str, input: &str, condition: &str, options: &str) -> String {
    let sandbox = Sandbox::new();
    let script = format!("text=$(tr -d ' \\n'); has() {{ printf %s \"$text\" | grep -qE \"$1\"; }}\n{condition}");
    sandbox.write(name, input).script("test.sh", &script);
    sandbox.run(&format!("reduce {name} --test test.sh {options}"), 0).stdout
}

fn tight(text: String) -> String {
    text.split_whitespace().collect()
}

#[test]
fn a_parameter_goes_with_its_arguments() {
    let input = "function scale(factor, value) { return value; }\nscale(2, 777);\n";
    let consistent =
        r"has '^function(\w+)\((\w+)\)\{.*\2.*\}\1\(777\)' || has '^function(\w+)\(\w+,(\w+)\)\{.*\2.*\}\1\(\w+,777\)'";
    assert_eq!(tight(reduced("a.js", input, consistent, "--no-rename")), "functionscale(value){value}scale(777)");
    assert_eq!(tight(reduced("a.js", input, consistent, "")), "functiona(b){b}a(777)");
    assert!(tight(reduced("a.js", input, consistent, "--effort quick")).contains(",777)"));
}

#[test]
fn a_typedef_is_inlined() {
    let input = "typedef long wide;\nwide total[3];\n";
    let is_long = r"has '^long\w+\[3\];$' || has '^typedeflong(\w+);\1\w+\[3\];$'";
    assert_eq!(reduced("a.c", input, is_long, "--no-rename"), "long total[3];\n");
}

#[test]
fn a_column_goes_with_its_values() {
    let input = "CREATE TABLE t (a, b);\nINSERT INTO t VALUES (1, 777);\n";
    let widths_agree = r"has '^CREATETABLEt\(b\);INSERTINTOtVALUES\(777\);' || has '^CREATETABLEt\(a,b\);INSERTINTOtVALUES\(\w,777\);'";
    assert_eq!(tight(reduced("a.sql", input, widths_agree, "")), "CREATETABLEt(b);INSERTINTOtVALUES(777);");
}

#[test]
fn tags_and_references_are_renamed_together() {
    let input = "<library>\n  <book id=\"first-book\"/>\n  <loan of=\"first-book\"/>\n</library>\n";
    let resolves = r#"has '^<(\w+)><bookid="([^"]+)"/><loanof="\2"/></\1>$'"#;
    assert_eq!(reduced("a.xml", input, resolves, ""), "<b>\n  <book id=\"a\"/>\n  <loan of=\"a\"/>\n</b>\n");
}

#[test]
fn tokens_shrink_inside_and_lines_stay_lines() {
    let input = "def run():\n\n        first('a long text with a needle in it')\n\n        second(123456)\n";
    let result = reduced("a.py", input, r"has '^defrun\(\):first\(.*needle.*second\(.*4'", "");
    assert_eq!(result, "def run():\n  first('needle')\n  second(4)\n");
}

#[test]
fn kept_regions_survive_every_effort() {
    for effort in ["quick", "normal", "thorough"] {
        let options = format!("--effort {effort} --keep 'int   guard = 12;'");
        let result = reduced("a.c", "int other;\nint   guard = 12;\nint needle;\n", "has needle", &options);
        assert!(result.contains("int   guard = 12;") && !result.contains("other"), "{result}");
    }
}

#[test]
fn the_columns_of_a_table_go() {
    for (name, mark) in [("a.csv", ','), ("a.csv", ';'), ("a.tsv", '\t')] {
        let input =
            "id,,\"the, name\",qty,note\n1,,x,4,ok\n,2,\"y\ny\",-1,\n3,,z,6,ok\n".replace(',', &mark.to_string());
        let is_aligned = format!(r"has '^qty-1$' || has '^[^q]*{mark}qty.*{mark}-1' || has '^qty{mark}.*-1{mark}'");
        assert_eq!(tight(reduced(name, &input, &is_aligned, "")), "qty-1", "{mark:?}");
    }
}

#[test]
fn a_rewrite_of_the_language_file_is_applied() {
    assert_eq!(tight(reduced("a.xml", "<a><b>text</b></a>", "has '<a><b'", "--no-rename")), "<a><b/></a>");
}

#[test]
fn unused_definitions_go_in_a_few_runs_however_many_they_are() {
    let unused = |at: usize| format!("int v{at}; int f{at}(void) {{ int spare; return v{at} + f{}(); }}\n", at / 2);
    let input = format!("{}int main(void) {{ return v150 + v290; }}\n", (0..300).map(unused).collect::<String>());
    let sandbox = Sandbox::new();
    let needs = |text: &str| format!("grep -q '{text}' \"$1\"");
    sandbox.write("a.c", input).script("test.sh", &["int v150;", "int v290;", "v150 + v290"].map(needs).join(" && "));
    let result = sandbox.run("reduce a.c --test test.sh --jobs 1 --max-tests 8", 0).stdout;
    assert!(result.len() < 70, "{result}");
}
