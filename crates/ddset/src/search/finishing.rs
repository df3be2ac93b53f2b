//! Turns the hypothesis into a pattern, by way of its text, and gathers the evidence on that.

use ddset_oracle::Verdict;
use ddset_pattern::body::Body;
use ddset_reducer::Effort;
use indexmap::IndexSet;
use rand::seq::IteratorRandom;

use super::Search;
use super::daring::Risks;
use crate::examples::{ExampleId, Origin};
use crate::experiments::{Agenda, Site, Source, Stage, all_over};
use crate::learn;
use crate::pattern::Pattern;
use crate::pattern::evidence::Evidence;
use crate::pattern::findings::{Control, Findings, Reason, Unexplored};
use crate::pattern::original::hash_of;

/// The examples of a pattern file take at most about so many bytes, beside those that are needed to show each member.
const MAX_EXAMPLE_BYTES: usize = 64 << 10;
/// So many of the shortest failing examples that the pattern misses are listed.
const MAX_UNEXPLAINED: usize = 24;
/// A build that cannot start shows in one control. The others show a fix that breaks what is beside the bug.
const MAX_CONTROLS: usize = 40;
/// So many texts are made for each that is wanted, since some have been run before.
const DRAWS_PER_TEXT: usize = 6;
/// The texts that are made without the pattern are changes of so many failing examples.
const BLIND_SEEDS: usize = 16;

/// With all examples at hand, the learner may take so many times as long as in a round.
const FINAL_PATIENCE: usize = 3;
/// So many rounds may follow, which test that pattern and only mend it.
const LAST_ROUNDS: usize = 2;
/// The last pattern is written out in so many ways, which covers the members of one that can be read.
const LAST_CLAIMS: usize = 24;
/// Where a bug is beyond the notation, some claims pass however often the pattern is mended.
const MOST_CORRECTIONS: usize = 3;

impl Search<'_, '_> {
    /// The examples that may be shown, the shortest first.
    fn public(&self, fails: bool) -> impl Iterator<Item = ExampleId> {
        let all = if fails { &self.examples.failing } else { &self.examples.passing };
        self.examples.by_size(all.ones().filter(|&id| !self.examples.all[id].origin.is_private)).into_iter()
    }

    fn text(&self, id: ExampleId) -> Vec<u8> {
        self.examples.all[id].text().to_vec()
    }

    /// From here on the text counts, as it does for whoever reads the file.
    fn body(&self) -> Body {
        let syntax = &self.task.syntax;
        let read =
            Body::read(syntax.clone(), &self.hypothesis.text, self.public(true).map(|id| self.text(id)).collect());
        match read {
            Ok(body) if !body.family.clauses.is_empty() => body.with_fewer_examples(MAX_EXAMPLE_BYTES),
            _ => Body::concrete(syntax.clone(), &self.task.known.reduced),
        }
    }

    fn pattern(&self, body: Body, known: Findings) -> Pattern {
        let is_missed = |&id: &ExampleId| body.family.find(&body.syntax, &self.examples.all[id].parsed).is_none();
        let has_words = |&id: &ExampleId| self.examples.all[id].parsed.leaf(0).is_some();
        // The shortest texts are mostly the grammar's forms, or one text with many names.
        let is_near = |&id: &ExampleId| self.examples.all[id].origin.parent.is_some();
        let mut shapes = IndexSet::new();
        let is_new = |&id: &ExampleId| shapes.insert(body.syntax.shape(&self.examples.all[id].parsed));
        let control = |id| Control { text: self.text(id), exit_code: self.bench.exit_code(&self.text(id)) };
        let findings = Findings {
            controls: self
                .public(false)
                .filter(is_near)
                .filter(has_words)
                .filter(is_missed)
                .filter(is_new)
                .take(MAX_CONTROLS)
                .map(control)
                .collect(),
            // Where there are several bugs, those may be of another.
            unexplained: self
                .public(true)
                .filter(|id| !self.task.is_strict() && is_missed(id))
                .take(MAX_UNEXPLAINED)
                .map(|id| self.text(id))
                .collect(),
            unexplored: Unexplored { untried: 0, invalid: self.invalid },
            evidence_for: Some(hash_of(body.text.as_bytes())),
            ..known
        };
        Pattern::new(body, findings).checked_against_originals()
    }

    pub(super) fn partial_pattern(&self) -> Pattern {
        self.pattern(self.body(), Findings { is_partial: true, ..self.task.known.clone() })
    }

    /// The search `is_quiet` if its last round has had no surprise.
    pub(super) fn finish(&mut self, is_quiet: bool) -> Pattern {
        // Until now an input has been one example among others, so that it could not force a wrong cause on the pattern.
        self.hypothesis.update(&self.examples);
        // Where there are several bugs, its reduction may have gone from one to another.
        for &(id, _) in self.originals.iter().filter(|_| !self.task.is_strict()) {
            let parsed = self.examples.all[id].parsed.clone();
            self.examples.add(parsed, true, Origin { is_private: true, is_input: true, ..Origin::default() });
        }
        // A pattern that nothing has surprised is still the first that was found, and a shorter one may do.
        if !self.hypothesis.clauses.is_empty() {
            self.learn(FINAL_PATIENCE);
        }
        // What no run has spoken against may only be what no run has tested.
        self.is_finishing = true;
        let mut is_in_doubt = !self.hypothesis.is_repeated() || !is_quiet;
        for _ in 0..if self.task.is_strict() || self.task.plan.effort == Effort::Quick { 1 } else { LAST_ROUNDS } {
            is_in_doubt = is_in_doubt && self.bench.stop.is_none() && self.round();
        }
        let (mut risks, checks) = (Risks::default(), self.task.checks);
        for _ in 0..2 {
            if self.try_changes(&self.body(), checks / 2, &mut risks) {
                self.learn(1);
            }
            if risks.are_none() {
                break;
            }
        }
        // Mending may have put in a member that no run has tested.
        for _ in 0..MOST_CORRECTIONS {
            if !self.try_claims() {
                break;
            }
            self.learn(1);
        }
        let mut body = self.body();
        body.daring = risks.daring(&body);
        let mut known = Findings { evidence: self.evidence(&body), ..self.task.known.clone() };
        if !self.bench.is_interrupted() {
            let reasons = learn::reasons(&self.examples, &self.hypothesis.clauses).into_iter();
            known.reasons =
                reasons.map(|(fails, passes)| Reason { fails: self.text(fails), passes: self.text(passes) }).collect();
        }
        known.limits.repeat = self.bench.repeat();
        known.is_partial = self.bench.stop.is_some();
        self.pattern(body, known)
    }

    /// Runs the pattern written out. Returns whether that has passed in any form.
    fn try_claims(&mut self) -> bool {
        let sites = [Site::ONCE];
        let stage = Stage { kit: &self.kit, examples: &self.examples, family: &self.hypothesis.family };
        let count = if self.bench.stop.is_none() { LAST_CLAIMS } else { 0 };
        let claims =
            Agenda::new(|source| f64::from(source == Source::Pattern)).propose(stage, &sites, count, &mut self.rng);
        let verdicts = self.ask(&claims);
        for (claim, &verdict) in claims.into_iter().zip(&verdicts) {
            if verdict == Verdict::Pass {
                self.examples.add(claim.parsed, false, claim.origin);
            }
        }
        verdicts.contains(&Verdict::Pass)
    }

    /// Runs instances, new ones as far as there are any, and then texts that are made without the pattern.
    fn evidence(&mut self, body: &Body) -> Evidence {
        let (mut evidence, count) = (Evidence::default(), self.task.checks);
        if self.bench.stop.is_some() {
            return evidence;
        }
        let is_matched = |parsed| body.family.find(&body.syntax, parsed).is_some();
        evidence.passing_matched =
            self.examples.passing.ones().filter(|&id| is_matched(&self.examples.all[id].parsed)).count();
        let (mut new, mut old) = (IndexSet::new(), IndexSet::new());
        for draw in (0..count * DRAWS_PER_TEXT).take_while(|_| !self.bench.is_interrupted()) {
            let Some(text) = body.instance(draw / count, &mut self.rng).filter(|_| new.len() < count) else { break };
            let is_old = self.bench.seen.contains(&text) || self.examples.has(&text);
            if is_old { &mut old } else { &mut new }.insert(text);
        }
        let texts: Vec<_> = new.iter().chain(&old).take(count).map(|text| ("evidence", &text[..])).collect();
        for verdict in self.bench.ask(&texts) {
            evidence.add(verdict);
        }
        let seeds = self.public(true).collect::<Vec<_>>().into_iter().sample(&mut self.rng, BLIND_SEEDS);
        let sites = all_over(&self.examples, seeds.into_iter(), &mut self.rng);
        let stage = Stage { kit: &self.kit, examples: &self.examples, family: &body.family };
        let blind =
            Agenda::new(|source| f64::from(source != Source::Pattern)).propose(stage, &sites, count / 2, &mut self.rng);
        for (proposal, verdict) in blind.iter().zip(self.ask(&blind)) {
            let is_instance = body.family.find(&body.syntax, &proposal.parsed).is_some();
            if verdict == Verdict::Fail {
                evidence.nearby_failing += 1;
                evidence.nearby_matched += usize::from(is_instance);
            }
            // A pattern without holes breeds few instances, although it may stand in many places.
            if is_instance && evidence.tried < count {
                evidence.add(verdict);
            }
        }
        evidence
    }
}
