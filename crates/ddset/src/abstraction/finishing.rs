//! Turns the family into a pattern, by way of its text, and gathers the evidence on that.

use indexmap::IndexSet;

use super::bench::Answer;
use super::search::Search;
use crate::pattern::Pattern;
use crate::pattern::body::Body;
use crate::pattern::breeding::Daring;
use crate::pattern::evidence::Evidence;
use crate::pattern::findings::{Control, Findings, NearMisses};
use crate::pattern::original::hash_of;
use crate::pattern::vicinity::Nearby;
use crate::syntax::frames::Frames;
use crate::syntax::parsed::Parsed;
use crate::template::printing::Printer;

/// The examples of a pattern file take at most about so many bytes, unless more are needed to show each member.
const MAX_EXAMPLE_BYTES: usize = 64 << 10;
/// Even then they take no more than this. With many members, each in a long text, the file would be their product.
const MAX_COVERING_BYTES: usize = 256 << 10;
/// So many of the shortest near misses of each kind are kept.
const MAX_NEAR_MISSES: usize = 24;
/// A build that cannot start shows in one control. A few more show one that refuses too much.
const MAX_CONTROLS: usize = 8;
/// So many texts are made for each that is wanted, since some have been run before.
const DRAWS_PER_TEXT: usize = 6;

impl Search<'_, '_> {
    /// Those failing inputs that the family matches: first one for each member and place, then the others.
    fn examples(&self) -> Vec<Vec<u8>> {
        let stock = self.stock();
        let (mut examples, mut bytes) = (IndexSet::new(), 0);
        let covering = stock.covering().map(|example| (example, MAX_COVERING_BYTES));
        for (example, most) in covering.chain(stock.examples.iter().map(|example| (example, MAX_EXAMPLE_BYTES))) {
            if bytes < most && examples.insert(example.text().to_vec()) {
                bytes += example.text().len();
            }
        }
        examples.into_iter().collect()
    }

    fn near_misses(&self) -> NearMisses {
        let shortest = |texts: &Vec<Vec<u8>>| {
            let mut texts = texts.clone();
            texts.sort_by_key(Vec::len);
            texts.truncate(MAX_NEAR_MISSES);
            texts
        };
        let NearMisses { forms, places, bounds } = &self.near_misses;
        NearMisses { forms: shortest(forms), places: shortest(places), bounds: shortest(bounds) }
    }

    /// The pattern as it stands.
    pub(super) fn pattern(&self, known: &Findings, daring: Daring) -> Pattern {
        let (mut tidy, examples) = (self.family.clone(), self.examples());
        tidy.tidy(&self.syntax);
        let read = |family| {
            Body::read(self.syntax.clone(), &Printer::new(&self.syntax, family).family().text, examples.clone()).ok()
        };
        let is_whole = |body: &Body| {
            examples.iter().all(|text| body.family.find(&self.syntax, &self.syntax.parse(text)).is_some())
        };
        let body = read(&tidy).filter(is_whole).or_else(|| read(&self.family));
        let mut body = body.unwrap_or_else(|| Body::concrete(self.syntax.clone(), &known.reduced));
        body.daring = daring;
        let findings = Findings {
            near_misses: self.near_misses(),
            controls: self.controls(&body),
            unexplored: self.unexplored,
            evidence_for: Some(hash_of(body.text.as_bytes())),
            ..known.clone()
        };
        Pattern::new(body, findings).checked_against_originals()
    }

    /// The shortest inputs that passed, and that the pattern does not match.
    fn controls(&self, body: &Body) -> Vec<Control> {
        let mut passing: Vec<_> = self.passing.values().collect();
        passing.sort_by_key(|parsed| parsed.text().len());
        passing.retain(|parsed| parsed.leaf(0).is_some());
        let unmatched = passing.into_iter().filter(|parsed| body.family.find(&self.syntax, parsed).is_none());
        let control =
            |parsed: &Parsed| Control { text: parsed.text().to_vec(), exit_code: self.bench.exit_code(parsed.text()) };
        unmatched.take(MAX_CONTROLS).map(control).collect()
    }

    /// Runs `count` instances, new ones as far as there are any, and then `neighbours` texts near the pattern.
    pub(super) fn evidence(&mut self, body: &Body, frames: &Frames, count: usize, neighbours: usize) -> Evidence {
        let (mut evidence, mut new, mut old) = (Evidence::default(), IndexSet::new(), IndexSet::new());
        evidence.passing_matched =
            self.passing.values().filter(|parsed| body.family.find(&self.syntax, parsed).is_some()).count();
        self.bench.step = "evidence";
        self.bench.allow(count + 2 * neighbours);
        for draw in (0..count * DRAWS_PER_TEXT).take_while(|_| self.bench.room() > 0) {
            let Some(text) = body.instance(draw / count, &mut self.rng).filter(|_| new.len() < count) else { break };
            if self.bench.has_asked(&text) {
                old.insert(text)
            } else {
                new.insert(text)
            };
        }
        let texts: Vec<Vec<u8>> = new.into_iter().chain(old).take(count).collect();
        for (index, text) in texts.iter().enumerate() {
            self.bench.foresee(&texts[index + 1..]);
            self.bench.verdict(text).into_iter().for_each(|verdict| evidence.add(verdict));
        }
        let tries = if self.bench.room() > 0 { neighbours * DRAWS_PER_TEXT } else { 0 };
        let near: Vec<Nearby> =
            (0..tries).filter_map(|_| body.maker().nearby(frames, body.stock(), &mut self.rng)).collect();
        let near: Vec<Nearby> =
            near.into_iter().filter(|nearby| !self.bench.has_asked(nearby.parsed.text())).take(neighbours).collect();
        for (index, nearby) in near.iter().enumerate() {
            self.bench.foresee(near[index + 1..].iter().map(|later| later.parsed.text()));
            let is_matched = body.family.find(&self.syntax, &nearby.parsed).is_some();
            let is_new = !self.bench.has_asked(nearby.parsed.text());
            if is_new
                && self.bench.ask(nearby.parsed.text()) == Answer::Fails
                && (is_matched || self.fails_as_a_whole(nearby))
            {
                evidence.nearby_failing += 1;
                evidence.nearby_matched += usize::from(is_matched);
            }
        }
        evidence
    }
}
