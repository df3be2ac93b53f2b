//! `ddset parse`.

use std::io::{self, Write};

use anyhow::Result;
use bstr::ByteSlice;
use ddset_grammar::{Encoding, Grammar, Kind, NodeId, Tree};
use ddset_io::text::harmless_json;

use crate::args::{Format, Parse};
use crate::console::Console;
use crate::input::{load_grammar, read_input, settle_grammar, telling_path};
use crate::names;
use crate::status::Status;

/// Deeper nodes are printed at this depth, so that the output grows only as the input does.
const MAX_INDENTATION: usize = 100;

pub(crate) fn run(args: &Parse, console: &Console) -> Result<Status> {
    let grammar = load_grammar(&args.grammar, telling_path(args.input.as_deref()))?;
    let input = read_input(args.input.as_deref(), grammar.definition().extensions(), &[])?;
    let (_, text) = Encoding::decode(input.bytes());
    let grammar = &settle_grammar(&args.grammar, grammar, &text, console)?;
    let tree = match if args.strict {
        grammar.parse_strict(&input.path().to_string_lossy(), &text)
    } else {
        Ok(grammar.parse(&text))
    } {
        Ok(tree) => tree,
        Err(rejection) => {
            console.error(rejection);
            return Ok(Status::NegativeAnswer);
        }
    };
    if let Some(warning) = grammar.describe_errors(&input.path().to_string_lossy(), &tree) {
        console.warn(warning);
    }
    console.output(|out| match args.format {
        Format::Tree if args.names => names::write_table(out, grammar, &tree),
        Format::Json if args.names => names::write_json(out, grammar, &tree),
        Format::Tree => write_outline(out, grammar, &tree),
        Format::Json => write_json(out, grammar, &tree),
    })?;
    Ok(Status::Done)
}

/// The nodes that are shown, each with its depth among them.
fn shown(tree: &Tree) -> impl Iterator<Item = (NodeId, usize)> + '_ {
    let mut open: Vec<NodeId> = Vec::new();
    tree.nodes().filter(|&node| !matches!(tree.kind(node), Kind::List | Kind::Item)).map(move |node| {
        while open.pop_if(|above| !tree.contains(*above, node)).is_some() {}
        open.push(node);
        (node, open.len() - 1)
    })
}

fn is_leaf(tree: &Tree, node: NodeId) -> bool {
    matches!(tree.kind(node), Kind::Token(_) | Kind::Text) && tree.size(node) == 1
}

fn name(grammar: &Grammar, tree: &Tree, node: NodeId) -> String {
    match (tree.rule(node), tree.slot(node)) {
        (Some(rule), _) => grammar.name(rule).to_owned(),
        (None, Some(slot)) => grammar.show(slot),
        (None, None) => "<unparsed>".to_owned(),
    }
}

fn write_outline(out: &mut dyn Write, grammar: &Grammar, tree: &Tree) -> io::Result<()> {
    for (node, depth) in shown(tree) {
        let name = name(grammar, tree, node);
        write!(out, "{:1$}", "", 2 * depth.min(MAX_INDENTATION))?;
        match is_leaf(tree, node).then(|| tree.text_of(node).as_bstr()) {
            Some(text) if name.starts_with(['"', '\'']) => writeln!(out, "{text:?}")?,
            Some(text) => writeln!(out, "{name} {text:?}")?,
            None => writeln!(out, "{name}")?,
        }
    }
    Ok(())
}

fn write_json(out: &mut dyn Write, grammar: &Grammar, tree: &Tree) -> io::Result<()> {
    let (mut open, mut is_first) = (0, true);
    for (node, depth) in shown(tree) {
        let (name, span) = (harmless_json(&serde_json::to_string(&name(grammar, tree, node))?), tree.span(node));
        write!(out, "{}{}", "]}".repeat(open - depth), if is_first && open == depth { "" } else { "," })?;
        is_first = !is_leaf(tree, node);
        open = depth + usize::from(is_first);
        if is_first {
            write!(out, r#"{{"rule":{name},"children":["#)?;
        } else {
            let text = harmless_json(&serde_json::to_string(&tree.text_of(node).to_str_lossy())?);
            write!(out, r#"{{"token":{name},"text":{text},"start":{},"end":{}}}"#, span.start, span.end)?;
        }
    }
    writeln!(out, "{}", "]}".repeat(open))
}
