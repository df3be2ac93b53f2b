use std::fs;
use std::path::PathBuf;

use ddset_grammar::{Grammar, Kind, Tree};
use ddset_grammars::{definition_for_file, definition_of, languages};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::sandbox::{Sandbox, repository};

fn builtin(file: &str) -> Grammar {
    Grammar::new(definition_of(&[file]).unwrap()).unwrap()
}

fn grammar_for(path: &std::path::Path) -> Grammar {
    Grammar::new(definition_for_file(path).unwrap()).unwrap()
}

fn samples() -> Vec<PathBuf> {
    let entries = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut all: Vec<PathBuf> = entries(repository("corpus/samples")).flat_map(entries).collect();
    all.sort();
    all
}

/// Checks that the leaves lie in order, and that only white space and comments are between them.
fn assert_lossless(tree: &Tree, text: &[u8]) {
    let mut pieces: Vec<_> = tree.leaves().iter().map(|&leaf| tree.span(leaf)).collect();
    assert!(pieces.is_sorted_by(|left, right| left.end <= right.start), "{}", text.escape_ascii());
    pieces.extend(tree.comments().iter().cloned());
    pieces.sort_by_key(|piece| piece.start);
    let mut at = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    for piece in pieces.into_iter().chain(std::iter::once(text.len()..text.len())) {
        let gap = &text[at..piece.start.max(at)];
        assert!(gap.trim_ascii().is_empty(), "{} is lost from {}", gap.escape_ascii(), text.escape_ascii());
        at = at.max(piece.end);
    }
    assert_eq!(tree.text(), text);
}

#[test]
fn each_language_has_samples_that_parse_and_generates_what_it_parses() {
    for (file, extensions) in languages().filter(|(_, extensions)| !extensions.is_empty()) {
        let grammar = builtin(file);
        let is_own = |path: &PathBuf| extensions.iter().any(|own| path.extension().unwrap() == own.as_str());
        let own: Vec<PathBuf> = samples().into_iter().filter(is_own).collect();
        assert!(!own.is_empty(), "{file} has no sample");
        for path in own {
            let parsed = grammar.parse_strict(&path.to_string_lossy(), &fs::read(&path).unwrap());
            parsed.unwrap_or_else(|error| panic!("{error}"));
        }
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        assert!((0..20).all(|_| grammar.sentence(100, &mut rng).is_some()), "{file}");
    }
}

#[test]
fn any_bytes_give_a_tree_that_spells_them() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let texts: Vec<Vec<u8>> = samples().iter().map(|path| fs::read(path).unwrap()).collect();
    let builtins = languages().map(|(file, _)| builtin(file));
    for language in builtins.chain([grammar_for("unknown".as_ref())]) {
        for _ in 0..150 {
            let mut text = Vec::new();
            for _ in 0..rng.random_range(0..6) {
                let source = &texts[rng.random_range(0..texts.len())];
                let start = rng.random_range(0..source.len());
                text.extend(source[start..].iter().take(rng.random_range(0..120)));
                text.extend((0..rng.random_range(0..3)).map(|_| rng.random::<u8>()));
            }
            assert_lossless(&language.parse(&text), &text);
        }
    }
}

#[test]
fn the_first_and_last_leaf_of_a_range_are_those_of_its_leaves() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for path in samples() {
        let tree = grammar_for(&path).parse(&fs::read(&path).unwrap());
        for _ in 0..200 {
            let start = rng.random_range(0..=tree.text().len());
            let range = start..tree.text().len().min(start + rng.random_range(0..12));
            let leaves = tree.leaves_in(range.clone());
            assert_eq!(tree.first_leaf_in(range.clone()).as_ref(), leaves.first());
            assert_eq!(tree.last_leaf_in(range).as_ref(), leaves.last());
        }
    }
}

#[test]
fn a_dropped_token_costs_little_structure() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for path in samples().into_iter().filter(|path| path.metadata().unwrap().len() > 1000) {
        let (language, text) = (grammar_for(&path), fs::read(&path).unwrap());
        let whole = language.parse(&text);
        let mut unparsed: Vec<usize> = (0..21)
            .map(|_| {
                let gap = whole.span(whole.leaves()[rng.random_range(0..whole.leaves().len())]);
                let tree = language.parse(&[&text[..gap.start], &text[gap.end..]].concat());
                tree.nodes().filter(|&node| tree.kind(node) == Kind::Unparsed).map(|node| tree.span(node).len()).sum()
            })
            .collect();
        unparsed.sort();
        assert!(unparsed[10] * 10 <= text.len(), "{}: {unparsed:?} of {}", path.display(), text.len());
    }
}

#[test]
fn a_page_is_reduced_in_its_markup_style_and_script() {
    let sandbox = Sandbox::new();
    let page = "<html><head><title>Shop</title><style>p { margin: 0 } .cart { top: 1px; color: red }</style></head>\n\
        <body><p>Welcome</p><div><input id=amount></div>\n\
        <script>var total = 1; function add(n) { total += n; alert(total); } add(2);</script></body></html>\n";
    sandbox.write("page.html", page).script(
        "test.sh",
        r#"grep -q '<input' "$1" && grep -q '<style>.*color: *red.*</style>' "$1" && grep -q '<script>.*alert(.*</script>' "$1""#,
    );
    let reduced = sandbox.run("reduce page.html --test test.sh", 0).stdout;
    for gone in ["title", "margin", "top", "Welcome", "var", "function", "total", "id="] {
        assert!(!reduced.contains(gone), "{gone} is in {reduced}");
    }
}

#[test]
fn broken_syntax_is_reported_once_and_reduced() {
    let sandbox = Sandbox::new();
    sandbox.write("in.c", "int a = 1;\nint f(void) { int x = @ 3 +; return needle(x, 2); }\nint b;\n");
    sandbox.script("test.sh", "grep -q @ in.c && grep -q needle in.c");
    let run = sandbox.run("reduce in.c --test test.sh", 0);
    assert_eq!(run.says("in.c:2:").stderr.matches("leaves the grammar").count(), 1);
    assert!(run.stdout.len() < 36 && !run.stdout.contains("int a"), "{}", run.stdout);
    sandbox.run("reduce in.c --test test.sh --strict", 2).says("in.c:2:23");
}

#[test]
fn unknown_text_and_binary_data_are_reduced() {
    let sandbox = Sandbox::new();
    sandbox.write("in.hlsl", "namespace n {\ntemplate <class A, int needle, class B> struct S { A a; };\n}\nint x;\n");
    sandbox.script("test.sh", r#"grep -aq needle "$1""#);
    assert_eq!(sandbox.run("reduce in.hlsl --test test.sh", 0).stdout, "needle\n");
    sandbox.write("in.bin", [&[0, 1, 2, 200][..].repeat(50), &b"needle"[..], &[7; 90]].concat());
    sandbox.run("reduce in.bin --test test.sh", 0);
    assert_eq!(sandbox.read("in.reduced.bin"), "needle");
}

#[test]
fn untouched_bytes_come_out_as_they_went_in() {
    let sandbox = Sandbox::new();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for (input, kept) in [
        (b"x = 1;\r\nkeep('caf\xe9',\r\n0);\r\ny = 2".to_vec(), b"'caf\xe9',\r\n0".to_vec()),
        (b"\xef\xbb\xbfx = 1; keep('\0\xff'); y = 2;".to_vec(), b"'\0\xff'".to_vec()),
        (utf16("\u{feff}x = 1; keep('\u{3c0}'); y = 2;"), utf16("'\u{3c0}'")),
    ] {
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        sandbox.script("test.sh", &format!("od -An -v -tx1 | tr -d ' \\n' | grep -q {}", hex(&kept)));
        sandbox.write("-my file.JS", &input).run("reduce './-my file.JS' --test test.sh", 0);
        let reduced = fs::read(sandbox.path("-my file.reduced.JS")).unwrap();
        assert!(hex(&reduced).contains(&hex(&kept)) && !reduced.contains(&b'='), "{}", reduced.escape_ascii());
        assert_eq!(reduced.starts_with(b"\xff\xfe"), input.starts_with(b"\xff\xfe"));
    }
}

#[test]
fn grammar_and_pattern_files_may_have_a_byte_order_mark_and_crlf() {
    let sandbox = Sandbox::copy_of("corpus/bugs/double-parens");
    let as_on_windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    sandbox.write("e.pest", as_on_windows(fs::read_to_string(repository("grammars/expr.pest")).unwrap()));
    sandbox.write("e.yaml", as_on_windows("name: e\ngrammars:\n  - e.pest\n".to_owned()));
    sandbox.run("abstract input.txt --grammar e.yaml --test test.sh", 0);
    sandbox.write("p.yaml", as_on_windows(sandbox.read("input.pattern.yaml")));
    assert_eq!(sandbox.run("generate p.yaml --minimal", 0).stdout, "((0))\n");
}
