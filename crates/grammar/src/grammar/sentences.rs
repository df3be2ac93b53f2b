//! The texts that a grammar produces.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Grammar;
use crate::analysis::shape;
use crate::generate::Steer;
use crate::rule_set::{ExprId, RuleId, RuleKind};

/// How many derivations are tried for one that parses.
const TRIES: usize = 200;
/// How many random texts stand for a rule beside its minimal one. Each is a derivation and a parse, so they are few.
const SAMPLE_TEXTS: usize = 8;

impl Grammar {
    /// The shortest text found that parses as `rule`. A rule that cannot end has none.
    pub fn minimal(&self, rule: RuleId) -> Option<&str> {
        self.generator.minimal(&self.compiled, rule)
    }

    /// The shortest derivation of a place in `rule`. The caller checks that it parses where it is put.
    pub fn minimal_at(&self, rule: RuleId, place: ExprId) -> Option<String> {
        match self.referent(place) {
            Some(referent) => self.minimal(referent).map(str::to_owned),
            None => self.generator.of_expr(&self.compiled, rule, place, 0, None, &()),
        }
    }

    /// The shortest derivation of a place in `rule` that follows `steer`. The caller checks that it parses where it is put.
    pub fn minimal_along(&self, rule: RuleId, place: ExprId, steer: &dyn Steer) -> Option<String> {
        self.generator.of_expr(&self.compiled, rule, place, 0, None, steer)
    }

    /// The texts of a rule or a token that mean something to the language's tools, as its language file lists them.
    pub fn words(&self, rule: RuleId) -> &[String] {
        self.generator.hints.words.get(&rule).map_or(&[], Vec::as_slice)
    }

    /// A random derivation of a place in `rule`, about `slack` bytes longer than the shortest at most.
    /// The caller checks that it parses where it is put.
    pub fn random_at(
        &self,
        rule: RuleId,
        place: ExprId,
        slack: usize,
        rng: &mut ChaCha8Rng,
        steer: &dyn Steer,
    ) -> Option<String> {
        self.generator.of_expr(&self.compiled, rule, place, slack, Some(rng), steer)
    }

    /// A random derivation of `rule`. The caller checks that it parses where it is put.
    pub fn random(&self, rule: RuleId, slack: usize, rng: &mut ChaCha8Rng, steer: &dyn Steer) -> Option<String> {
        self.generator.of_rule(&self.compiled, rule, slack, rng, steer)
    }

    /// A random input that parses, about `slack` bytes longer than the shortest at most.
    pub fn sentence(&self, slack: usize, rng: &mut ChaCha8Rng) -> Option<String> {
        (0..TRIES).find_map(|attempt| {
            // Where long sentences rarely parse, shorter ones may.
            let slack = rng.random_range(0..=slack) * (TRIES - attempt) / TRIES;
            let text = self.random(self.start, slack, rng, &()).filter(|text| self.is_valid(text.as_bytes()))?;
            String::from_utf8(self.with_names(text.as_bytes(), 0..text.len(), &|_| false, rng)).ok()
        })
    }

    /// The rules that an input can have, and a generated one cannot.
    pub fn rules_not_generated(&self) -> Vec<RuleId> {
        let reached = self.generator.reached(&self.compiled, self.start);
        let mut rules = Vec::from_iter(shape::reach(self.rule_set(), self.start));
        rules.retain(|&rule| {
            self.rule_set()[rule].kind == RuleKind::Syntax && (!reached.contains(&rule) || self.minimal(rule).is_none())
        });
        rules.sort();
        rules
    }

    /// The minimal string of `rule` and a few others, always the same.
    pub(super) fn some_texts(&self, rule: RuleId) -> impl Iterator<Item = String> + '_ {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let others = (0..SAMPLE_TEXTS).filter_map(move |slack| self.random(rule, slack, &mut rng, &()));
        self.minimal(rule)
            .map(str::to_owned)
            .into_iter()
            .chain(others)
            .filter(move |text| self.accepts(rule, text.as_bytes()))
    }
}
