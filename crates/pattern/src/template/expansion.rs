//! Writes out a template, with a plain text in each hole.

use ddset_grammar::{ExprId, RuleId, Steer};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::conditions::{Measure, Relation};
use super::{Element, Family, Hole, Limit, SetId, Template};
use crate::syntax::frames::{Filling, Frame};
use crate::syntax::writing::Writer;
use crate::syntax::{Syntax, spelling};

/// How often a template is written out before it counts as no text of the language. The first try is the plainest.
pub const TRIES: usize = 12;
/// Sets that name each other could go on for ever, or double the text at each level.
const MAX_DEPTH: usize = 16;
const MAX_ELEMENTS: usize = 100_000;
/// Asking each rule about a longer text would be slow.
pub const MAX_JUDGED_BYTES: usize = 2000;
/// A random fill is at most about so many bytes longer than the shortest.
const MAX_SLACK: usize = 24;
/// The fillers of holes without links are numbered from here, so that they differ from those of links.
const UNLINKED: usize = 10;

/// A random text for a hole. `model` is one that fits it, or else the shortest of its rule.
pub fn draw(syntax: &Syntax, hole: &Hole, model: &[u8], steer: &dyn Steer, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    match (&hole.limit, hole.rule) {
        (Limit::Bounds(bounds), _) => bounds.draw(&String::from_utf8_lossy(model), rng).map(String::into_bytes),
        (Limit::Like(like), Some(rule)) if !model.is_empty() && like.admits(model) => {
            spelling::sample_like(&syntax.grammar, rule, &like.source, model, rng)
        }
        (Limit::Like(like), Some(rule)) => spelling::sample_of(&syntax.grammar, rule, &like.source, rng),
        (Limit::Like(like), None) => spelling::sample(&like.source, rng),
        (_, Some(rule)) => {
            syntax.grammar.random(rule, rng.random_range(0..=MAX_SLACK), rng, steer).map(String::into_bytes)
        }
        (_, None) if hole.is_operator() => syntax.marks().choose(rng).map(|mark| mark.as_bytes().to_vec()),
        (_, None) => Some(vec![rng.random_range(b'a'..=b'z')]),
    }
}

pub struct Expander<'a> {
    syntax: &'a Syntax,
    family: &'a Family,
    rng: ChaCha8Rng,
    is_plain: bool,
    links: FxHashMap<&'a str, Vec<u8>>,
    elements: usize,
    /// What stands for [`Element::Core`].
    pub core: Vec<u8>,
    /// Frames, one of which may be needed to make a text fit where any depth is allowed.
    pub wrappings: &'a [Frame],
    /// Gives the text for a plain hole, in place of a random one. Links get different numbers.
    pub filler: Option<&'a dyn Fn(RuleId, usize) -> Option<String>>,
    /// A member that is taken the first time that its set is written.
    pub wanted: Option<&'a Template>,
}

impl<'a> Expander<'a> {
    pub fn new(syntax: &'a Syntax, family: &'a Family, attempt: usize) -> Self {
        let rng = ChaCha8Rng::seed_from_u64(attempt as u64);
        Self {
            syntax,
            family,
            rng,
            is_plain: attempt == 0,
            links: FxHashMap::default(),
            elements: 0,
            core: Vec::new(),
            wrappings: &[],
            filler: None,
            wanted: None,
        }
    }

    pub fn set(&mut self, set: SetId) -> Option<Vec<u8>> {
        self.any_of(set, 0)
    }

    pub fn template(&mut self, template: &'a Template) -> Option<Vec<u8>> {
        self.write(template, 0)
    }

    fn any_of(&mut self, set: SetId, depth: usize) -> Option<Vec<u8>> {
        let members = &self.family.sets[set];
        if let Some(wanted) = self.wanted.take_if(|wanted| members.contains(wanted)) {
            return self.write(wanted, depth + 1);
        }
        let mut ending = members.iter().filter(|member| !member.contains(&Element::Set(set)));
        let member =
            if self.is_plain || self.rng.random_bool(0.5) { ending.next() } else { members.choose(&mut self.rng) };
        self.write(member.filter(|_| depth < MAX_DEPTH)?, depth + 1)
    }

    fn write(&mut self, template: &'a Template, depth: usize) -> Option<Vec<u8>> {
        let mut writer = Writer::new(self.syntax);
        self.elements += template.len();
        for element in template.iter().take(MAX_ELEMENTS.saturating_sub(self.elements)) {
            let piece = match element {
                Element::Text(text) => {
                    writer.keep(text);
                    continue;
                }
                Element::Gap(_) | Element::Role(_) => continue,
                Element::Hole(hole) => self.fill(hole)?,
                Element::Set(set) => self.any_of(*set, depth)?,
                Element::Deep(set, _) => self.any_of(*set, depth).map(|inner| self.wrapped(inner))?,
                Element::Core(_) => self.wrapped(self.core.clone()),
            };
            writer.put(&piece);
        }
        Some(writer.text).filter(|text| self.elements < MAX_ELEMENTS && text.len() < MAX_ELEMENTS * MAX_SLACK)
    }

    fn wrapped(&mut self, inner: Vec<u8>) -> Vec<u8> {
        match self.wrappings.choose(&mut self.rng).filter(|_| !self.is_plain) {
            Some(frame) => frame.put(self.syntax, b"", 0..0, &inner, Filling::Names).text,
            None => inner,
        }
    }

    fn fill(&mut self, hole: &'a Hole) -> Option<Vec<u8>> {
        if let Some(known) = hole.link.as_deref().and_then(|link| self.links.get(link)) {
            return Some(known.clone());
        }
        let minimal = hole
            .rule
            .map_or(Some(if hole.is_operator() { "+" } else { "a" }), |rule| self.syntax.grammar.minimal(rule))?
            .as_bytes();
        let is_taken = hole.link.is_some() && self.links.values().any(|other| other == minimal);
        let is_minimal = hole.limit.takes_any_text() && !is_taken && (self.is_plain || self.rng.random_bool(0.5));
        let fill = match self.filler.zip(hole.rule).filter(|_| hole.limit.takes_any_text()) {
            Some((filler, rule)) => {
                filler(rule, self.links.len() + usize::from(hole.link.is_none()) * UNLINKED)?.into_bytes()
            }
            None if is_minimal => minimal.to_vec(),
            None => draw(self.syntax, hole, minimal, &(), &mut self.rng)?,
        };
        let Some(link) = hole.link.as_ref() else { return Some(fill) };
        self.links.insert(link, fill.clone());
        for condition in self.family.clauses.iter().flat_map(|clause| &clause.conditions) {
            let is_alike = condition.left.0 == Measure::Words
                && matches!(condition.relation, Relation::Equal | Relation::SameName);
            if is_alike && condition.links().contains(&link) {
                self.links.extend(condition.links().map(|link| (link.as_str(), fill.clone())));
            }
        }
        Some(fill)
    }
}

/// The rules of which `text` is a match. A statement may lack its line break.
pub fn rules_with<'a>(syntax: &'a Syntax, text: &'a [u8]) -> impl Iterator<Item = RuleId> + 'a {
    let (grammar, line) = (&syntax.grammar, [text, b"\n"].concat());
    // A token for the inside of a string takes nearly any text.
    let is_token = |rule: RuleId| grammar.is_token(rule) && grammar.accepts(rule, text);
    let is_swallowed = syntax.skips_spaces && grammar.rules().any(is_token) && syntax.parse(text).leaf(1).is_some();
    grammar.rules().filter(move |&rule| match (grammar.is_token(rule), is_swallowed) {
        (true, _) => !is_swallowed && grammar.accepts(rule, text),
        (false, true) => grammar.accepts_outside_modes(rule, text) || grammar.accepts_outside_modes(rule, &line),
        (false, false) => grammar.accepts(rule, text) || grammar.accepts(rule, &line),
    })
}

/// The rule that a fragment is taken to be, unless it names one: one that has its text and is not just another such
/// rule. Of several, it is the one that stands in for the most.
pub fn rule_of(syntax: &Syntax, family: &Family, set: SetId) -> Option<RuleId> {
    let grammar = &syntax.grammar;
    if let [member] = &family.sets[set][..]
        && let [Element::Hole(Hole { rule: Some(rule), .. })] = member[..]
    {
        return Some(rule);
    }
    if let [member] = &family.sets[set][..]
        && let Some(Element::Role(rule)) = member.iter().find(|element| matches!(element, Element::Role(_)))
    {
        return Some(*rule);
    }
    (0..TRIES).find_map(|attempt| {
        let text = Expander::new(syntax, family, attempt).set(set).filter(|text| text.len() <= MAX_JUDGED_BYTES)?;
        let mut rules: Vec<RuleId> = rules_with(syntax, &text).collect();
        // A keyword could also be the inside of a string, which is not what its writer means.
        if rules.iter().any(|&rule| syntax.is_keyword(rule)) {
            let is_code = |rule: RuleId| !grammar.is_token(rule) && grammar.accepts_outside_modes(rule, &text);
            rules.retain(|&rule| syntax.is_keyword(rule) || is_code(rule));
        }
        let is_innermost = |&rule: &RuleId| {
            grammar.is_token(rule)
                || rules.iter().all(|inner| *inner == rule || !grammar.stand_ins(grammar.body(rule)).contains(inner))
        };
        // A statement that may lack its semicolon is just its expression too, though that does not stand in for it.
        let leads_on = |rule: RuleId| {
            let first = |one: ExprId| grammar.places_in(one).find_map(|place| grammar.referent(place));
            let mut inner = grammar.alternatives(grammar.body(rule)).into_iter().filter_map(first);
            inner.any(|inner| {
                inner != rule && rules.contains(&inner) && !grammar.stand_ins(grammar.body(inner)).contains(&rule)
            })
        };
        let innermost: Vec<RuleId> = rules.iter().copied().filter(is_innermost).collect();
        let users = |rule: &RuleId| {
            rules.iter().filter(|&&outer| grammar.stand_ins(grammar.body(outer)).contains(rule)).count()
        };
        let best = innermost.iter().min_by_key(|&&rule| (leads_on(rule), std::cmp::Reverse(users(&rule))));
        best.or(rules.first()).copied()
    })
}
