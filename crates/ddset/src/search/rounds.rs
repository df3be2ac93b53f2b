//! One round: experiments on some failing examples, the reduction of what surprises, and learning.

use ddset_oracle::Verdict;
use ddset_pattern::syntax::parsed::Parsed;
use ddset_reducer::{Effort, Plan};

use super::Search;
use super::start::{INPUT, PRIVATE};
use crate::examples::{ExampleId, Origin};
use crate::experiments::{Proposal, Source, Stage, Ticket, sites};

/// So many texts are made before any is run, whatever the number of jobs.
const BATCH: usize = 16;
const BATCHES_PER_ROUND: usize = 5;
/// The steps that the reduction of a surprise may take, and that of an input which the pattern misses.
const SURPRISE_STEPS: usize = 40;
const INPUT_STEPS: usize = 200;
const REDUCTIONS_PER_INPUT: usize = 3;
/// So many files of the corpus are run in a round.
const CORPUS_FILES: usize = 8;

impl Search<'_, '_> {
    /// Returns whether there is news: a surprise that may change the pattern.
    pub(super) fn round(&mut self) -> bool {
        let (sites, first_new) = (sites(&self.examples, &self.hypothesis, &mut self.rng), self.examples.all.len());
        let mut tickets: Vec<(ExampleId, Ticket)> = Vec::new();
        self.agenda.next_round();
        for _ in 0..BATCHES_PER_ROUND {
            let stage = Stage { kit: &self.kit, examples: &self.examples, family: &self.hypothesis.family };
            let count = if self.bench.is_interrupted() { 0 } else { BATCH };
            let batch = self.agenda.propose(stage, &sites, count, &mut self.rng);
            let verdicts = self.ask(&batch);
            for (Proposal { parsed, origin, ticket }, verdict) in batch.into_iter().zip(verdicts) {
                let is_valid = matches!(verdict, Verdict::Fail | Verdict::Pass);
                self.agenda.note_run(ticket, is_valid);
                self.invalid += usize::from(!is_valid);
                if !is_valid && ticket.source() == Source::Place {
                    self.examples.add_rejected(&parsed, origin);
                }
                if is_valid && !(verdict == Verdict::Fail && self.may_be_another_bug(&parsed)) {
                    tickets.push((self.examples.add(parsed, verdict == Verdict::Fail, origin), ticket));
                }
            }
        }
        self.run_corpus();
        self.hypothesis.update(&self.examples);
        let surprises: Vec<ExampleId> = (first_new..self.examples.all.len()).filter(|&id| self.is_wrong(id)).collect();
        for (id, ticket) in tickets {
            // A variant of an example that is known to be missed is no news.
            if surprises.contains(&id)
                && self.examples.all[id].origin.parent.is_none_or(|parent| !self.is_wrong(parent))
            {
                self.agenda.note_surprise(ticket, self.examples.all[id].fails);
            }
        }
        if let Some(&passing) = surprises.iter().find(|&&id| !self.examples.all[id].fails) {
            self.bench.recheck(self.examples.all[passing].text());
        }
        let is_first = self.hypothesis.clauses.is_empty();
        let shows_a_form = surprises.iter().any(|&id| self.examples.all[id].fails);
        if is_first || !surprises.is_empty() && !self.hypothesis.is_settled(&self.examples) {
            self.learn(1);
        }
        // The first pattern misses much that the next round will teach it anyway.
        let has_reduced = !is_first && self.reduce_a_miss();
        if has_reduced {
            self.learn(1);
        }
        // Where the notation cannot say all of a bug, some matches pass in every round, and teach nothing.
        shows_a_form || is_first || has_reduced || !surprises.is_empty() && !self.hypothesis.is_stable()
    }

    fn may_be_another_bug(&self, parsed: &Parsed) -> bool {
        self.task.rivals.iter().flatten().any(|rival| rival.matches(parsed.text()))
    }

    fn is_wrong(&self, id: ExampleId) -> bool {
        self.hypothesis.covered.contains(id) != self.examples.all[id].fails
    }

    pub(super) fn ask(&mut self, batch: &[Proposal]) -> Vec<Verdict> {
        let texts: Vec<_> = batch.iter().map(|proposal| (proposal.ticket.name(), proposal.parsed.text())).collect();
        self.bench.ask(&texts)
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
            let Some(&id) = missed.first().filter(|_| !self.task.is_strict()) else { return false };
            (id, SURPRISE_STEPS)
        };
        let (syntax, family) = (&self.task.syntax, &self.hypothesis.family);
        let is_missed = |text: &[u8]| family.find(syntax, &syntax.parse(text)).is_none();
        let plan = Plan { effort: Effort::Quick, ..self.task.plan.clone() };
        let (text, is_done) =
            self.bench.reduce(&syntax.grammar, &plan, self.examples.all[id].text(), &is_missed, steps);
        // What a finished reduction leaves is needed for the failure, and may be shown.
        let is_input = is_done && steps == INPUT_STEPS && !self.task.is_strict();
        let origin = Origin { is_private: !is_done, is_input, ..INPUT };
        let short = self.examples.add(syntax.parse(&text), true, origin);
        let first_step = self.examples.all.len();
        self.add_steps();
        self.shortened.extend((first_step..self.examples.all.len()).chain([id]));
        self.shortened.extend(is_done.then_some(short));
        true
    }
}
