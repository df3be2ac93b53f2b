//! Turns the holes of a pattern file of format 1 into today's notation.
//!
//! Such a file has the reduced input, and the byte ranges in it that may vary.

use std::sync::Arc;

use ddset_grammar::{ExprId, Grammar, MAX_INPUT_BYTES, NodeId, RuleId, Tree};
use serde::Deserialize;

use crate::body::Body;
use crate::breeding::CERTAIN;
use crate::syntax::Syntax;
use crate::syntax::parsed::Parsed;
use crate::syntax::writing::{dedented, margin, replaced};
use crate::template::bounds::{Bounds, MAX_LENGTH, Quantity};
use crate::template::printing::Printer;
use crate::template::{Clause, Element, Family, Hole, Limit, Template};

/// Stands for the fragment in the failing texts of a context.
const MARK: &str = "◊";

/// One place that may vary. The first of a link also has what belongs to the whole hole.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HoleRecord {
    start: usize,
    end: usize,
    rule: String,
    /// It is no node, but room in a list of its rule.
    repetition: Option<usize>,
    link: Option<usize>,
    /// Alternatives, each as its rule and its number there, such as `statement/3`.
    #[serde(default)]
    except: Vec<String>,
    bounds: Option<Bounds>,
    /// What a new fill had to do without to be valid.
    #[serde(default)]
    avoid: Vec<String>,
    daring: Option<u32>,
    #[serde(default)]
    failing: Vec<String>,
}

struct Migration<'a> {
    syntax: &'a Syntax,
    parsed: Parsed,
    family: Family,
}

/// A rule's alternatives and the bodies of its repetitions are counted from 1.
fn place_named(syntax: &Syntax, name: &str) -> Option<(RuleId, ExprId)> {
    let (grammar, (rule, number)) = (&syntax.grammar, name.rsplit_once('/')?);
    let is_option = |&place: &ExprId| {
        let around = grammar.places_around(place).nth(1);
        around
            .is_some_and(|around| grammar.repetition(around).is_some() || grammar.alternatives(around).contains(&place))
    };
    let rule = syntax.rule_named(rule)?;
    Some((
        rule,
        grammar.places_in(grammar.body(rule)).filter(is_option).nth(number.parse::<usize>().ok()?.checked_sub(1)?)?,
    ))
}

fn written(grammar: &Grammar, rule: RuleId, place: ExprId) -> Element {
    Element::Text(format!("{} ", grammar.minimal_at(rule, place).unwrap_or_default().trim()).into_bytes())
}

impl Migration<'_> {
    /// The template for all that a place of the grammar can match.
    fn template_of(&mut self, rule: RuleId, place: ExprId) -> Template {
        let grammar = &self.syntax.grammar;
        let (alternatives, elements) = (grammar.alternatives(place), grammar.elements(place));
        if grammar.is_constant_at(place) {
            vec![written(grammar, rule, place)]
        } else if let Some(inner) = grammar.referent(place) {
            vec![Element::hole(self.syntax.canonical(inner))]
        } else if let Some((body, least, _)) = grammar.repetition(place) {
            [if least > 0 { self.template_of(rule, body) } else { Vec::new() }, vec![Element::Gap(None)]].concat()
        } else if alternatives != [place] {
            let members = alternatives.into_iter().map(|one| self.template_of(rule, one)).collect();
            vec![Element::Set(self.family.add_set(members))]
        } else if elements != [place] {
            elements.into_iter().flat_map(|element| self.template_of(rule, element)).collect()
        } else {
            vec![written(grammar, rule, place)]
        }
    }

    fn excepted(&mut self, record: &HoleRecord) -> Result<Vec<Template>, String> {
        let mut members = Vec::new();
        for name in &record.except {
            let missing = || format!("a hole of `{}` names `{name}`, which it cannot have", record.rule);
            let (rule, place) = place_named(self.syntax, name).ok_or_else(missing)?;
            members.push(self.template_of(rule, place));
        }
        Ok(members)
    }

    fn node(&self, record: &HoleRecord) -> Result<(NodeId, RuleId), String> {
        let (tree, grammar) = (&self.parsed.tree, &self.syntax.grammar);
        let is_there = |node: NodeId| match record.repetition {
            Some(_) => record.start == record.end && record.end <= tree.text().len(),
            None => tree.span(node) == (record.start..record.end),
        };
        let named = tree.nodes().filter_map(|node| Some((node, tree.rule(node)?)));
        let found = named.filter(|&(node, _)| is_there(node)).find(|&(_, rule)| grammar.name(rule) == record.rule);
        found.ok_or_else(|| {
            format!("a hole is at bytes {}..{}, where its input has no `{}`", record.start, record.end, record.rule)
        })
    }

    fn element(&mut self, record: &HoleRecord, holes: &[HoleRecord]) -> Result<Element, String> {
        let (_, rule) = self.node(record)?;
        if record.repetition.is_some() {
            return Ok(Element::Gap(None));
        }
        let first = holes.iter().find(|other| other.link.is_some() && other.link == record.link).unwrap_or(record);
        let excepted = self.excepted(first)?;
        let limit = match first.bounds {
            Some(bounds) => Limit::Bounds(Bounds { most: bounds.most.map(|most| most.max(bounds.least)), ..bounds }),
            None if excepted.is_empty() => Limit::None,
            None => Limit::Except(self.family.add_set(excepted)),
        };
        let link = record.link.map(|number| format!("{}{number}", record.rule));
        Ok(Element::Hole(Hole { rule: Some(self.syntax.canonical(rule)), link, limit }))
    }

    /// The input with each of the fills that were seen to fail.
    fn examples(&self, context: Option<&HoleRecord>, holes: &[HoleRecord]) -> Vec<Vec<u8>> {
        let text = self.parsed.text();
        let mut examples = vec![text.to_vec()];
        for record in holes {
            let sites = holes
                .iter()
                .filter(|other| std::ptr::eq(*other, record) || other.link.is_some() && other.link == record.link);
            for fill in &record.failing {
                examples.push(
                    replaced(self.syntax, text, sites.clone().map(|site| (site.start..site.end, fill.as_bytes()))).0,
                );
            }
        }
        for (record, around) in
            context.into_iter().flat_map(|record| record.failing.iter().map(move |around| (record, around)))
        {
            let fragment = &text[record.start..record.end];
            let place = around.find(MARK).map(|at| (at..at + MARK.len(), fragment));
            examples.push(replaced(self.syntax, around.as_bytes(), place).0);
        }
        examples
    }
}

/// `context` is the part of `input` that may stand anywhere, if there is one.
pub fn migrate(
    syntax: Arc<Syntax>,
    input: &[u8],
    context: Option<&HoleRecord>,
    holes: &[HoleRecord],
) -> Result<Body, String> {
    let fills = context.into_iter().chain(holes).flat_map(|record| &record.failing);
    let longest_link = holes.iter().filter(|record| record.link.is_some()).count().max(1);
    let lengths = holes.iter().filter_map(|record| record.bounds).filter(|bounds| bounds.of == Quantity::Length);
    let fills = fills.map(String::len).chain(lengths.map(|bounds| bounds.least.min(MAX_LENGTH) as usize));
    if fills.map(|fill| input.len() + fill * longest_link).sum::<usize>() > MAX_INPUT_BYTES {
        return Err(format!("its instances could be larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20));
    }
    let mut migration = Migration { syntax: &syntax, parsed: syntax.parse(input), family: Family::default() };
    let top = context.map(|record| migration.node(record)).transpose()?;
    let range = top.map_or(0..input.len(), |(node, _)| migration.parsed.tree.span(node));
    let words = |range: std::ops::Range<usize>| {
        Element::Text(dedented(&input[range], margin(&input[..context.map_or(0, |top| top.start)])))
    };
    let (mut template, mut at) = (Template::new(), range.start);
    for record in holes {
        let element = migration.element(record, holes)?;
        if record.start < at || record.end > range.end {
            return Err(format!("the hole at bytes {}..{} is out of place", record.start, record.end));
        }
        template.extend([words(at..record.start), element]);
        // A statement that ends with its line break still leaves one.
        at = record.end;
        template.extend(input[record.start..record.end].ends_with(b"\n").then(|| Element::Text(b"\n".to_vec())));
    }
    template.push(words(at..range.end));
    template.retain(|element| *element != Element::Text(Vec::new()));
    let set = migration.family.add_set(vec![template]);
    let fragment = migration.family.fragment(set, top.filter(|&(node, _)| node != Tree::ROOT).map(|(_, rule)| rule));
    if let Some(record) = context {
        migration.family.sets[fragment.not_inside] = migration.excepted(record)?;
    }
    migration.family.clauses.push(Clause { fragments: vec![fragment], conditions: Vec::new() });
    let text = Printer::new(&syntax, &migration.family).family().text.replace("\n\nas: ", "\nas: ");
    let mut body = Body::read(syntax.clone(), &text, migration.examples(context, holes)).map_err(|(_, why)| why)?;
    for record in holes {
        let kind = if record.repetition.is_some() { "gaps" } else { &record.rule };
        // New fills cannot be told what to avoid, so there only those are used that were seen to fail.
        let daring = if record.avoid.is_empty() { record.daring } else { Some(0) };
        if let Some(daring) = daring.filter(|&daring| daring < CERTAIN) {
            let known = body.daring.entry(kind.to_owned()).or_insert(daring);
            *known = daring.min(*known);
        }
    }
    Ok(body)
}
