//! What the fuzz targets share. Generated texts are only parsed, never run.

use std::sync::OnceLock;

use ddset::Language;
use ddset_grammar::{Definition, Grammar, Tree, to_text};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The built-in language that the first line names, or else the generic one, its grammar, and the other lines.
pub fn language_and_input(data: &[u8]) -> Option<(&'static Language, &'static Grammar, &[u8])> {
    static LANGUAGES: OnceLock<Vec<(Language, Grammar)>> = OnceLock::new();
    let languages = LANGUAGES.get_or_init(|| {
        let names = ddset_grammars::languages().map(|(file, _)| file.split('.').next().unwrap()).chain(["generic"]);
        let grammar = |name: &str| Grammar::new(ddset_grammars::definition_of(&[name]).unwrap()).unwrap();
        names.map(|name| (Language::load(&[name]).unwrap(), grammar(name))).collect()
    });
    let end = data.iter().position(|&byte| byte == b'\n')?;
    let named = languages.iter().find(|(language, _)| language.name().as_bytes().eq_ignore_ascii_case(&data[..end]));
    let (language, grammar) = named.or(languages.last())?;
    Some((language, grammar, &data[end + 1..]))
}

/// Panics unless the leaves and the gaps between them spell `input`, and each node lies inside its parent.
pub fn check_tree(tree: &Tree, input: &[u8]) {
    let (mut spelt, mut end) = (Vec::new(), 0);
    for &leaf in tree.leaves() {
        spelt.extend([&input[end..tree.span(leaf).start], tree.text_of(leaf)].concat());
        end = tree.span(leaf).end;
    }
    assert_eq!([&spelt, &input[end..]].concat(), input);
    for node in tree.nodes() {
        let (inner, outer) = (tree.span(node), tree.span(tree.parent(node).unwrap_or(node)));
        assert!(outer.start <= inner.start && inner.start <= inner.end && inner.end <= outer.end);
    }
    assert!(tree.errors().iter().chain(tree.comments()).all(|range| input.get(range.clone()).is_some()));
}

/// Reads the bytes before the first NUL as a grammar file of this name, and parses those after it.
pub fn try_grammar_file(name: &str, data: &[u8]) {
    let mut parts = data.splitn(2, |&byte| byte == 0);
    let text = to_text(parts.next().unwrap_or_default());
    try_definition(Definition::from_text(name, &text), parts.next().unwrap_or(b"a (1, b)\n"));
}

/// If the definition is accepted, analyses its first rules, generates a sentence, and parses that and `input`.
pub fn try_definition(definition: Definition, input: &[u8]) {
    let Ok(grammar) = Grammar::new(definition) else { return };
    for rule in grammar.rules().take(4) {
        _ = (grammar.minimal(rule), grammar.stand_ins(grammar.body(rule)), grammar.show(grammar.body(rule)));
    }
    let sentence = grammar.random(grammar.start(), 20, &mut ChaCha8Rng::seed_from_u64(0), &()).unwrap_or_default();
    for text in [sentence.as_bytes(), input] {
        let tree = grammar.parse(text);
        check_tree(&tree, text);
        let names = grammar.bindings(&tree);
        assert!(names.occurrences.iter().all(|occurrence| occurrence.binding < names.bindings.len()));
        for rewrite in grammar.rewrites() {
            tree.nodes().for_each(|node| _ = rewrite.results(&tree, node));
        }
        _ = grammar.with_names(text, 0..text.len(), &|_| true, &mut ChaCha8Rng::seed_from_u64(0));
        _ = grammar.parse_strict("input", text);
    }
}
