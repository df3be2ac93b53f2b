//! The part of a report that explains a pattern.

use ddset_io::text::harmless;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::pattern::Pattern;
use ddset_pattern::body::Body;
use ddset_pattern::stock::Feature;
use ddset_pattern::template::printing::Printer;

const SHOWN_FILLS: usize = 40;

#[derive(Serialize)]
pub(super) struct Headline {
    /// Each with whether it is notation.
    pieces: Vec<(String, bool)>,
    remarks: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct PatternPart {
    #[serde(flatten)]
    headline: Headline,
    /// An input for each member.
    forms: Vec<String>,
    /// For each part, an input that fails and one that passes.
    reasons: Vec<Vec<String>>,
    unexplained: Vec<String>,
    holes: Vec<HolePart>,
}

#[derive(Serialize)]
struct HolePart {
    label: String,
    count: usize,
    failing: Vec<String>,
}

fn shown<'a>(texts: impl IntoIterator<Item = &'a [u8]>) -> Vec<String> {
    texts.into_iter().map(|text| harmless(text.trim_ascii_end())).collect()
}

fn forms(body: &Body) -> Vec<String> {
    let stock = body.stock();
    let members =
        stock.features.iter().filter(|(feature, _)| matches!(feature, Feature::Member(..) | Feature::Form(..)));
    let shortest = members.filter_map(|(_, examples)| {
        examples.iter().map(|&index| stock.examples[index].text()).min_by_key(|text| text.len())
    });
    shown(shortest.collect::<IndexSet<_>>())
}

/// The texts that have stood in the holes, by how those are spelt.
fn holes(body: &Body) -> Vec<HolePart> {
    let (maker, printer, mut fills) =
        (body.maker(), Printer::new(&body.syntax, &body.family), IndexMap::<_, IndexSet<_>>::new());
    for example in &body.stock().examples {
        for spot in example.spots(&body.family) {
            if let Some((hole, node)) = maker.hole(&spot).zip(spot.node) {
                fills.entry(printer.hole(hole)).or_default().insert(example.parsed.tree.text_of(node));
            }
        }
    }
    let part = |(label, fills): (String, IndexSet<&[u8]>)| HolePart {
        label: harmless(label.as_bytes()),
        count: fills.len(),
        failing: shown(fills.into_iter().take(SHOWN_FILLS)),
    };
    fills.into_iter().map(part).collect()
}

pub(super) fn headline(pattern: &Pattern) -> Headline {
    let (text, mut pieces, mut at) = (pattern.to_string().into_bytes(), Vec::new(), 0);
    for hole in pattern.hole_spans() {
        pieces.extend([(harmless(&text[at..hole.start]), false), (harmless(&text[hole.clone()]), true)]);
        at = hole.end;
    }
    pieces.push((harmless(&text[at..]), false));
    Headline { pieces, remarks: shown(pattern.remarks().iter().map(String::as_bytes)) }
}

pub(super) fn pattern_part(pattern: &Pattern) -> PatternPart {
    let findings = &pattern.findings;
    PatternPart {
        headline: headline(pattern),
        forms: forms(&pattern.body),
        reasons: findings.reasons.iter().map(|reason| shown([&reason.fails[..], &reason.passes[..]])).collect(),
        unexplained: shown(findings.unexplained.iter().map(Vec::as_slice)),
        holes: holes(&pattern.body),
    }
}
