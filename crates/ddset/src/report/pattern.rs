//! The part of a report that explains a pattern.

use ddset_grammar::{NodeId, Tree};
use ddset_io::text::harmless;
use serde::Serialize;

use super::inspection::{Inspection, inspect};
use crate::pattern::Pattern;
use crate::pattern::text::Piece;

const MAX_ROWS: usize = 2000;
const SHOWN_FILLS: usize = 12;

#[derive(Serialize)]
pub(super) struct PatternPart {
    /// Each with the number of its hole, if it is one.
    pieces: Vec<(String, Option<usize>)>,
    remarks: Vec<String>,
    tree: Vec<Row>,
    holes: Vec<HolePart>,
    /// A concrete part, and an input that passes without it.
    near_misses: Vec<(String, String)>,
}

#[derive(Serialize)]
struct Row {
    depth: usize,
    rule: String,
    text: String,
    hole: Option<usize>,
}

#[derive(Serialize)]
struct HolePart {
    label: String,
    place: String,
    count: usize,
    failing: Vec<String>,
    near_misses: Vec<String>,
}

/// `text` without the lines at its start and its end that `original` has too.
fn changed_lines(text: &str, original: &[u8]) -> String {
    let original = String::from_utf8_lossy(original);
    let (lines, known): (Vec<&str>, Vec<&str>) = (text.lines().collect(), original.lines().collect());
    let from = lines.iter().zip(&known).take_while(|(new, old)| new == old).count();
    let to =
        lines.len() - lines[from..].iter().rev().zip(known.iter().rev()).take_while(|(new, old)| new == old).count();
    let gap = |is_there: bool| is_there.then_some("…");
    let shown = gap(from > 0).into_iter().chain(lines[from..to].iter().copied()).chain(gap(to < lines.len()));
    harmless(if from < to { shown.collect::<Vec<_>>().join("\n") } else { text.to_owned() }.as_bytes())
}

fn rows(Inspection { grammar, tree, holes, .. }: &Inspection) -> Vec<Row> {
    let hole_at = |node: NodeId| holes.iter().position(|hole| !hole.is_context && hole.nodes.contains(&node));
    let mut rows = Vec::new();
    tree.walk(Tree::ROOT, |node| {
        let (hole, is_leaf) = (hole_at(node), tree.size(node) == 1);
        let is_replaced = hole.is_some() && tree.rule(node).is_some();
        if is_replaced || !tree.span(node).is_empty() && (is_leaf || tree.rule(node).is_some()) {
            let rule =
                tree.rule(node).filter(|&rule| grammar.constant(rule).is_none()).map_or("", |rule| grammar.name(rule));
            rows.push(Row {
                depth: tree.ancestors(node).take(200).filter(|&above| tree.rule(above).is_some()).count(),
                rule: hole
                    .filter(|_| is_replaced)
                    .map_or(rule.to_owned(), |hole| harmless(holes[hole].label.as_bytes())),
                text: if is_leaf || is_replaced { harmless(tree.text_of(node)) } else { String::new() },
                hole: hole.filter(|_| is_replaced),
            });
        }
        !is_replaced && rows.len() < MAX_ROWS
    });
    rows
}

pub(super) fn pattern_part(pattern: &Pattern) -> PatternPart {
    let inside = inspect(pattern);
    let (text, shown) = (inside.tree.text(), |text: &String| harmless(text.as_bytes()));
    let holes = inside.holes.iter().map(|hole| {
        let misses = inside.near_misses.iter().filter(|miss| !hole.is_context && (miss.start..miss.end) == hole.range);
        let (line, column) = ddset_grammar::line_and_column(text, hole.range.start);
        let place = match (hole.is_context, hole.range.is_empty()) {
            (true, _) => "the surroundings, with ◊ for the pattern".to_owned(),
            (_, true) => format!("may be added at {line}:{column}"),
            _ => format!("in place of {}", harmless(&text[hole.range.clone()])),
        };
        let failing = hole.failing.iter().take(SHOWN_FILLS).map(shown).collect();
        HolePart {
            label: shown(&hole.label),
            place,
            count: hole.failing.len(),
            failing,
            near_misses: misses.map(|miss| changed_lines(&miss.passes, text)).collect(),
        }
    });
    let piece = |piece: &Piece| match piece {
        Piece::Concrete(text) => (shown(text), None),
        Piece::Hole(label, hole) => (shown(label), Some(*hole)),
    };
    let near_misses = inside
        .near_misses
        .iter()
        .filter_map(|miss| Some((harmless(text.get(miss.start..miss.end)?), changed_lines(&miss.passes, text))));
    PatternPart {
        pieces: inside.pieces.iter().map(piece).collect(),
        remarks: pattern.remarks().iter().map(shown).collect(),
        tree: rows(&inside),
        holes: holes.collect(),
        near_misses: near_misses.collect(),
    }
}
