//! Shows the names of a tree, for those who write a language file.

use std::io::{self, Write};

use bstr::ByteSlice;
use ddset_grammar::{Bindings, Grammar, Role, Tree};
use ddset_io::text::harmless_json;
use serde_json::json;

use crate::console::write_text;

/// Where the language file describes names, the guess for other words would only be in the way.
fn bindings(grammar: &Grammar, tree: &Tree) -> Bindings {
    if grammar.knows_names() { grammar.stated_bindings(tree) } else { grammar.bindings(tree) }
}

fn role(names: &Bindings, index: usize) -> &'static str {
    match names.occurrences[index].declared.as_ref().map(|declared| declared.role) {
        Some(Role::Outer) => "outer",
        _ if names.defines(index) => "define",
        _ => "use",
    }
}

pub(crate) fn write_table(out: &mut dyn Write, grammar: &Grammar, tree: &Tree) -> io::Result<()> {
    let (names, text) = (bindings(grammar, tree), tree.text());
    let (mut line, mut column, mut counted) = (1, 1, 0);
    let places = names.occurrences.iter().map(|occurrence| {
        for c in text[std::mem::replace(&mut counted, occurrence.range.start)..occurrence.range.start].chars() {
            (line, column) = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        format!("{line}:{column}")
    });
    let places: Vec<String> = places.collect();
    for (index, occurrence) in names.occurrences.iter().enumerate() {
        let binding = &names.bindings[occurrence.binding];
        let what = match grammar.describe_name(occurrence) {
            Some((namespace, kinds)) if kinds.is_empty() => namespace.to_owned(),
            Some((namespace, kinds)) => format!("{namespace} ({})", kinds.join(", ")),
            None => "a guess".to_owned(),
        };
        let meaning = match binding.scope(&names).and_then(|scope| tree.rule(scope)) {
            _ if binding.is_foreign => "  → undefined".to_owned(),
            _ if binding.definition != index => format!("  → {}", places[binding.definition]),
            Some(scope) => format!("  in {}", grammar.name(scope)),
            None => String::new(),
        };
        let name = text[occurrence.range.clone()].to_str_lossy();
        write_text(out, format!("{:8} {:6} {name}  {what}{meaning}", places[index], role(&names, index)).as_bytes())?;
    }
    Ok(())
}

pub(crate) fn write_json(out: &mut dyn Write, grammar: &Grammar, tree: &Tree) -> io::Result<()> {
    let names = bindings(grammar, tree);
    write!(out, "[")?;
    for (index, occurrence) in names.occurrences.iter().enumerate() {
        let (binding, described) = (&names.bindings[occurrence.binding], grammar.describe_name(occurrence));
        let scope = binding.scope(&names).map(|scope| {
            let rule = tree.rule(scope).map(|rule| grammar.name(rule));
            json!({"rule": rule, "start": tree.span(scope).start, "end": tree.span(scope).end})
        });
        let shown = json!({
            "name": tree.text()[occurrence.range.clone()].to_str_lossy(),
            "start": occurrence.range.start,
            "end": occurrence.range.end,
            "role": role(&names, index),
            "namespace": described.as_ref().map(|(namespace, _)| namespace),
            "kinds": described.as_ref().map(|(_, kinds)| kinds),
            "definition": (!binding.is_foreign).then(|| names.definition(binding).range.start),
            "scope": scope,
        });
        write!(out, "{}\n{}", if index == 0 { "" } else { "," }, harmless_json(&shown.to_string()))?;
    }
    writeln!(out, "\n]")
}
