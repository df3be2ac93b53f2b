//! The file: YAML that stands alone. Rules are named as in the grammar's source, which it carries.

use std::path::Path;
use std::sync::Arc;

use ddset_grammar::{Definition, Encoding, ExprId, Grammar, MAX_INPUT_BYTES, NodeId, yaml};
use ddset_oracle::Conditions;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::guide::{Feature, Guide};
use super::hole::{Hole, Role, Site};
use super::places::{named_places, repetition_number};
use super::restriction::Restriction;
use super::shape::Shape;
use crate::pattern::evidence::Evidence;
use crate::pattern::findings::{Findings, NearMisses};
use crate::template::bounds::{Bounds, MAX_LENGTH, Quantity};

const FORMAT: u32 = 1;
/// The text at the top is only for people.
const MAX_SHOWN_CHARACTERS: usize = 10_000;
const MAX_HOLES: usize = 10_000;
const NAME_FEATURES: [(Feature, &str); 2] = [(Feature::NewName, "new names"), (Feature::OldName, "the input's names")];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct PatternFile {
    pattern: String,
    format: u32,
    evidence: Evidence,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failure: Option<Conditions>,
    input: Input,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    context: Option<HoleRecord>,
    holes: Vec<HoleRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    near_misses: Vec<NearMiss>,
    language: Definition,
}

/// A change to one concrete part of the reduced input with which the test passed.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct NearMiss {
    start: usize,
    end: usize,
    passes: String,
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

/// A site. The first of a link also has what belongs to the whole hole.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct HoleRecord {
    start: usize,
    end: usize,
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    repetition: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    link: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    except: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bounds: Option<Bounds>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    avoid: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    daring: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failing: Vec<String>,
}

/// The names of all features that a hole's fills can have.
fn feature_names(grammar: &Grammar, site: &Site) -> IndexMap<Feature, String> {
    let places = named_places(grammar, if site.role == Role::Surrounds { grammar.start() } else { site.rule });
    let places = places.into_iter().map(|(place, name)| (Feature::Takes(place), name));
    places.chain(NAME_FEATURES.map(|(feature, name)| (feature, name.to_owned()))).collect()
}

fn record(shape: &Shape, index: usize, site: &Site) -> HoleRecord {
    let (grammar, hole) = (&*shape.grammar, &shape.holes[index]);
    let mut record = HoleRecord {
        start: site.range.start,
        end: site.range.end,
        rule: grammar.name(site.rule).to_owned(),
        repetition: site.list().and_then(|list| repetition_number(grammar, site.rule, list)),
        link: hole.is_linked().then(|| shape.holes[..=index].iter().filter(|hole| hole.is_linked()).count()),
        ..HoleRecord::default()
    };
    if site == hole.site() {
        let names = feature_names(grammar, site);
        record.except =
            hole.restriction.except.iter().filter_map(|&one| names.get(&Feature::Takes(one)).cloned()).collect();
        record.avoid = hole.guide.avoided.iter().filter_map(|feature| names.get(feature).cloned()).collect();
        record.daring = Some(hole.guide.daring).filter(|&daring| daring < 100);
        (record.bounds, record.failing) = (hole.restriction.bounds, hole.guide.failing.clone());
    }
    record
}

pub(crate) fn write(shape: &Shape, findings: &Findings) -> String {
    to_yaml(&PatternFile {
        context: shape.context().map(|index| record(shape, index, shape.holes[index].site())),
        holes: shape.sites().into_iter().map(|(index, site)| record(shape, index, site)).collect(),
        near_misses: shape.near_misses.clone(),
        ..without_holes(shape.printed().text, &shape.grammar, shape.tree.text(), findings)
    })
}

fn without_holes(mut pattern: String, grammar: &Grammar, text: &[u8], findings: &Findings) -> PatternFile {
    if let Some((end, _)) = pattern.char_indices().nth(MAX_SHOWN_CHARACTERS) {
        pattern.replace_range(end.., "…");
    }
    let content = match str::from_utf8(text) {
        Ok(text) => Content::Text(text.to_owned()),
        Err(_) => Content::Latin1(text.iter().map(|&byte| byte as char).collect()),
    };
    let mut language = grammar.definition().portable();
    if !language.is_generic() {
        // A later release may guess another start rule.
        language.set_start(grammar.name(grammar.start()));
    }
    PatternFile {
        pattern,
        format: FORMAT,
        evidence: findings.evidence,
        partial: findings.is_partial,
        failure: findings.failure.clone(),
        input: Input { name: findings.input_name.clone(), encoding: findings.encoding, content },
        context: None,
        holes: Vec::new(),
        near_misses: Vec::new(),
        language,
    }
}

fn to_yaml(file: &PatternFile) -> String {
    // Strings, numbers, lists and maps with string keys always serialize.
    serde_yaml::to_string(file).unwrap_or_default()
}

/// An error comes with its offset, if it has one.
pub(crate) fn read(text: &str) -> Result<(Shape, Findings), (Option<usize>, String)> {
    unpack(yaml::from_str(text).map_err(|(offset, why)| (Some(offset), why))?).map_err(|why| (None, why))
}

fn unpack(file: PatternFile) -> Result<(Shape, Findings), String> {
    let Input { name, encoding, content } = file.input;
    if Path::new(&name).file_name().is_none_or(|base| base != name.as_str()) || name.contains('\0') {
        return Err(format!("the input's name, {name:?}, is no plain file name"));
    }
    if file.holes.len() > MAX_HOLES {
        return Err(format!("it has more than the limit of {MAX_HOLES} holes"));
    }
    let text = match content {
        Content::Text(text) => text.into_bytes(),
        Content::Latin1(text) => {
            text.chars().map(u8::try_from).collect::<Result<_, _>>().map_err(|_| "`latin1` has other characters")?
        }
    };
    let mut shape = Shape::new(Arc::new(Grammar::new(file.language).map_err(|error| error.to_string())?), &text);
    let (mut links, mut end): (Vec<Option<usize>>, usize) = (Vec::new(), 0);
    let mut edges: Vec<(usize, NodeId)> = Vec::new();
    let offsets: FxHashSet<usize> = file.context.iter().chain(&file.holes).map(|hole| hole.start).collect();
    for node in shape.tree.nodes() {
        let span = shape.tree.span(node);
        edges.extend([span.start, span.end].into_iter().filter(|at| offsets.contains(at)).map(|at| (at, node)));
    }
    edges.sort_unstable();
    edges.dedup();
    let records = file.context.into_iter().map(|record| (record, Role::Surrounds));
    for (record, role) in records.chain(file.holes.into_iter().map(|record| (record, Role::Replaces))) {
        let is_free = |site: &Site| {
            site.range.start >= end
                && shape.tree.contains(shape.fragment(), site.node)
                && shape.holes.iter().all(|hole| !hole.sites.contains(site))
        };
        let site = sites_for(&shape, &edges, &record, role).find(is_free);
        let site = site.ok_or_else(|| {
            format!("a hole is at bytes {}..{}, where its input has no `{}`", record.start, record.end, record.rule)
        })?;
        end = if role == Role::Surrounds { 0 } else { site.range.end };
        match links.iter().position(|link| link.is_some() && *link == record.link) {
            Some(known) => shape.holes[known].sites.push(site),
            None => {
                links.push(record.link.filter(|_| site.role == Role::Replaces));
                shape.holes.push(hole_of(&shape.grammar, site, record)?);
            }
        }
    }
    if shape.holes.iter().map(longest_fills).sum::<usize>() > MAX_INPUT_BYTES {
        return Err(format!("its instances could be larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20));
    }
    let PatternFile { evidence, partial: is_partial, failure, near_misses, .. } = file;
    let forms = near_misses.iter().map(|miss| miss.passes.clone().into_bytes()).collect();
    shape.near_misses = near_misses;
    let near_misses = NearMisses { forms, ..NearMisses::default() };
    let (input_name, reduced) = (name, text);
    Ok((
        shape,
        Findings { input_name, reduced, encoding, evidence, near_misses, failure, is_partial, ..Findings::default() },
    ))
}

/// The most bytes that the file's own texts and bounds put into the sites of a hole.
fn longest_fills(hole: &Hole) -> usize {
    let by_length = hole.restriction.bounds.filter(|bounds| bounds.of == Quantity::Length);
    let bounded = by_length.map(|bounds| bounds.most.unwrap_or(0).max(bounds.least).min(MAX_LENGTH) as usize);
    hole.guide.failing.iter().map(String::len).chain(bounded).max().unwrap_or(0) * hole.sites.len()
}

/// `edges` has the nodes by the offsets at which they start or end.
fn sites_for<'a>(
    Shape { grammar, tree, .. }: &'a Shape,
    edges: &'a [(usize, NodeId)],
    record: &'a HoleRecord,
    role: Role,
) -> impl Iterator<Item = Site> + 'a {
    let near = edges[edges.partition_point(|&(at, _)| at < record.start)..].iter();
    let near = near.take_while(|&&(at, _)| at == record.start).map(|&(_, node)| node);
    let sites =
        near.flat_map(move |node| Site::at(tree, node, role).into_iter().chain(Site::extending(grammar, tree, node)));
    sites.filter(|site| {
        site.range == (record.start..record.end)
            && grammar.name(site.rule) == record.rule
            && site.list().and_then(|list| repetition_number(grammar, site.rule, list)) == record.repetition
    })
}

fn hole_of(grammar: &Grammar, site: Site, record: HoleRecord) -> Result<Hole, String> {
    let names = feature_names(grammar, &site);
    let feature = |name: &String| {
        let found = names.iter().find_map(|(&feature, known)| (known == name).then_some(feature));
        found.ok_or_else(|| format!("a hole of `{}` names `{name}`, which it cannot have", record.rule))
    };
    let place = |name: &String| match feature(name)? {
        Feature::Takes(place) => Ok(place),
        _ => Err(format!("`{name}` is no alternative")),
    };
    let except: Vec<ExprId> = record.except.iter().map(place).collect::<Result<_, String>>()?;
    let avoided = record.avoid.iter().map(feature).collect::<Result<_, _>>()?;
    let guide = Guide { avoided, daring: record.daring.unwrap_or(100).min(100), failing: record.failing };
    Ok(Hole { sites: vec![site], restriction: Restriction { except, bounds: record.bounds }, guide })
}
