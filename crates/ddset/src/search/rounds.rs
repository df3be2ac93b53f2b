//! One round: experiments on some failing examples, the reduction of what surprises, and learning.

use std::ops::Range;

use ddset_oracle::Verdict;
use ddset_pattern::syntax::parsed::Parsed;
use ddset_reducer::{Effort, Plan};
use rand::seq::{IndexedRandom, IteratorRandom};

use super::Search;
use super::schedule::STYLES;
use super::start::{INPUT, PRIVATE};
use crate::examples::{ExampleId, Origin};
use crate::experiments::{KINDS, Scene, Source};
use crate::learn::{self, Roles};

/// So many texts are made before any is run, whatever the number of jobs.
const BATCH: usize = 16;
const BATCHES_PER_ROUND: usize = 5;
/// A kind that gives no new text of the language in so many draws has none left for this round.
const DRAWS: usize = 60;
/// A round works on so many of the unexplained examples, and so many of the others.
const SEEDS: usize = 4;
/// The steps that the reduction of a surprise may take, and that of an input which the pattern misses.
const SURPRISE_STEPS: usize = 40;
const INPUT_STEPS: usize = 200;
const REDUCTIONS_PER_INPUT: usize = 3;
/// So many files of the corpus are run in a round.
const CORPUS_FILES: usize = 8;

/// A failing example that experiments start from.
pub(super) struct Seed {
    pub(super) id: ExampleId,
    pub(super) roles: Roles,
    pub(super) weight: f64,
}

pub(super) struct Proposal {
    pub(super) parsed: Parsed,
    kind: usize,
    style: usize,
    origin: Origin,
}

/// The part of `new` that `old` lacks.
fn difference(old: &[u8], new: &[u8]) -> Range<usize> {
    let start = old.iter().zip(new).take_while(|(one, other)| one == other).count();
    let same_end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(one, other)| one == other);
    start..new.len() - same_end.count()
}

impl Search<'_, '_> {
    /// Returns whether the pattern was surprised.
    pub(super) fn round(&mut self) -> bool {
        let (seeds, first_new) = (self.seeds(), self.examples.all.len());
        let mut is_open = [true; KINDS.len()];
        let mut kinds = Vec::new();
        self.schedule.next_round();
        for _ in 0..BATCHES_PER_ROUND {
            let batch = self.propose(&seeds, BATCH, &mut is_open);
            let verdicts = self.ask(&batch);
            for (Proposal { parsed, kind, style, origin }, verdict) in batch.into_iter().zip(verdicts) {
                let is_valid = matches!(verdict, Verdict::Fail | Verdict::Pass);
                self.schedule.note_run(kind, style, is_valid);
                if verdict == Verdict::Fail && self.may_be_another_bug(&parsed) {
                    continue;
                }
                kinds.extend(is_valid.then(|| (self.examples.add(parsed, verdict == Verdict::Fail, origin), kind)));
            }
        }
        self.run_corpus();
        self.hypothesis.update(&self.examples);
        let surprises: Vec<ExampleId> = (first_new..self.examples.all.len()).filter(|&id| self.is_wrong(id)).collect();
        for (id, kind) in kinds {
            // A variant of an example that is known to be missed is no news.
            if surprises.contains(&id)
                && self.examples.all[id].origin.parent.is_none_or(|parent| !self.is_wrong(parent))
            {
                self.schedule.note_surprise(kind);
            }
        }
        if let Some(&passing) = surprises.iter().find(|&&id| !self.examples.all[id].fails) {
            self.bench.recheck(self.examples.all[passing].text());
        }
        let is_first = self.hypothesis.clauses.is_empty();
        if !surprises.is_empty() || is_first {
            self.learn(1);
        }
        // The first pattern misses much that the next round will teach it anyway.
        let has_reduced = !is_first && self.reduce_a_miss();
        if has_reduced {
            self.learn(1);
        }
        !surprises.is_empty() || is_first || has_reduced
    }

    /// Where the test fails for several bugs, a failure counts only if the pattern has foretold it.
    fn may_be_another_bug(&self, parsed: &Parsed) -> bool {
        self.task.is_strict && self.hypothesis.family.find(&self.task.syntax, parsed).is_none()
    }

    fn is_wrong(&self, id: ExampleId) -> bool {
        self.hypothesis.covered.contains(id) != self.examples.all[id].fails
    }

    pub(super) fn ask(&mut self, batch: &[Proposal]) -> Vec<Verdict> {
        let texts: Vec<_> = batch.iter().map(|proposal| (KINDS[proposal.kind].name, proposal.parsed.text())).collect();
        self.bench.ask(&texts)
    }

    /// The inputs, the examples that parts of the pattern were made from, some that it misses, and some others.
    fn seeds(&mut self) -> Vec<Seed> {
        let examples = &self.examples;
        let public: Vec<ExampleId> =
            examples.by_size(examples.failing.ones().filter(|&id| !examples.all[id].origin.is_private));
        let own = self.hypothesis.clauses.iter().flat_map(|clause| clause.seeds.iter().copied());
        let groups: [(Vec<ExampleId>, f64); 4] = [
            (public.iter().copied().filter(|&id| examples.inputs.contains(id)).collect(), 5.0),
            (own.filter(|id| public.contains(id)).collect(), 3.0),
            (
                public
                    .iter()
                    .copied()
                    .filter(|&id| !self.hypothesis.covered.contains(id))
                    .take(3 * SEEDS)
                    .sample(&mut self.rng, SEEDS),
                1.5,
            ),
            (public.iter().copied().take(public.len().div_ceil(2)).sample(&mut self.rng, SEEDS), 1.5),
        ];
        let mut seeds = Vec::new();
        for (ids, weight) in groups {
            for (&id, roles) in ids.iter().zip(learn::roles(examples, &self.hypothesis.clauses, &ids)) {
                let example = &examples.all[id];
                // Of an example that the pattern misses, what is new in it matters most.
                let parent = example.origin.parent.map_or(&[][..], |parent| examples.all[parent].text());
                let roles = roles.unwrap_or_else(|| Roles::within(&example.parsed, difference(parent, example.text())));
                seeds.push(Seed { id, roles, weight: weight / ids.len() as f64 });
            }
        }
        seeds
    }

    /// Up to `count` new texts. A kind that has no more is closed.
    pub(super) fn propose(&mut self, seeds: &[Seed], count: usize, is_open: &mut [bool]) -> Vec<Proposal> {
        let mut batch = Vec::new();
        while batch.len() < count && self.bench.stop.is_none() && !self.bench.is_interrupted() {
            let Some(kind) = self.schedule.kind(|kind| is_open[kind], &mut self.rng) else { break };
            match (0..DRAWS).find_map(|_| self.draw(seeds, kind)) {
                Some(proposal) => batch.push(proposal),
                None => is_open[kind] = false,
            }
        }
        batch
    }

    fn draw(&mut self, seeds: &[Seed], kind: usize) -> Option<Proposal> {
        let seed = seeds.choose_weighted(&mut self.rng, |seed| seed.weight).ok()?;
        let (old, style, syntax) =
            (&self.examples.all[seed.id].parsed, self.schedule.style(&mut self.rng), &self.task.syntax);
        let scene = Scene {
            kit: &self.kit,
            examples: &self.examples,
            family: &self.hypothesis.family,
            parsed: old,
            roles: &seed.roles,
            filling: STYLES[style].filling,
        };
        let mut text = (KINDS[kind].propose)(&scene, &mut self.rng)?;
        if STYLES[style].repairs_names && !self.bench.seen.contains(&text) {
            text = syntax.grammar.with_names(&text, difference(old.text(), &text), &|_| true, &mut self.rng);
        }
        if self.examples.has(&text) || !self.bench.seen.insert(text.clone()) {
            return None;
        }
        let source = KINDS[kind].source;
        let parent = Some(seed.id).filter(|_| matches!(source, Source::Example | Source::Material));
        let origin = Origin { parent, is_private: source == Source::Material, is_input: false };
        Some(Proposal { parsed: syntax.parse_like(&text, old)?, kind, style, origin })
    }

    /// Runs the next files of the corpus, first those that the pattern says will fail.
    fn run_corpus(&mut self) {
        let (syntax, family) = (&self.task.syntax, &self.hypothesis.family);
        let mut files: Vec<&Parsed> =
            self.task.corpus.iter().filter(|file| !self.bench.seen.contains(file.text())).collect();
        files.sort_by_cached_key(|file| (family.find(syntax, file).is_none(), file.text().len()));
        files.truncate(CORPUS_FILES);
        let texts: Vec<_> = files.iter().map(|file| ("corpus", file.text())).collect();
        for (file, verdict) in files.iter().zip(self.bench.ask(&texts)) {
            if matches!(verdict, Verdict::Fail | Verdict::Pass) {
                self.examples.add((*file).clone(), verdict == Verdict::Fail, PRIVATE);
            }
        }
    }

    /// Reduces an input or another long failing example that the pattern misses, to a text that it misses too.
    pub(super) fn reduce_a_miss(&mut self) -> bool {
        let covered = &self.hypothesis.covered;
        let input =
            self.originals.iter_mut().find(|(id, count)| !covered.contains(*id) && *count < REDUCTIONS_PER_INPUT);
        let (id, steps) = if let Some((id, count)) = input {
            *count += 1;
            (*id, INPUT_STEPS)
        } else {
            let is_long = |&id: &ExampleId| self.examples.all[id].origin.is_private && !self.shortened.contains(&id);
            let missed = self.examples.by_size(self.examples.failing.difference(covered).filter(is_long));
            let Some(&id) = missed.first().filter(|_| !self.task.is_strict) else { return false };
            (id, SURPRISE_STEPS)
        };
        let (syntax, family) = (&self.task.syntax, &self.hypothesis.family);
        let is_missed = |text: &[u8]| family.find(syntax, &syntax.parse(text)).is_none();
        let plan = Plan { effort: Effort::Quick, ..self.task.plan.clone() };
        let (text, is_done) =
            self.bench.reduce(&syntax.grammar, &plan, self.examples.all[id].text(), &is_missed, steps);
        // What a finished reduction leaves is needed for the failure, and may be shown.
        let origin = Origin { is_private: !is_done, is_input: is_done && steps == INPUT_STEPS, ..INPUT };
        let short = self.examples.add(syntax.parse(&text), true, origin);
        let first_step = self.examples.all.len();
        self.add_steps();
        self.shortened.extend((first_step..self.examples.all.len()).chain([id]));
        self.shortened.extend(is_done.then_some(short));
        true
    }
}
