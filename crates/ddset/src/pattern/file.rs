//! The pattern file: YAML that stands alone. Rules are named as in the grammar's source, which it carries.

use std::sync::Arc;

use ddset_grammar::{Definition, Encoding, Grammar, Tree};
use serde::{Deserialize, Serialize};

use super::Pattern;
use super::evidence::Evidence;
use super::hole::{Hole, Site};
use super::shape::Shape;
use crate::error::Error;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct PatternFile {
    pattern: String,
    format: u32,
    evidence: Evidence,
    input: Input,
    holes: Vec<HoleRecord>,
    language: Definition,
}

#[derive(Serialize, Deserialize)]
struct Input {
    name: String,
    #[serde(default)]
    encoding: Encoding,
    #[serde(flatten)]
    content: Content,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Content {
    Text(String),
    /// For a text that is not UTF-8: one character for each byte.
    Latin1(String),
}

#[derive(Serialize, Deserialize)]
struct HoleRecord {
    start: usize,
    end: usize,
    rule: String,
    /// Which `?`, `*` or `+` of the rule may get further items here, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    repetition: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    link: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failing: Vec<String>,
}

fn repetition_number(grammar: &Grammar, site: &Site) -> Option<usize> {
    let mut repetitions =
        grammar.places_in(grammar.body(site.rule)).filter(|&place| grammar.repetition(place).is_some());
    Some(repetitions.position(|place| Some(place) == site.list)? + 1)
}

pub(super) fn write(pattern: &Pattern) -> String {
    let shape = &pattern.shape;
    let record = |(index, site): (usize, &Site)| {
        let hole = &shape.holes[index];
        HoleRecord {
            start: site.range.start,
            end: site.range.end,
            rule: shape.grammar.name(site.rule).to_owned(),
            repetition: repetition_number(&shape.grammar, site),
            link: hole.is_linked().then(|| shape.holes[..=index].iter().filter(|hole| hole.is_linked()).count()),
            failing: if site == hole.site() { hole.failing.clone() } else { Vec::new() },
        }
    };
    let content = match str::from_utf8(shape.tree.text()) {
        Ok(text) => Content::Text(text.to_owned()),
        Err(_) => Content::Latin1(shape.tree.text().iter().map(|&byte| byte as char).collect()),
    };
    let file = PatternFile {
        pattern: shape.text(),
        format: FORMAT,
        evidence: pattern.evidence,
        input: Input { name: pattern.input_name.clone(), encoding: pattern.encoding, content },
        holes: shape.sites().into_iter().map(record).collect(),
        language: shape.grammar.definition().portable(),
    };
    // Strings, numbers, lists and maps with string keys always serialize.
    serde_yaml::to_string(&file).unwrap_or_default()
}

pub(super) fn read(yaml: &str) -> Result<Pattern, Error> {
    let damaged = |why: String| {
        Error::Pattern(format!(
            "the pattern file is damaged: {why}\nRestore it, or make it again with `ddset abstract`."
        ))
    };
    let file: PatternFile =
        serde_yaml::from_str(yaml.trim_start_matches('\u{feff}')).map_err(|error| damaged(error.to_string()))?;
    if file.format != FORMAT {
        return Err(Error::Pattern(format!("the pattern file has format {}, which needs a newer ddset", file.format)));
    }
    let grammar = Arc::new(Grammar::new(file.language).map_err(|error| damaged(error.to_string()))?);
    let text = match file.input.content {
        Content::Text(text) => text.into_bytes(),
        Content::Latin1(text) => text
            .chars()
            .map(u8::try_from)
            .collect::<Result<_, _>>()
            .map_err(|_| damaged("`latin1` has other characters".into()))?,
    };
    let tree = Arc::new(grammar.parse_with_empty_lists(&text));
    let (mut holes, mut links, mut end): (Vec<Hole>, Vec<Option<usize>>, usize) = (Vec::new(), Vec::new(), 0);
    for (record, number) in file.holes.into_iter().zip(1..) {
        let is_free = |site: &Site| site.range.start >= end && holes.iter().all(|hole| !hole.sites.contains(site));
        let site = find_sites(&grammar, &tree, &record).find(is_free).ok_or_else(|| {
            damaged(format!(
                "hole {number} is at bytes {}..{}, where its input has no `{}`",
                record.start, record.end, record.rule
            ))
        })?;
        end = site.range.end;
        match links.iter().position(|link| link.is_some() && *link == record.link) {
            Some(known) => {
                holes[known].sites.push(site);
                holes[known].failing.extend(record.failing);
            }
            None => {
                holes.push(Hole { sites: vec![site], failing: record.failing });
                links.push(record.link);
            }
        }
    }
    Ok(Pattern {
        shape: Shape { grammar, tree, holes },
        input_name: file.input.name,
        encoding: file.input.encoding,
        evidence: file.evidence,
    })
}

fn find_sites<'a>(grammar: &'a Grammar, tree: &'a Tree, record: &'a HoleRecord) -> impl Iterator<Item = Site> + 'a {
    let near = tree.nodes().filter(|&node| tree.span(node).start == record.start || tree.span(node).end == record.end);
    let sites =
        near.flat_map(|node| Site::replacing(tree, node).into_iter().chain(Site::extending(grammar, tree, node)));
    sites.filter(|site| {
        site.range == (record.start..record.end)
            && grammar.name(site.rule) == record.rule
            && repetition_number(grammar, site) == record.repetition
    })
}
