//! Tests of the grammar crate through its public interface.

mod antlr;
mod errors;
mod generic;
mod language_file;
mod names;
mod pest;
mod rewrites;

use ddset_grammar::{Definition, Grammar, Kind, NodeId, Tree};

fn grammar(file: &str, text: &str) -> Grammar {
    Grammar::new(Definition::from_text(file, text)).unwrap_or_else(|error| panic!("{error}"))
}

fn error_of(file: &str, text: &str) -> String {
    Grammar::new(Definition::from_text(file, text)).err().expect("the grammar is wrong").to_string()
}

/// The tree in one line: `rule(...)` for rules, `[a | b]` for lists, `!(...)` for unparsed text.
fn outline(grammar: &Grammar, tree: &Tree, node: NodeId) -> String {
    let inside = |between: &str| {
        tree.children(node).map(|child| outline(grammar, tree, child)).collect::<Vec<_>>().join(between)
    };
    match tree.kind(node) {
        Kind::Rule(rule) => format!("{}({})", grammar.name(rule), inside(" ")),
        Kind::List => format!("[{}]", inside(" | ")),
        Kind::Unparsed => format!("!({})", String::from_utf8_lossy(tree.text_of(node))),
        _ if tree.size(node) > 1 => inside(" "),
        _ => String::from_utf8_lossy(tree.text_of(node)).into_owned(),
    }
}

fn parsed(grammar: &Grammar, text: &str) -> String {
    outline(
        grammar,
        &grammar.parse_strict("input", text.as_bytes()).unwrap_or_else(|error| panic!("{error}")),
        Tree::ROOT,
    )
}

fn minimal(grammar: &Grammar, name: &str) -> Option<String> {
    grammar.minimal(grammar.rules().find(|&rule| grammar.name(rule) == name).unwrap()).map(str::to_owned)
}
